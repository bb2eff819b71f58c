"""The glossary. It opens at the terms of the page beneath, and typing searches it."""

from collections.abc import Mapping

from textual.app import ComposeResult
from textual.widgets import Input

from tutor.ui.app.screens.base import BaseScreen
from tutor.ui.app.widgets.controls import Scroller, TextField
from tutor.ui.app.widgets.text import Drawing, Panel
from tutor.ui.render.glossary import matching
from tutor.ui.render.prose import prose
from tutor.ui.render.text import Line, Span, cells, pad, paragraph, shown, stacked
from tutor.wording import counted

TERM_COLUMN = 20


class GlossaryScreen(BaseScreen):
    def __init__(self, glossary: Mapping[str, str], here: list[str]) -> None:
        super().__init__("Glossary", counted(len(glossary), "term"))
        self._glossary, self._here = glossary, here
        self._query = ""
        self._entries = Drawing(self._lines)

    def body(self) -> ComposeResult:
        yield Panel("Search", TextField(placeholder="Type to search"), classes="search")
        yield Scroller(self._entries)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value.strip() != self._query:
            self._query = event.value.strip()
            self._entries.show(self._lines)
            self.query_one(Scroller).move("home")

    def on_input_submitted(self) -> None:
        self.close()

    def _lines(self, width: int) -> list[Line]:
        if self._query:
            found = self._section("Found", matching(self._glossary, self._query), width)
            return found or [[Span("No term matches.")]]
        rest = [term for term in self._glossary if term not in self._here]
        here = self._section("On this page", self._here, width)
        return stacked(here, self._section("A to Z", rest, width))

    def _section(self, title: str, terms: list[str], width: int) -> list[Line]:
        entries = (_entry(term, self._glossary[term], width) for term in terms)
        return stacked([[Span(title, "surprise")]], *entries) if terms else []


def _entry(term: str, meaning: str, width: int) -> list[Line]:
    column = min(TERM_COLUMN, width // 4)
    if meaning and cells(shown(term)) < column:
        return prose(meaning, width, lead=[Span(pad(shown(term), column), "strong")])
    return paragraph(term, width, "strong") + prose(meaning, width, lead=[Span(" " * column)])
