"""How the room is predicting just now, for the projector. No name leaves this module."""

from collections import Counter, defaultdict
from statistics import median

from msgspec import Struct

from tutor.course.classroom.answers import (
    Groups,
    Numbers,
    commonest,
    in_even_ranges,
    is_numeric,
    typed_numbers,
)
from tutor.course.classroom.collecting import Collector, Learner
from tutor.course.classroom.exercises import exercise_row
from tutor.course.classroom.report import lesson_tries
from tutor.course.classroom.selection import RecordFilter
from tutor.course.pages import SURE
from tutor.course.progress.practice import Effort, efforts
from tutor.course.progress.records import Practised, Revealed
from tutor.course.template import escape

POLL_SECONDS = 0.5
MOST_BARS, MOST_MISTAKES = 8, 3
_Key = tuple[str, str, str]
"""A question's lesson, id and version. An exercise's version is `_EXERCISE`."""
_EXERCISE = "+exercise"


class Votes(Struct, frozen=True):
    label: str
    learners: int
    sure: int
    right: int = 0
    """0 while the result is hidden."""


class Poll(Struct, frozen=True, kw_only=True):
    """One question, as the projector may show it."""

    title: str
    place: str
    question: str
    answered: int
    skipped: int
    size: int
    votes: list[Votes]
    result: str = ""
    """Empty while it is hidden."""
    setup: str = ""
    """Until the result, only what learners saw before predicting: a pipeline can show a fault."""
    is_exercise: bool = False
    """Then `answered` counts the passes, and the result is the commonest mistakes."""

    @property
    def where(self) -> str:
        return f"{'exercise' if self.is_exercise else 'question'} {self.place}"


class _Part(Struct, frozen=True):
    """What is needed of one learner."""

    learner: Learner
    tries: list[Revealed]
    numbers: Numbers
    efforts: list[Effort]

    @property
    def work(self) -> list[Revealed | Practised]:
        """One record for each question and exercise. The last is what they did last."""
        written = [each.last for each in self.efforts if each.last]
        if not written:
            return [*self.tries]
        return sorted([*self.tries, *written], key=lambda each: each.at)


