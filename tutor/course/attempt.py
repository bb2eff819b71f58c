"""The learner's latest attempt at one lesson, as the journal has it."""

from typing import TypeVar

from msgspec import structs

from tutor.course.journal import Journal
from tutor.course.records import Record, Restarted

R = TypeVar("R", bound=Record)


class Attempt:
    def __init__(self, journal: Journal, lesson: str) -> None:
        self._journal, self._lesson = journal, lesson
        self._records = journal.records(lesson)
        self.number = max((record.attempt for record in self._records), default=0)

    def find(self, kind: type[R], step: str | None = None) -> list[R]:
        """This attempt's records of a kind, the earliest first."""
        return [
            record
            for record in self._records
            if isinstance(record, kind)
            and record.attempt == self.number
            and step in (None, record.step)
        ]

    def add(self, record: Record) -> None:
        self._records.append(self._journal.add(structs.replace(record, attempt=self.number)))

    def refresh(self) -> None:
        """Take in what another terminal has added to this attempt."""
        self._journal.refresh()
        self._records = self._journal.records(self._lesson)

    def restart(self) -> None:
        self.refresh()
        self.number = max((record.attempt for record in self._records), default=0) + 1
        self.add(Restarted(lesson=self._lesson))
