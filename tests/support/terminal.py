"""The real command on a real pseudo-terminal."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time

COMMAND = [sys.executable, "-P", "-m", "tutor"]
COLOUR = re.compile(rb"\x1b\[(\d+;)*([349][0-8]|10[0-7])[;m]")
PALETTE = {b"0", b"1", b"2", b"3", b"4", b"7", b"31", b"32", b"35", b"90", b"94"}
"""No background, and no black, white, yellow or cyan: those vanish on light or on dark."""


def style_codes(sent):
    return {code for codes in re.findall(rb"\x1b\[([\d;]+)m", sent) for code in codes.split(b";")}


class Terminal:
    def __init__(self, *arguments, size=(80, 24), command=COMMAND, **env):
        self.line, self.far_end = pty.openpty()
        fcntl.ioctl(self.line, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        self.modes_before = termios.tcgetattr(self.far_end)
        self.received = b""
        inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdin=self.far_end,
            stdout=self.far_end,
            stderr=self.far_end,
            env=inherited | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"} | env,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.far_end)
        self.hang_up()

    def hang_up(self):
        """Drops the line. It is not the controlling terminal, so no SIGHUP announces it."""
        if self.line is not None:
            os.close(self.line)
        self.line = None

    def send(self, data):
        os.write(self.line, data)

    def read(self, quiet=0.3):
        """Whatever arrives until nothing has for `quiet` seconds."""
        start = len(self.received)
        while select.select([self.line], [], [], quiet)[0]:
            self.received += os.read(self.line, 65536)
        return self.received[start:]

    def expect(self, words, timeout=120):
        """Reads until the words arrive, and gives all that came since the last read."""
        start, deadline = len(self.received), time.monotonic() + timeout
        while words.encode() not in self.received[start:]:
            assert time.monotonic() < deadline, self.received[start:].decode(errors="replace")
            if select.select([self.line], [], [], 0.1)[0]:
                self.received += os.read(self.line, 65536)
        return self.received[start:]
