"""Upright bars over a range of numbers, with the bin edges marked beneath."""

import math
from bisect import bisect_right

from tutor.engine.model.figures import Histogram
from tutor.ui.render.figures.parts import NONE, CellRow, Scale, arm_style
from tutor.ui.render.text import Line, Span

TALLEST, WIDEST = 10, 110


def short(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def draw(figure: Histogram, width: int, height: int) -> list[Line]:
    if not any(figure.counts):
        return NONE
    room = min(WIDEST, width - len(f"{sum(figure.counts):,}") - 3)
    # Only whole slices are pooled, so that every bar covers the same range.
    pool = math.ceil(len(figure.counts) / room)
    counts = [sum(figure.counts[n : n + pool]) for n in range(0, len(figure.counts), pool)]
    columns = [counts[(2 * at + 1) * len(counts) // (2 * room)] for at in range(room)]
    high = figure.low + (figure.high - figure.low) * len(counts) * pool / len(figure.counts)
    scale = Scale((figure.low, high), len(columns) + 1)
    edges = sorted(edge for edge in figure.edges if figure.low <= edge <= figure.high)
    marks = [scale(edge) for edge in edges]
    rows = max(2, min(TALLEST, height - (3 if edges else 2)))
    peak = max(counts)
    margin = len(f"{peak:,}")
    lines: list[Line] = []
    for level in reversed(range(rows)):
        row = CellRow(len(columns))
        for at, count in enumerate(columns):
            least = 1 if count else 0
            halves = max(round(count / peak * rows * 2), least) - level * 2
            if halves > 0:
                row.put(at, "█" if halves > 1 else "▄", arm_style(bisect_right(marks, at) % 2))
        tick = f"{peak:,} ┼" if level == rows - 1 else " " * margin + " │"
        lines.append([Span(tick, "faint"), *row.line()])
    rule, labels = CellRow(scale.size, "─", "faint"), CellRow(scale.size)
    for at, edge in zip(marks, edges, strict=True):
        rule.put(at, "▲", "strong")
        labels.label(at, short(edge))
    if not edges:
        for at, text in scale.ticks(scale.size // 10):
            rule.put(at, "┬", "faint")
            labels.label(at, text, "faint")
    for value in (figure.low, figure.high):
        labels.label(scale(value), short(value), "faint")
    indent = Span(" " * (margin + 2))
    lines += [[Span("0".rjust(margin) + " └", "faint"), *rule.line()], [indent, *labels.line()]]
    return [*lines, [indent, Span("▲ bin edge", "faint")]] if edges else lines
