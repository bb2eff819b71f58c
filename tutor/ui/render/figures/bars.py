"""Horizontal bars. They always start from zero, and negative ones point left."""

import math

from tutor.engine.model.figures import Bar, Bars
from tutor.ui.render.figures.parts import NONE, arm_style, more
from tutor.ui.render.text import Line, Span, cells, pad, shown

LONGEST = 70


def draw(figure: Bars, width: int, height: int) -> list[Line]:
    if not figure.bars:
        return NONE
    bars = _most_telling(figure.bars, height)
    labels = min(max(cells(shown(bar.label)) for bar in bars), width * 2 // 5)
    texts = max(cells(shown(bar.text)) for bar in bars)
    notes = max(cells(shown(bar.note)) for bar in bars)
    room = min(LONGEST, max(width // 5, width - labels - texts - 4 - (notes and notes + 2)))
    values = [bar.value if math.isfinite(bar.value) else 0 for bar in bars]
    low, high = min(0, *values), max(0, *values)
    unit = (room - 2 * (low < 0)) / (high - low or 1)
    left = math.ceil(-low * unit)
    lines: list[Line] = []
    for bar, value in zip(bars, values, strict=True):
        # In half cells. Only zero itself has no bar at all.
        whole, half = divmod(max(round(abs(value) * unit * 2), value != 0), 2)
        style = arm_style(bar.label) or ("b" if value < 0 else "a")
        minus = "▐" * half + "█" * whole if value < 0 else ""
        plus = "█" * whole + "▌" * half if value > 0 else ""
        axis = [Span(minus.rjust(left), style), Span("│", "faint")] if low < 0 else []
        lines.append(
            [
                Span(pad(shown(bar.label), labels) + "  "),
                *axis,
                Span(plus.ljust(room - left - (low < 0)), style),
                Span("  " + pad(shown(bar.text), texts, right=True), "strong"),
                Span(f"  {shown(bar.note)}" if bar.note else ""),
            ]
        )
    hidden = len(figure.bars) - len(bars)
    return [*lines, [more(hidden)]] if hidden else lines


def _most_telling(bars: tuple[Bar, ...], height: int) -> list[Bar]:
    if len(bars) <= max(height, 4):
        return list(bars)
    keep = max(3, height - 1)
    if all(bar.value >= 0 for bar in bars):
        return list(bars[:keep])
    # Cutting off the end would hide one of the two signs.
    longest = sorted(range(len(bars)), key=lambda index: -abs(bars[index].value))[:keep]
    return [bars[index] for index in sorted(longest)]
