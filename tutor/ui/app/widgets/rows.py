"""A widget that shows rows of styled text, and repaints only those that change."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tutor.ui.app.views.base import uncap
from tutor.ui.app.widgets.palette import look
from tutor.ui.render.text import Line, Span, cells, joined

MARGIN, WIDEST = 2, 128


def column(width: int) -> tuple[int, int]:
    """Where the text starts in a window of this width, and how wide it is."""
    room = min(WIDEST, width - 2 * MARGIN)
    return (width - room) // 2, room


class Rows(Widget):
    ALLOW_SELECT = False

    class Clicked(Message):
        def __init__(self, rows: "Rows", y: int, key: str | None) -> None:
            super().__init__()
            self.rows, self.y, self.key = rows, y, key

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.rows: list[Line] = []

    def show(self, lines: Sequence[Line], indent: int) -> None:
        old, self.rows = self.rows, [joined([Span(" " * indent), *line]) for line in lines]
        for y, (before, after) in enumerate(zip_longest(old, self.rows)):
            if before != after:
                self.refresh(Region(0, y, self.size.width, 1))

    def render_line(self, y: int) -> Strip:
        line = self.rows[y] if y < len(self.rows) else []
        strip = Strip([Segment(span.text, look(span.style)) for span in line])
        return strip.adjust_cell_length(self.size.width, look(""))

    def on_click(self, event: events.Click) -> None:
        """A key written anywhere is a button, and so is the label after it."""
        key, x = None, 0
        for span in self.rows[event.y] if event.y < len(self.rows) else []:
            if span.style == "key":
                key = uncap(span.text)
            x += cells(span.text)
            if event.x < x:
                break
        else:
            key = None
        self.post_message(self.Clicked(self, event.y, key))
