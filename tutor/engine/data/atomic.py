"""Writes a file whole or not at all."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tutor.errors import TutorError


def write_atomically(path: Path, parts: Iterable[bytes], mode: int | None = None) -> None:
    """Replaces what is at `path`. Without a `mode`, the umask decides who may read the file."""
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise TutorError(f"Cannot write {path}: it is not an ordinary file.")
    scratch = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        descriptor = os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode or 0o666)
        with os.fdopen(descriptor, "wb") as file:
            if mode:
                os.fchmod(descriptor, mode)
            file.writelines(parts)
            file.flush()
            os.fsync(descriptor)
        scratch.replace(target)
    except OSError as error:
        raise TutorError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            scratch.unlink()
