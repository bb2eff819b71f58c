"""The judge's process, seen from outside. It starts when it is needed, and goes when it is idle."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import wait
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection

import msgspec

from tutor.engine.client.process import ONE_THREAD
from tutor.engine.client.task import Promise, Task
from tutor.engine.machine.queue import MachineQueue
from tutor.engine.model.exercises import Examine, Preload, Ruling, Unjudged
from tutor.engine.model.records import Progress
from tutor.errors import TutorError, WorkerDiedError

_GLANCE = 0.05
_decode = msgspec.json.Decoder(Ruling | Unjudged).decode


class FaultyExerciseError(TutorError):
    def __init__(self, problem: str) -> None:
        super().__init__("This exercise is faulty, so your code could not be checked.", problem)
        self.problem = problem


class JudgeProcess:
    """Any thread may call it. Requests are served one at a time."""

    def __init__(self) -> None:
        self._busy = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._closed = False
        self._preloads: list[Promise] = []
        self._loaded: set[str] = set()
        """The codes whose libraries the running process has."""

    def preload(self, codes: Sequence[str]) -> Task[None]:
        """It waits for a turn, as background work: a whole class may ask in the same minute."""
        promise = self._submit(Preload(tuple(codes)))
        self._preloads.append(promise)
        return Task(promise)

    def examine(self, request: Examine) -> Task[Ruling]:
        """A check loads what it needs itself, so it cancels any preload that is ahead of it."""
        self._cancel_preloads()
        return Task(self._submit(request))

    def release(self) -> None:
        """Ends the process once it is free, without waiting. The next request starts another."""
        self._cancel_preloads()
        if self._running:
            threading.Thread(target=self._stop_when_free, daemon=True).start()

    def close(self) -> None:
        self._closed = True
        self._stop_when_free()

    def _cancel_preloads(self) -> None:
        preloads, self._preloads = self._preloads, []
        for promise in preloads:
            promise.cancel()

    def _stop_when_free(self) -> None:
        with self._busy:
            self._stop()

    def _submit(self, request: Examine | Preload) -> Promise:
        promise = Promise()

        def work() -> None:
            try:
                with self._busy:
                    promise.settle(self._serve(request, promise))
            except Exception as error:
                promise.settle(error)

        threading.Thread(target=work, daemon=True).start()
        return promise

    def _serve(self, request: Examine | Preload, promise: Promise) -> Ruling | None:
        try:
            message = msgspec.json.encode(request)
        except UnicodeEncodeError:
            raise TutorError("The code is not valid text. Save it as UTF-8.") from None
        queue = MachineQueue()
        try:
            is_heavy, is_urgent = self._is_heavy(request), isinstance(request, Examine)
            while is_heavy and self._is_wanted(promise) and (ahead := queue.ask(is_urgent)):
                promise.report(Progress(f"Waiting for a turn: {ahead} ahead"))
                wait([promise.ready], min(_GLANCE * ahead, 0.5))
            promise.report(Progress("Running your code"))
            reply = self._ask(message, promise) if self._is_wanted(promise) else Unjudged()
        finally:
            queue.leave()
        if isinstance(request, Preload) and not promise.outcome.cancelled():
            self._loaded.update(request.codes)
        if isinstance(reply, Ruling):
            return reply
        if reply.problem:
            raise FaultyExerciseError(reply.problem)
        return None

    def _is_heavy(self, request: Examine | Preload) -> bool:
        if isinstance(request, Examine):
            # A function takes a moment, and would only be slowed by waiting behind experiments.
            return request.rubric.script is not None
        is_alive = self._running is not None and self._running[0].poll() is None
        return not (is_alive and self._loaded.issuperset(request.codes))

    def _is_wanted(self, promise: Promise) -> bool:
        if self._closed:
            promise.cancel()
        return not promise.outcome.cancelled()

    def _ask(self, message: bytes, promise: Promise) -> Ruling | Unjudged:
        was_running = self._running is not None
        _, pipe = self._running = self._running or _start()
        try:
            pipe.send_bytes(message)
            while not pipe.poll(_GLANCE):
                if not self._is_wanted(promise):
                    if self._closed:
                        return Unjudged()
                    pipe.send_bytes(b"")
            reply: Ruling | Unjudged = _decode(pipe.recv_bytes())
        except (EOFError, OSError):
            self._stop()
            if was_running:  # It had gone for being idle.
                return self._ask(message, promise)
            raise WorkerDiedError(
                "The process that checks your code stopped before it had finished, perhaps for "
                "lack of memory. Nothing is lost: try again."
            ) from None
        return reply

    def _stop(self) -> None:
        running, self._running, self._loaded = self._running, None, set()
        if running:
            process, pipe = running
            # At the end of its pipe, it ends the learner's processes and then itself.
            pipe.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
            process.kill()
            process.wait()


def _start() -> tuple[subprocess.Popen[bytes], Connection]:
    ours, theirs = Pipe()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "tutor.engine.worker.judge", str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            env=os.environ | ONE_THREAD | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"},
            start_new_session=True,
        )
    return process, ours
