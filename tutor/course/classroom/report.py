"""How a class got on. Only first tries count, and nothing is run."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from tutor.course.classroom.answers import (
    Numbers,
    around_the_result,
    commonest,
    needs_ranges,
    typed_numbers,
)
from tutor.course.classroom.collecting import Learner
from tutor.course.classroom.exercises import ExerciseRow, exercise_rows
from tutor.course.classroom.roster import Roster
from tutor.course.classroom.selection import missing
from tutor.course.pages import SURE
from tutor.course.progress.history import (
    CONFIDENT,
    first_tries,
    is_confident_tie,
    is_review,
    surprise,
    versions,
)
from tutor.course.progress.practice import efforts
from tutor.course.progress.records import Completed, Practised, Revealed
from tutor.course.template import unescape

CAVEAT = "These files are self-reported and easy to edit. They are not fit for grading exams."


class Tally(Struct, frozen=True, kw_only=True):
    """Each first try is in exactly one of `right`, `wrong`, `ties`, `hinted` and `skipped`."""

    right: int
    wrong: int
    confident_errors: int
    """Those of `wrong` that were certain or fairly sure."""
    hinted: int
    hinted_right: int
    skipped: int
    ties: int
    """A side picked, or a pipeline handed in, where it was too close to call."""
    confident_ties: int


class Said(Struct, frozen=True):
    """One prediction, and the learners who made it without a hint."""

    said: str
    right: bool
    learners: int
    confident: int
    tie: bool = False


class QuestionRow(Struct, frozen=True, kw_only=True):
    lesson: str
    id: str
    version: str
    """Its fingerprint if the class met several versions of the question, and otherwise empty."""
    concept: str
    question: str
    setup: str
    actual: str
    tally: Tally
    predictions: list[Said]


class LessonRow(Struct, frozen=True):
    lesson: str
    title: str
    started: int
    completed: int


class LearnerRow(Struct, frozen=True, kw_only=True):
    name: str
    files: list[str]
    started: list[str]
    completed: list[str]
    reviews: int
    tally: Tally
    exercises: int
    """How many they have passed."""


class ClassReport(Struct, frozen=True, kw_only=True):
    learners: list[LearnerRow]
    lessons: list[LessonRow]
    questions: list[QuestionRow]
    """The most confident errors first."""
    exercises: list[ExerciseRow]
    problems: list[str]
    missing: list[str] | None = None
    """Those on the class list who have no records. None if there is no list."""
    caveat: str = CAVEAT


def lesson_tries(learner: Learner) -> list[Revealed]:
    return [reveal for reveal in first_tries(learner.records) if not is_review(reveal)]


def version_marks(roster: Roster) -> dict[str, str]:
    """By a reveal's id: the fingerprint of its question, or nothing if there is one version."""
    records = [record for learner in roster.learners for record in learner.records]
    version = versions(records)
    shown = [record for record in records if type(record) is Revealed]
    met: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for reveal in shown:
        met[reveal.lesson, reveal.step].add(version[reveal.id])
    return {r.id: version[r.id] if len(met[r.lesson, r.step]) > 1 else "" for r in shown}


def class_report(roster: Roster, names: Sequence[str] = ()) -> ClassReport:
    asked: defaultdict[tuple[str, str, str], list[Revealed]] = defaultdict(list)
    version = version_marks(roster)
    records = [record for each in roster.learners for record in each.records]
    numbers = typed_numbers(records)
    learners = []
    for learner in roster.learners:
        tries = lesson_tries(learner)
        for reveal in tries:
            asked[reveal.lesson, reveal.step, version[reveal.id]].append(reveal)
        learners.append(_learner_row(learner, tries))
    titles = {r.lesson: r.lesson_title for r in records if type(r) is Practised and r.lesson_title}
    titles |= {lesson: tries[0].title for (lesson, *_), tries in asked.items()}
    started = Counter(lesson for row in learners for lesson in row.started)
    completed = Counter(lesson for row in learners for lesson in row.completed)
    questions = sorted(
        (_question_row(tries, version[tries[0].id], numbers) for tries in asked.values()),
        key=lambda row: (-row.tally.confident_errors, -row.tally.wrong, row.lesson),
    )
    lessons = [LessonRow(n, titles.get(n, n), started[n], completed[n]) for n in sorted(started)]
    return ClassReport(
        learners=learners,
        lessons=lessons,
        questions=questions,
        exercises=exercise_rows(efforts(each.records) for each in roster.learners),
        problems=roster.problems,
        missing=missing(names, roster.learners) if names else None,
    )


def _learner_row(learner: Learner, tries: list[Revealed]) -> LearnerRow:
    latest = {record.lesson: record for record in learner.records}
    started = {lesson for lesson, record in latest.items() if not is_review(record)}
    completed = {record.lesson for record in learner.records if type(record) is Completed}
    return LearnerRow(
        name=learner.name,
        files=learner.files,
        started=sorted(started),
        completed=sorted(completed & started),
        reviews=len(first_tries(learner.records)) - len(tries),
        tally=_tally(tries),
        exercises=sum(each.status == "passed" for each in efforts(learner.records).values()),
    )


def _question_row(tries: list[Revealed], version: str, numbers: Numbers) -> QuestionRow:
    unaided = [each for each in tries if each.mark != "skipped" and not each.hints]
    return QuestionRow(
        lesson=tries[0].lesson,
        id=tries[0].step,
        version=version,
        concept=commonest(each.concept for each in tries),
        question=unescape(commonest(each.question for each in tries)),
        setup=commonest(each.setup for each in tries),
        actual=commonest(each.actual for each in tries),
        tally=_tally(tries),
        predictions=_predictions(unaided, numbers),
    )


def _predictions(tries: list[Revealed], numbers: Numbers) -> list[Said]:
    """The commonest first or, where numbers are put in ranges, the lowest."""
    if needs_ranges(tries, numbers):
        return [_said(*group) for group in around_the_result(tries, numbers)]
    groups = defaultdict(list)
    for each in tries:
        groups[each.said, each.mark].append(each)
    return [_said(group[0].said, group) for group in sorted(groups.values(), key=len, reverse=True)]


def _said(words: str, tries: list[Revealed]) -> Said:
    mark, sure = tries[0].mark, sum(each.confidence in SURE for each in tries)
    return Said(words, mark == "right", len(tries), sure, mark == "fair")


def _tally(tries: list[Revealed]) -> Tally:
    made = [each for each in tries if each.mark != "skipped"]
    hinted = [each for each in made if each.hints]
    unaided = [each for each in made if not each.hints]
    marks = Counter(each.mark for each in unaided)
    return Tally(
        right=marks["right"],
        wrong=marks["wrong"],
        confident_errors=sum(
            each.mark == "wrong" and surprise(each) >= CONFIDENT for each in unaided
        ),
        hinted=len(hinted),
        hinted_right=sum(each.mark == "right" for each in hinted),
        skipped=len(tries) - len(made),
        ties=marks["fair"],
        confident_ties=sum(map(is_confident_tie, unaided)),
    )
