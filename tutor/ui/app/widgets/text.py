"""Widgets that show text. None of them reads markup, so anyone's text is safe in them."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.containers import VerticalGroup
from textual.content import Content
from textual.content import Span as ContentSpan
from textual.css.styles import RulesMap
from textual.selection import Selection
from textual.strip import Strip
from textual.style import Style as TextualStyle
from textual.visual import RenderOptions, Visual
from textual.widget import Widget

from tutor.engine.model.figures import Figure
from tutor.errors import TutorError, system_errors_explained
from tutor.ui.app.widgets.palette import textual_look
from tutor.ui.render.code import code_lines
from tutor.ui.render.fitting import capped
from tutor.ui.render.prose import prose
from tutor.ui.render.text import Line, Span, Style, line_cells, paragraph, shown, unstyled

Draw = Callable[[int], Sequence[Line]]
"""Makes lines that are no wider than the width given."""


def content(*lines: Line) -> Content:
    """Styled lines for any of Textual's own widgets. A plain `str` would be read as markup."""
    text, spans = "", []
    for line in lines:
        for span in line:
            if span.style:
                end = len(text) + len(span.text)
                spans.append(ContentSpan(len(text), end, textual_look(span.style)))
            text += span.text
        text += "\n"
    return Content(text.removesuffix("\n"), spans)


def literal(text: str, style: Style = "") -> Content:
    """One line of anyone's text, for any of Textual's own widgets."""
    return content([Span(shown(text), style)])


class Drawn(Visual):
    """Lines that are made for whatever width Textual gives them."""

    def __init__(self, draw: Draw) -> None:
        self._draw = draw
        self._by_width: dict[int, Sequence[Line]] = {}

    def lines(self, width: int) -> Sequence[Line]:
        if width <= 0:
            return []
        if width not in self._by_width:
            try:
                # Drawing may look at a file, and that file may have gone.
                with system_errors_explained():
                    self._by_width[width] = self._draw(width)
            except TutorError as error:
                self._by_width[width] = paragraph(str(error), width, "problem")
        return self._by_width[width]

    def styled(self, width: int, style: TextualStyle) -> Sequence[Line]:
        return self.lines(width)

    def render_strips(
        self, width: int, height: int | None, style: TextualStyle, options: RenderOptions
    ) -> list[Strip]:
        return content(*self.styled(width, style)).render_strips(width, height, style, options)

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return max(map(line_cells, self.lines(container_width)), default=0)

    def get_height(self, rules: RulesMap, width: int) -> int:
        return len(self.lines(width))


def nothing(width: int) -> list[Line]:
    return []


class Drawing(Widget):
    """Shows whatever lines a function makes for its width. With no lines, it has no height."""

    def __init__(
        self, draw: Draw = nothing, *, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.drawn = Drawn(draw)

    def show(self, draw: Draw) -> None:
        before, self.drawn = self.lines, Drawn(draw)
        self.refresh(layout=not self.size.width or len(self.lines) != len(before))

    @property
    def lines(self) -> Sequence[Line]:
        return self.drawn.lines(self.size.width)

    def render(self) -> Drawn:
        return self.drawn

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        return selection.extract(unstyled(self.lines)), "\n"


class Words(Drawing):
    """Anyone's text, wrapped, in one style."""

    def __init__(
        self,
        text: str = "",
        style: Style = "",
        *,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(partial(paragraph, text, style=style), id=id, classes=classes)

    def say(self, text: str, style: Style = "") -> None:
        self.show(partial(paragraph, text, style=style))


class Prose(Drawing):
    """A lesson's Markdown."""

    def __init__(self, markdown: str, style: Style = "") -> None:
        super().__init__(partial(prose, markdown, style=style))


class Code(Drawing):
    """Python, in syntax colours."""

    def __init__(self, source: str) -> None:
        super().__init__(partial(code_lines, source))


class Figures(Drawing):
    """Figures in full, one under another."""

    def __init__(self, figures: Sequence[Figure]) -> None:
        super().__init__(partial(capped, tuple(figures)))


def spaced(*parts: Widget) -> Sequence[Widget]:
    """The widgets, with a blank row between each and the next."""
    for part in parts[1:]:
        part.add_class("after-gap", update=False)
    return parts


class Panel(VerticalGroup):
    """A box with a title. It takes two rows and four columns."""

    ROWS, COLUMNS = 2, 4

    def __init__(
        self, title: str, *children: Widget, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(*children, id=id, classes=classes)
        self.retitle(title)

    def retitle(self, title: str) -> None:
        self.border_title = literal(title) if title else None
