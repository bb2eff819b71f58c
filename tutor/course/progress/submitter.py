"""Hands a profile's progress to the site's teacher: once, or after each answer."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from tutor import files
from tutor.course.progress import inbox, logfile
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Record
from tutor.errors import TutorError, system_errors_explained
from tutor.wording import counted

Action = Literal["now", "keep", "stop", "status"]
SHARED = (
    "the pages that you opened, your predictions and how sure you were, your hints, the pipelines "
    "and sentences that you tried in lessons, how each check of an exercise went, your reviews, "
    "and the time of each"
)
EXIT_SECONDS = 3
"""How long quitting waits for the last submission."""


class _Choice(msgspec.Struct, frozen=True):
    """What the learner agreed to. It is kept in their profile, which only they can read."""

    folder: str = ""
    teacher: int = -1
    name: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]*$")] = ""
    """The secret name of the submission's file."""
    keep: bool = False


class Submitter:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.is_on = self._choice().keep
        """Whether each answer is submitted."""
        self.failure = ""
        """Why the latest submission in the background failed, if it did."""
        self._reader: Journal | None = None
        self._sending = threading.Lock()
        self._wanted = threading.Event()
        self._is_closing = False
        self._thread: threading.Thread | None = None

    @property
    def badge(self) -> str:
        """A few words for every page, while each answer is submitted."""
        if not self.is_on:
            return ""
        return "submitting failed" if self.failure else "submitting"

    def obey(self, action: Action) -> list[str]:
        """Does what the learner asked, and gives the paragraphs that every face then shows."""
        if action == "stop":
            self.stop()
            return ["Your answers are not being submitted. What you submitted before stays."]
        said = [self.terms()]
        if action != "status":
            said.insert(0, f"Submitted {counted(self.submit(keep=action == 'keep'), 'record')}.")
        if self.is_on:
            return [*said, "Each new answer is submitted too."]
        return [*said, "New answers are not shared until you submit them."]

    def terms(self) -> str:
        """What a submission shares, and with whom."""
        with system_errors_explained():
            teacher = inbox.account_name(_checked_inbox().stat().st_uid)
        name = "/".join(filter(None, (inbox.account_name(os.geteuid()), self._journal.profile)))
        return (
            f"The account {teacher} can read what you submit, under the name {name}. Other "
            f"learners' accounts cannot. It holds {SHARED}. Your code, lab runs and "
            "datasets stay private."
        )

    def submit(self, *, keep: bool = False) -> int:
        """Submits now, and counts the records. With `keep`, each later answer is submitted too."""
        with self._sending, system_errors_explained():
            folder, choice = _checked_inbox(), self._choice()
            if not _is_agreed(choice, folder):
                choice = _Choice(str(folder), folder.stat().st_uid)
            if not (keep or choice.keep or self._records()):
                raise TutorError("There is no progress to submit. Play a lesson first.")
            count = self._send(folder, choice)
            if keep:
                self._remember(replace(self._choice(), keep=True))
            self.is_on, self.failure = keep or choice.keep, ""
            return count

    def stop(self) -> None:
        """Submits no more answers. What was submitted stays with the teacher."""
        if (choice := self._choice()).keep:
            self._remember(replace(choice, keep=False))
        self.is_on = False

    def follow(self) -> None:
        """Until `close`, submits after each answer if the learner has chosen that."""
        self._journal.after_answer = self._wake
        self._wake()

    def close(self) -> None:
        self._journal.after_answer = None
        if self._thread:
            self._is_closing = True
            self._wanted.set()
            self._thread.join(EXIT_SECONDS)
            if self._thread.is_alive():
                self._fail("The site's folder does not answer.")

    def _wake(self) -> None:
        """The site may be on a slow disk, so an answer only wakes the thread that writes there."""
        # The learner may have started or stopped in another terminal.
        self.is_on = self._choice().keep
        if self.is_on:
            self._wanted.set()
            if self._thread is None:
                self._thread = threading.Thread(target=self._keep_sending, daemon=True)
                self._thread.start()

    def _keep_sending(self) -> None:
        is_last = False
        while not is_last:
            self._wanted.wait()
            self._wanted.clear()
            is_last = self._is_closing
            try:
                with self._sending, system_errors_explained():
                    self._send_if_agreed()
            except TutorError as error:
                self._fail(error.cause)
            else:
                self.failure = ""

    def _send_if_agreed(self) -> None:
        if not (choice := self._choice()).keep:
            return
        folder = _checked_inbox()
        if not _is_agreed(choice, folder):
            raise TutorError(
                "The site or its teacher has changed. To agree to that, run: "
                "text-tutor submit --keep."
            )
        self._send(folder, choice)

    def _fail(self, cause: str) -> None:
        if not self.failure:
            self._journal.notice(
                f"Your progress was not submitted. {cause} Nothing is lost, and the tutor tries "
                "again after each answer."
            )
        self.failure = cause

    def _records(self) -> list[Record]:
        # A journal is not for two threads, so this one reads the profile's files for itself.
        self._reader = self._reader or Journal(self._journal.folder)
        self._reader.refresh()
        return self._reader.records()

    def _send(self, folder: Path, choice: _Choice) -> int:
        records = self._records()
        parts = [logfile.header_line(self._journal.profile), logfile.encode(records)]
        if sum(map(len, parts)) > inbox.LARGEST_MB * 1e6:
            raise TutorError(
                f"Your progress is over {inbox.LARGEST_MB} MB, which is too large to submit.",
                "Use: text-tutor progress --export FILE",
            )
        if not (choice.name and _is_ours_or_free(folder / f"{choice.name}.jsonl")):
            choice = replace(choice, name=os.urandom(16).hex())
            self._remember(choice)
        try:
            target = folder / f"{choice.name}.jsonl"
            files.put_in_place(target, parts, inbox.FILE_MODE, replace=True)
        except OSError as error:
            raise TutorError(f"Cannot write to {folder}: {error.strerror}.") from None
        return len(records)

    def _choice(self) -> _Choice:
        """A choice that cannot be read is a choice to share nothing."""
        if folder := self._journal.folder:
            with suppress(OSError, ValueError, msgspec.DecodeError):
                return msgspec.json.decode((folder / "submit.json").read_bytes(), type=_Choice)
        return _Choice()

    def _remember(self, choice: _Choice) -> None:
        folder = self._journal.folder
        if folder is None:
            raise TutorError("This progress is not saved, so it cannot be submitted.")
        with system_errors_explained():
            logfile.make_private_folders(folder)
        files.write(folder / "submit.json", [msgspec.json.encode(choice)], replace=True)


def _checked_inbox() -> Path:
    folder = inbox.site_inbox()
    if fault := inbox.inbox_fault(folder):
        raise TutorError(
            f"The site cannot take submissions. {fault}",
            "Ask your teacher to run: text-tutor doctor",
        )
    return folder


def _is_agreed(choice: _Choice, folder: Path) -> bool:
    return (choice.folder, choice.teacher) == (str(folder), folder.stat().st_uid)


def _is_ours_or_free(path: Path) -> bool:
    try:
        return path.lstat().st_uid == os.geteuid()
    except FileNotFoundError:
        return True
