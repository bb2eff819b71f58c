"""Users' files: the one way to turn a name into a path, and the one way to write a file.

A file is written whole or not at all, over nothing unasked, never over an input of the same
command, and private by default.
"""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from tutor.errors import Setting, TutorError, system_errors_explained

Access = Literal["private", "usual", "public"]
"""Who may read a file: its owner alone, whoever the umask allows, or everyone."""

PACKAGE_FOLDER = Path(__file__).parent
"""Where the tutor itself is installed."""
PRIVATE_MODE = 0o600
PUBLIC_MODE = 0o644
_MODES = {"private": PRIVATE_MODE, "usual": None, "public": PUBLIC_MODE}


class ExistsError(TutorError):
    """Writing would overwrite a file, and nobody asked for that."""

    def __init__(self, path: Path, cause: str = "", *fix: str | Setting) -> None:
        if cause:
            super().__init__(cause, *fix)
        else:
            super().__init__(
                f"{path} exists already.", "Give another path, or add ", Setting("replace"), "."
            )
        self.path = path


def user_path(name: str | Path) -> Path:
    """The path that a user means. It never raises, whatever they typed.

    `~` is the home folder, but `~old.csv` is just a name. A character that no path can hold is
    spelt out, so that opening the path fails as it does for any other missing file.
    """
    text = str(name).replace("\0", r"\x00")
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        encoding = sys.getfilesystemencoding()
        text = text.encode(encoding, "backslashreplace").decode(encoding)
    return Path(os.path.expanduser(text))  # noqa: PTH111


def current_folder() -> Path:
    """Its whole path, or `.` if it has been deleted: most work does not need it."""
    try:
        return Path.cwd()
    except OSError:
        return Path()


def check_readable(path: Path) -> None:
    """Call it before saying that a path is missing or empty: it may be closed to this user."""
    with system_errors_explained(), suppress(FileNotFoundError, NotADirectoryError):
        os.scandir(path).close()


def _is_same_file(path: Path, other: Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return False


def check_free(path: Path, *, replace: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuses as `write` would. Call it before slow work, or before the first of several files."""
    for source in inputs:
        if _is_same_file(path, source):
            what = "it is" if source == path else f"it is the same file as {source},"
            raise TutorError(
                f"Cannot write {path}: {what} an input, which would be lost. Give another path."
            )
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
        raise TutorError(f"Cannot write {path}: it is not an ordinary file.")
    if os.path.lexists(path) and not replace:
        raise ExistsError(path)


def write(
    path: Path,
    parts: Iterable[bytes],
    *,
    replace: bool = False,
    access: Access = "private",
    inputs: Iterable[Path] = (),
) -> None:
    """Writes a user's file. Nobody can read it who could not read the file that it replaces.

    `inputs` are the files that the command reads. None is written over, even with `replace`.
    """
    check_free(path, replace=replace, inputs=inputs)
    mode, group = _MODES[access], None
    with system_errors_explained():
        target = Path(os.path.realpath(path))
    try:
        with suppress(FileNotFoundError):
            old = target.stat()
            mode, group = old.st_mode & (mode or 0o777), old.st_gid
        put_in_place(target, parts, mode, group=group, replace=replace)
    except FileExistsError:
        raise ExistsError(path) from None
    except OSError as error:
        raise TutorError(f"Cannot write {path}: {error.strerror}.") from None


def put_in_place(
    target: Path,
    parts: Iterable[bytes | memoryview],
    mode: int | None,
    *,
    replace: bool,
    group: int | None = None,
    durable: bool = True,
) -> None:
    """Writes beside the target, and then renames. Without a `mode`, the umask decides.

    Raises OSError. It is for the tutor's own files: one that a user names goes through `write`.
    """
    scratch = target.with_name(f".{os.urandom(6).hex()}.part")
    create = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    try:
        descriptor = os.open(scratch, create, 0o666 if mode is None else PRIVATE_MODE)
        with os.fdopen(descriptor, "wb") as file:
            if mode is not None:
                _set_access(descriptor, mode, group)
            file.writelines(parts)
            file.flush()
            if durable:
                os.fsync(descriptor)
        if not replace:
            # This fails if another program has made the file in the meantime.
            os.close(os.open(target, create, PRIVATE_MODE))
        scratch.replace(target)
    finally:
        with suppress(OSError):
            scratch.unlink()


def _set_access(descriptor: int, mode: int, group: int | None) -> None:
    if group is not None and group != os.fstat(descriptor).st_gid:
        try:
            os.fchown(descriptor, -1, group)
        except OSError:
            # The old group's rights must not pass to another group.
            mode &= ~stat.S_IRWXG
    # A memory stick's file system has no modes, and may refuse to set one.
    with suppress(PermissionError):
        os.fchmod(descriptor, mode)
