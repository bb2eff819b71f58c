"""Reads a learner's file or folder as a corpus, or previews it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from tutor.api import Corpus
from tutor.engine.data import stored
from tutor.engine.data.cells import text_of
from tutor.engine.data.choose import NONE, candidates, listed
from tutor.engine.data.corpus import corpus_of
from tutor.engine.data.formats import read_table
from tutor.engine.data.profile import Profile, profile
from tutor.engine.data.table import Table
from tutor.errors import TutorError

PREVIEW_ROWS = 10


class Preview(Struct, frozen=True):
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    """The first few, as the file has them."""
    count: int
    """Of all rows, including any that would be left out."""
    text_columns: tuple[str, ...]
    """One if it is chosen, several if in doubt, none if there is no text."""
    label_columns: tuple[str, ...]
    notes: tuple[str, ...] = ()
    problem: str = ""
    """Why `read_corpus` would refuse these columns; empty if it would not."""


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Puts the file's name before whatever goes wrong."""
    try:
        yield
    except TutorError as error:
        raise TutorError(f"Cannot read {path}: {error}") from None
    except OSError as error:
        raise TutorError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
    except UnicodeError:
        raise TutorError(f"Cannot read {path}: it mixes encodings. Save it as UTF-8.") from None


class _Survey:
    """A file's table, and the columns that could be its text and its label."""

    def __init__(self, table: Table, text_column: str | None, label_column: str | None) -> None:
        if not table.places:
            raise TutorError("it has a header but no rows.")
        self.table = table
        self.profiles: list[Profile] = [profile(column) for column in table.columns]
        self.texts, self.labels = candidates(table.names, self.profiles, text_column, label_column)

    def corpus(self) -> Corpus:
        names, doubts = self.table.names, []
        if len(self.texts) > 1:
            doubts.append(
                f"the text could be in {listed(names, self.texts)}: choose with --text-column"
            )
        if len(self.labels) > 1:
            doubts.append(
                f"the labels could be in {listed(names, self.labels)}: choose with "
                f"--label-column ('{NONE}' for no labels)"
            )
        if doubts:
            raise TutorError("; and ".join(doubts) + ".")
        text, label = (found[0] if found else None for found in (self.texts, self.labels))
        return corpus_of(self.table, self.profiles, text, label)


def _survey(path: Path, text_column: str | None, label_column: str | None) -> _Survey:
    wanted = [name for name in (text_column, label_column) if name and name != NONE]
    return _Survey(read_table(path, wanted), text_column, label_column)


def read_corpus(
    path: Path, text_column: str | None = None, label_column: str | None = None
) -> Corpus:
    """The documents in a file or folder. A column is given by name, by number or as "none"."""
    with _reading(path):
        if stored.is_stored(path):
            return stored.read(path)
        return _survey(path, text_column, label_column).corpus()


def preview(path: Path, text_column: str | None = None, label_column: str | None = None) -> Preview:
    """What `read_corpus` makes of a file. Doubt about columns is reported here, not raised."""
    with _reading(path):
        if stored.is_stored(path):
            corpus = stored.read(path)
            table = stored.as_table(corpus)
            survey = _Survey(table, "text", NONE if corpus.labels is None else "label")
        else:
            survey = _survey(path, text_column, label_column)
    table, problem = survey.table, ""
    try:
        with _reading(path):
            notes = survey.corpus().notes
    except TutorError as error:
        notes, problem = table.notes, str(error)
    heads = [map(text_of, column[:PREVIEW_ROWS]) for column in table.columns]
    return Preview(
        columns=tuple(table.names),
        rows=tuple(zip(*heads, strict=True)),
        count=len(table.places),
        text_columns=tuple(table.names[i] for i in survey.texts),
        label_columns=tuple(table.names[i] for i in survey.labels),
        notes=notes,
        problem=problem,
    )
