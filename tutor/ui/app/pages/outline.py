"""Where the learner is in a lesson: a row of dots, and in a wide window the outline."""

from collections.abc import Callable, Mapping, Sequence

from textual.containers import Vertical

from tutor.course.pages import Mark, Page, QuestionMark, Reading, Reveal, Section
from tutor.ui.app.widgets.text import Drawing, Panel
from tutor.ui.render.glossary import mentioned
from tutor.ui.render.prose import prose
from tutor.ui.render.text import Line, Span, Style, paragraph, stacked
from tutor.ui.render.verdict import MARK_STYLES

_WORDS: dict[Mark | None, str] = {
    None: "",
    "right": "right",
    "fair": "fair call",
    "wrong": "surprise",
    "skipped": "skipped",
}


def _dot(question: QuestionMark) -> Span:
    if question.mark:
        return Span("●", MARK_STYLES[question.mark])
    return Span("○", "key" if question.is_current else "faint")


def dots(sections: Sequence[Section]) -> Line:
    return [_dot(question) for section in sections for question in section.questions]


def outline_lines(sections: Sequence[Section], width: int) -> list[Line]:
    lines: list[Line] = []
    for number, section in enumerate(sections, 1):
        if len(sections) > 1 or section.title:
            style: Style = "key" if section.is_current else "strong"
            known = prose(section.title, width, style)
            lines += known or [[Span(f"Part {number}", "key" if section.is_current else "faint")]]
        for question in section.questions:
            name = f" Question {question.number:<3}"
            lines.append(
                [
                    Span("› " if question.is_current else "  ", "key"),
                    _dot(question),
                    Span(name, "" if question.mark or question.is_current else "faint"),
                    Span(_WORDS[question.mark], "faint"),
                ]
            )
    return lines


def term_lines(terms: Mapping[str, str], room: int, width: int) -> list[Line]:
    """As many whole entries as fit."""
    lines: list[Line] = []
    for term, meaning in terms.items():
        longer = stacked(lines, paragraph(term, width, "strong") + prose(meaning, width, "faint"))
        if len(longer) <= room:
            lines = longer
    return lines


class Sidebar(Vertical):
    """The outline, and the glossary's entries for the terms on the page."""

    def __init__(self) -> None:
        self._outline, self._terms = Drawing(), Drawing()
        self._outline_box, self._terms_box = (
            Panel("Outline", self._outline),
            Panel("Terms", self._terms),
        )
        super().__init__(self._outline_box, self._terms_box)
        self._sections: Sequence[Section] = ()
        self._text = ""
        self._glossary: Callable[[], Mapping[str, str]] = dict

    def show(
        self, sections: Sequence[Section], page: Page, glossary: Callable[[], Mapping[str, str]]
    ) -> None:
        self._sections, self._text, self._glossary = sections, _words_on(page), glossary
        self._fill()

    def on_resize(self) -> None:
        self._fill()

    def _fill(self) -> None:
        if not self.size:
            return
        width, room = self.size.width - Panel.COLUMNS, self.size.height - Panel.ROWS
        outline = outline_lines(self._sections, width)
        here = max((n for n, line in enumerate(outline) if _is_current(line)), default=0)
        start = max(0, min(here - room // 2, len(outline) - room))
        self._outline.show(lambda width: outline[start : start + room])
        self._outline_box.display = bool(outline)
        glossary = self._glossary()
        terms = {term: glossary[term] for term in mentioned(glossary, self._text)}
        lines = term_lines(terms, room - len(outline) - Panel.ROWS, width)
        self._terms.show(lambda width: lines)
        self._terms_box.display = bool(lines)


def _is_current(line: Line) -> bool:
    return any(span.style == "key" and span.text.strip() for span in line)


def _words_on(page: Page) -> str:
    """A question has none: a definition beside it would be a hint that nobody asked for."""
    match page:
        case Reading():
            return page.text
        case Reveal():
            return f"{page.question} {page.explanation}"
    return ""
