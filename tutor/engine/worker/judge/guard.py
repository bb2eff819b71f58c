"""Runs code inside the forked child: catches its printing, its errors and its endless loops."""

import copy
import io
import os
import random
import signal
import sys
import time
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from multiprocessing.connection import Connection
from types import FrameType, ModuleType
from typing import Any, NoReturn

import msgspec
from msgspec.structs import asdict, replace

from tutor.engine.model.exercises import Examine, Finding, Ruling, Unjudged
from tutor.engine.worker.judge import mishaps

_FLOOD_BYTES = 1_000_000
_WHOLE_CHECK_FACTOR = 10
"""Each call has the time limit. All the calls of one check have this many times as long."""
_SHOWN_LINES, _SHOWN_WIDTH = 30, 300
_SHOWN_WHEN_STOPPED = 6
"""An endless loop prints much the same again and again, which would push the message away."""
_NOWHERE = Ruling(finding="crash", message="")


class ExerciseFaultError(Exception):
    """The exercise's own code is at fault, and not the learner's."""


@dataclass(frozen=True)
class Ran:
    """What came of running some code once: a value, or else a `failure`."""

    value: Any = None
    failure: Ruling | None = None
    printed: str = ""


class _Screen(io.RawIOBase):
    def __init__(self, guard: "Guard") -> None:
        self._guard = guard
        self.written = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.written += data
        if len(self.written) > _FLOOD_BYTES:
            self._guard.stop("flood", sys._getframe())
        return len(data)


class _Keyboard(io.TextIOBase):
    def __init__(self, guard: "Guard") -> None:
        self._guard = guard

    def read(self, *_: Any) -> NoReturn:
        self._guard.stop("input", sys._getframe())

    readline = read


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    """Without the library's file and line, which mean nothing to the learner."""
    print("Warning:", str(message).strip().partition("\n")[0])


def shortened(printed: str, most: int = _SHOWN_LINES) -> str:
    """The start and the end of a long output."""
    lines = printed.rstrip().split("\n")
    if len(lines) > most:
        half = most // 2
        lines = [*lines[:half], f"... {len(lines) - 2 * half:,} more lines ...", *lines[-half:]]
    return "\n".join(
        line if len(line) <= _SHOWN_WIDTH else f"{line[:_SHOWN_WIDTH]}..." for line in lines
    )


class Guard:
    def __init__(self, request: Examine, reports: Connection) -> None:
        self.rubric, self._reports = request.rubric, reports
        self._process = os.getpid()
        self._screen = _Screen(self)
        self._running: LoadedCode | None = None
        self._place = _NOWHERE
        self._settled = False
        signal.signal(signal.SIGPROF, lambda _, frame: self.stop("time", frame))
        warnings.showwarning = _show_warning
        # The course teaches C. scikit-learn 1.10 prefers its inverse, and warns at every fit.
        warnings.filterwarnings("ignore", "'C' was deprecated", FutureWarning)

    def send(self, report: Ruling | Unjudged) -> None:
        fields = {
            name: value.encode(errors="backslashreplace").decode()
            for name, value in asdict(report).items()
            if isinstance(value, str)
        }
        self._reports.send_bytes(msgspec.json.encode(replace(report, **fields)))

    def settle(self, ruling: Ruling) -> None:
        """This ruling stands if the work of improving it is cut short."""
        self._settled = True
        self.send(ruling)

    def stop(self, finding: Finding, frame: FrameType | None) -> NoReturn:
        """Ends the process. An exception would not do, since the code may catch it and go on."""
        signal.setitimer(signal.ITIMER_PROF, 0)
        program = self._running
        if program and not self._settled and os.getpid() == self._process:
            if program.role:
                self.send(Unjudged(f"Its {program.role} was stopped ({finding})."))
            else:
                message = mishaps.stopped(finding, self.rubric.time_limit)
                printed = shortened(program.opening + self._printed(), _SHOWN_WHEN_STOPPED)
                ruling = replace(self._place, finding=finding, message=message, printed=printed)
                self.send(mishaps.at_line(ruling, program.code, mishaps.line_running(frame)))
        os._exit(0)

    def run(self, program: "LoadedCode", work: Callable[[], Any], place: Ruling = _NOWHERE) -> Ran:
        """`place` has the input and the call, for the ruling if the code never comes back."""
        if self._settled:
            self._reports.send_bytes(b"")
        elif program.role:
            self.send(Unjudged(f"Its {program.role} ended the process, or did not finish."))
        else:
            self.send(place)
        self._running, self._place, self._screen = program, place, _Screen(self)
        sys.stdin = _Keyboard(self)
        sys.stdout = sys.stderr = io.TextIOWrapper(
            self._screen, "utf-8", "backslashreplace", write_through=True
        )
        left = _WHOLE_CHECK_FACTOR * self.rubric.time_limit - time.process_time()
        signal.setitimer(signal.ITIMER_PROF, max(0.001, min(self.rubric.time_limit, left)))
        try:
            return Ran(work(), printed=self._printed())
        except BaseException as error:
            failure = mishaps.failed(error, program.code, list(program.names))
            failure = replace(failure, given=place.given, call=place.call)
            return Ran(failure=failure, printed=self._printed())
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            if os.getpid() != self._process:  # The code forked, and this is its copy.
                os._exit(0)

    def _printed(self) -> str:
        return self._screen.written.decode(errors="replace")


class LoadedCode:
    """Some code, and the names that it defines."""

    def __init__(self, guard: Guard, code: str, role: str = "") -> None:
        """`role` says which of the exercise's own codes it is. It is empty for the learner's."""
        self._guard, self.code, self.role = guard, code, role
        self._module = ModuleType("__main__" if guard.rubric.script else "exercise")
        self.names = vars(self._module)
        self.opening = ""
        """What its top level printed."""

    def start(self, given: Mapping[str, Any] = {}) -> Ran:
        """Runs its top level, after the code that the exercise provides."""
        sys.modules[self._module.__name__] = self._module
        sys.argv = ["exercise.py"]
        self.names.update(copy.deepcopy(given), __file__=sys.argv[0])
        random.seed(0)
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(0)
        if provided := self._guard.rubric.provided:
            helper = LoadedCode(self._guard, provided, "`provided` code")
            if failure := self._guard.run(helper, lambda: exec(provided, self.names)).failure:
                raise fault(helper.role, failure)
        ran = self._guard.run(self, self._top_level)
        self.opening = ran.printed
        return ran

    def _top_level(self) -> None:
        try:
            exec(compile(self.code, mishaps.LEARNER, "exec", dont_inherit=True), self.names)
        except SystemExit as ending:
            # Many a script ends with sys.exit(main()).
            if ending.code or not self._guard.rubric.script:
                raise


def fault(role: str, failure: Ruling) -> ExerciseFaultError:
    place = f", on its line {failure.line}" if failure.line else ""
    given = f" The input was: {'; '.join(failure.given)}" if failure.given else ""
    return ExerciseFaultError(
        f"Its {role} failed{place}: {failure.error or failure.message}{given}"
    )
