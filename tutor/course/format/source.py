"""Cuts a lesson file into its header, screens and blocks, and reads TOML with line numbers."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from tutor.course.format.lesson import LessonText
from tutor.errors import TutorError, UnknownNameError, as_field

T = TypeVar("T")
MAX_BYTES = 2_000_000
BLOCKS = ("predict", "show", "part", "exercise")
_HEADER = re.compile(r"\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_FENCE = re.compile(r"(`{3,}|~{3,})\s*([^`\s]*)[^`]*")


class Flaw(Struct, frozen=True):
    """Something wrong with a lesson or a plugin, and where."""

    path: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


class LessonError(TutorError):
    def __init__(self, flaws: Sequence[Flaw]) -> None:
        self.flaws = tuple(flaws)
        super().__init__("\n".join(map(str, flaws)))


class FieldError(TutorError):
    """A fault inside a header or a block. The line is that of the first clue found there."""

    def __init__(self, message: object, *clues: str, offset: int | None = None) -> None:
        # Whoever reads this is editing the lesson, so a setting is spelt as its field.
        super().__init__(message.message(as_field) if isinstance(message, TutorError) else message)
        self.clues, self.offset = clues, offset

    def flaw(self, path: Path, source: LessonText) -> Flaw:
        line = source.line_of(*self.clues) if self.offset is None else source.line + self.offset
        return Flaw(str(path), line, str(self))


def read_source(path: Path) -> tuple[LessonText, LessonText]:
    """The header, from its first `+++` line on, and the body."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TutorError(f"{path} is over {MAX_BYTES // 10**6} MB, too large for a lesson.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise TutorError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LessonError([Flaw(str(path), line, "This is not UTF-8. Save it as that.")]) from None
    if not (match := _HEADER.match(text)):
        message = "A lesson starts with a header between two +++ lines, with format and title."
        raise LessonError([Flaw(str(path), 1, message)])
    return LessonText(1, f"\n{match[1]}"), LessonText(match[0].count("\n") + 1, text[match.end() :])


def pieces(body: LessonText, path: Path) -> Iterator[tuple[str, LessonText]]:
    """Each screen of prose ("prose") and each block (its word), in order."""
    lines: list[str] = []
    start, fence, word, opened = body.line, "", "", 0

    def flush(kind: str, following: int) -> Iterator[tuple[str, LessonText]]:
        nonlocal start
        if kind != "prose" or any(map(str.strip, lines)):
            yield kind, LessonText(start, "\n".join(lines))
        lines.clear()
        start = following

    for number, line in enumerate(body.text.split("\n"), body.line):
        if fence:
            closes = line.startswith(fence) and not line.strip().strip(fence[0])
            fence = "" if closes else fence
            if closes and word in BLOCKS:
                yield from flush(word, number + 1)
                continue
        elif match := _FENCE.fullmatch(line):
            fence, word, opened = match[1], match[2], number
            if word in BLOCKS:
                yield from flush("prose", number)
                line = ""
            elif re.match(
                r"\s*(id|ask|needs) *=", body.text.split("\n", number - body.line + 1)[-1]
            ):
                _refuse_misspelt(word, path, number)
        elif line.strip() == "---":
            yield from flush("prose", number + 1)
            continue
        elif re.match("#{1,6} ", line) and not all(re.match(r"#|\s*$", each) for each in lines):
            yield from flush("prose", number)
        lines.append(line)
    if fence:
        raise LessonError([Flaw(str(path), opened, f"This block is never closed with {fence}.")])
    yield from flush("prose", 0)


def _refuse_misspelt(word: str, path: Path, line: int) -> None:
    """A misspelt block would be shown as code, explanations and all."""
    error = UnknownNameError("block", word, BLOCKS)
    if error.suggestion:
        raise LessonError([Flaw(str(path), line, str(error))])


def table(source: LessonText) -> dict[str, Any]:
    try:
        return tomllib.loads(source.text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause, _, where = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", where)
        offset = int(line[1]) - 1 if line else source.text.count("\n")
        raise FieldError(f"This is not valid TOML: {cause}.", offset=offset) from None


def refuse_unknown(fields: Mapping[str, Any], known: Sequence[str], where: str) -> None:
    for name in fields:
        if name not in known:
            raise FieldError(UnknownNameError("field", name, known, where), name)


def convert(value: object, kind: type[T], field: str = "") -> T:
    """The value as that type, or a FieldError that names the field."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at `$")
        name = f"{field}{where.rstrip('`')}".lstrip(".")
        cause = cause.replace("Object missing required", "Missing").replace("`object`", "`table`")
        clues = re.findall(r"\w+", name) + re.findall(r"`(\w+)`", cause)
        raise FieldError(f"{name}: {cause}." if name else f"{cause}.", *clues) from None
