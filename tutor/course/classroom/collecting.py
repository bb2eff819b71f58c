"""Reads a site's submissions. Anyone can put anything in that folder, so nothing is trusted."""

import os
import stat
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tutor.course.progress import logfile
from tutor.course.progress.inbox import LARGEST_MB, account_name
from tutor.course.progress.journal import LONGEST_PROFILE, in_order
from tutor.course.progress.records import Record
from tutor.errors import TutorError
from tutor.wording import counted

MOST_FILES, MOST_MB = 200, 50
"""What is read of one account. A class that shares an account has a file for each profile."""
LONGEST_RECORD = 100_000
_Version = tuple[str, int, int, int, int]
"""A file's name, owner, inode, size and time of change."""
_Listing = list[tuple[str, os.stat_result]]


class Learner(Struct, frozen=True):
    name: str
    files: list[str]
    records: list[Record]
    account: str = ""
    """The owner of a submission. An exported file has none."""
    claimed: str = ""
    """The name in an exported file, if a submission has it too and `name` is therefore another."""


class _Submission(Struct, frozen=True):
    profile: str = ""
    records: list[Record] = []
    fault: str = ""
    is_read: bool = False


class Collector:
    """It remembers what it has read, so a second look reads only the files that have changed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.learners: list[Learner] = []
        self.problems: list[str] = []
        self._read: dict[_Version, _Submission] = {}
        self._learners: dict[tuple[_Version, ...], Learner] = {}

    def refresh(self) -> None:
        """A learner whose files have not changed stays the same object."""
        read, learners, self.problems = {}, {}, []
        for user, listing in sorted(self._by_owner().items()):
            account, allowed = account_name(user), _within_limits(listing)
            profiles = defaultdict(list)
            faults = ["is past the limit for one account"] * (len(listing) - len(allowed))
            for name, status in allowed:
                key = (name, user, status.st_ino, status.st_size, status.st_ctime_ns)
                found = read[key] = self._read.get(key) or _submission(self.folder / name, status)
                if found.fault:
                    faults.append(found.fault)
                if found.is_read:
                    profiles[found.profile].append(key)
            for profile, keys in profiles.items():
                learners[tuple(keys)] = self._learners.get(tuple(keys)) or Learner(
                    f"{account}/{profile}" if profile else account,
                    [str(self.folder / key[0]) for key in keys],
                    in_order({r.id: r for key in keys for r in read[key].records}.values()),
                    account,
                )
            self.problems += [
                f"A file of {account} in {self.folder} {fault}, and so was not read in full "
                f"({counted(faults.count(fault), 'such file')})."
                for fault in dict.fromkeys(faults)
            ]
        self._read, self._learners = read, learners
        self.learners = sorted(learners.values(), key=lambda each: each.name.casefold())

    def _by_owner(self) -> dict[int, _Listing]:
        found = defaultdict(list)
        try:
            with os.scandir(self.folder) as entries:
                # A hidden file is a submission that is still being written.
                for entry in (each for each in entries if not each.name.startswith(".")):
                    with suppress(FileNotFoundError):
                        status = entry.stat(follow_symlinks=False)
                        found[status.st_uid].append((entry.name, status))
        except PermissionError:
            raise TutorError(f"Only the site's teacher can read {self.folder}.") from None
        except OSError as error:
            raise TutorError(
                f"Cannot read {self.folder}: {error.strerror}.", "Run: text-tutor doctor"
            ) from None
        return found


def _within_limits(listing: _Listing) -> _Listing:
    """The newest of an account's files. No account can use up the share of another."""
    allowed, room = [], MOST_MB * 1e6
    for name, status in sorted(listing, key=lambda each: -each[1].st_ctime_ns)[:MOST_FILES]:
        if not _is_too_large(status):
            room -= status.st_size
        if room >= 0:
            allowed.append((name, status))
    return allowed


def _is_too_large(status: os.stat_result) -> bool:
    return status.st_size > LARGEST_MB * 1e6


def _fault(status: os.stat_result) -> str:
    if not stat.S_ISREG(status.st_mode):
        return "is not an ordinary file"
    # Anyone could have put such a file here, so its owner proves nothing.
    if status.st_nlink > 1 or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        return "is a link, or others can change it"
    return f"is over {LARGEST_MB} MB" if _is_too_large(status) else ""


def _submission(path: Path, listed: os.stat_result) -> _Submission:
    if fault := _fault(listed):
        return _Submission(fault=fault)
    try:
        # The owner may have put a link or a pipe in the file's place since it was listed.
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            status = os.fstat(descriptor)
            if _fault(status) or status.st_uid != listed.st_uid:
                return _Submission(fault="changed while it was read")
            # Its owner may also have made it larger, to get round the limit for one account.
            size = status.st_size if status.st_ino != listed.st_ino else listed.st_size
            content = os.read(descriptor, size)
        finally:
            os.close(descriptor)
    except OSError as error:
        return _Submission(fault=f"cannot be opened ({error.strerror})")
    return _decoded(content, path)


def _decoded(content: bytes, path: Path) -> _Submission:
    # No record is shorter than this, and a million tiny lines would take seconds to refuse.
    has_tiny_lines = content.count(b"\n") > len(content) / 40 + 1
    if has_tiny_lines or max(map(len, content.split(b"\n"))) > LONGEST_RECORD:
        return _Submission(fault="is not progress")
    try:
        contents = logfile.decode(content, path)
    except TutorError:
        return _Submission(fault="comes from a newer text-tutor")
    if contents.header is None:
        return _Submission(fault="is not progress")
    profile = " ".join(contents.header.learner[:LONGEST_PROFILE].split())
    fault = "has damaged lines" if contents.damaged else ""
    return _Submission(profile, contents.records, fault, is_read=True)
