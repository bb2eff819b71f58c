"""How a class got on with each exercise. The records hold no code, so neither does this."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from tutor.course.classroom.answers import commonest
from tutor.course.progress.practice import Effort


class ExerciseTally(Struct, frozen=True, kw_only=True):
    """Each learner who began it is in exactly one of `passed`, `skipped` and `trying`."""

    passed: int
    unaided: int
    """Those of `passed` who took no hint, and had not seen the solution."""
    skipped: int
    trying: int
    checks: int
    """By all of them, up to each one's first pass."""
    hints: int


class MistakeCount(Struct, frozen=True):
    message: str
    learners: int


class ExerciseRow(Struct, frozen=True, kw_only=True):
    lesson: str
    id: str
    title: str
    concept: str
    tally: ExerciseTally
    mistakes: list[MistakeCount]
    """The commonest first."""


def exercise_rows(learners: Iterable[dict[tuple[str, str], Effort]]) -> list[ExerciseRow]:
    """From the efforts of each learner. The exercises that most have not passed come first."""
    begun = defaultdict(list)
    for learner in learners:
        for key, effort in learner.items():
            begun[key].append(effort)
    rows = [exercise_row(each) for _, each in sorted(begun.items())]
    return sorted(rows, key=lambda row: -(row.tally.skipped + row.tally.trying))


def exercise_row(efforts: Sequence[Effort]) -> ExerciseRow:
    records = [each.last for each in efforts if each.last]
    statuses = Counter(each.status for each in efforts)
    mistakes = Counter(mistake for each in efforts for mistake in each.mistakes)
    return ExerciseRow(
        lesson=records[0].lesson,
        id=records[0].step,
        title=commonest(each.title for each in records),
        concept=commonest(each.concept for each in records),
        tally=ExerciseTally(
            passed=statuses["passed"],
            unaided=sum(each.is_unaided for each in efforts),
            skipped=statuses["skipped"],
            trying=statuses["tried"],
            checks=sum(each.checks for each in efforts),
            hints=sum(each.hints for each in efforts),
        ),
        mistakes=[MistakeCount(*each) for each in mistakes.most_common()],
    )
