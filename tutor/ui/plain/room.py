"""The projector's view in plain mode: it is printed again whenever it changes."""

import os
import select
import shutil
import sys
from contextlib import suppress

from tutor.course.classroom.live import POLL_SECONDS, Room
from tutor.ui.render.class_report import poll_lines
from tutor.ui.render.text import Span, paragraph, stacked, unstyled

PROMPT = "Enter shows or hides the result. Or type next, back, follow or quit."


def watch(room: Room) -> None:
    """Returns when the teacher quits, or the input ends."""
    printed = ""
    while True:
        room.refresh()
        width, poll = min(shutil.get_terminal_size().columns - 1, 100), room.poll()
        title = paragraph(f"{poll.title}: {poll.where}", width) if poll else []
        text = unstyled(stacked(title, poll_lines(poll, width), [[Span(PROMPT)]]))
        if text != printed:
            print(printed := text, end="\n\n", flush=True)
        if not select.select([sys.stdin], [], [], POLL_SECONDS)[0]:
            continue
        match _line():
            case None | "quit" | "q":
                return
            case "":
                room.toggle_result()
            case "next":
                room.move(1)
            case "back":
                room.move(-1)
            case "follow":
                room.follow()
            case _:
                print(PROMPT, flush=True)


def _line() -> str | None:
    """It reads no further than the line's end, as `select` cannot see into Python's buffer."""
    line = b""
    with suppress(OSError):  # Input that cannot be read, as under nohup, has ended.
        while not line.endswith(b"\n") and (byte := os.read(sys.stdin.fileno(), 1)):
            line += byte
    return line.decode("utf-8", "replace").strip().lower() if line else None
