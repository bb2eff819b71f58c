"""Places in the machine's queue: one small file each, in a folder that everyone can write to.

Only its owner writes a ticket, and holds a lock on it, so a ticket is void once its owner has died.
The owner also stamps it every second, so it is void while its owner is stopped.
"""

import fcntl
import os
import struct
import threading
import time
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from tutor.files import user_path
from tutor.settings import settings

PREFIX = "text-tutor-ticket-"
STALE_SECONDS = 5
_CONTENT = struct.Struct("qqdd")
"""The process, the state, since when, and the last sign of life. Times are the machine's uptime."""


class State(IntEnum):
    """In the order in which they are served."""

    RUNNING = 0
    WAITING = 1
    BACKGROUND = 2
    """Waiting, for a result that nobody needs yet."""


class QueuePlace(NamedTuple):
    state: int
    since: float
    user: int
    process: int


def queue_folder() -> Path:
    """A folder on this machine. Locks may not work in home folders or in the site folder."""
    if chosen := settings().queue:
        return user_path(chosen)
    return Path("/dev/shm" if os.access("/dev/shm", os.W_OK) else "/tmp")


class Ticket:
    def __init__(self, state: State) -> None:
        """Raises OSError if the folder cannot be used."""
        self._path = queue_folder() / f"{PREFIX}{os.urandom(8).hex()}"
        self._file = os.open(self._path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
        self._closed, self._writing = threading.Event(), threading.Lock()
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX)
            os.fchmod(self._file, 0o644)
            self.move(state)
        except OSError:
            self.close()
            raise
        threading.Thread(target=self._stay_alive, daemon=True).start()

    def move(self, state: int, since: float | None = None) -> None:
        self.place = QueuePlace(state, since or time.monotonic(), os.geteuid(), os.getpid())
        self._stamp()

    def close(self) -> None:
        with self._writing:
            self._closed.set()
            with suppress(OSError):
                self._path.unlink()
            os.close(self._file)

    def _stay_alive(self) -> None:
        while not self._closed.wait(1):
            with suppress(OSError):
                self._stamp()

    def _stamp(self) -> None:
        with self._writing:
            if not self._closed.is_set():
                state, since, _, process = self.place
                os.pwrite(self._file, _CONTENT.pack(process, state, since, time.monotonic()), 0)


def others() -> list[QueuePlace]:
    """The best place of every other living process, the first to be served first."""
    found = []
    with suppress(OSError), os.scandir(queue_folder()) as listing:
        for entry in listing:
            with suppress(OSError, struct.error):
                if entry.name.startswith(PREFIX) and (place := _read(entry.path)):
                    found.append(place)
    best: dict[tuple[int, int], QueuePlace] = {}
    for place in sorted(found):
        best.setdefault((place.user, place.process), place)
    best.pop((os.geteuid(), os.getpid()), None)
    return list(best.values())


def _read(path: str) -> QueuePlace | None:
    # Anyone may have put anything here: a link, a pipe, or a file of nonsense.
    file = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        process, state, since, stamped = _CONTENT.unpack(os.pread(file, _CONTENT.size, 0))
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            if abs(time.monotonic() - stamped) < STALE_SECONDS:
                return QueuePlace(state, since, os.fstat(file).st_uid, process)
        else:
            Path(path).unlink()  # Its owner was killed. Only that user may clear it away.
        return None
    finally:
        os.close(file)
