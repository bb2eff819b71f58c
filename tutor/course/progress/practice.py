"""A learner's work on exercises: the records of how it went, and the draft of their code."""

import os
import shutil
import weakref
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import gettempdir
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from tutor import files
from tutor.course.pages import ExerciseStatus
from tutor.course.progress.attempt import Attempt
from tutor.course.progress.journal import Journal
from tutor.course.progress.logfile import make_private_folders
from tutor.course.progress.records import Practised, Record
from tutor.errors import TutorError

LARGEST_DRAFT = 200_000
"""Bytes."""


class Effort(Struct, frozen=True):
    """How one exercise went, up to its first pass."""

    status: ExerciseStatus = "new"
    checks: int = 0
    hints: int = 0
    saw_solution: bool = False
    """Whether it was skipped, which shows the solution. A pass may still follow."""
    mistakes: tuple[str, ...] = ()
    last: Practised | None = None

    @property
    def is_unaided(self) -> bool:
        return self.status == "passed" and not (self.hints or self.saw_solution)


def effort_of(records: Sequence[Practised]) -> Effort:
    """The records are those of one exercise, the earliest first."""
    events = [record.event for record in records]
    status: ExerciseStatus = "tried" if events else "new"
    if "pass" in events:
        status, events = "passed", events[: events.index("pass") + 1]
    elif "skip" in events:
        status = "skipped"
    counted = records[: len(events)]
    return Effort(
        status,
        checks=events.count("fail") + events.count("pass"),
        hints=events.count("hint"),
        saw_solution="skip" in events,
        mistakes=tuple(dict.fromkeys(record.mistake for record in counted if record.mistake)),
        last=counted[-1] if counted else None,
    )


def efforts(records: Iterable[Record]) -> dict[tuple[str, str], Effort]:
    """By the ids of the lesson and the exercise, over all attempts at the lesson."""
    found: dict[tuple[str, str], list[Practised]] = {}
    for record in records:
        if type(record) is Practised:
            found.setdefault((record.lesson, record.step), []).append(record)
    return {key: effort_of(each) for key, each in found.items()}


class Practice:
    """One exercise, in the learner's latest attempt at its lesson."""

    def __init__(
        self,
        journal: Journal,
        lesson: str,
        name: str,
        *,
        title: str,
        lesson_title: str,
        concept: str,
    ) -> None:
        self._journal = journal
        self._record = Practised(
            lesson=lesson,
            step=name,
            event="fail",
            title=title,
            lesson_title=lesson_title,
            concept=concept,
        )
        if journal.folder:
            drafts = journal.folder.parent.parent / "drafts" / journal.folder.name
        else:
            drafts = Path(gettempdir(), f"text-tutor-{os.urandom(12).hex()}")
            weakref.finalize(self, shutil.rmtree, drafts, ignore_errors=True)
        self.draft_path = drafts / _file_name(lesson) / f"{_file_name(name)}.py"
        """The one file that the app, plain mode and the learner's own editor share."""

    @property
    def effort(self) -> Effort:
        return effort_of(self._attempt().find(Practised, self._record.step))

    def add_check(self, passed: bool, mistake: str = "") -> None:
        """`mistake` is the author's message. It must hold nothing of the learner's."""
        self._add(replace(self._record, event="pass" if passed else "fail", mistake=mistake))

    def add_hint(self) -> None:
        self._add(replace(self._record, event="hint"))

    def add_skip(self) -> None:
        self._add(replace(self._record, event="skip"))

    def draft(self) -> str | None:
        """None until something has been saved."""
        try:
            if self.draft_path.stat().st_size > LARGEST_DRAFT:
                raise TutorError(
                    f"{self.draft_path} is too large for an exercise, and is left as it is.",
                    "Shorten it, or move it away.",
                )
            return self.draft_path.read_text("utf-8-sig", "replace")
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise TutorError(f"Cannot read {self.draft_path}: {error.strerror}.") from None

    def save_draft(self, code: str) -> None:
        """It is called at every key, so it does not wait for the disk."""
        try:
            make_private_folders(self.draft_path.parent)
            target = Path(os.path.realpath(self.draft_path))
            parts = [code.encode(errors="replace")]
            files.put_in_place(target, parts, files.PRIVATE_MODE, replace=True, durable=False)
        except OSError as error:
            raise TutorError(
                f"Your code is not being saved in {self.draft_path}: {error.strerror}."
            ) from None

    def _attempt(self) -> Attempt:
        return Attempt(self._journal, self._record.lesson)

    def _add(self, record: Practised) -> None:
        self._journal.refresh()
        self._attempt().add(record)


def _file_name(name: str) -> str:
    """An id comes from a lesson's author, so it must not be able to name another folder."""
    return quote(name, safe="").replace(".", "%2E")
