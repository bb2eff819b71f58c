"""What the learner's terminal can show, judged from the environment."""

import os
import sys
from functools import cache


@cache
def shows_unicode() -> bool:
    """Whether the output is read as UTF-8."""
    # Python writes UTF-8 even under LC_ALL=C, so the stream's own encoding is not proof enough.
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_CTYPE", "LANG"))
    locale = next(filter(None, names), "")
    coerced = sys.flags.utf8_mode and "PYTHONUTF8" not in os.environ and sys.version_info < (3, 15)
    if locale in ("C", "POSIX") or (coerced and os.environ.get("LANG") in ("C", "POSIX")):
        return False
    encoding = getattr(sys.__stdout__, "encoding", "utf-8")
    return "utf" in encoding.lower() and not is_vt()


def is_vt() -> bool:
    """A DEC terminal or its emulation: no colour, no mouse, nothing beyond ASCII."""
    return os.environ.get("TERM", "").startswith(("vt1", "vt2"))


def is_full_screen() -> bool:
    """Whether there is a terminal, at both ends, that can move its cursor."""
    capable = os.environ.get("TERM", "") not in ("", "dumb", "unknown")
    return capable and all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
