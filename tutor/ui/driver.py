"""Textual's terminal driver, made fit for a slow line that may drop at any moment."""

import asyncio
import os
import re
import select
import signal
import sys
from codecs import getincrementaldecoder
from contextlib import suppress
from typing import Any

from textual._parser import ParseError
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

from tutor.ui.terminal import is_vt, shows_unicode

GRACE_SECONDS = 1.5
# Reports of every mouse movement and focus change cost traffic. Older terminals print the queries
# and pointer shapes, and a shell left in the kitty keyboard mode by SIGKILL is unusable.
_UNWANTED = re.compile(r"\x1b\[(\?(1003|1004|1015)[hl]|\?\d+\$p|[<>]\d*u)|\x1b]22;.*")
_MOVE = re.compile(r"(?=\x1b\[(\d+);\d+H)")


class _Wire:
    """Standard output, unbuffered. Textual's writer would hang the app if a write ever raised."""

    def write(self, text: str) -> None:
        data = text.encode("utf-8" if shows_unicode() else "ascii", "replace")
        with suppress(OSError):
            while data:
                data = data[os.write(self.fileno(), data) :]

    def flush(self) -> None:
        pass

    def fileno(self) -> int:
        assert sys.__stdout__
        return sys.__stdout__.fileno()


class SturdyDriver(LinuxDriver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        options["mouse"] = not is_vt()
        super().__init__(app, **options)
        self._file = _Wire()  # type: ignore[assignment]
        self._sent: dict[str, str] = {}
        self._main_loop = asyncio.get_running_loop()
        for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda number, _: self._leave(number))

    def _leave(self, number: int) -> None:
        # A line that has stalled blocks the writes that restore the terminal; the alarm ends that.
        signal.setitimer(signal.ITIMER_REAL, GRACE_SECONDS)
        with suppress(RuntimeError):  # The app has ended already.
            self._main_loop.call_soon_threadsafe(self._app.exit, None, 128 + number)

    def write(self, data: str) -> None:
        if data == "\x1b[?1049l" and is_vt():
            data = "\x1b[2J\x1b[H"  # There is no other screen to go back to.
        if not _UNWANTED.fullmatch(data) and (data := self._changes(data)):
            super().write(data)

    def _changes(self, data: str) -> str:
        """Leaves out each row that the terminal has already: Textual paints a new screen thrice."""
        start, *parts = _MOVE.split(data)
        kept = [start]
        for row, painting in zip(parts[::2], parts[1::2], strict=True):
            painting = painting.removesuffix("\n")
            only_moves = painting.index("H") == len(painting) - 1
            if not only_moves and self._sent.get(row) != painting:
                self._sent[row] = painting
                kept.append(painting)
        return "".join(kept)

    def forget(self) -> None:
        """For when the terminal may no longer show what it was sent."""
        self._sent.clear()

    def start_application_mode(self) -> None:
        self.forget()
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def run_input_thread(self) -> None:
        """As Textual's, but it outlives bytes that make no sense, and ends with the terminal."""
        parser, decode = XTermParser(), getincrementaldecoder("utf-8")("ignore").decode
        while not self.exit_event.is_set():
            text = ""
            if select.select([self.fileno], [], [], 0.1)[0]:
                data = b""
                with suppress(OSError):
                    data = os.read(self.fileno, 4096)
                if not data:
                    self._leave(signal.SIGHUP)
                    return
                text = decode(data)
            try:
                for message in (*(parser.feed(text) if text else ()), *parser.tick()):
                    self.process_message(message)
            except (ParseError, ValueError, LookupError, ArithmeticError):
                parser = XTermParser()
