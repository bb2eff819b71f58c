"""Each split's score as a dot, and the paired differences with their interval against zero."""

from collections import Counter
from collections.abc import Sequence

from tutor.engine.model.figures import Splits
from tutor.ui.render.figures.parts import NONE, CellRow, Scale, mean, number, series_style
from tutor.ui.render.text import Line, Span, Style, cells, pad, shown, wrap

WIDEST = 84
LEAST_RANGE = 0.02
_DOT_STYLES = ("a", "b", "c")
DIFFERENCE, INTERVAL = "B - A", "95% interval"


def draw(figure: Splits, width: int, height: int) -> list[Line]:
    series = [one for one in figure.series if one.values]
    if not series:
        return NONE
    paired = bool(figure.differences or figure.interval)
    labels = max(len(INTERVAL) * paired, *(cells(shown(one.label)) for one in series))
    labels = min(labels, width // 3)
    several = any(len(one.values) > 1 for one in series)
    word = "mean " if several else ""
    size = min(WIDEST, max(8, width - labels - 4 - (16 if figure.interval else len(word) + 6)))

    def row(label: str, plot: CellRow, *after: Span) -> Line:
        return [Span(pad(shown(label), labels) + "  "), *plot.line(), Span("  "), *after]

    # Each line has a rank. Where the height is short, the highest ranks go first.
    ranked: list[tuple[int, Line]] = []
    scale = Scale((value for one in series for value in one.values), size, LEAST_RANGE)
    for index, one in enumerate(series):
        plot = _dots(CellRow(size), one.values, scale, series_style(index))
        score = Span(number(mean(one.values)), "strong")
        ranked.append((0, row(one.label, plot, Span(word), score)))
    rule, ticks = _axis(scale, signed=False)
    ranked += [(3, row("", rule)), (0, row("", ticks))]
    if paired:
        scale = Scale((0, *figure.differences, *(figure.interval or ())), size, LEAST_RANGE / 2)
        ranked.append((5, []))
        if figure.differences:
            plot = _dots(_zero(scale), figure.differences, scale, "c")
            gap = Span(number(mean(figure.differences), signed=True), "strong")
            ranked.append((0, row(DIFFERENCE, plot, Span(word), gap)))
        if figure.interval:
            ends = " to ".join(number(end, signed=True) for end in figure.interval)
            ranked.append((0, row(INTERVAL, _interval(figure.interval, scale), Span(ends))))
        rule, ticks = _axis(scale, signed=True)
        ranked += [(3, row("", rule)), (0, row("", ticks))]
        if len(figure.differences) > 1:
            each = ", ".join(number(one, signed=True) for one in figure.differences)
            lead = [Span(f"{DIFFERENCE} by split: ")]
            ranked += [(2, line) for line in wrap([Span(each)], width, lead)]
    drawn = "".join(span.text for _, line in ranked for span in line if span.style in _DOT_STYLES)
    piled = ["2 two splits"] if any(map(str.isdigit, drawn)) else []
    key = ["• one split", *piled, "♦ mean"] if several else []
    if figure.interval:
        key.append(f"│ zero, {side_of_zero(figure.interval)} the interval")
    if key:
        ranked.append((1, [Span("   ".join(key), "faint")]))
    for rank in (5, 3, 2, 1):
        if len(ranked) > height:
            ranked = [pair for pair in ranked if pair[0] != rank]
    return [line for _, line in ranked]


def side_of_zero(interval: tuple[float, float]) -> str:
    return "inside" if interval[0] <= 0 <= interval[1] else "outside"


def _zero(scale: Scale) -> CellRow:
    plot = CellRow(scale.size)
    plot.put(scale(0), "│")
    return plot


def _dots(plot: CellRow, values: Sequence[float], scale: Scale, style: Style) -> CellRow:
    centre = mean(values)

    def place(value: float) -> int:
        """A dot under the mean would be lost, so it steps one cell to its own side."""
        aside = scale(value) == scale(centre) and value != centre
        return min(max(scale(value) + aside * (1 if value > centre else -1), 0), scale.size - 1)

    for at, count in Counter(map(place, values)).items():
        plot.put(at, "•" if count == 1 else str(min(count, 9)), style)
    plot.put(scale(centre), "♦", "strong")
    return plot


def _interval(interval: tuple[float, float], scale: Scale) -> CellRow:
    plot = CellRow(scale.size)
    start, end, zero = scale(interval[0]), scale(interval[1]), scale(0)
    # Rounding to cells must not put an interval on the zero that it clears.
    if interval[0] > 0:
        start, end = max(start, zero + 1), max(end, zero + 1)
    elif interval[1] < 0:
        start, end = min(start, zero - 1), min(end, zero - 1)
    for at in range(start, end + 1):
        plot.put(at, "├" if at == start else "┤" if at == end else "─", "c")
    plot.put(zero, "┼" if start <= zero <= end else "│")
    return plot


def _axis(scale: Scale, *, signed: bool) -> tuple[CellRow, CellRow]:
    rule, labels = CellRow(scale.size, "─", "faint"), CellRow(scale.size)
    ticks = scale.ticks(scale.size // 7, signed=signed)
    for at, text in sorted(ticks, key=lambda tick: tick[1] != "0"):
        rule.put(at, "┬", "faint")
        labels.label(at, text, "faint")
    return rule, labels
