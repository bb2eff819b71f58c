"""The files that plugins used for a result. The result holds only while they stay as they were."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tutor.engine.digest import digest, is_hidden, path_digest, stamp
from tutor.errors import TutorError
from tutor.files import user_path


class UsedFile(Struct, frozen=True, omit_defaults=True):
    """A file that a plugin read or imported, or a folder that it listed."""

    path: str
    """A relative path starts at the working folder, unless the file is `importable`."""
    stamp: tuple[int, ...]
    """While this is the same, the file need not be read again."""
    content: str
    importable: bool = False
    """Whether the path starts at one of the folders that Python imports from."""
    twins: tuple[str, ...] = ()
    """What the plugin may have meant by the path: the same place in another working folder, or
    in another user's home. If a twin exists, it must have the same content."""
    library: tuple[str, str] | None = None
    """If the file describes an installed library: its name and version."""


Used = dict[str, frozenset[UsedFile]]
"""By the `source` of each plugin."""


def content_of(path: Path) -> str:
    """The digest of a file's bytes or a folder's names. Empty if there is nothing to read."""
    with suppress(OSError, TutorError):
        if path.is_dir():
            return digest(sorted(each.name for each in path.iterdir() if not is_hidden(each.name)))
        return path_digest(path)
    return ""


def find_importable(path: str, import_path: Sequence[str]) -> Path:
    """Where Python would find it, so that a library that hides another counts as a change."""
    top = path.partition("/")[0]
    holders = (folder for folder in import_path if os.path.lexists(f"{folder}/{top}"))
    return Path(next(holders, import_path[0]), path)


def _matches(path: Path, file: UsedFile) -> bool:
    return stamp(path) == file.stamp or content_of(path) == file.content


def are_unchanged(files: Iterable[UsedFile], import_path: Sequence[str]) -> bool:
    for file in files:
        path = find_importable(file.path, import_path) if file.importable else Path(file.path)
        twins = map(user_path, file.twins)
        if not all(_matches(each, file) for each in (path, *filter(stamp, twins))):
            return False
    return True


def all_files(used: Used) -> frozenset[UsedFile]:
    return frozenset().union(*used.values())


def used_digest(used: Used) -> str:
    return digest(sorted({(file.path, file.content) for file in all_files(used)}))


def libraries(used: Used) -> dict[str, str]:
    return dict(sorted(file.library for file in all_files(used) if file.library))
