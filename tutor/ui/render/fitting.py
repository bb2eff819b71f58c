"""Shares a page's height among its figures."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import zip_longest

from tutor.engine.model.figures import Curve, Figure, Histogram, Scatter, Splits, Table
from tutor.ui.render.figures import draw
from tutor.ui.render.text import Line, Span, pad_line, paragraph, stacked, unstyled

_LEGIBLE: dict[type[Figure], int] = {Table: 10, Splits: 5, Curve: 12, Histogram: 9, Scatter: 9}
"""The fewest rows in which each of these can still be read."""
SHORTEST = 5
"""The fewest rows for any other figure. It is a list, so it only shows fewer items."""
ROOM_FOR_TWO, GAP = 96, 2


@lru_cache(maxsize=64)
def capped(figures: tuple[Figure, ...], width: int, cap: int | None = None) -> list[Line]:
    """The figures, each in `cap` rows if it is still legible then.

    They stand one under another. In a wide window, two of one kind may stand side by side.
    """
    blocks, rest = [], list(figures)
    while rest:
        first = rest.pop(0)
        if rest and _can_pair(first, rest[0], width):
            half = (width - GAP) // 2
            blocks.append(_abreast(_drawn(first, half, cap), _drawn(rest.pop(0), half, cap), half))
        else:
            blocks.append(_drawn(first, width, cap))
    return stacked(*blocks)


def _drawn(figure: Figure, width: int, cap: int | None) -> list[Line]:
    height = None if cap is None else max(cap, _LEGIBLE.get(type(figure), 0))
    return draw(figure, width, height)


@lru_cache(maxsize=64)
def _can_pair(first: Figure, second: Figure, width: int) -> bool:
    """Whether each says as much in half the width, and on no more rows."""

    def words(figure: Figure, width: int) -> list[list[str]]:
        return [re.findall(r"\w+", unstyled([line])) for line in draw(figure, width)]

    if width < ROOM_FOR_TWO or type(first) is not type(second):
        return False
    return all(words(each, (width - GAP) // 2) == words(each, width) for each in (first, second))


def _abreast(left: list[Line], right: list[Line], half: int) -> list[Line]:
    rows = zip_longest(left, right, fillvalue=Line())
    return [pad_line(one, half + GAP) + other for one, other in rows]


def fitted(figures: tuple[Figure, ...], width: int, room: int) -> list[Line]:
    """The figures in `room` rows if that can be done, the tallest shrinking first."""
    if len(whole := capped(figures, width)) <= room:
        return whole
    caps = range(SHORTEST, max(SHORTEST, room) + 1)
    fitting = bisect_right(caps, room, key=lambda cap: len(capped(figures, width, cap)))
    return capped(figures, width, caps[max(0, fitting - 1)])


def note_lines(notes: tuple[str, ...], width: int) -> list[Line]:
    lead = [Span("Note: ", "faint")]
    return [line for note in notes for line in paragraph(note, width, "faint", lead)]
