"""What the pages of a session share."""

from textual.widget import Widget

from tutor.ui.app.widgets.controls import Scroller, key

NEXT_KEYS = [
    key("enter,space", "app.read_on", "more", "read on"),
    key("enter,space", "screen.forward", "next", "go on"),
    key("right,n", "screen.forward", help="go on, even with more to read"),
]
"""Enter reads on while there is more below, so that nobody passes a page half read."""


class PageView(Scroller, can_focus=True):
    """One page. It holds the focus, or a part of it does, so its keys are the ones that work."""

    FOCUS_ON_CLICK = False

    is_modal_step = False
    """Whether the page is in the middle of a step, and the session's own keys should wait."""

    def on_mount(self) -> None:
        self.take_focus()

    def take_focus(self) -> None:
        self.screen.set_focus(self, scroll_visible=False)

    def on_resize(self) -> None:
        self.fit()

    def fit(self) -> None:
        """Shares out the height. It is called whenever the page has a new size."""

    @property
    def width(self) -> int:
        return self.scrollable_content_region.width

    def rows_beside(self, part: Widget) -> int:
        """The rows that are left for one part, once the others have theirs."""
        others = (child for child in self.displayed_children if child is not part)
        used = sum(child.outer_size.height + child.styles.margin.height for child in others)
        return self.size.height - used
