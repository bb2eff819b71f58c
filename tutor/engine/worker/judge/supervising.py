"""Runs one check in a forked child, within limits, and leaves no process or file behind."""

import ctypes
import os
import resource
import signal
import sys
import tempfile
import time
from contextlib import suppress
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import NoReturn

import msgspec
from msgspec.structs import replace

from tutor.engine.machine import memory
from tutor.engine.model.exercises import Examine, Finding, Ruling, Unjudged
from tutor.engine.worker.judge import mishaps
from tutor.engine.worker.judge.functions import judge_calls
from tutor.engine.worker.judge.guard import ExerciseFaultError, Guard
from tutor.engine.worker.judge.libraries import load_wordnet_for
from tutor.engine.worker.judge.reading import blank_in_quotes, first_objection
from tutor.engine.worker.judge.scripts import judge_script
from tutor.engine.worker.runtime.lifetime import die_with
from tutor.settings import settings

_USUAL_MEMORY = 1_000_000_000
_LARGEST_FILE = 100_000_000
_CLOCK_FACTOR = 4
"""The limit counts the processor's time, which is fair on a busy machine. Code that only waits
uses none, so it is stopped when the clock shows this many times the limit."""
_PR_SET_CHILD_SUBREAPER = 36
_decode = msgspec.json.Decoder(Ruling | Unjudged).decode


def adopt_orphans() -> None:
    """On Linux, a process that the learner's code leaves behind becomes a child of this one."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)


def supervise(request: Examine, client: Connection) -> Ruling | Unjudged:
    if objection := first_objection(request.code, request.rubric.forbid):
        return objection
    reports, sender = Pipe(duplex=False)
    judge = os.getpid()
    with tempfile.TemporaryDirectory(prefix="exercise-", ignore_cleanup_errors=True) as folder:
        arguments = request, sender, client, folder, judge
        child = get_context("fork").Process(target=_examine, args=arguments)
        child.start()
        sender.close()
        try:
            reply = _follow(child, reports, client, request.rubric.time_limit)
        finally:
            reports.close()
            _end_all(child)
    if isinstance(reply, Ruling) and not reply.passed:
        return blank_in_quotes(request.code) or reply
    return reply


def _examine(
    request: Examine, sender: Connection, client: Connection, folder: str, judge: int
) -> NoReturn:
    try:
        client.close()
        os.setsid()
        die_with(judge)
        os.chdir(folder)
        tempfile.tempdir = os.environ["TMPDIR"] = folder
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # The account's own limit is lower.
            resource.setrlimit(resource.RLIMIT_FSIZE, (_LARGEST_FILE, _LARGEST_FILE))
        guard = Guard(request, sender)
        try:
            load_wordnet_for([request.code, *request.rubric.codes])
            guard.settle((judge_script if request.rubric.script else judge_calls)(request, guard))
        except ExerciseFaultError as fault:
            guard.send(Unjudged(str(fault)))
        except Exception as error:
            guard.send(Unjudged(f"The judge itself failed: {mishaps.in_one_line(error)}"))
    finally:
        os._exit(0)


def _follow(
    process: BaseProcess, reports: Connection, client: Connection, limit: float
) -> Ruling | Unjudged:
    """The child's last report. Before each call, it reports what to say if it should die there."""
    last: Ruling | Unjudged = Unjudged("Its code ended the process, or did not finish.")
    cap = int(settings().memory_mb * 1e6) or min(memory.job_cap(), _USUAL_MEMORY)
    heard = weighed = time.monotonic()
    ending: Finding | None = None
    while ending is None:
        ready = wait([reports, client], 0.05)
        now = time.monotonic()
        if client in ready:
            return Unjudged()
        if reports in ready:
            try:
                report = reports.recv_bytes()
            except (EOFError, OSError):
                ending = "crash"
            else:
                heard = now
                if report:  # An empty one is only a sign of life.
                    last = _decode(report)
        # A process that the child started may hold the pipe open after the child has gone.
        elif not process.is_alive():
            ending = None if reports.poll() else "crash"
        elif now - heard > limit * _CLOCK_FACTOR:
            ending = "time"
        if now - weighed > 0.05:
            weighed = now
            if memory.uses_more_than(os.getpid(), cap):
                ending = "memory"
    if isinstance(last, Ruling) and last.finding == "crash":
        return replace(last, finding=ending, message=mishaps.stopped(ending, limit))
    return last


def _end_all(child: BaseProcess) -> None:
    assert child.pid
    with suppress(OSError):
        os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.join()
    child.close()
    while left := memory.family(os.getpid())[1:]:
        for process in left:
            with suppress(OSError):
                os.kill(process, signal.SIGKILL)
        with suppress(ChildProcessError):
            os.wait()
