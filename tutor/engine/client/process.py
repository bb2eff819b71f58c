"""One worker process, seen from outside: start it, ask it, kill it."""

import os
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from tutor.engine.machine import memory
from tutor.engine.model.notes import Note
from tutor.engine.model.protocol import (
    Computed,
    Described,
    Failed,
    Inside,
    Noted,
    Outdated,
    Reply,
    Request,
)
from tutor.engine.model.records import Progress, SplitScore
from tutor.errors import TutorError, WorkerDiedError
from tutor.settings import settings

# The worker spreads its work over processes, so each of them keeps to one thread.
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
# Arrays come and go by the hundred, and each fresh page costs a fault. So glibc is told to reuse
# its memory, and to get it in large pages.
_ALLOCATOR = {
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    "MALLOC_TOP_PAD_": str(32 << 20),
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}
_WEIGHING_SECONDS = 0.2
_decode = msgspec.json.Decoder(Reply).decode


class PluginFaultError(WorkerDiedError):
    """The worker crashed or hung inside a plugin."""

    def __init__(self, plugins: list[str], what: str) -> None:
        self.plugins, self.what = plugins, what
        super().__init__(
            f"The plugin {' or '.join(plugins)} {what}. Nothing is lost: try again, "
            "or leave that step out."
        )


class WorkerProcess:
    """On Linux the worker dies with the thread that made it, so that thread must outlive it."""

    def __init__(self, *, is_early: bool = False) -> None:
        """`is_early` says that its first request is not ready yet."""
        environment = _ALLOCATOR | os.environ | ONE_THREAD
        arguments = [str(os.getpid()), "early"] if is_early else [str(os.getpid())]
        self._killed = False
        self._process = subprocess.Popen(
            # -P keeps the current folder off the import path.
            [sys.executable, "-P", "-m", "tutor.engine.worker", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment | {"PYTHONHASHSEED": "0"},
            start_new_session=True,
        )

    @property
    def alive(self) -> bool:
        """False from the moment of `kill`, although the process may take a little longer to go."""
        return not self._killed and self._process.poll() is None

    @property
    def bloated(self) -> bool:
        """Whether what it remembers would leave the next job too little of its memory."""
        return memory.uses_more_than(self._process.pid, memory.job_cap() // 2)

    def ask(
        self, request: Request, on_progress: Callable[[Progress], None] = lambda _: None
    ) -> tuple[Described | Computed | Outdated, list[Note]]:
        """The answer, and the notes that came on the way."""
        assert self._process.stdin
        try:
            line = msgspec.json.encode(request) + b"\n"
        except UnicodeEncodeError as error:
            raise TutorError(f"{error.object!a} is not valid text. Give it as UTF-8.") from None
        with suppress(OSError):  # A dead worker is noticed on reading.
            self._process.stdin.write(line)
            self._process.stdin.flush()
        notes: list[Note] = []
        progress = Progress("Starting")
        inside: dict[int, tuple[str, float]] = {}
        patience = settings().patience_seconds
        cap, weighed = memory.job_cap(), time.monotonic()
        for reply in self._replies():
            if time.monotonic() - weighed > _WEIGHING_SECONDS:
                self._keep_within(cap)
                weighed = time.monotonic()
            match reply:
                case Described() | Computed() | Outdated():
                    return reply, notes
                case Failed(fields):
                    raise fields.error()
                case Progress():
                    on_progress(progress := replace(reply, splits=progress.splits))
                case SplitScore():
                    on_progress(progress := replace(progress, splits=(*progress.splits, reply)))
                case Noted(note):
                    notes.append(note)
                case Inside(process, ""):
                    inside.pop(process, None)
                case Inside(process, plugin, factor):
                    inside[process] = plugin, time.monotonic() + patience * factor
                case None:
                    if late := {name for name, due in inside.values() if due < time.monotonic()}:
                        self.kill()
                        raise PluginFaultError(sorted(late), "hung, and was stopped")
        self.kill()
        status = self._process.wait()
        # SIGKILL comes from outside: the system short of memory, or a person.
        if inside and status != -signal.SIGKILL:
            plugins = sorted({name for name, _ in inside.values()})
            raise PluginFaultError(plugins, "crashed its process")
        raise WorkerDiedError(
            "The worker process stopped before it had finished, perhaps for lack of memory. "
            "Nothing is lost: try again."
        )

    def _keep_within(self, cap: int) -> None:
        if memory.uses_more_than(self._process.pid, cap):
            self.close()
            raise TutorError(
                f"This experiment needs more memory than the {cap / 1e6:,.0f} MB that one job may "
                "use here, and was stopped. Try a sample of the data, fewer n-grams or a higher "
                "min_df. The limit is the setting memory_mb."
            )

    def _replies(self) -> Iterator[Reply | None]:
        """Replies until the worker ends, and None whenever it has been silent for a moment."""
        assert self._process.stdout
        pending = bytearray()
        with selectors.DefaultSelector() as selector:
            selector.register(self._process.stdout, selectors.EVENT_READ)
            while True:
                if not selector.select(timeout=0.25):
                    if not self.alive:
                        return
                    yield None
                    continue
                if not (chunk := os.read(self._process.stdout.fileno(), 1 << 20)):
                    return
                pending += chunk
                if b"\n" in chunk:
                    *lines, pending = pending.split(b"\n")
                    yield from map(_decode, lines)

    def kill(self) -> None:
        """Ends the worker and its children at once. Any thread may call this."""
        self._killed = True
        if self._process.returncode is None:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        with suppress(OSError):
            self._process.__exit__(None, None, None)
        self._process.wait()
