"""Labelled lines that wrap. Where height is short, the longest lose their ends first."""

from tutor.engine.model.figures import Lines
from tutor.ui.render.figures.parts import NONE, arm_style, more
from tutor.ui.render.text import Line, Span, Style, at_most, cells, pad, shown, wrap


def draw(figure: Lines, width: int, height: int) -> list[Line]:
    if not figure.lines:
        return NONE
    pairs = figure.lines
    if len(pairs) > max(height, 4):
        pairs = pairs[: max(3, height - 1)]
    hidden = len(figure.lines) - len(pairs)
    labels = min(width * 2 // 5, max(cells(shown(label)) for label, _ in pairs))
    styles = {row: arm_style(arm) for row, arm in enumerate(figure.arms) if arm is not None}
    blocks = [
        _block(shown(label), shown(text), styles.get(row, "strong"), labels, width)
        for row, (label, text) in enumerate(pairs)
    ]
    depths = [len(block) for block in blocks]
    room = height - 1 if hidden else height
    while sum(depths) > room and max(depths) > 1:
        depths[depths.index(max(depths))] -= 1
    lines: list[Line] = []
    for block, depth in zip(blocks, depths, strict=True):
        lines += at_most(block, depth, width)
    return [*lines, [more(hidden)]] if hidden else lines


def _block(label: str, text: str, style: Style, labels: int, width: int) -> list[Line]:
    if cells(label) > labels:
        # A label may be a step with its options, and clipping it would hide what differs.
        return wrap([Span(label, style), Span("  " + text)], width)
    return wrap([Span(text)], width, [Span(pad(label, labels) + "  ", style)] if labels else [])
