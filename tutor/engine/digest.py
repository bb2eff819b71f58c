"""Content hashes, from which every cache key is made."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from stat import S_ISDIR

import msgspec

from tutor.errors import TutorError


def digest(*parts: object) -> str:
    # repr keeps apart what JSON would confuse, such as a tuple and a grid, or 1 and True.
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def stamp(path: Path) -> tuple[int, ...]:
    """Changes whenever the file does. Empty for one that is not there."""
    try:
        status = path.stat()
    except OSError:
        return ()
    # A hard-linked file's ctime changes whenever an installer links it into another environment.
    linked = status.st_nlink > 1 and not S_ISDIR(status.st_mode)
    return status.st_mtime_ns, status.st_ino if linked else status.st_ctime_ns, status.st_size


def walk(path: Path) -> Iterator[Path]:
    """The path and all that lies under it, in order, less hidden files and bytecode."""
    yield path
    if path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.startswith(".") and child.name != "__pycache__":
                yield from walk(child)


def path_digest(path: Path) -> str:
    """Of a file's bytes, or of the names and bytes of a folder's files."""
    try:
        return digest(
            *(
                (each.relative_to(path).as_posix(), _file_digest(each.absolute(), stamp(each)))
                for each in walk(path)
                if not each.is_dir()
            )
        )
    except OSError as error:
        raise TutorError(f"Cannot read {error.filename or path}: {error.strerror}.") from None


@lru_cache(maxsize=4096)
def _file_digest(path: Path, _stamp: tuple[int, ...]) -> str:
    if path.exists() and not path.is_file():
        raise TutorError(f"{path} is a pipe or a device. Save its contents to a file first.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def record_digest(record: msgspec.Struct) -> str:
    return digest(msgspec.to_builtins(record))
