"""The glossary. It opens at the terms of the page beneath, and typing searches it."""

from collections.abc import Mapping

from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.views.base import Key, Layout, View
from tutor.ui.app.views.field import Field
from tutor.ui.render.glossary import entry_lines, matching, mentioned
from tutor.ui.render.text import Line, Span, stacked


class GlossaryView(View):
    typing = True

    def __init__(self, glossary: Mapping[str, str], page: str) -> None:
        self._glossary, self._here = glossary, mentioned(glossary, page)
        self.search = Field()

    def press(self, key: str) -> bool:
        return self.search.press(key)

    def layout(self, width: int, height: int) -> Layout:
        def section(title: str, terms: list[str]) -> list[Line]:
            entries = (entry_lines(term, self._glossary[term], width) for term in terms)
            return stacked([[Span(title, "faint")]], *entries) if terms else []

        if self.search.text.strip():
            found = section("Found", matching(self._glossary, self.search.text))
            lines = found or [[Span("No term matches.")]]
        else:
            rest = [term for term in self._glossary if term not in self._here]
            lines = stacked(section("On this page", self._here), section("A to Z", rest))
        return Layout(lines, foot=self.search.lines(width, [Span("Type to search: ")]))


class GlossaryScreen(Frame):
    def __init__(self, glossary: Mapping[str, str], page: str) -> None:
        super().__init__("Glossary", GlossaryView(glossary, page))

    def press(self, name: str) -> None:
        if len(name) == 1 or name == "backspace":
            self.scroll.top = 0
        super().press(name)

    def keys(self) -> list[Key]:
        return [Key("escape enter", "close", self.close, "go back to where you were")]
