"""The worker's end of the pipe, and the guard around every call into a plugin."""

import io
import os
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from tutor.engine.model.notes import Note, printing_topic
from tutor.engine.model.protocol import Inside, Noted, Reply
from tutor.engine.model.records import Progress
from tutor.engine.worker.runtime import watch
from tutor.errors import TutorError

OUT_OF_MEMORY = (
    "This experiment needs more memory than it may use. Try a sample of the data, "
    "fewer n-grams or a higher min_df."
)
LONG = 60
"""The patience for fitting, which can run for many minutes without a sign of life."""
ENDLESS = 1e9
"""The patience for a plugin's set-up, which only the learner stops."""

_replies: BinaryIO | None = None
_last_progress = ("", 0.0)
_running: list[tuple[Inside, str]] = []
"""The calls into plugins that have not ended, each with the name of its stage."""
_last_report = 0.0
_part: tuple[slice, int] | None = None
"""Which of how many documents the running plugin was given, if not all."""


def connect() -> BinaryIO:
    """Moves the pipes to descriptors that no plugin knows of, and returns the requests."""
    global _replies
    requests, _replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return requests


def mute() -> None:
    """From now on, this process sends nothing to the face."""
    global _replies
    _replies = None


def send(reply: Reply) -> None:
    # Children write here too, but only short lines, which a pipe keeps whole.
    if _replies is not None:
        _replies.write(msgspec.json.encode(reply) + b"\n")
        _replies.flush()


def progress(stage: str, done: int = 0, total: int = 0) -> None:
    global _last_progress
    if stage != _last_progress[0] or time.monotonic() - _last_progress[1] > 0.2:
        _last_progress = stage, time.monotonic()
        send(Progress(stage, done, total))


def plugin_progress(done: int, total: int) -> None:
    """The running plugin's own report, which also gives it its whole patience again."""
    global _last_report
    if not _running or time.monotonic() - _last_report < 0.1:
        return
    _last_report = time.monotonic()
    entered, stage = _running[-1]
    send(entered)
    done, total = min(int(done), int(total)), int(total)
    if _part and total > 0:
        rows, size = _part
        done, total = rows.start + (rows.stop - rows.start) * done // total, size
    progress(stage, max(done, 0), max(total, 0))


@contextmanager
def part_of_work(plugin: str, rows: slice, size: int) -> Iterator[None]:
    """What the plugin reports of these rows is shown as progress through all `size` of them."""
    global _part
    progress(_running_stage(plugin), rows.start, size)
    _part = rows, size
    try:
        yield
    finally:
        _part = None


def _running_stage(plugin: str) -> str:
    return f"Running {plugin}"


def _sendable(error: BaseException) -> str:
    return str(error).encode(errors="backslashreplace").decode()


def explain(error: BaseException, outside: Path | None = None) -> str:
    """The error in one line, with the last place, `outside` a folder, that it came through."""
    if isinstance(error, SystemExit):
        return f"it called sys.exit({'' if error.code is None else repr(error.code)})"
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename[0] != "<"
        and frame.filename != watch.__file__
        and outside not in Path(frame.filename).parents
    ]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    place = "" if isinstance(error, SyntaxError) else place
    return f"{type(error).__name__}: {_sendable(error)}{place}"


def patience_for(inputs: Any) -> float:
    """The patience for fitting on these rows: a hang on a few of them is noticed sooner."""
    rows: int = inputs.shape[0] if hasattr(inputs, "shape") else len(inputs)
    return min(LONG, 1 + rows / 100)


class _Opening(io.StringIO):
    """Keeps only the start of what is printed, so that an endless loop fills no memory."""

    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < 1000 else len(text)


@contextmanager
def watched(plugin: str, patience: float = 1, stage: str = "") -> Iterator[io.StringIO]:
    """Tells the face which plugin to name after a crash or a hang, and catches its printing."""
    entered = Inside(os.getpid(), plugin, patience)
    send(entered)
    _running.append((entered, stage or _running_stage(plugin)))
    printed = _Opening()
    stdout, sys.stdout = sys.stdout, printed
    try:
        yield printed
    finally:
        sys.stdout = stdout
        _running.pop()
        send(Inside(os.getpid()))


def printing_note(plugin: str, printed: str) -> str:
    first = printed.strip().partition("\n")[0]
    return f"The plugin {plugin} printed {first[:60]!r}, which was ignored."


noted: set[str] = set()
"""The plugins whose printing this job has reported."""


@contextmanager
def inside(plugin: str, patience: float = 1, stage: str = "") -> Iterator[None]:
    """Turns whatever a plugin does wrong into a message that names it."""
    with watched(plugin, patience, stage) as printed:
        try:
            yield
        except (TutorError, MemoryError):
            raise
        except ValueError as error:
            # How plugins and scikit-learn refuse an option or an input.
            raise TutorError(f"{plugin}: {_sendable(error)}") from None
        except BaseException as error:
            raise TutorError(f"The plugin {plugin} failed: {explain(error)}") from None
    if printed.getvalue().strip() and plugin not in noted:
        noted.add(plugin)
        send(Noted(Note(printing_topic(plugin), printing_note(plugin, printed.getvalue()))))
