"""A map: each label is written where its spot is, or as near to there as there is room."""

from collections.abc import Iterator
from itertools import product
from math import dist

from tutor.engine.model.figures import Scatter
from tutor.ui.render.figures.parts import NONE, CellRow, Scale, more
from tutor.ui.render.text import Line, Span, cells, clip, shown

LOWEST, TALLEST, WIDEST, LONGEST_LABEL = 5, 14, 76, 20
SHIFTS = sorted(
    product(range(-2, 3), range(-8, 9)), key=lambda by: dist((3 * by[0], by[1]), (0, 0))
)
"""The rows and columns by which a label may move to a free place, the shortest move first."""
THIRDS = (
    ("Top left", "Top middle", "Top right"),
    ("Middle left", "Centre", "Middle right"),
    ("Bottom left", "Bottom middle", "Bottom right"),
)


def draw(figure: Scatter, width: int, height: int) -> list[Line]:
    if not figure.spots:
        return NONE
    size, rows = min(WIDEST, width - 1), min(TALLEST, height - 1)
    plot, hidden = _plot(figure, size, max(LOWEST, rows))
    if hidden:
        plot, hidden = _plot(figure, size, max(LOWEST, rows - 1))
    lines = [[Span("│", "faint"), *row.line()] for row in plot]
    lines.append([Span("└" + "─" * size, "faint")])
    return [*lines, [more(hidden, "with no room")]] if hidden else lines


def _plot(figure: Scatter, size: int, rows: int) -> tuple[list[CellRow], int]:
    """The rows from the top, and how many labels found no place."""
    labels = [clip(shown(spot.label), LONGEST_LABEL) for spot in figure.spots]
    margin = max(map(cells, labels)) // 2 + 1
    across = Scale((spot.x for spot in figure.spots), size - 2 * margin)
    down = Scale((-spot.y for spot in figure.spots), rows)
    plot, hidden = [CellRow(size) for _ in range(rows)], 0
    for spot, label in zip(figure.spots, labels, strict=True):
        row, column = down(-spot.y), margin + across(spot.x)
        places = ((row + lower, column + right) for lower, right in SHIFTS)
        if not any(0 <= at < rows and plot[at].label(centre, label) for at, centre in places):
            hidden += 1
    return plot, hidden


def sentences(figure: Scatter) -> Iterator[str]:
    """What lies in each ninth of the map, from left to right."""
    if not figure.spots:
        return
    across = Scale((spot.x for spot in figure.spots), 300)
    down = Scale((-spot.y for spot in figure.spots), 300)
    regions: dict[str, list[str]] = {name: [] for row in THIRDS for name in row}
    for spot in sorted(figure.spots, key=lambda spot: spot.x):
        regions[THIRDS[down(-spot.y) // 100][across(spot.x) // 100]].append(spot.label)
    yield from (f"{name}: {', '.join(labels)}" for name, labels in regions.items() if labels)
