"""Where the learner is in a lesson: a row of dots, and in a wide window the outline."""

import re
from collections.abc import Mapping, Sequence

from textual.containers import Vertical

from tutor.course.pages import (
    Asking,
    ExerciseMark,
    ExerciseStatus,
    Mark,
    Page,
    QuestionMark,
    Reading,
    Reveal,
    Section,
)
from tutor.ui.app.widgets.text import Drawing, Panel
from tutor.ui.render.glossary import mentioned
from tutor.ui.render.prose import prose
from tutor.ui.render.text import (
    Line,
    Span,
    Style,
    at_most,
    paragraph,
    shown,
    stacked,
    unstyled,
    wrap,
)
from tutor.ui.render.verdict import MARK_STYLES
from tutor.wording import counted

WIDTH = 30
"""As in the stylesheet."""
FRAME_ROWS = 3
"""The screen's title, the gap beneath it, and the footer."""
_WORDS: dict[Mark, str] = {"fair": "a fair call", "wrong": "a surprise", "skipped": "skipped"}
_TASK_WORDS: dict[Mark, str] = _WORDS | {"fair": "a tie", "wrong": "goal missed"}
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z])")
_EXERCISE_STYLES: dict[ExerciseStatus, Style] = {"passed": "right", "skipped": "faint"}


def _dot(question: QuestionMark | ExerciseMark) -> Span:
    if isinstance(question, ExerciseMark):
        if question.status in _EXERCISE_STYLES:
            return Span("■", _EXERCISE_STYLES[question.status])
        return Span("·", "key" if question.is_current else "faint")
    if question.mark:
        return Span("●", MARK_STYLES[question.mark])
    return Span("○", "key" if question.is_current else "faint")


def dots(sections: Sequence[Section]) -> Line:
    return [_dot(mark) for section in sections for mark in section.marks]


def outline_lines(sections: Sequence[Section], asking: str, rows: int, width: int) -> list[Line]:
    """The way so far, with `rows` rows for each question. `asking` is the one that is open.

    A later question may give away an earlier result, so those ahead are only counted.
    """
    blocks: list[list[Line]] = []
    ahead = 0
    for section in sections:
        lines = prose(section.title, width, "key" if section.is_current else "strong")
        for question in section.marks:
            if isinstance(question, ExerciseMark):
                words = Span(shown(question.title), "key" if question.is_current else "")
                lines += at_most(wrap([words], width, [_dot(question), Span(" ")]), rows, width)
            elif question.finding or question.is_current:
                lines += _question_lines(question, asking, rows, width)
            else:
                ahead += 1
        blocks.append(lines)
    if ahead:
        blocks.append(paragraph(f"{counted(ahead, 'question')} to come", width, "faint"))
    return stacked(*blocks)


def _question_lines(question: QuestionMark, asking: str, rows: int, width: int) -> list[Line]:
    text = _gist(question.finding.question if question.finding else asking)
    words = Span(text or f"Question {question.number}", "key" if question.is_current else "")
    lines = at_most(wrap([words], width, [_dot(question), Span(" ")]), rows, width)
    if finding := question.finding:
        remarks = _TASK_WORDS if finding.is_task else _WORDS
        if finding.mark in remarks:
            lines.append([Span(f"  {remarks[finding.mark]}", "faint")])
    return lines


def _gist(question: str) -> str:
    """The last sentence that asks something. Those before it only set the scene."""
    sentences = _SENTENCE_END.split(" ".join(unstyled(prose(question, 80)).split()))
    return next((each for each in reversed(sentences) if each.endswith("?")), sentences[0])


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
        self._terms_box = Panel("Terms", self._terms)
        super().__init__(Panel("Outline", self._outline, id="outline"), self._terms_box)

    def show(self, sections: Sequence[Section], page: Page, glossary: Mapping[str, str]) -> None:
        width, room = WIDTH - Panel.COLUMNS, self.app.size.height - FRAME_ROWS - Panel.ROWS
        asking = page.question if isinstance(page, Asking) else ""
        for rows in (3, 2, 1):
            outline = outline_lines(sections, asking, rows, width)
            if len(outline) <= room * 3 // 4:
                break
        here = max((n for n, line in enumerate(outline) if _is_current(line)), default=0)
        start = max(0, min(here - room // 2, len(outline) - room))
        self._outline.show(lambda width: outline[start : start + room])
        terms = {term: glossary[term] for term in mentioned(glossary, _words_on(page))}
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
