"""Asks before doing what cannot be undone."""

from collections.abc import Callable
from functools import partial

from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.views.base import Key
from tutor.ui.app.views.reading import TextView
from tutor.ui.render.text import paragraph


class ConfirmScreen(Frame):
    def __init__(self, heading: str, question: str, verb: str, then: Callable[[], object]) -> None:
        super().__init__(heading, TextView(partial(paragraph, question)))
        self._verb, self._then = verb, then

    def _agree(self) -> None:
        self._then()
        self.close()

    def keys(self) -> list[Key]:
        return [Key("y", self._verb, self._agree), Key("escape n", "cancel", self.close)]
