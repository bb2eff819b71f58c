"""Shares a page's height among its figures."""

from bisect import bisect_right
from functools import lru_cache

from tutor.engine.figures import Figure
from tutor.ui.figures import draw
from tutor.ui.text import Line, Span, paragraph, stacked

SMALLEST = 4
"""A figure that is given fewer rows than this no longer shows much."""


@lru_cache(maxsize=64)
def capped(figures: tuple[Figure, ...], width: int, cap: int | None = None) -> list[Line]:
    """The figures one under another, each in `cap` rows at most."""
    return stacked(*(draw(figure, width, cap) for figure in figures))


def fitted(figures: tuple[Figure, ...], width: int, room: int, least: int = SMALLEST) -> list[Line]:
    """The figures in `room` rows, the tallest shrinking first, but none to below `least`."""
    if len(whole := capped(figures, width)) <= room:
        return whole
    caps = range(least, max(least, room) + 1)
    fitting = bisect_right(caps, room, key=lambda cap: len(capped(figures, width, cap)))
    return capped(figures, width, caps[max(0, fitting - 1)])


def note_lines(notes: tuple[str, ...], width: int) -> list[Line]:
    lead = [Span("Note: ", "faint")]
    return [line for note in notes for line in paragraph(note, width, "faint", lead)]
