"""What the pages of a session share."""

from collections.abc import Sequence

from textual.widget import Widget

from tutor.course.pages import LessonFinding
from tutor.ui.app.widgets.controls import Scroller, key
from tutor.ui.app.widgets.text import Drawing, Panel
from tutor.ui.render.pages import finding_lines

NEXT_KEYS = [
    key("enter,space", "app.read_on", "more", "read on"),
    key("enter,space", "screen.forward", "next", "go on"),
    key("right,n", "screen.forward", help="go on, even with more to read"),
]
"""Enter reads on while there is more below, so that nobody passes a page half read."""


class SoFar(Panel):
    """The results so far, in the rows that a short page leaves free in a large window."""

    GAP = 1

    def __init__(self, findings: Sequence[LessonFinding]) -> None:
        self._findings, self._drawing = findings, Drawing()
        super().__init__("Your results so far", self._drawing)
        self.display = False

    def fill(self, page: "PageView") -> None:
        rows, lines = page.rows_beside(self) - self.GAP, []
        if self.screen.has_class("-wide", "-tall"):
            lines = finding_lines(self._findings, rows - self.ROWS, page.width - self.COLUMNS)
        self.display = bool(lines)
        if lines:
            self.styles.height = rows
            self._drawing.show(lambda width: lines)


class PageView(Scroller, can_focus=True):
    """One page. It holds the focus, or a part of it does, so its keys are the ones that work."""

    FOCUS_ON_CLICK = False

    is_modal_step = False
    """Whether the page is in the middle of a step, and the session's own keys should wait."""

    _was_sized = False

    def on_mount(self) -> None:
        self.take_focus()
        self.screen.screen_layout_refresh_signal.subscribe(self, self._fit_if_never_sized)

    def _fit_if_never_sized(self, _: object) -> None:
        """Textual sends no first Resize if anything asks for a widget's place before the layout."""
        if self.size and not self._was_sized:
            self.on_resize()

    def take_focus(self) -> None:
        self.screen.set_focus(self, scroll_visible=False)

    def watch_has_focus(self, _has_focus: bool) -> None:
        """A page looks the same without the focus, so its parts need not be styled again."""

    def on_resize(self) -> None:
        self._was_sized = True
        self.fit()

    def fit(self) -> None:
        """Shares out the height. It is called whenever the page has a new size."""

    @property
    def width(self) -> int:
        return self.scrollable_content_region.width

    def rows_beside(self, part: Widget) -> int:
        """The rows that are left for one part, once the others have theirs."""
        fixed = (child for child in self.displayed_children if not isinstance(child, SoFar))
        others = (child for child in fixed if child is not part)
        used = sum(child.outer_size.height + child.styles.margin.height for child in others)
        return self.size.height - used
