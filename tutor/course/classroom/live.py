"""How the room is predicting just now, for the projector. No name leaves this module."""

from collections import Counter, defaultdict
from statistics import median

from msgspec import Struct

from tutor.course.classroom.answers import (
    Groups,
    Numbers,
    in_even_ranges,
    is_numeric,
    typed_numbers,
)
from tutor.course.classroom.collecting import Collector, Learner
from tutor.course.classroom.report import commonest, lesson_tries
from tutor.course.classroom.selection import RecordFilter
from tutor.course.pages import SURE
from tutor.course.progress.records import Revealed

POLL_SECONDS = 0.5
MOST_BARS = 8
_Key = tuple[str, str, str]
"""A question's lesson, id and version."""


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


class _Part(Struct, frozen=True):
    """What is needed of one learner."""

    learner: Learner
    tries: list[Revealed]
    numbers: Numbers


class Room:
    def __init__(self, collector: Collector, wanted: RecordFilter, size: int = 0) -> None:
        """`size` is the length of the class list, if there is one."""
        self._collector, self._wanted, self._size = collector, wanted, size
        self._parts: dict[str, _Part] = {}
        self._asked: dict[_Key, list[Revealed]] = {}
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
            for each in part.tries:
                asked[_key(each)].append(each)
        self._asked = asked
        if self.is_following or self._current not in asked:
            self.follow()

    def follow(self) -> None:
        """Goes to the question that most learners answered last, and keeps up with them."""
        latest = Counter(_key(part.tries[-1]) for part in self._parts.values() if part.tries)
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
        tries = self._asked[self._current]
        made = [each for each in tries if each.mark != "skipped"]
        in_lesson = [key for key in self._order() if key[0] == self._current[0]]
        is_task = any(each.is_task for each in made)
        result = commonest(each.actual for each in tries)
        if is_task:
            result = f"{sum(each.mark == 'right' for each in made)} reached the goal"
        setups = [each.asked_setup for each in tries if each.asked_setup]
        if self.is_revealed and not is_task:
            setups = [each.setup for each in tries]
        return Poll(
            title=commonest(each.title for each in tries),
            place=f"{in_lesson.index(self._current) + 1} of {len(in_lesson)} so far",
            question=commonest(each.question for each in tries),
            answered=len(made),
            skipped=len(tries) - len(made),
            size=max(self._size, len(self._parts)),
            # A task's answers are the learners' own sentences and pipelines, and may name them.
            votes=[] if is_task else [self._votes(*group) for group in self._groups(made)],
            result=result if self.is_revealed else "",
            setup=commonest(setups) if setups else "",
        )

    def _part(self, learner: Learner) -> _Part:
        known = self._parts.get(learner.name)
        if known and known.learner is learner:
            return known
        chosen = self._wanted.applied(learner)
        return _Part(learner, lesson_tries(chosen), typed_numbers(learner.records))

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


def _key(reveal: Revealed) -> _Key:
    return reveal.lesson, reveal.step, reveal.fingerprint
