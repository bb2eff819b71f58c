"""What a learner's records say about how their predictions went."""

from collections.abc import Iterable

from tutor.course.pages import Confidence
from tutor.course.records import Record, Revealed

REVIEW = "+review/"
"""Each review is recorded as a lesson of its own, whose id starts with this."""
CONFIDENT = 2
_WEIGHTS: dict[Confidence | None, int] = {"certain": 3, "fairly_sure": CONFIDENT}


def is_review(record: Record) -> bool:
    return record.lesson.startswith(REVIEW)


def held(reveal: Revealed) -> bool:
    return reveal.mark in ("right", "fair")


def surprise(reveal: Revealed) -> int:
    """0 unless the prediction missed, and then from 1 to 3 by how sure the learner was."""
    return _WEIGHTS.get(reveal.confidence, 1) if reveal.mark == "wrong" else 0


def reveals(records: Iterable[Record]) -> list[Revealed]:
    """One for each prediction, though two terminals may both have shown it."""
    found: dict[str, Revealed] = {}
    for record in records:
        if type(record) is Revealed:
            found.setdefault(record.prediction, record)
    return list(found.values())


def first_tries(records: Iterable[Record]) -> list[Revealed]:
    """The earliest reveal of each question. After it, the learner may just recall the answer."""
    found: dict[tuple[str, str], Revealed] = {}
    for record in records:
        if type(record) is Revealed:
            found.setdefault((record.lesson, record.step), record)
    return list(found.values())