class Room:
    def __init__(self, collector: Collector, wanted: RecordFilter, size: int = 0) -> None:
        """`size` is the length of the class list, if there is one."""
        self._collector, self._wanted, self._size = collector, wanted, size
        self._parts: dict[str, _Part] = {}
        self._asked: dict[_Key, list[Revealed | Practised]] = {}
        self._current: _Key | None = None
        self.is_following = True
        self.is_revealed = False

    def refresh(self) -> None:
        self._collector.refresh()
        parts = {each.name: self._part(each) for each in self._collector.learners}
        is_same = parts.keys() == self._parts.keys() and all(
            part is self._parts[name] for name, part in parts.items()
        )
        if is_same:
            return
        self._parts, asked = parts, defaultdict(list)
        for part in parts.values():
            for each in part.work:
                asked[_key(each)].append(each)
        self._asked = asked
        if self.is_following or self._current not in asked:
            self.follow()

    def follow(self) -> None:
        """Goes to the question that most learners answered last, and keeps up with them."""
        latest = Counter(_key(part.work[-1]) for part in self._parts.values() if part.work)
        self._current = max(latest, key=lambda key: (latest[key], self._time(key)), default=None)
        self.is_following, self.is_revealed = True, False

    def move(self, steps: int) -> None:
        if self._current:
            order = self._order()
            index = min(max(order.index(self._current) + steps, 0), len(order) - 1)
            self._current, self.is_following, self.is_revealed = order[index], False, False

    def toggle_result(self) -> None:
        """It also stays on the question, so that the room cannot move it during a discussion."""
        if self._current:
            self.is_following, self.is_revealed = False, not self.is_revealed

    def poll(self) -> Poll | None:
        """None until somebody has answered."""
        if self._current is None:
            return None
        if self._current[2] == _EXERCISE:
            return self._exercise_poll(self._current)
        tries = [each for each in self._asked[self._current] if isinstance(each, Revealed)]
        made = [each for each in tries if each.mark != "skipped"]
        is_task = any(each.is_task for each in made)
        result = commonest(each.actual for each in tries)
        if is_task:
            result = f"{sum(each.mark == 'right' for each in made)} reached the goal"
        setups = [each.asked_setup for each in tries if each.asked_setup]
        if self.is_revealed and not is_task:
            setups = [each.setup for each in tries]
        return Poll(
            title=commonest(each.title for each in tries),
            place=self._place(self._current),
            question=commonest(each.question for each in tries),
            answered=len(made),
            skipped=len(tries) - len(made),
            size=max(self._size, len(self._parts)),
            # A task's answers are the learners' own sentences and pipelines, and may name them.
            votes=[] if is_task else [self._votes(*group) for group in self._groups(made)],
            result=result if self.is_revealed else "",
            setup=commonest(setups) if setups else "",
        )

    def _exercise_poll(self, key: _Key) -> Poll:
        """A mistake's message is a hint, so it is hidden like a result."""
        every = (each for part in self._parts.values() for each in part.efforts)
        begun = [each for each in every if each.last and _key(each.last) == key]
        row = exercise_row(begun)
        counts = {
            "Passed": row.tally.passed,
            "Still trying": row.tally.trying,
            "Skipped": row.tally.skipped,
        }
        mistakes = [f"{each.learners:,}: {each.message}" for each in row.mistakes[:MOST_MISTAKES]]
        result = "\n".join(mistakes) or "Nobody has made one of the known mistakes."
        return Poll(
            title=commonest(each.last.lesson_title for each in begun if each.last),
            place=self._place(key),
            question=escape(row.title),
            answered=row.tally.passed,
            skipped=row.tally.skipped,
            size=max(self._size, len(self._parts)),
            votes=[Votes(label, count, 0) for label, count in counts.items() if count],
            result=result if self.is_revealed else "",
            is_exercise=True,
        )

    def _place(self, key: _Key) -> str:
        """As in "2 of 3 so far". Exercises are counted apart."""
        is_exercise = key[2] == _EXERCISE
        in_lesson = [each for each in self._order() if each[0] == key[0]]
        alike = [each for each in in_lesson if (each[2] == _EXERCISE) == is_exercise]
        return f"{alike.index(key) + 1} of {len(alike)} so far"

    def _part(self, learner: Learner) -> _Part:
        known = self._parts.get(learner.name)
        if known and known.learner is learner:
            return known
        chosen = self._wanted.applied(learner)
        written = list(efforts(chosen.records).values())
        return _Part(learner, lesson_tries(chosen), typed_numbers(learner.records), written)

    def _time(self, key: _Key) -> float:
        return median(each.at for each in self._asked[key])

    def _order(self) -> list[_Key]:
        """As the class first met them."""
        return sorted(self._asked, key=lambda key: min(each.at for each in self._asked[key]))

    def _groups(self, made: list[Revealed]) -> Groups:
        """In an order that does not depend on the result."""
        numbers = {
            each.prediction: part.numbers[each.prediction]
            for each in made
            for part in self._parts.values()
            if each.prediction in part.numbers
        }
        if is_numeric(made, numbers):
            return in_even_ranges(made, numbers)
        common = dict(Counter(each.said for each in made).most_common(MOST_BARS))
        groups = [(said, [e for e in made if e.said == said]) for said in sorted(common)]
        if others := [each for each in made if each.said not in common]:
            groups.append(("Other answers", others))
        return groups

    def _votes(self, label: str, tries: list[Revealed]) -> Votes:
        sure = sum(each.confidence in SURE for each in tries)
        right = sum(each.mark == "right" for each in tries) if self.is_revealed else 0
        return Votes(label, len(tries), sure, right)


def _key(record: Revealed | Practised) -> _Key:
    version = _EXERCISE if isinstance(record, Practised) else record.fingerprint
    return record.lesson, record.step, version
