"""What the learner's terminal can show, judged from the environment."""

import os
import sys
from functools import cache
from unicodedata import category


@cache
def shows_unicode() -> bool:
    """Whether the output is read as UTF-8."""
    # In the C locale Python sets LC_CTYPE for itself and writes UTF-8, so neither is proof.
    coerced = sys.flags.utf8_mode and os.environ.get("LC_CTYPE") == "C.UTF-8"
    names = ("LC_ALL", "LANG") if coerced else ("LC_ALL", "LC_CTYPE", "LANG")
    locale = next(filter(None, map(os.environ.get, names)), "C")
    stream = getattr(sys.__stdout__, "encoding", "utf-8")
    charsets = (stream, locale.partition(".")[2] or stream)
    utf8 = all("utf" in charset.lower() for charset in charsets)
    return utf8 and locale not in ("C", "POSIX") and not is_vt()


def is_vt() -> bool:
    """A DEC terminal or its emulation: no colour, no mouse, nothing beyond ASCII."""
    return os.environ.get("TERM", "").startswith(("vt1", "vt2"))


def is_full_screen() -> bool:
    """Whether there is a terminal, at both ends, that can move its cursor."""
    capable = os.environ.get("TERM", "") not in ("", "dumb", "unknown")
    return capable and all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def is_spacing_mark(character: str) -> bool:
    return category(character) == "Mc"


@cache
def count_spacing_marks() -> None:
    """Makes Rich, and so Textual, give a cell to a vowel sign that stands beside its letter.

    Rich gives it none, but terminals that follow the C library's `wcwidth` give it one. A row of
    Hindi or Tamil would push its border aside, or lose its last letters.

    Call it before Textual is imported, as some of its modules keep Rich's own function.
    """
    from rich import cells

    measured = cells.get_character_cell_size

    @cache
    def cell_size(character: str, unicode_version: str = "auto") -> int:
        return 1 if is_spacing_mark(character) else measured(character, unicode_version)

    cells.get_character_cell_size = cell_size
    cells.cached_cell_len.cache_clear()
