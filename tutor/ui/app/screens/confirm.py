"""Asks before doing what cannot be undone."""

from collections.abc import Callable

from textual.app import ComposeResult

from tutor.ui.app.screens.base import BaseScreen
from tutor.ui.app.widgets.controls import Scroller, bind, key
from tutor.ui.app.widgets.text import Drawing, Panel, Words, spaced
from tutor.ui.render.text import Span


class ConfirmScreen(BaseScreen):
    """`then` is called on the screen beneath, once this one has closed."""

    def __init__(self, heading: str, question: str, verb: str, then: Callable[[], object]) -> None:
        super().__init__(heading)
        self._question, self._verb, self._then = question, verb, then
        bind(self, key("y", "agree", verb, verb), key("escape,n", "app.leave", "cancel", "cancel"))

    def body(self) -> ComposeResult:
        keys = [Span("y", "key"), Span(f" {self._verb}   "), Span("n", "key"), Span(" cancel")]
        parts = Words(self._question), Drawing(lambda width: [keys])
        yield Scroller(Panel("Are you sure?", *spaced(*parts), classes="wrong"), id="dialog")

    def action_agree(self) -> None:
        self.close_and_call(self._then)
