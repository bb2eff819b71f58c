"""Series over labelled points, with their spread, and the values themselves beneath."""

from itertools import pairwise, zip_longest

from tutor.engine.model.figures import Curve, Series, Table
from tutor.engine.model.values import change
from tutor.ui.render.figures import table
from tutor.ui.render.figures.parts import NONE, CellRow, Scale, arm_style, decimals, number
from tutor.ui.render.text import Line, Span, Style, cells, clip, pad, shown

MARKERS = "●○■♦▲▼"
LOWEST, TALLEST, WIDEST_STEP = 4, 13, 22


def value_texts(figure: Curve) -> list[list[str]]:
    """Each series' values as they are written."""
    places = _places(figure)
    signed = figure.baseline == 0
    if signed and places == 3:
        return [[change(v).text for v in one.values] for one in figure.series]
    return [[number(v, places, signed=signed) for v in one.values] for one in figure.series]


def draw(figure: Curve, width: int, height: int) -> list[Line]:
    if not figure.points or not any(series.values for series in figure.series):
        return NONE
    texts = value_texts(figure)
    names = [f"{MARKERS[n % len(MARKERS)]} {shown(s.label)}" for n, s in enumerate(figure.series)]
    widest = max(len(text) for row in texts for text in row)
    margin = min(width // 4, max(widest + 1, cells(shown(figure.x_label)), *map(cells, names)))
    step = min(WIDEST_STEP, (width - margin - 2) // len(figure.points))
    rows = min(TALLEST, height - 3 - len(figure.series))
    if rows < LOWEST or step <= max(widest, len(figure.series)):
        # Too small for an honest picture: the numbers say the same.
        body = tuple((s.label, *row) for s, row in zip(figure.series, texts, strict=True))
        return table.draw(Table((figure.x_label, *figure.points), body), width, height)

    size = step * len(figure.points)
    across = [step // 2 + step * index for index in range(len(figure.points))]
    reach = [end for one in figure.series for v, s in _points(one) for end in (v - s, v + s)]
    scale = Scale(reach + ([] if figure.baseline is None else [figure.baseline]), rows, 0.01)
    plot = _plot(figure, scale, across, size)
    places = _places(figure)
    levels = {0: scale.low, rows - 1: scale.high}
    if rows % 2 and rows > 6:
        levels[rows // 2] = (scale.low + scale.high) / 2
    if figure.baseline is not None:
        levels[scale(figure.baseline)] = figure.baseline
    spread = any(any(series.spreads) for series in figure.series)
    lines: list[Line] = [
        [Span(shown(figure.y_label)), Span("   │ uncertainty" if spread else "", "faint")]
    ]
    for level in reversed(range(rows)):
        tick = number(levels[level], places, signed=figure.baseline == 0) if level in levels else ""
        edge = pad(tick, margin, right=True) + (" ┼" if tick else " │")
        lines.append([Span(edge, "faint"), *plot[level].line()])
    rule = CellRow(size, "─", "faint")
    for at in across:
        rule.put(at, "┬", "faint")
    lines.append([Span(" " * margin + " └", "faint"), *rule.line()])
    beneath = [(Span(shown(figure.x_label)), [shown(point) for point in figure.points])]
    beneath += [(Span(name, _style(figure, n)), texts[n]) for n, name in enumerate(names)]
    for name, values in beneath:
        row = CellRow(size)
        for at, text in zip(across, values, strict=False):
            row.label(at, clip(text, step - 1), name.style)
        lines.append([Span(pad(name.text, margin) + "  ", name.style), *row.line()])
    return lines


def _places(figure: Curve) -> int:
    return decimals(value for series in figure.series for value in series.values)


def _style(figure: Curve, index: int) -> Style:
    arm = figure.series[index].arm
    return arm_style(index if arm is None else arm)


def _points(series: Series) -> list[tuple[float, float]]:
    return list(zip_longest(series.values, series.spreads[: len(series.values)], fillvalue=0.0))


def _plot(figure: Curve, scale: Scale, across: list[int], size: int) -> list[CellRow]:
    plot = [CellRow(size) for _ in range(scale.size)]
    if figure.baseline is not None:
        plot[scale(figure.baseline)] = CellRow(size, "─", "faint")
    # Series stand side by side at each point, so that one never hides another.
    shift = len(figure.series) // 2
    placed = [
        [(at + n - shift, *point) for at, point in zip(across, _points(series), strict=False)]
        for n, series in enumerate(figure.series)
    ]
    for n, points in enumerate(placed):
        for (left, start, _), (right, end, _) in pairwise(points):
            for at in range(left + 2, right - 1, 2):
                value = start + (end - start) * (at - left) / (right - left)
                plot[scale(value)].put(at, "·", _style(figure, n))
    for n, points in enumerate(placed):
        for at, value, spread in points:
            for level in range(scale(value - spread), scale(value + spread) + 1):
                plot[level].put(at, "│", _style(figure, n))
            plot[scale(value)].put(at, MARKERS[n % len(MARKERS)], _style(figure, n))
    return plot
