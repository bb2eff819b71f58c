"""Standard input, output and error that may be closed, full, or without a reader."""

import errno
import io
import os
import sys
from typing import Any, TextIO

STDIN, STDOUT, STDERR = 0, 1, 2


class OutputError(Exception):
    """Standard output cannot be written. Not a TutorError, after which a dialogue would go on."""

    def __init__(self, cause: OSError) -> None:
        reason = "it is closed" if cause.errno == errno.EBADF else cause.strerror
        super().__init__(f"Cannot write to standard output: {reason}.")
        self.reader_left = isinstance(cause, BrokenPipeError)


class _Outlet(io.FileIO):
    """Drops everything after a write has failed, or Python would fail again as it exits."""

    failed = False

    def write(self, data: Any) -> int:
        if not self.failed:
            try:
                return super().write(data)
            except OSError as error:
                self.failed = True
                # Results are still worth having when the notes beside them cannot be shown.
                if self.fileno() == STDOUT:
                    raise OutputError(error) from None
        return len(data)


def prepare() -> None:
    """After this, all three streams exist, and the only error in printing is OutputError."""
    for descriptor in (STDIN, STDOUT, STDERR):
        try:
            os.fstat(descriptor)
        except OSError:
            # Left free, its number would go to the next file opened, and the printing with it.
            os.set_inheritable(os.open(os.devnull, os.O_RDONLY), True)
    if sys.stdin is None:
        sys.stdin = io.TextIOWrapper(io.BufferedReader(io.FileIO(STDIN, closefd=False)), "utf-8")
    # A program that calls `main` may have put streams of its own in their place.
    if sys.stdout is sys.__stdout__:
        sys.stdout = _guarded(STDOUT, sys.stdout)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _guarded(STDERR, sys.stderr)


def _guarded(descriptor: int, stream: TextIO | None) -> TextIO:
    outlet = _Outlet(descriptor, "w", closefd=False)
    unbuffered = getattr(stream, "write_through", False)
    return io.TextIOWrapper(
        io.BufferedWriter(outlet),
        encoding=getattr(stream, "encoding", "utf-8"),
        errors="backslashreplace",
        line_buffering=unbuffered or descriptor == STDERR or outlet.isatty(),
    )
