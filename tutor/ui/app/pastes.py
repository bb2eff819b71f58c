"""Tells pasted text from pressed keys in what a terminal sends, so that a paste presses no key.

Most terminals put a paste between two markers. Without them, a paste is known by what it holds:
more text at once than anyone types ahead, indented lines of code, or a colour code, which no
keyboard sends.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

START, END, CTRL_C = "\x1b[200~", "\x1b[201~", "\x03"
MOST_TYPED = 256
"""The most characters that count as typing when they arrive together."""
MOST_WITH_CODES = 2048
"""The same, with escape codes: a held arrow key or a mouse wheel sends many on a stalled line."""
GAP_SECONDS = 0.15
"""The longest pause between two pieces of one paste."""
MARKER_SECONDS = 3.0
"""How long to wait for an end marker that may have been lost."""

_ESCAPE_CODE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*\x07?|[O(].|[0-~])?")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_INDENTED_LINE = re.compile(r"\S[\r\n]+ {4,}\S")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")


class Piece(NamedTuple):
    text: str
    pasted: bool


def patience(burst: str) -> float:
    """How many seconds to wait for more input that belongs with this."""
    if burst.rfind(START) > burst.rfind(END):
        return MARKER_SECONDS
    is_half_a_marker = any(burst.endswith(START[:size]) for size in range(2, len(START)))
    if is_half_a_marker or _is_paste(burst):
        return GAP_SECONDS
    return 0


def pieces(burst: str) -> Iterator[Piece]:
    """The pastes and the runs of keys in input that arrived together, in order."""
    before, *marked = burst.split(START)
    yield from _unmarked(before)
    for part in marked:
        # The last end marker is the terminal's. Any earlier one was in the pasted text.
        text, end, after = part.rpartition(END)
        if end:
            yield Piece(_words(text), pasted=True)
            yield from _unmarked(after)
        else:
            yield from _open_paste(part)


def _unmarked(text: str) -> Iterator[Piece]:
    if _is_paste(text):
        yield from _open_paste(text)
    elif text:
        yield Piece(text, pasted=False)


def _open_paste(text: str) -> Iterator[Piece]:
    """Nothing shows where this paste ends, so a Ctrl+C in it is taken to be the learner's."""
    if CTRL_C in text:
        yield Piece(CTRL_C, pasted=False)
    else:
        yield Piece(_words(text), pasted=True)


def _is_paste(text: str) -> bool:
    if len(text) > MOST_WITH_CODES or _COLOUR_CODE.search(text):
        return True
    # Taken as keys, each line of code would be indented twice: the editor does that by itself.
    if _INDENTED_LINE.search(text) and not _CONTROL.search(text):
        return True
    return len(_words(text)) > MOST_TYPED


def _words(text: str) -> str:
    return _CONTROL.sub("", _ESCAPE_CODE.sub("", text))
