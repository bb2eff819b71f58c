"""Draws a figure as lines of styled text, or says it in words. It does not need Textual."""

from tutor.engine.model import figures
from tutor.engine.model.figures import Figure
from tutor.ui.render.figures import bars, curve, groups, histogram, lines, scatter, splits, table
from tutor.ui.render.figures.words import in_words
from tutor.ui.render.text import Line, clip_line, joined, paragraph, unstyled

__all__ = ["as_text", "draw", "in_words"]

NARROWEST = 30
TALL = 10_000


def draw(figure: Figure, width: int, height: int | None = None) -> list[Line]:
    """The picture, never wider than `width`.

    It is no taller than `height` either, unless that is less than the least that can be shown
    honestly. Whatever is left out is counted on the picture itself.
    """
    width = max(width, NARROWEST)
    title = paragraph(figure.title, width, "strong")
    note = paragraph(figure.note, width, "faint")
    room = TALL if height is None else max(1, height - len(title) - len(note))
    return [joined(clip_line(line, width)) for line in title + _body(figure, width, room) + note]


def as_text(figure: Figure, width: int) -> str:
    """The picture with no escape codes, and in ASCII where the output is not UTF-8."""
    return unstyled(draw(figure, width))


def _body(figure: Figure, width: int, height: int) -> list[Line]:
    match figure:
        case figures.Bars():
            return bars.draw(figure, width, height)
        case figures.Table():
            return table.draw(figure, width, height)
        case figures.Groups():
            return groups.draw(figure, width, height)
        case figures.Splits():
            return splits.draw(figure, width, height)
        case figures.Curve():
            return curve.draw(figure, width, height)
        case figures.Histogram():
            return histogram.draw(figure, width, height)
        case figures.Scatter():
            return scatter.draw(figure, width, height)
        case figures.Lines():
            return lines.draw(figure, width, height)
