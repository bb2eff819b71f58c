"""Spreads work over forked processes, which inherit the data instead of being sent it."""

import gc
import multiprocessing
import os
import pickle
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from ctypes import c_bool
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

import numpy as np

from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.lifetime import die_with
from tutor.engine.worker.runtime.usage import usage
from tutor.errors import TutorError
from tutor.settings import settings

T = TypeVar("T")
R = TypeVar("R")

_WORTH_A_FORK = 0.12
"""Seconds of work below which starting processes costs more than it saves."""
_FINISHED = 77
"""The status of a child that did all its work. It is not 0, which a plugin may exit with."""
_fork = multiprocessing.get_context("fork")
_allowance: int | None = None
"""How many processes this one may use, when it is itself a child."""
_parent_is_busy = c_bool(False)
"""In a child of `meanwhile`, this is memory that the parent can write to."""


def parent_is_busy() -> bool:
    """In a child of `meanwhile`: whether the parent has not yet begun to wait for it."""
    return _parent_is_busy.value


def process_count() -> int:
    if _allowance is not None:
        return max(1, _allowance - 1) if parent_is_busy() else _allowance
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, settings().processes))


def chunks(size: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


def parallel_map(
    function: Callable[[T], R],
    items: Sequence[T],
    stage: str,
    heavy: bool = False,
    on_result: Callable[[T, R], None] = lambda item, result: None,
) -> list[R]:
    """`function` of each item, in order. `on_result` is called here, as soon as each is ready.

    Unless the work is known to be `heavy`, it starts in this process, which loads whatever the
    function needs once for all, and forks only if the rest looks long enough.
    """
    results: list[R] = []
    pace = 0.0
    while (left := len(items) - len(results)) > 0:
        channel.progress(stage, len(results), len(items))
        if (heavy or pace * left > _WORTH_A_FORK) and (workers := min(process_count(), left)) > 1:
            return results + _forked(function, items, len(results), workers, stage, on_result)
        start = time.perf_counter()
        results.append(function(items[len(results)]))
        pace = time.perf_counter() - start
        on_result(items[len(results) - 1], results[-1])
    return results


def thread_map(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """For NumPy's work alone, which lets other threads run. It needs no fork and copies nothing."""
    if len(items) < 2 or process_count() == 1:
        return [*map(function, items)]
    with ThreadPoolExecutor(process_count()) as threads:
        return list(threads.map(function, items))


def _forked(
    function: Callable[[T], R],
    items: Sequence[T],
    first: int,
    workers: int,
    stage: str,
    on_result: Callable[[T, R], None],
) -> list[R]:
    following = _fork.Value("q", first)

    def work(pipe: Connection) -> None:
        while True:
            with following.get_lock():
                index = following.value
                following.value += 1
            if index >= len(items):
                return
            _send(pipe, (index, _outcome(function, items[index])))

    results: dict[int, R] = {}
    with _children(work, workers, allowance=1) as pipes:
        for index, outcome in _received(pipes):
            if isinstance(outcome, Exception):
                raise outcome
            results[index] = outcome
            on_result(items[index], outcome)
            channel.progress(stage, first + len(results), len(items))
    return [results[index] for index in range(first, len(items))]


@contextmanager
def meanwhile(function: Callable[[], R]) -> Iterator[Callable[[], R]]:
    """Runs `function` in a child during the block, and gives a way to wait for its result.

    The child leaves one core to this process, until this process waits.
    """
    is_busy = _fork.RawValue(c_bool, True)

    def work(pipe: Connection) -> None:
        global _parent_is_busy
        _parent_is_busy = is_busy
        _send(pipe, _outcome(function))

    def result() -> R:
        is_busy.value = False
        outcome: R | Exception = next(_received(pipes))
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    with _children(work, 1, allowance=process_count()) as pipes:
        yield result


class Servant:
    """A child that answers one request after another, and keeps what it has computed.

    It tells the face nothing, so whoever started it must stop it if it hangs.
    """

    def __init__(self, function: Callable[[Any], object]) -> None:
        def work(pipe: Connection) -> None:
            channel.mute()
            while True:
                _send(pipe, _outcome(function, pipe.recv()))
                gc.collect(0)

        self._stack = ExitStack()
        [(self.pipe, self.process)] = self._stack.enter_context(_children(work, 1, 1)).items()

    def ask(self, request: object) -> None:
        with suppress(OSError):  # A dead child is noticed by `answer`.
            self.pipe.send(request)

    def answer(self) -> Any:
        """The function's value, or its error. Raises EOFError or OSError if the child has died."""
        return _receive(self.pipe)

    def close(self) -> None:
        self._stack.close()


def _outcome(function: Callable[..., R], *arguments: object) -> R | Exception:
    try:
        return function(*arguments)
    except TutorError as error:
        # A subclass has arguments of its own, which pickle could not give it again.
        return error.fields().error()
    except MemoryError as error:
        return error
    except Exception as error:
        return RuntimeError(channel.explain(error))


@contextmanager
def _children(
    work: Callable[[Connection], None], count: int, allowance: int
) -> Iterator[dict[Connection, int]]:
    parent = os.getpid()
    pipes: dict[Connection, int] = {}
    try:
        for _ in range(count):
            ours, theirs = _fork.Pipe()
            if (child := os.fork()) == 0:
                global _allowance
                _allowance, status = allowance, 1
                try:
                    die_with(parent)
                    work(theirs)
                    status = _FINISHED
                finally:
                    os._exit(status)
            theirs.close()
            pipes[ours] = child
        yield pipes
    finally:
        for pipe, child in pipes.items():
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            pipe.close()


def _send(pipe: Connection, value: object) -> None:
    """As `pipe.send`, but arrays go straight from their memory into the pipe.

    What the plugins used in this process goes with the value.
    """
    buffers: list[pickle.PickleBuffer] = []
    body = pickle.dumps((value, usage.of_job()), protocol=5, buffer_callback=buffers.append)
    parts = [memoryview(body), *(buffer.raw() for buffer in buffers)]
    pipe.send([len(part) for part in parts])
    for part in parts:
        while len(part):
            part = part[os.write(pipe.fileno(), part) :]


def _receive(pipe: Connection) -> Any:
    parts = [np.empty(size, dtype=np.uint8).data for size in pipe.recv()]
    for part in parts:
        while len(part):
            if not (count := os.readv(pipe.fileno(), [part])):
                raise EOFError
            part = part[count:]
    value, used = pickle.loads(parts[0], buffers=parts[1:])
    usage.adopt(used)
    return value


def _received(pipes: dict[Connection, int]) -> Iterator[Any]:
    while pipes:
        for pipe in wait(list(pipes)):
            assert isinstance(pipe, Connection)
            try:
                yield _receive(pipe)
            except EOFError:
                status = os.waitstatus_to_exitcode(os.waitpid(pipes.pop(pipe), 0)[1])
                pipe.close()
                # End as the child did: the face knows which plugin was running, and says so.
                if status == -signal.SIGKILL:
                    os.kill(os.getpid(), signal.SIGKILL)
                if status != _FINISHED:
                    os._exit(1)
