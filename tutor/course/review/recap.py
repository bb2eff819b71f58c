"""A lesson's predictions, results and explanations, from the records alone: nothing is run."""

import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from msgspec import Struct

from tutor import files
from tutor.course.pages import CONFIDENCES, Confidence, Mark, Markdown
from tutor.course.play.course import Course
from tutor.course.progress.history import (
    held,
    is_confident_tie,
    is_review,
    predictions,
    reveals,
    ties_and_tasks,
    tries,
)
from tutor.course.progress.journal import Journal
from tutor.course.progress.practice import Effort, efforts
from tutor.course.progress.records import Completed, Practised, Revealed
from tutor.course.template import escape
from tutor.errors import TutorError
from tutor.safe import printable
from tutor.wording import counted

_MARKS = {"right": "right", "fair": "a fair call", "wrong": "a surprise", "skipped": ""}
_TASK_MARKS = {
    "right": "you reached the goal",
    "fair": "too close to call",
    "wrong": "you did not reach the goal",
    "skipped": "",
}
_FORECASTS: dict[Mark | None, str] = {"right": "the forecast held", "wrong": "the forecast missed"}


class RecapEntry(Struct, frozen=True):
    first: Revealed
    replay: Revealed | None
    """The latest try, if there has been more than one."""


class Recap(Struct, frozen=True):
    lesson: str
    title: str
    finished: bool
    entries: list[RecapEntry]
    exercises: list[Effort] = []

    @property
    def summary(self) -> str:
        firsts = [entry.first for entry in self.entries]
        made, skipped = predictions(firsts), sum(each.mark == "skipped" for each in firsts)
        sentences = []
        if not self.finished:
            sentences.append("Not finished yet.")
        if made:
            total = counted(len(made), "first prediction")
            sentences.append(f"{sum(map(held, made))} of {total} held.")
        sentences += ties_and_tasks(firsts)
        if skipped:
            sentences.append(f"You skipped {counted(skipped, 'question')}.")
        if passed := sum(each.status == "passed" for each in self.exercises):
            sentences.append(f"You passed {counted(passed, 'exercise')}.")
        return " ".join(sentences)


def recap(journal: Journal, lesson: str) -> Recap:
    journal.refresh()
    records = journal.records(lesson)
    shown = reveals(records)
    titles = [each.lesson_title or lesson for each in records if type(each) is Practised]
    titles += [each.title for each in shown]
    if not titles:
        raise TutorError(f"There is no recap of {lesson} yet. It starts with your first result.")
    entries = [RecapEntry(first, later[-1] if later else None) for first, *later in tries(records)]
    finished = any(isinstance(record, Completed) for record in records)
    return Recap(lesson, titles[-1], finished, entries, list(efforts(records).values()))


def recap_named(course: Course, name: str) -> Recap:
    """By id, number or path. By id, the lesson need not be installed any longer."""
    known = course.journal.records(name)
    return recap(course.journal, name if known else course.catalogue.find(name)[0].header.id)


def recaps(journal: Journal) -> list[Recap]:
    """Of every lesson that has a result, whether or not it is still installed."""
    results = (each for each in journal.records() if isinstance(each, Revealed | Practised))
    lessons = {each.lesson for each in results if not is_review(each)}
    return [recap(journal, lesson) for lesson in sorted(lessons)]


def sureness(confidence: Confidence | None) -> str:
    if confidence is None:
        return ""
    return "you guessed" if confidence == "guess" else f"you were {CONFIDENCES[confidence]}"


def _mark_in_words(reveal: Revealed) -> str:
    if reveal.is_task:
        parts = _TASK_MARKS[reveal.mark], _FORECASTS.get(reveal.forecast, "")
        return "; ".join(filter(None, parts))
    return "a confident bet on a tie" if is_confident_tie(reveal) else _MARKS[reveal.mark]


def remark(reveal: Revealed) -> str:
    """As in "A surprise; you were certain; 1 hint."."""
    hints = counted(reveal.hints, "hint") if reveal.hints else ""
    words = "; ".join(filter(None, (_mark_in_words(reveal), sureness(reveal.confidence), hints)))
    return f"{words.capitalize()}." if words else ""


def as_markdown(recap: Recap) -> Markdown:
    blocks = [f"# {escape(recap.title)}", recap.summary]
    for number, entry in enumerate(recap.entries, 1):
        blocks += [f"## Question {number}", _setup(entry), *told(entry)]
    if recap.exercises:
        blocks += ["## Exercises", exercises_told(recap)]
    return printable("\n\n".join(filter(None, blocks)), newlines=True) + "\n"


def exercises_told(recap: Recap) -> Markdown:
    """How each exercise went, and the known mistakes that were made on the way."""
    lines = []
    for effort in recap.exercises:
        assert effort.last
        lines.append(f"- **{escape(effort.last.title)}**: {_effort_in_words(effort)}.")
        lines += [f"  - {escape(mistake)}" for mistake in effort.mistakes]
    return "\n".join(lines)


def _effort_in_words(effort: Effort) -> str:
    parts = [{"passed": "passed", "skipped": "skipped"}.get(effort.status, "not passed yet")]
    if effort.status == "passed" and effort.saw_solution:
        parts = ["passed after reading the solution"]
    if effort.checks:
        parts.append(counted(effort.checks, "check"))
    if effort.hints:
        parts.append(counted(effort.hints, "hint"))
    return "; ".join(parts)


def save_here(recap: Recap) -> Path:
    """Writes it to the current folder, under a name that no file has yet."""
    stem = "recap-" + re.sub(r"[^\w.-]", "_", recap.lesson)[:50]
    paths = (Path(f"{stem}-{n}.md" if n > 1 else f"{stem}.md") for n in count(1))
    path = next(each for each in paths if not os.path.lexists(each))
    files.write(path, [as_markdown(recap).encode()])
    return path


def _setup(entry: RecapEntry) -> Markdown:
    return "\n".join(f"- {escape(line)}" for line in entry.first.setup.split("\n") if line)


def told(entry: RecapEntry) -> Iterator[Markdown]:
    """The question, how it went, and why."""
    first, replay = entry.first, entry.replay
    yield first.question
    yield f"**{escape(first.headline)}** {remark(first)}".strip()
    if replay:
        yield f"On replay: {escape(replay.headline)} {remark(replay)}".strip()
    yield first.explanation
    if replay and replay.outcome != first.outcome:
        yield f"On replay: {replay.explanation}"
