"""Shares a page's height among its figures."""

from bisect import bisect_right
from functools import lru_cache

from tutor.engine.model.figures import Curve, Figure, Histogram, Splits, Table
from tutor.ui.render.figures import draw
from tutor.ui.render.text import Line, Span, paragraph, stacked

_LEGIBLE: dict[type[Figure], int] = {Table: 10, Splits: 6, Curve: 12, Histogram: 9}
"""The rows below which these lose their point. A list only gets shorter, and may go down to:"""
SHORTEST = 5


@lru_cache(maxsize=64)
def capped(figures: tuple[Figure, ...], width: int, cap: int | None = None) -> list[Line]:
    """The figures one under another, each in `cap` rows if it is still legible then."""
    return stacked(
        *(draw(one, width, cap and max(cap, _LEGIBLE.get(type(one), 0))) for one in figures)
    )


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
