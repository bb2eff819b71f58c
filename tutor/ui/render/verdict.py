"""The top of a reveal, and how a reveal shares out a window's height."""

from typing import NamedTuple

from tutor.course.pages import Confidence, Mark, Reveal
from tutor.ui.render.figures import draw
from tutor.ui.render.fitting import fitted, note_lines
from tutor.ui.render.prose import prose
from tutor.ui.render.text import Line, Span, Style, at_most, line_cells, shown, wrap

# A miss is the useful moment, so it has a colour of its own and not that of an error.
MARK_STYLES: dict[Mark, Style] = {
    "right": "right",
    "fair": "strong",
    "wrong": "surprise",
    "skipped": "faint",
}
_SURENESS: dict[Confidence | None, str] = {
    None: "",
    "guess": "It was a guess.",
    "fairly_sure": "You were fairly sure.",
    "certain": "You were certain.",
}
BOX_ROWS, BOX_COLUMNS = 2, 4


def verdict_lines(page: Reveal, width: int) -> list[Line]:
    """The mark, and what was said beside what happened, behind a bar in the mark's colour."""
    style, room = MARK_STYLES[page.mark], width - 2
    remark, headline = [Span(shown(page.remark), style)], [Span(shown(page.headline), "strong")]
    rows = wrap([*remark, Span(" "), *headline] if page.remark else headline, room)
    if len(rows) > 1 and page.remark:
        rows = wrap(remark, room) + wrap(headline, room)
    # The remark on a miss has taken the confidence into account already.
    sureness = "" if page.mark == "wrong" and not page.is_task else _SURENESS[page.confidence]
    gap = room - line_cells(rows[0]) - len(sureness)
    if sureness and gap >= 3:
        rows[0] = [*rows[0], Span(" " * gap), Span(sureness, "faint")]
    return [[Span("▌ ", style), *row] for row in rows]


class RevealPlan(NamedTuple):
    head: list[Line]
    """The question and the verdict."""
    evidence: list[Line]
    left_out: int
    """How many figures are only in the details."""
    spare: int
    """The rows that remain, after the reason and the notes."""


def plan_reveal(page: Reveal, width: int, height: int, *, boxed: bool = False) -> RevealPlan:
    """The verdict and the reason come first. Then the question, a figure, the notes, the rest.

    `boxed` leaves room for a box round the evidence. Otherwise it has a blank row above it.
    """
    verdict, question = verdict_lines(page, width), prose(page.question, width)
    reason = prose(page.explanation, width - BOX_COLUMNS)
    room = height - len(verdict) - (len(reason) + BOX_ROWS if reason else 0)
    question = at_most(question, max(1, room), width)
    room -= len(question)
    frame = BOX_ROWS + 1 if boxed else 1
    inner = width - BOX_COLUMNS if boxed else width - 2
    notes = len(note_lines(page.notes, width))
    evidence, count = _evidence(page, inner, room - frame - notes)
    if not evidence:
        evidence, count = _evidence(page, inner, room - frame)
    spare = room - notes - (len(evidence) + frame if evidence else 0)
    return RevealPlan(question + verdict, evidence, len(page.figures) - count, spare)


def _evidence(page: Reveal, width: int, room: int) -> tuple[list[Line], int]:
    """As many of the figures as stay legible in the room, and their number."""
    for count in range(len(page.figures), 0, -1):
        if len(lines := fitted(page.figures[:count], width, room)) <= room:
            return lines, count
    if page.figures and len(lines := draw(page.figures[0], width, room)) <= room:
        return lines, 1
    return [], 0
