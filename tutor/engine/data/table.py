"""What every format is read into: named columns of raw cells, within the limits."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from tutor.errors import TutorError

MAX_BYTES = 500_000_000
MAX_DOCUMENTS = 2_000_000
MAX_COLUMNS = 5_000


class Table(Struct, frozen=True):
    names: list[str]
    """A column without a name has its number, from 1."""
    columns: Sequence[Sequence[Any]]
    places: Sequence[int] | Sequence[str]
    """Where each row is in the file, for messages."""
    unit: str
    """What the places count: line, row, record or file."""
    notes: tuple[str, ...] = ()


def check_bytes(size: float) -> None:
    if size > MAX_BYTES:
        raise TutorError(
            f"it holds more than {MAX_BYTES // 10**6} MB when unpacked, which is the limit. "
            "Save a part of it and use that."
        )


def check_documents(count: int) -> None:
    if count > MAX_DOCUMENTS:
        raise TutorError(
            f"it has more than {MAX_DOCUMENTS:,} documents, which is the limit. "
            "Save a part of it and use that."
        )


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise TutorError(
            f"it has more than {MAX_COLUMNS:,} columns, which is the limit. "
            "Save the text and the label in a file of their own."
        )


def counted(count: int, noun: str) -> str:
    ending = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending}"


def some(items: Sequence[object], most: int = 5) -> str:
    """The first few items, as a phrase."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def at(unit: str, places: Sequence[object]) -> str:
    return f"{unit}{'s' if len(places) > 1 else ''} {some(places)}"


def quoted(text: str, most: int = 40) -> str:
    return f"'{text}'" if len(text) <= most else f"'{text[: most - 3]}...'"
