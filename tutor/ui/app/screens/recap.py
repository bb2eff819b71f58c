"""The recap of one lesson, to read or to save as Markdown."""

from tutor.course.review.recap import Recap, as_markdown, save_here
from tutor.ui.app.screens.base import TextScreen
from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.text import Prose


class RecapScreen(TextScreen):
    BINDINGS = [key("e", "export", "export", "save it as Markdown, in the current folder")]

    def __init__(self, recap: Recap) -> None:
        super().__init__("Recap", Prose(as_markdown(recap)))
        self._recap = recap

    def action_export(self) -> None:
        self.tell(f"Saved as {save_here(self._recap)}")
