"""Who can read and write where."""

import os
import pwd
import stat
from contextlib import suppress
from pathlib import Path


def nearest_existing(path: Path) -> Path:
    # Unlike Path.exists, this does not raise for a folder that is closed to us.
    return next(each for each in (path, *path.absolute().parents) if os.path.lexists(each))


def can_write(folder: Path) -> bool:
    """Whether files can be made in the folder, once it has been made if need be."""
    existing = nearest_existing(folder)
    return os.path.isdir(existing) and os.access(existing, os.W_OK | os.X_OK)  # noqa: PTH112


def closed_to_others(path: Path) -> Path | None:
    """The path, or the outermost folder above it, that keeps other users out."""
    path = path.resolve()
    for each in (*reversed(path.parents), path):
        with suppress(OSError):
            status = each.stat()
            if each != path:
                wanted = stat.S_IXOTH
            else:
                wanted = stat.S_IROTH | stat.S_IXOTH if each.is_dir() else stat.S_IROTH
            # A group other than the owner's own is taken to be the class.
            for_class = status.st_gid != _own_group(status.st_uid)
            allowed = status.st_mode | (status.st_mode >> 3 if for_class else 0)
            if allowed & wanted != wanted:
                return each
    return None


def _own_group(user: int) -> int | None:
    with suppress(KeyError):
        return pwd.getpwuid(user).pw_gid
    return None
