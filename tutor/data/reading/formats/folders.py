"""One folder per class and one file per document, or one file per class, on disk or in a zip."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from tutor.data.reading.formats.unpack import as_text, binary_kind
from tutor.data.reading.names import is_about_the_data, is_hidden, names_split, plain_name, shown
from tutor.data.reading.profile import words_of
from tutor.data.reading.table import (
    NONE,
    RawTable,
    Request,
    Spread,
    WhichTableError,
    check_bytes,
    check_documents,
)
from tutor.errors import Advice, Setting, TutorError
from tutor.wording import at, counted, quoted, some

UNLABELLED_FOLDERS = {"unsup", "unsupervised", "unlabelled", "unlabeled"}
"""Folders with these names hold text without labels, as `unsup` does in Stanford's IMDb."""
BY_FILE = "file"
"""As the label column: each line is a document, and the name of its file is its label."""
_CLASS_WORD = re.compile(
    "pos(itive)?|neg(ative)?|neu(tral)?|spam|ham|good|bad|true|false|real|fake|(sub|ob)jective"
)
_LINES_OF_A_CLASS = 5
"""Files that all have this many lines may be classes, whatever their names are."""

Read = Callable[[str], bytes]
"""Gives the bytes of a file in a zip or a folder, by its path there."""


def files_under(folder: Path) -> list[str]:
    """The paths, relative to the folder, of the ordinary files that are not hidden."""
    return [name for name, _ in files_with_status(folder)]


def files_with_status(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    """As `files_under`, with what `stat` says of each. Too many files or bytes are refused."""
    count = size = 0
    entered = {folder.resolve()}
    pending = [""]
    while pending:
        prefix = pending.pop()
        with os.scandir(folder / prefix) as entries:
            for entry in entries:
                if is_hidden(entry.name):
                    continue
                if entry.is_file():
                    status = entry.stat()
                    count, size = count + 1, size + status.st_size
                    check_documents(count)
                    check_bytes(size)
                    yield prefix + entry.name, status
                elif entry.is_dir() and (real := Path(entry.path).resolve()) not in entered:
                    entered.add(real)  # Links can lead in a circle.
                    pending.append(f"{prefix}{entry.name}/")


def _document(raw: bytes, encoding: str | None) -> str | None:
    if binary_kind(raw, encoding):
        return None
    try:
        return as_text(raw, encoding).read().strip()
    except UnicodeError:
        if encoding:
            raise
        return None


def read_folders(names: Sequence[str], read: Read, request: Request) -> RawTable:
    """The files with these relative paths, labelled by their top folders if they have any."""
    check_documents(len(names))
    names = sorted(names)
    root = os.path.commonprefix([name.split("/")[:-1] for name in names])  # noqa: RUF071
    skip = sum(len(part) + 1 for part in root)
    inside = [name for name in names if "/" in name[skip:]]
    classes = {name[skip:].partition("/")[0] for name in inside}
    if {"train", "test"} <= {name.lower() for name in classes}:
        raise WhichTableError(
            "it is split into train and test folders, which are not classes",
            sorted(classes),
            "Use the train folder as ",
            Setting("data"),
            ", and the test folder as ",
            Setting("test_data"),
            ". ",
        )
    documents = inside or names
    notes = []
    if inside and (loose := [shown(name) for name in names if "/" not in name[skip:]]):
        notes.append(f"Left out what is in no class's folder ({at('file', loose)}).")
    unlabelled = {name for name in classes if name.casefold() in UNLABELLED_FOLDERS}
    if unlabelled and unlabelled != classes:
        documents = [name for name in inside if name[skip:].partition("/")[0] not in unlabelled]
        notes.append(
            f"Left out {counted(len(inside) - len(documents), 'file')} in "
            f"{some([*map(quoted, sorted(unlabelled))])}: that is text without labels, not a class."
        )
    # Working out each file's encoding is slow. A named one is quick, and its errors belong here.
    spread: Spread = map if request.encoding else request.spread
    decoded = spread(partial(_document, encoding=request.encoding), [*map(read, documents)])
    found = dict(zip(documents, decoded, strict=True))
    if binary := [shown(name) for name, text in found.items() if text is None]:
        notes.append(f"Left out what is not text ({at('file', binary)}).")
    texts = {name: text for name, text in found.items() if text is not None}
    if not texts:
        raise TutorError("it holds no text files. Put each document in its class's folder.")
    columns = {"text": list(texts.values())}
    if classes - unlabelled:
        columns["label"] = [shown(name[skip:].partition("/")[0]) for name in texts]
    return RawTable(
        list(columns), list(columns.values()), [*map(shown, texts)], "file", tuple(notes)
    )


def _plain_classes(names: Sequence[str]) -> list[str]:
    """The class that each name plainly gives, as `pos.txt` and `reviews.neg` do. Or else empty."""
    words = [set(words_of(plain_name(name).name)) for name in names]
    # Nothing else may differ: good_omens.txt and bad_blood.txt are two books.
    shared = set.intersection(*words)
    own = [" ".join(each - shared) for each in words]
    return own if len(set(own)) == len(names) and all(map(_CLASS_WORD.fullmatch, own)) else []


def _stems(names: Sequence[str]) -> list[str]:
    stems = [shown(plain_name(name).stem) for name in names]
    return stems if len(set(stems)) == len(names) else [shown(plain_name(n).name) for n in names]


def read_class_files(names: Sequence[str], read: Read, request: Request) -> RawTable:
    """Files side by side: a class each if their names or the learner say so, or else documents."""
    whole = read_folders(names, read, request)
    rows = zip(map(str, whole.places), whole.columns[0], strict=True)
    lines = {
        name: [line for line in text.split("\n") if line.strip()]
        for name, text in rows
        if not is_about_the_data(name)
    }
    files, is_asked = list(lines), request.label_word == BY_FILE
    if len(files) < 2:
        return whole
    whole = replace(whole, label_sources=(BY_FILE,))
    classes = _plain_classes(files)
    if not (classes or is_asked):
        if min(map(len, lines.values())) < _LINES_OF_A_CLASS:
            return whole
        if any(map(names_split, _stems(files))):
            raise WhichTableError("it has files for training or testing", files)
        return whole.noting(
            Advice.naming(
                "Read each file as one document. If each file is a class, with a document on each "
                "line, give ",
                Setting("label_column"),
                f" {BY_FILE}.",
            )
        )
    check_documents(sum(map(len, lines.values())))
    label_of = dict(zip(files, classes or _stems(files), strict=True))
    places = [name for name in files for _ in lines[name]]
    columns = [[line for name in files for line in lines[name]], [label_of[n] for n in places]]
    note = Advice.naming(
        "Read each file as a class, with a document on each line. To read each file as one "
        "document, give ",
        Setting("label_column"),
        f" {NONE}.",
    )
    label = BY_FILE if is_asked else "label"
    return RawTable(["text", label], columns, places, "file", (note, *whole.notes))
