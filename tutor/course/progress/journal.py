"""A learner's progress: this process's own file, merged with every other in the profile's folder.

No file has two writers, so nothing needs a lock, which NFS could not be trusted to honour.
"""

import os
import time
import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

from msgspec import structs

from tutor.course.progress import logfile
from tutor.course.progress.records import Place, Record
from tutor.errors import TutorError
from tutor.settings import data_dir
from tutor.wording import counted

R = TypeVar("R", bound=Record)
DEFAULT_PROFILE = "default"
LONGEST_PROFILE = 60
_JOINERS = "\u200c\u200d"
"""Persian and the scripts of India need these inside a word."""


def profiles() -> list[str]:
    return sorted(path.name for path in (data_dir() / "progress").glob("*/"))


def _profile_folder(name: str) -> str:
    """The folder's name: one for all the ways in which Unicode can spell the profile's."""
    composed = unicodedata.normalize("NFC", name)
    starts_well = composed[0].isalnum() or composed[0] == "_"
    if not (starts_well and len(composed) <= LONGEST_PROFILE and all(map(_fits_a_name, composed))):
        raise TutorError(
            f"'{name}' cannot name a profile. Use up to {LONGEST_PROFILE} letters, digits, spaces, "
            "dots and hyphens, starting with a letter or a digit."
        )
    # A folder that is there already keeps its spelling.
    spellings = [each for each in profiles() if unicodedata.normalize("NFC", each) == composed]
    return name if name in spellings else next(iter(spellings), composed)


def _fits_a_name(character: str) -> bool:
    is_mark = unicodedata.category(character).startswith("M")
    return character.isalnum() or is_mark or character in f"_ .-{_JOINERS}"


def in_order(records: Iterable[Record]) -> list[Record]:
    """By attempt within a lesson, because a clock can go back. Otherwise by time, then by id."""
    # Stable sorts, one after another, take half the time of one on tuples.
    by_time = sorted(sorted(records, key=attrgetter("id")), key=attrgetter("at"))
    lessons: defaultdict[str, deque[Record]] = defaultdict(deque)
    for record in sorted(by_time, key=attrgetter("attempt")):
        lessons[record.lesson].append(record)
    # The attempts of two lessons cannot be compared, so each lesson keeps its places in time.
    return [lessons[record.lesson].popleft() for record in by_time]


def new_id() -> str:
    """Ids rise with real time, which orders records that share an `at`."""
    return f"{time.time_ns():016x}{os.urandom(6).hex()}"


class Journal:
    def __init__(self, folder: Path | None = None, clock: Callable[[], float] = time.time) -> None:
        """Without a folder, nothing outlives the object."""
        self.folder, self.clock = folder, clock
        self._name = f"{new_id()}.jsonl"
        self._by_lesson: defaultdict[str, dict[str, Record]] = defaultdict(dict)
        self._ordered: dict[str, list[Record]] = {}
        self._read_to: dict[str, int] = {}
        self._ignored = {self._name}
        self._unsaved: list[Record] = []
        self._notices: list[str] = []
        self.failure = ""
        """Why the latest save that failed did so."""
        self.after_answer: Callable[[], None] | None = None
        """Called once any record but a place has been added."""
        self.refresh()

    @classmethod
    def open(cls, profile: str = "", clock: Callable[[], float] = time.time) -> "Journal":
        return cls(data_dir() / "progress" / _profile_folder(profile or DEFAULT_PROFILE), clock)

    @property
    def saved(self) -> bool:
        """Whether everything that was added is on disk."""
        return self.folder is not None and not self._unsaved

    @property
    def profile(self) -> str:
        """The profile's name, unless it is the default one."""
        return self.folder.name if self.folder and self.folder.name != DEFAULT_PROFILE else ""

    def records(self, lesson: str | None = None) -> list[Record]:
        """Those of one lesson, or of all, the earliest first."""
        if lesson is None:
            return in_order(each for group in self._by_lesson.values() for each in group.values())
        group = self._by_lesson.get(lesson, {})
        # Records are only ever added, so a list of the right length is up to date.
        if len(self._ordered.setdefault(lesson, [])) != len(group):
            self._ordered[lesson] = in_order(group.values())
        return self._ordered[lesson].copy()

    def add(self, record: R) -> R:
        """Stamp and save a record. If it cannot be saved there is a notice, and it is kept."""
        stamped = structs.replace(record, id=new_id(), at=self.clock())
        self._keep([stamped])
        # Losing a place to a power cut costs nothing, and turning a page should not wait on a disk.
        self._save([stamped], durable=not isinstance(stamped, Place))
        if self.after_answer and not isinstance(stamped, Place):
            self.after_answer()
        return stamped

    def merge(self, records: Iterable[Record]) -> int:
        """Save those of another journal's records that are new here, and count them."""
        self.refresh()
        new = {r.id: r for r in records if r.id not in self._by_lesson.get(r.lesson, ())}
        if new:
            self._keep(new.values())
            self._save(list(new.values()), durable=True)
        return len(new)

    def refresh(self) -> None:
        """Take in what other processes have written."""
        if self.folder is None:
            return
        try:
            names = os.listdir(self.folder)  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            self.notice(f"Cannot read your progress in {self.folder}: {error.strerror}.")
            return
        for name in names:
            if name.endswith(".jsonl") and name not in self._ignored:
                self._read(self.folder, name)

    def take_notices(self) -> list[str]:
        """What the learner should be told, each once."""
        notices = self._notices.copy()
        del self._notices[: len(notices)]
        return notices

    def _read(self, folder: Path, name: str) -> None:
        start = self._read_to.get(name, 0)
        try:
            # Opening, unlike a stat, makes NFS look at the server again.
            with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                file.seek(start)
                content = file.readall()
            if not content:
                return
            # A last line without its end may be in mid-write: use it if whole, and read it again.
            end = content.rfind(b"\n") + 1
            contents = logfile.decode(content[:end], folder / name)
            if end < len(content):
                self._keep(logfile.decode(content[end:], folder / name).records)
        except (OSError, TutorError) as error:
            self._ignored.add(name)
            if isinstance(error, OSError):
                self.notice(f"Cannot read {folder / name}: {error.strerror}.")
            else:
                self.notice(str(error))
            return
        self._read_to[name] = start + end
        self._keep(contents.records)
        if contents.damaged:
            lines = counted(contents.damaged, "damaged line")
            self.notice(f"{folder / name} has {lines}. The rest of your progress is intact.")

    def _keep(self, records: Iterable[Record]) -> None:
        for record in records:
            self._by_lesson[record.lesson][record.id] = record

    def _save(self, records: list[Record], durable: bool) -> None:
        if self.folder is None:
            return
        was_failing = bool(self._unsaved)
        self._unsaved += records
        try:
            logfile.append(self.folder / self._name, self._unsaved, durable=durable or was_failing)
        except OSError as error:
            self.failure = error.strerror or ""
            if durable or not was_failing:
                self.notice(
                    f"Your progress is not being saved in {self.folder}: {error.strerror}. "
                    "You can go on, and it will be saved if that is fixed before you quit."
                )
        else:
            self._unsaved = []
            if was_failing:
                self.notice("Your progress is being saved again, and nothing was lost.")

    def notice(self, message: str) -> None:
        """Keeps a message for the learner. Another thread may call this."""
        if message not in self._notices:
            self._notices.append(message)
