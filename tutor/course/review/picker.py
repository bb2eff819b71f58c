"""Chooses review questions: experiments that the learner has not met, on what they got wrong."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from tutor.course.format.lesson import Question
from tutor.course.format.variants import all_variants
from tutor.course.play.fingerprint import fingerprint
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
        self._fingerprint = partial(fingerprint, manifest=manifest)
        self._turn = count(1)
        self._met: dict[str, int] = {}
        """The turn at which each experiment was last reviewed."""
        self._asked: dict[str, int] = {}
        """The turn at which each of the lessons' questions was last met, in any variant."""
        self._reached: set[str] = set()
        self._missed: dict[str, int] = {}
        self._gists: set[str] = set()
        self._candidates: dict[str, list[_Candidate]] = {}
        self._dealt: set[str] = set()
        for record in records:
            if isinstance(record, Predicted | Revealed):
                self._recall(record)

    def stock(self, concept: str, sources: Sequence[tuple[str, Question]]) -> None:
        """Take in all of a concept's questions, each with its lesson's id."""
        own = {self._fingerprint(question) for _, question in sources}
        found = [
            _Candidate(
                f"{lesson}/{question.id}",
                self._fingerprint(fresh),
                self._fingerprint(fresh, either_way=True),
                fresh,
            )
            for lesson, question in sources
            for fresh in all_variants(question)
        ]
        # One question's variant is often the very experiment that the lesson goes on to.
        self._candidates[concept] = [each for each in found if each.fingerprint not in own]
        self._gists |= {self._fingerprint(question, either_way=True) for _, question in sources}
        self._gists |= {each.gist for each in found if each.fingerprint in self._met}

    def deal(self, concept: str) -> Question | None:
        """The best question on a concept, or None if this review has had them all."""
        left = [each for each in self._candidates[concept] if each.fingerprint not in self._dealt]
        if not left:
            return None
        best = min(left, key=self._staleness)
        self._dealt.add(best.fingerprint)
        self._gists.add(best.gist)
        self._missed.pop(best.origin, None)
        self._asked[best.origin] = next(self._turn)
        return replace(best.question, id=f"{best.origin}#{best.fingerprint}")

    def _staleness(self, candidate: _Candidate) -> tuple[int, ...]:
        return (
            self._met.get(candidate.fingerprint, 0),
            # Its principle would give away a question that is still to come in a lesson.
            candidate.origin not in self._reached,
            candidate.gist in self._gists,
            -self._missed.get(candidate.origin, 0),
            self._asked.get(candidate.origin, 0),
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
