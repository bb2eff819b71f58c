"""The recap of one lesson, to read or to save as Markdown."""

from functools import cache, partial

from tutor.course.review.recap import Recap, as_markdown, save_here
from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.views.base import Key
from tutor.ui.app.views.reading import TextView
from tutor.ui.render.prose import prose


class RecapScreen(Frame):
    def __init__(self, recap: Recap) -> None:
        super().__init__("Recap", TextView(cache(partial(prose, as_markdown(recap)))))
        self._recap = recap

    def _export(self) -> None:
        self.status = f"saved as {save_here(self._recap)}"

    def keys(self) -> list[Key]:
        export = Key("e", "export", self._export, "save it as Markdown, in the current folder")
        return [*[self.page_down()] * bool(self.scroll.below), export, *super().keys()]
