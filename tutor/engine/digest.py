"""Content hashes, from which every cache key is made."""

import hashlib
import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from stat import S_ISDIR, S_ISREG

import msgspec

from tutor.errors import TutorError

_Listed = tuple[str, str, tuple[int, ...]]
"""A file's name within its folder, its path and its stamp."""


def digest(*parts: object) -> str:
    # repr keeps apart what JSON would confuse, such as a tuple and a grid, or 1 and True.
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def stamp(path: str | Path | os.DirEntry[str]) -> tuple[int, ...]:
    """Numbers that change whenever the file does. They are empty if it is missing."""
    try:
        status = os.stat(path)  # noqa: PTH116  Making a Path takes longer than this does.
    except OSError:
        return ()
    # A hard-linked file's ctime changes whenever an installer links it into another environment.
    linked = status.st_nlink > 1 and not S_ISDIR(status.st_mode)
    return status.st_mtime_ns, status.st_ino if linked else status.st_ctime_ns, status.st_size


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__pycache__"


def walk(path: Path) -> Iterator[Path]:
    """The path and all that lies under it, in order, less hidden files and bytecode."""
    yield path
    if path.is_dir():
        for child in sorted(path.iterdir()):
            if not is_hidden(child.name):
                yield from walk(child)


def path_digest(path: Path) -> str:
    """A digest of a file's bytes, or of the names and bytes of a folder's files."""
    try:
        whole = str(path.absolute())
        return _contents(tuple(_listing(whole)) if path.is_dir() else ((".", whole, stamp(path)),))
    except OSError as error:
        raise TutorError(f"Cannot read {error.filename or path}: {error.strerror}.") from None


def _listing(folder: str, prefix: str = "") -> Iterator[_Listed]:
    """The files that `walk` gives, without a `Path` for each: a corpus may be 100,000 of them."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if not is_hidden(entry.name):
            if entry.is_dir():
                yield from _listing(entry.path, f"{prefix}{entry.name}/")
            else:
                yield prefix + entry.name, entry.path, stamp(entry)


@lru_cache(maxsize=256)
def _contents(files: tuple[_Listed, ...]) -> str:
    return digest(*((name, _file_digest(path)) for name, path, _ in files))


def _file_digest(path: str) -> str:
    if not S_ISREG(os.stat(path).st_mode):  # noqa: PTH116
        raise TutorError(f"{path} is a pipe or a device. Save its contents to a file first.")
    content = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        while block := file.read(1 << 16):
            content.update(block)
    return content.hexdigest()


def record_digest(record: msgspec.Struct) -> str:
    return digest(msgspec.to_builtins(record))
