"""Reads a learner's file or folder as a corpus, or previews it."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import Struct

from tutor.api import Corpus
from tutor.data.reading.cells import fold, text_of
from tutor.data.reading.columns import candidates, group_column, listed, other_texts
from tutor.data.reading.corpus import corpus_of
from tutor.data.reading.formats import stored
from tutor.data.reading.formats.detect import read_table
from tutor.data.reading.grid import with_empty_rows
from tutor.data.reading.profile import Profile, profile
from tutor.data.reading.table import (
    NONE,
    EncodingError,
    RawTable,
    Request,
    WhichTableError,
    check_no_table,
)
from tutor.errors import Advice, ErrorFields, Setting, TutorError

PREVIEW_ROWS = 10


class Preview(Struct, frozen=True):
    columns: tuple[str, ...] = ()
    """Empty if a table or an encoding must be chosen first."""
    rows: tuple[tuple[str, ...], ...] = ()
    """The first few, as the file has them."""
    count: int = 0
    """Of all rows, including any that would be left out."""
    text_columns: tuple[str, ...] = ()
    """Those that are joined to make the text or, if `text_in_doubt`, those to choose from."""
    label_columns: tuple[str, ...] = ()
    """One if it is chosen, several if in doubt, none if there are no labels."""
    notes: tuple[str, ...] = ()
    error: ErrorFields | None = None
    """Why `read_corpus` would refuse the file, if it would."""
    text_in_doubt: bool = False
    tables: tuple[str, ...] = ()
    """The sheets, members or keys to choose from."""
    label_sources: tuple[str, ...] = ()
    """What can be given as the label column, although it is not a column."""

    @property
    def problem(self) -> str:
        """The error as the commands word it, or "" if there is none."""
        return self.error.message() if self.error else ""


@contextmanager
def _reading(path: Path, request: Request) -> Iterator[None]:
    """Puts the file's name before whatever goes wrong."""
    try:
        yield
    except TutorError as error:
        error.args = (f"Cannot read {path}: {error.cause}", *error.fix)
        raise
    except OSError as error:
        raise TutorError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
    except UnicodeError:
        encoding = request.encoding or "an encoding that can be recognised"
        raise EncodingError(
            f"Cannot read {path}: it is not text in {encoding}.",
            "Save it as UTF-8, or name its encoding with ",
            Setting("encoding"),
            ".",
        ) from None


class _Survey:
    """A file's table, and the columns that could be its text and its label."""

    def __init__(self, table: RawTable, request: Request) -> None:
        if not table.places:
            raise TutorError("it has a header but no rows.")
        self.table, self._text_is_named = table, request.text_column is not None
        self.profiles: list[Profile] = [profile(column) for column in table.columns]
        self.group = group_column(table.names, request.group_column)
        self.texts, self.labels = candidates(
            table.names, self.profiles, request.text_column, request.label_column, self.group
        )
        self.text_in_doubt = len(self.texts) > 1 and not self._text_is_named

    def corpus(self, every_row: bool = False) -> Corpus:
        if self.text_in_doubt or len(self.labels) > 1:
            raise self._doubt()
        table = self.table.noting(*self._texts_left_out())
        if every_row:
            table = with_empty_rows(table)
        label = self.labels[0] if self.labels else None
        return corpus_of(table, self.profiles, self.texts, label, self.group, every_row=every_row)

    def _doubt(self) -> TutorError:
        """Says which columns could be the text or the labels, and how to choose."""
        texts = f"the text could be in {listed(self.table.names, self.texts)}:"
        labels = f"the labels could be in {listed(self.table.names, self.labels)}:"
        text_column = Setting("text_column")
        choose_text = (
            "choose with ",
            text_column,
            ", or join them with ",
            text_column,
            f" {self._joining(self.texts)}",
        )
        choose_labels = ("choose with ", Setting("label_column"), f" ('{NONE}' for no labels)")
        if not self.text_in_doubt:
            return TutorError(labels, *choose_labels, ".")
        if len(self.labels) > 1:
            return TutorError(texts, *choose_text, f"; and {labels} ", *choose_labels, ".")
        return TutorError(texts, *choose_text, ".")

    def _texts_left_out(self) -> list[str]:
        used = [*self.texts, *self.labels, *([] if self.group is None else [self.group])]
        others = other_texts(self.table.names, self.profiles, used)
        if self._text_is_named or not (self.texts and others):
            return []
        return [
            Advice.naming(
                f"Left out the text in {listed(self.table.names, others)}. To use it too, give ",
                Setting("text_column"),
                f" {self._joining(sorted([*self.texts, *others]))}.",
            )
        ]

    def _joining(self, columns: Sequence[int]) -> str:
        names = self.table.names
        return shlex.quote(joined(names, [names[i] for i in columns]))


