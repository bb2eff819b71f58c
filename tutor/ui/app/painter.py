"""Turns a finished screen into as few bytes as it takes: only the rows that have changed."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from rich.color import ColorSystem
from rich.style import Style
from textual.strip import Strip

ERASE_REST = "\x1b[K"
_ATTRIBUTES = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7"}


class Painter:
    def __init__(self) -> None:
        self._rows: dict[int, Strip] = {}
        self._sent: dict[int, str] = {}

    def forget(self) -> None:
        """For when the terminal may no longer show what it was sent."""
        self._rows.clear()
        self._sent.clear()

    def changes(self, rows: Sequence[Strip]) -> str:
        changed = []
        for number, row in enumerate(rows, 1):
            if self._rows.get(number) == row:
                continue
            # Rows that differ may still look the same.
            self._rows[number], text = row, _encoded(row)
            if self._sent.get(number) != text:
                self._sent[number] = text
                changed.append(f"\x1b[{number};1H{text}")
        return "".join(changed)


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
