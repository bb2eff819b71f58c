"""Turns a finished screen into as few bytes as it takes: only the rows that have changed."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.color import ColorSystem
from rich.style import Style
from textual.strip import Strip

ERASE_REST = "\x1b[K"
_ATTRIBUTES = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7"}


EDGE = 4
"""The cells at the right end of a row, where a scroll bar stands still while the rows move."""
_SHIFTS = (1, -1, 2, -2)
_FEWEST_MOVED = 4
"""Fewer rows than this are cheaper to send again than to scroll."""


class _Row(NamedTuple):
    strip: Strip
    body: str
    """What was sent for it, without the edge."""
    whole: str


class Painter:
    def __init__(self) -> None:
        self._shown: dict[int, _Row] = {}

    def forget(self) -> None:
        """For when the terminal may no longer show what it was sent."""
        self._shown.clear()

    def changes(self, strips: Sequence[Strip]) -> str:
        rows = {number: self._row(number, strip) for number, strip in enumerate(strips, 1)}
        scrolling, moved = self._scroll(rows)
        parts = [scrolling]
        for number, row in rows.items():
            old = self._shown.get(number)
            if old and old.whole == row.whole:
                continue
            if number in moved:
                start = row.strip.cell_length - EDGE
                parts.append(f"\x1b[{number};{start + 1}H{_encoded(row.strip.crop(start))}")
            else:
                parts.append(f"\x1b[{number};1H{row.whole}")
        self._shown = rows
        return "".join(parts)

    def _row(self, number: int, strip: Strip) -> _Row:
        if (old := self._shown.get(number)) and old.strip == strip:
            return old
        return _Row(strip, _encoded(strip.crop(0, strip.cell_length - EDGE)), _encoded(strip))

    def _scroll(self, rows: dict[int, _Row]) -> tuple[str, list[int]]:
        """Has the terminal move the rows that have only moved. Gives its codes, and those rows."""
        shown = self._shown
        if len(shown) != len(rows):
            return "", []
        changed = [number for number, row in rows.items() if row.body != shown[number].body]
        moved_by = {
            shift: [n for n in changed if n + shift in shown and _alike(rows[n], shown[n + shift])]
            for shift in _SHIFTS
        }
        shift = max(moved_by, key=lambda each: len(moved_by[each]))
        if len(moved := moved_by[shift]) < _FEWEST_MOVED:
            return "", []
        top, bottom = moved[0] + min(shift, 0), moved[-1] + max(shift, 0)
        region = range(top, bottom + 1)
        self._shown = {number: row for number, row in shown.items() if number not in region}
        self._shown |= {n: shown[n + shift] for n in region if n + shift in region}
        # A VT100 knows these: set the region, index or reverse index at its end, and reset it.
        end, step = (bottom, "\x1bD") if shift > 0 else (top, "\x1bM")
        return f"\x1b[{top};{bottom}r\x1b[{end}H{step * abs(shift)}\x1b[r", moved


def _alike(row: _Row, other: _Row) -> bool:
    """Blank rows prove no movement. With wide characters, the edge may begin inside one."""
    text = row.strip.text
    return row.body == other.body and not text.isspace() and len(text) == row.strip.cell_length


def _encoded(row: Strip) -> str:
    segments = (segment for segment in row if segment.text)
    runs = [
        (codes, "".join(segment.text for segment in run))
        for codes, run in groupby(segments, lambda segment: _codes(segment.style))
    ]
    if runs and not runs[-1][0] and runs[-1][1].endswith(" "):
        runs[-1] = ("", runs[-1][1].rstrip(" ") + ERASE_REST)
    return "".join(f"\x1b[{codes}m{text}\x1b[m" if codes else text for codes, text in runs)


@lru_cache(maxsize=1024)
def _codes(style: Style | None) -> str:
    """The style in the terminal's own 16 colours. Empty for the default style."""
    if style is None:
        return ""
    codes = [code for name, code in _ATTRIBUTES.items() if getattr(style, name)]
    for colour, is_foreground in ((style.color, True), (style.bgcolor, False)):
        if colour and not colour.is_default:
            codes += colour.downgrade(ColorSystem.STANDARD).get_ansi_codes(is_foreground)
    return ";".join(codes)
