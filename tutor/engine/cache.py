"""Bytes kept under a key. The cache is a convenience: whatever goes wrong with it is a miss."""

import math
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from tutor import files
from tutor.engine.digest import digest
from tutor.settings import cache_dir, settings, shared_cache_dir

LARGE_ENTRY = 1e6
"""Entries of this many bytes are the first to go, except the newest of them."""
NEWEST_LARGE_SHARE = 0.5
"""The share of the limit that those newest ones may fill."""
SMALL_ENTRY = 30_000
"""The newest entries of fewer bytes are the last to go."""
NEWEST_SMALL_SHARE = 0.25
TRIMMED_SHARE = 0.95
"""The share of the limit that is still in use after trimming."""
TRIMS_PER_LIMIT = 200
"""How often the folder is listed, on average, while as many bytes as the limit are written."""
VECTORS = "vectors-"

_Entry = tuple[float, int, str]


def vectors_prefix(tutor_digest: str, plugin_digest: str) -> str:
    """How the keys begin for the rows that one version of a stateless vectorizer made."""
    return f"{VECTORS}{digest(tutor_digest, plugin_digest)[:16]}-"


class Cache:
    """Writes to one folder, and also reads from others. The least recently used entries go."""

    def __init__(
        self,
        folder: Path,
        read_also: Sequence[Path] = (),
        limit: float | None = None,
        public: bool = False,
    ) -> None:
        """Everyone can read what a `public` cache writes, whatever the umask."""
        self.folder, self.read_also, self.limit, self.public = folder, read_also, limit, public

    @classmethod
    def personal(cls) -> "Cache":
        shared = shared_cache_dir()
        return cls(cache_dir(), [shared] if shared else [], settings().cache_mb * 1e6)

    @property
    def largest_entry(self) -> float:
        # One large entry must not push out all the others.
        return math.inf if self.limit is None else self.limit / 4

    def keys_with(self, prefix: str) -> set[str]:
        """The keys that begin so, in any of the folders."""
        found: set[str] = set()
        for folder in (self.folder, *self.read_also):
            with suppress(OSError), os.scandir(folder) as listing:
                found.update(entry.name for entry in listing if entry.name.startswith(prefix))
        return found

    def get(self, key: str) -> memoryview | None:
        return next(self.copies(key), None)

    def copies(self, key: str) -> Iterator[memoryview]:
        """What each folder holds undamaged under the key."""
        for folder in (self.folder, *self.read_also):
            try:
                stored = memoryview((folder / key).read_bytes())
            except OSError:
                continue
            if stored[-4:] == _checksum([stored[:-4]]):
                if folder == self.folder:
                    self.touch(key)
                yield stored[:-4]

    def touch(self, key: str) -> None:
        """Marks the entry as just used."""
        with suppress(OSError):
            os.utime(self.folder / key)

    def put(self, key: str, *parts: bytes | memoryview) -> bool:
        """Says whether the entry was kept."""
        if sum(map(len, parts)) > self.largest_entry:
            return False
        mode = files.PUBLIC_MODE if self.public else files.PRIVATE_MODE
        content = [*parts, _checksum(parts)]
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            files.put_in_place(self.folder / key, content, mode, replace=True, durable=False)
        except OSError:
            return False
        # Listing thousands of entries is slow, so a small entry seldom causes it. No one process
        # sees all the writes, so the key serves as a random number that decides.
        draw = zlib.crc32(key.encode()) / 2**32
        if self.limit is not None and draw * self.limit < sum(map(len, content)) * TRIMS_PER_LIMIT:
            self.trim(self.limit * TRIMMED_SHARE)
        return True

    def entries(self) -> list[_Entry]:
        """Each entry's time of last use, size and path, the oldest first."""
        found = []
        with suppress(OSError), os.scandir(self.folder) as listing:
            for entry in listing:
                with suppress(OSError):
                    if entry.is_file():
                        found.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
        return sorted(found)

    def size(self) -> int:
        return sum(size for _, size, _ in self.entries())

    def trim(self, limit: float) -> None:
        entries = self.entries()
        excess = sum(size for _, size, _ in entries) - limit
        for _, size, path in _in_order_of_going(entries, limit):
            if excess <= 0:
                break
            with suppress(OSError):
                Path(path).unlink()
                excess -= size


def _in_order_of_going(entries: list[_Entry], limit: float) -> list[_Entry]:
    """The oldest first, with two exceptions.

    Large entries hold tokens or a copy of data. They are quick to make again, and so go first,
    except those in use. Small entries are the results, which are what a learner waits for.
    """
    large = [entry for entry in entries if entry[1] >= LARGE_ENTRY]
    small = [entry for entry in entries if entry[1] < SMALL_ENTRY]
    first = set(large) - _newest(large, limit * NEWEST_LARGE_SHARE)
    last = _newest(small, limit * NEWEST_SMALL_SHARE)
    return sorted(entries, key=lambda entry: (entry in last, entry not in first))


def _newest(entries: list[_Entry], room: float) -> set[_Entry]:
    """As many as fit in the room."""
    totals = accumulate(size for _, size, _ in reversed(entries))
    return {entry for entry, total in zip(reversed(entries), totals, strict=True) if total <= room}


def _checksum(parts: Sequence[bytes | memoryview]) -> bytes:
    checksum = 1
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return checksum.to_bytes(4)
