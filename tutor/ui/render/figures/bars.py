"""Horizontal bars. They always start from zero, and negative ones point left."""

import math

from tutor.engine.model.figures import Bar, Bars
from tutor.ui.render.figures.parts import NONE, apart, arm_style, bar_text, more
from tutor.ui.render.text import Line, Span, Style, cells, pad, shown

LONGEST = 70


def draw(figure: Bars, width: int, height: int) -> list[Line]:
    if not figure.bars:
        return NONE
    bars = _most_telling(figure.bars, height)
    labels = min(max(cells(shown(bar.label)) for bar in bars), width * 2 // 5)
    texts = max(cells(shown(bar.text)) for bar in bars)
    notes = max(cells(shown(bar.note)) for bar in bars)
    beside = labels + 2 + texts + 2 + (notes + 2 if notes else 0)
    room = min(LONGEST, max(width // 5, width - beside))
    values = [bar.value if math.isfinite(bar.value) else 0 for bar in bars]
    low, high = min(0, *values), max(0, *values)
    # Bars to the left need a cell for the axis, and one for rounding.
    unit = (room - 2 if low < 0 else room) / (high - low or 1)
    left = math.ceil(-low * unit)
    lines: list[Line] = []
    for bar, value in zip(bars, values, strict=True):
        style, drawn = _style(bar), bar_text(value * unit)
        if low < 0:
            minus, plus = (drawn, "") if value < 0 else ("", drawn)
            axis = [Span(minus.rjust(left), style), Span("│", "faint")]
            picture = [*axis, Span(plus.ljust(room - left - 1), style)]
        else:
            picture = [Span(drawn.ljust(room), style)]
        lines.append(
            [
                Span(pad(shown(bar.label), labels) + "  ", "" if bar.arm is None else style),
                *picture,
                Span("  " + pad(shown(bar.text), texts, right=True), "strong"),
                Span(f"  {shown(bar.note)}" if bar.note else ""),
            ]
        )
    if len(figure.bars) == 2:
        return apart(lines, height > len(lines))
    hidden = len(figure.bars) - len(bars)
    return [*lines, [more(hidden)]] if hidden else lines


def _style(bar: Bar) -> Style:
    if bar.arm is not None:
        return arm_style(bar.arm)
    return "b" if bar.value < 0 else "a"


def _most_telling(bars: tuple[Bar, ...], height: int) -> list[Bar]:
    if len(bars) <= max(height, 4):
        return list(bars)
    keep = max(3, height - 1)
    if all(bar.value >= 0 for bar in bars):
        return list(bars[:keep])
    # Cutting off the end would hide one of the two signs.
    longest = sorted(range(len(bars)), key=lambda index: -abs(bars[index].value))[:keep]
    return [bars[index] for index in sorted(longest)]
