"""Which part of a class's records the teacher asks about, and who has handed in nothing."""

import math
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tutor.course.classroom.collecting import Learner
from tutor.course.format.catalogue import is_short_name, short_name, without_number
from tutor.course.progress.history import first_tries
from tutor.course.progress.records import Record, Revealed
from tutor.decoding import read_text
from tutor.errors import TutorError


class RecordFilter(Struct, frozen=True):
    lessons: tuple[str, ...] = ()
    """Each is an id, a number, or an id without its number. With none, every lesson counts."""
    since: float = 0
    until: float = math.inf

    def applied(self, learner: Learner) -> Learner:
        """A replay within the dates must not take the place of a first try before them."""
        if self == RecordFilter():
            return learner
        first = {each.id for each in first_tries(learner.records)}
        lessons = set(filter(self._wants, {each.lesson for each in learner.records}))

        def counts(record: Record) -> bool:
            is_replay = type(record) is Revealed and record.id not in first
            is_in_time = self.since <= record.at < self.until
            return record.lesson in lessons and is_in_time and not is_replay

        return replace(learner, records=list(filter(counts, learner.records)))

    def _wants(self, lesson: str) -> bool:
        return not self.lessons or any(is_called(lesson, name) for name in self.lessons)


def is_called(lesson: str, name: str) -> bool:
    if is_short_name(name):
        return short_name(lesson) == short_name(name)
    return name in (lesson, without_number(lesson))


def read_names(path: Path) -> list[str]:
    """A class list: a name on each line. `#` starts a comment."""
    try:
        lines = read_text(path).splitlines()
    except ValueError as error:
        raise TutorError(error) from None
    names = {folded_name(name): name for line in lines if (name := line.partition("#")[0].strip())}
    if not names:
        raise TutorError(f"{path} names nobody. Write an account's name on each line.")
    return list(names.values())


def missing(names: Sequence[str], learners: Sequence[Learner]) -> list[str]:
    """Those with no records. An account counts as present if any of its profiles is."""
    present = {
        folded_name(name)
        for each in learners
        if each.records
        for name in (each.name, each.account, each.claimed)
    }
    return [name for name in names if folded_name(name) not in present]


def folded_name(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()
