"""Textual's terminal driver, made fit for a slow line that may drop at any moment."""

import asyncio
import os
import re
import select
import signal
import sys
import threading
import time
from codecs import getincrementaldecoder
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from textual import events
from textual._parser import ParseError
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.geometry import Offset
from textual.strip import Strip

from tutor.ui.app import pastes
from tutor.ui.app.painter import Painter
from tutor.ui.app.typeahead import CaughtUp
from tutor.ui.render.terminal import is_vt, shows_unicode

GRACE_SECONDS = 1.5
POLL_SECONDS = 0.1
CATCH_UP_SECONDS = 2
LONGEST_BURST = 10_000_000
"""Input that never pauses is handed on after this many characters."""
# Reports of every change of focus cost traffic. Older terminals print the queries and pointer
# shapes, and a shell left in the kitty keyboard mode by SIGKILL is unusable.
_UNWANTED = re.compile(r"\x1b\[(\?(1004|1015)[hl]|\?\d+\$p|[<>]\d*u)|\x1b]22;.*")
# Selecting text needs the mouse's movements only while a button is down.
_DRAGS_ONLY = {"\x1b[?1003h": "\x1b[?1002h", "\x1b[?1003l": "\x1b[?1002l"}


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
        self.painter = Painter()
        self._has_screen = False
        self._decode = getincrementaldecoder("utf-8")("ignore").decode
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
        if not _UNWANTED.fullmatch(data):
            super().write(_DRAGS_ONLY.get(data, data))

    def paint(self, rows: Sequence[Strip], cursor: Offset) -> None:
        """The cursor is hidden, but an input method shows its candidates where it stands."""
        if self._has_screen and (changes := self.painter.changes(rows)):
            super().write(f"{changes}\x1b[{cursor.y + 1};{cursor.x + 1}H")

    def start_application_mode(self) -> None:
        self.painter.forget()
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self._has_screen = True

    def stop_application_mode(self) -> None:
        self._has_screen = False
        super().stop_application_mode()

    def run_input_thread(self) -> None:
        """As Textual's, but a paste presses no key, bytes that make no sense do no harm, and it
        ends with the terminal."""
        parser = XTermParser()
        while not self.exit_event.is_set():
            try:
                burst = self._read_burst()
            except EOFError:
                self._leave(signal.SIGHUP)
                return
            try:
                for text, pasted in pastes.pieces(burst):
                    for message in [events.Paste(text)] if pasted else parser.feed(text):
                        self.process_message(message)
                for message in parser.tick():
                    self.process_message(message)
            except (ParseError, ValueError, LookupError, ArithmeticError):
                parser = XTermParser()
            if burst:
                self._let_app_catch_up()

    def _read_burst(self) -> str:
        """The input that has arrived together. If it is a paste, this waits for the rest of it."""
        burst, seconds = "", POLL_SECONDS
        while len(burst) < LONGEST_BURST and select.select([self.fileno], [], [], seconds)[0]:
            data = b""
            with suppress(OSError):
                data = os.read(self.fileno, 1 << 16)
            if not data:
                raise EOFError
            burst += self._decode(data)
            seconds = pastes.patience(burst)
        return burst

    def _let_app_catch_up(self) -> None:
        """A paste that comes in small pieces then gathers in the terminal, and is read as one.
        Otherwise it would become a long queue of keys, with Ctrl+C at the back."""
        caught_up = threading.Event()
        self.send_message(CaughtUp(caught_up.set))
        deadline = time.monotonic() + CATCH_UP_SECONDS
        while not (caught_up.wait(0.01) or self.exit_event.is_set()):
            if time.monotonic() > deadline:
                return
