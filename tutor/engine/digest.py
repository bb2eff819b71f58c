"""Content hashes, from which every cache key is made."""

import hashlib
import os
from collections.abc import Iterable, Iterator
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


def stamp(path: str | Path) -> tuple[int, ...]:
    """Numbers that change whenever the file does. They are empty if it is missing."""
    try:
        status = os.stat(path)  # noqa: PTH116  Making a Path takes longer than this does.
    except OSError:
        return ()
    return _stamp_of(status)


def _stamp_of(status: os.stat_result) -> tuple[int, ...]:
    # A hard-linked file's ctime changes whenever an installer links it into another environment.
    linked = status.st_nlink > 1 and not S_ISDIR(status.st_mode)
    return status.st_mtime_ns, status.st_ino if linked else status.st_ctime_ns, status.st_size


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__pycache__"


def walk(path: Path) -> Iterator[Path]:
    """The path and all that lies under it, in order, without hidden files and bytecode."""
    yield path
    if path.is_dir():
        for child in sorted(path.iterdir()):
            if not is_hidden(child.name):
                yield from walk(child)


def path_digest(path: Path) -> str:
    """A digest of a file's bytes, or of the names and bytes of a folder's files."""
    try:
        whole = path.absolute()
        if not whole.is_dir():
            return _contents((_listed(".", whole),))
        files = (each for each in walk(whole) if not each.is_dir())
        return _contents(tuple(_listed(str(each.relative_to(whole)), each) for each in files))
    except OSError as error:
        raise TutorError(f"Cannot read {error.filename or path}: {error.strerror}.") from None


def files_digest(folder: Path, files: Iterable[tuple[str, os.stat_result]]) -> str:
    """As `path_digest`, for ordinary files that the caller has listed. Raises OSError."""
    # No `Path` is made for each file: a corpus may have 100,000 of them.
    whole = str(folder.absolute())
    listed = [(name, f"{whole}/{name}", _stamp_of(status)) for name, status in files]
    return _contents(tuple(sorted(listed, key=lambda file: file[0].split("/"))))


def _listed(name: str, path: Path) -> _Listed:
    status = path.stat()
    if not S_ISREG(status.st_mode):
        raise TutorError(f"{path} is a pipe or a device. Save its contents to a file first.")
    return name, str(path), _stamp_of(status)


@lru_cache(maxsize=256)
def _contents(files: tuple[_Listed, ...]) -> str:
    return digest(*((name, _file_digest(path)) for name, path, _ in files))


def _file_digest(path: str) -> str:
    content = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        while block := file.read(1 << 16):
            content.update(block)
    return content.hexdigest()


def record_digest(record: msgspec.Struct) -> str:
    return digest(msgspec.to_builtins(record))
