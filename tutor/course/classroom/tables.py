"""The class report as tables for a spreadsheet."""

from collections.abc import Callable, Iterator
from functools import cache

from msgspec.structs import astuple

from tutor.course.classroom.report import ClassReport, Tally, lesson_tries, version_marks
from tutor.course.classroom.roster import Roster
from tutor.course.progress.practice import efforts
from tutor.course.template import unescape
from tutor.safe import CSV_ENCODING, csv_rows, spreadsheet_cell

TableRows = Iterator[tuple[str | int, ...]]


def _answers(roster: Roster, report: ClassReport) -> TableRows:
    yield (
        *("learner", "lesson", "completed", "id", "concept", "question"),
        *("said", "actual", "mark", "confidence", "hints"),
        *_version_cell(report, "version"),
    )
    plain, version = cache(unescape), version_marks(roster)
    for learner, row in zip(roster.learners, report.learners, strict=True):
        for each in lesson_tries(learner):
            yield (
                *(_as_text(row.name), each.lesson, int(each.lesson in row.completed), each.step),
                *(each.concept, plain(each.question), each.said, each.actual, each.mark),
                *(each.confidence or "", each.hints, *_version_cell(report, version[each.id])),
            )


def _questions(roster: Roster, report: ClassReport) -> TableRows:
    yield (
        *("lesson", "id", "concept", "question", "actual", *Tally.__struct_fields__),
        *("predictions", *_version_cell(report, "version")),
    )
    for row in report.questions:
        said = "; ".join(f"{each.said}: {each.learners}" for each in row.predictions)
        yield (
            *(row.lesson, row.id, row.concept, row.question, row.actual, *astuple(row.tally)),
            *(said, *_version_cell(report, row.version)),
        )


def _version_cell(report: ClassReport, text: str) -> list[str]:
    """The column is there only if the class met several versions of some question."""
    return [_as_text(text)] if any(row.version for row in report.questions) else []


def _learners(roster: Roster, report: ClassReport) -> TableRows:
    lessons = [row.lesson for row in report.lessons]
    yield ("learner", "completed", "reviews", *Tally.__struct_fields__, *lessons)
    for row in report.learners:
        status = dict.fromkeys(row.started, "started") | dict.fromkeys(row.completed, "done")
        counts = (len(row.completed), row.reviews, *astuple(row.tally))
        yield (_as_text(row.name), *counts, *(status.get(lesson, "") for lesson in lessons))


def _exercises(roster: Roster, report: ClassReport) -> TableRows:
    yield (
        *("learner", "lesson", "id", "concept", "title"),
        *("status", "checks", "hints", "saw_solution", "mistakes"),
    )
    for learner in roster.learners:
        for (lesson, name), each in efforts(learner.records).items():
            assert each.last
            yield (
                *(_as_text(learner.name), lesson, name, each.last.concept, each.last.title),
                *(each.status, each.checks, each.hints, int(each.saw_solution)),
                " | ".join(each.mistakes),
            )


TABLES: dict[str, Callable[[Roster, ClassReport], TableRows]] = {
    "answers": _answers,
    "questions": _questions,
    "learners": _learners,
    "exercises": _exercises,
}


def as_csv(roster: Roster, report: ClassReport, table: str) -> bytes:
    cell = cache(spreadsheet_cell)
    lines = csv_rows(
        [cell(value) if isinstance(value, str) else value for value in row]
        for row in TABLES[table](roster, report)
    )
    return "".join(lines).encode(CSV_ENCODING)


def _as_text(name: str) -> str:
    """A spreadsheet would make a number of 007, and a date of 3-4."""
    return f"'{name}" if name[:1].isdigit() else name
