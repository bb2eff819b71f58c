"""The learner's latest attempt at one lesson, as the journal has it."""

from typing import TypeVar

from msgspec import structs

from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Record, Restarted

R = TypeVar("R", bound=Record)


class Attempt:
    def __init__(self, journal: Journal, lesson: str) -> None:
        self._journal, self._lesson = journal, lesson
        self.number = self._latest()
        self._records: list[Record] = []
        self._load()

    def find(self, kind: type[R], block: str | None = None) -> list[R]:
        """This attempt's records of a kind, the earliest first."""
        found: list[R] = [record for record in self._records if type(record) is kind]
        return found if block is None else [record for record in found if record.step == block]

    def add(self, record: Record) -> None:
        self._records.append(self._journal.add(structs.replace(record, attempt=self.number)))

    def refresh(self) -> None:
        """Take in what another terminal has added to this attempt."""
        self._journal.refresh()
        self._load()

    def restart(self) -> None:
        self._journal.refresh()
        self.number, self._records = self._latest() + 1, []
        self.add(Restarted(lesson=self._lesson))

    def _latest(self) -> int:
        return max([record.attempt for record in self._journal.records(self._lesson)], default=0)

    def _load(self) -> None:
        records = self._journal.records(self._lesson)
        self._records = [each for each in records if each.attempt == self.number]