def joined(names: Sequence[str], chosen: Sequence[str]) -> str:
    """What to give as the text column, to join these. A name with a comma goes by its number."""
    return ",".join(str(names.index(name) + 1) if "," in name else name for name in chosen)


def read_corpus(path: Path, *, is_new: bool = False, **reading: Any) -> Corpus:
    """The documents in a file or folder. `reading` has any of the fields of `Request`.

    A file that `is_new` is read to be labelled: without labels, and with its empty rows.
    """
    if not is_new:
        return _read(path, Request(**reading))
    reading["label_column"] = NONE
    try:
        corpus = _read(path, Request(**reading), every_row=True)
    except TutorError as error:
        fix = (_for_new_file(part) if isinstance(part, Setting) else part for part in error.fix)
        error.args = (error.cause, *fix)
        raise
    return replace(corpus, notes=tuple(map(_note_on_new_file, corpus.notes)))


def _for_new_file(setting: Setting) -> Setting:
    """The usual settings are those of the training data. A new file has its own."""
    has_its_own = setting.name in ("text_column", "table", "encoding")
    return Setting(f"new_{setting.name}") if has_its_own else setting


def _note_on_new_file(note: str) -> str:
    start = "The new file: "
    if isinstance(note, Advice):
        before, name, after = note.parts
        return Advice.naming(start + before, _for_new_file(Setting(name)), after)
    return start + note


def _read(path: Path, request: Request, every_row: bool = False) -> Corpus:
    with _reading(path, request):
        if stored.is_stored(path):
            check_no_table(request)
            return _with_groups(stored.read(path), request.group_column)
        return _Survey(read_table(path, request), request).corpus(every_row=every_row)


def _with_groups(corpus: Corpus, asked: str | None) -> Corpus:
    """An added dataset has the groups that it was added with, or none."""
    if fold(asked or "") == NONE:
        return replace(corpus, groups=None)
    if asked and corpus.groups is None:
        raise TutorError(
            "it was added without groups.",
            "Add its file again, with ",
            Setting("group_column"),
            ".",
        )
    return corpus


def _survey(path: Path, request: Request) -> _Survey:
    with _reading(path, request):
        if not stored.is_stored(path):
            return _Survey(read_table(path, request), request)
        corpus = stored.read(path)
        label = NONE if corpus.labels is None else "label"
        return _Survey(stored.as_table(corpus), Request("text", label))


def preview(path: Path, **reading: Any) -> Preview:
    """What `read_corpus` makes of a file. An error that a choice can fix is not raised."""
    request = Request(**reading)
    try:
        survey = _survey(path, request)
    except WhichTableError as error:
        return Preview(error=error.fields(), tables=error.choices)
    except EncodingError as error:
        return Preview(error=error.fields())
    table, problem = survey.table, None
    try:
        with _reading(path, request):
            notes = survey.corpus().notes
    except TutorError as error:
        notes, problem = table.notes, error.fields()
    heads = [map(text_of, column[:PREVIEW_ROWS]) for column in table.columns]
    return Preview(
        columns=tuple(table.names),
        rows=tuple(zip(*heads, strict=True)),
        count=len(table.places),
        text_columns=tuple(table.names[i] for i in survey.texts),
        label_columns=tuple(table.names[i] for i in survey.labels),
        notes=tuple(map(str, notes)),
        error=problem,
        text_in_doubt=survey.text_in_doubt,
        tables=table.choices,
        label_sources=table.label_sources,
    )
