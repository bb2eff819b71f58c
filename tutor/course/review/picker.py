"""Chooses review questions: experiments that the learner has not met, on what they got wrong."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from tutor.course.format.lesson import Question
from tutor.course.format.variants import all_variants
from tutor.course.play.fingerprint import fingerprint, gist
from tutor.course.progress.history import is_review, surprise
from tutor.course.progress.records import Predicted, Record, Revealed
from tutor.engine.model.manifest import Manifest


class _Candidate(NamedTuple):
    origin: str
    """The lesson's question that it varies, as LESSON/QUESTION."""
    fingerprint: str
    gist: str
    question: Question


class ReviewPicker:
    """Deals the questions of one review. Each one's id is LESSON/QUESTION#FINGERPRINT."""

    def __init__(self, records: Iterable[Record], manifest: Manifest) -> None:
        self._manifest = manifest
        self._turn = count(1)
        self._met: dict[str, int] = {}
        """The turn at which each fingerprint was last reviewed."""
        self._gist_met: dict[str, int] = {}
        """The same for each experiment, however it was written."""
        self._asked: dict[str, int] = {}
        """The turn at which each of the lessons' questions was last met, in any variant."""
        self._reached: set[str] = set()
        self._missed: dict[str, int] = {}
        self._candidates: dict[str, list[_Candidate]] = {}
        self._excluded: set[str] = set()
        """The gists of the lessons' own questions, and of those dealt so far."""
        for record in records:
            if isinstance(record, Predicted | Revealed):
                self._recall(record)

    def exclude(self, questions: Iterable[Question]) -> None:
        """Name the lessons' own questions. One's variant is often the very next one."""
        self._excluded.update(gist(question, self._manifest) for question in questions)

    def stock(self, concept: str, sources: Sequence[tuple[str, Question]]) -> None:
        """Take in all of a concept's questions, each with its lesson's id."""
        self._candidates[concept] = [
            _Candidate(
                f"{lesson}/{question.id}",
                fingerprint(fresh, self._manifest),
                gist(fresh, self._manifest),
                fresh,
            )
            for lesson, question in sources
            for fresh in all_variants(question)
        ]
        for each in self._candidates[concept]:
            turn = self._met.get(each.fingerprint, 0)
            self._gist_met[each.gist] = max(turn, self._gist_met.get(each.gist, 0))

    def deal(self, concept: str) -> Question | None:
        """The best question on a concept, or None if this review has had them all."""
        left = [each for each in self._candidates[concept] if each.gist not in self._excluded]
        if not left:
            return None
        best = min(left, key=self._staleness)
        self._excluded.add(best.gist)
        self._missed.pop(best.origin, None)
        self._asked[best.origin] = next(self._turn)
        return replace(best.question, id=f"{best.origin}#{best.fingerprint}")

    def _staleness(self, candidate: _Candidate) -> tuple[int, ...]:
        return (
            self._gist_met[candidate.gist],
            # Its reason would give away a question that is still to come in a lesson.
            candidate.origin not in self._reached,
            -self._missed.get(candidate.origin, 0),
            self._asked.get(candidate.origin, 0),
            # When an experiment must come back, its sides are the other way round.
            self._met.get(candidate.fingerprint, 0),
        )

    def _recall(self, record: Predicted | Revealed) -> None:
        origin = f"{record.lesson}/{record.step}"
        if is_review(record):
            origin, _, met = record.step.rpartition("#")
            self._met[met] = next(self._turn)
        else:
            self._reached.add(origin)
        self._asked[origin] = next(self._turn)
        if isinstance(record, Revealed):
            self._missed[origin] = surprise(record)
