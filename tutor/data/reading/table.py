"""What every format is read into: named columns of raw cells, within the limits."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tutor.data.reading.cells import fold
from tutor.errors import Setting, TutorError
from tutor.wording import quoted, some

MAX_BYTES = 500_000_000
MAX_DOCUMENTS = 2_000_000
MAX_COLUMNS = 5_000
NONE = "none"
"""As a column's name: the data has no such column."""


class RawTable(Struct, frozen=True):
    names: list[str]
    """A column without a name has its number, from 1."""
    columns: Sequence[Sequence[Any]]
    places: Sequence[int] | Sequence[str]
    """Where each row is in the file, for messages."""
    unit: str
    """What the places count: line, row, record or file."""
    notes: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    """The file's sheets, members or keys, if it has more than this one."""
    empty: Sequence[int] = ()
    """The places of the empty rows that were skipped."""
    header_place: int = 0
    label_sources: tuple[str, ...] = ()
    """What else can be given as the label column, such as `first` for a word of each line."""

    def noting(self, *notes: str, choices: Sequence[str] = ()) -> "RawTable":
        return replace(self, notes=(*notes, *self.notes), choices=tuple(choices) or self.choices)


Spread = Callable[[Callable[[bytes], str | None], Sequence[bytes]], Iterable[str | None]]
"""As `map`, but it may use several processes."""


class Request(Struct, frozen=True):
    """What the learner said about how to read a file. None leaves it to the reader."""

    text_column: str | None = None
    label_column: str | None = None
    encoding: str | None = None
    table: str | None = None
    group_column: str | None = None
    spread: Spread = map
    """How the caller, and not the learner, wants the many files of a folder to be decoded."""

    @property
    def names(self) -> list[str]:
        """What the header can be expected to hold."""
        text = self.text_column or ""
        given = (text, *text.split(","), self.label_column, self.group_column)
        return [name for name in given if name and fold(name) != NONE]

    @property
    def label_word(self) -> str:
        """The label column in lower case, to compare with words such as `none` and `first`."""
        return fold(self.label_column or "")


class WhichTableError(TutorError):
    """The file has several sheets, members or keys, and the learner must choose one."""

    def __init__(self, cause: str, choices: Sequence[str], *first: str | Setting) -> None:
        super().__init__(
            f"{cause}.",
            *first,
            "Choose one with ",
            Setting("table"),
            " (or ",
            Setting("test_table"),
            f" for the test data): {some([quoted(choice, 200) for choice in choices], 20)}.",
        )
        self.choices = tuple(choices)


class EncodingError(TutorError):
    """The bytes did not become text. Another encoding may help."""


def find_table(asked: str, choices: Sequence[str], kind: str) -> str:
    """The choice that was asked for, in any case."""
    if asked in choices:
        return asked
    for choice in choices:
        if fold(choice) == fold(asked):
            return choice
    raise WhichTableError(f"it has no {kind} {quoted(asked)}", choices)


def check_no_table(request: Request) -> None:
    if request.table:
        raise TutorError(
            f"it is one table, with no sheet, member or key {quoted(request.table)} to choose.",
            "Leave out ",
            Setting("table"),
            ".",
        )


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
