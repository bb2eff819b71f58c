"""Tells which format a file is in, by its content first and its name second."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from tutor.data.reading.cells import fold
from tutor.data.reading.formats.delimited import read_delimited
from tutor.data.reading.formats.folders import (
    BY_FILE,
    Read,
    files_under,
    read_class_files,
    read_folders,
)
from tutor.data.reading.formats.unpack import (
    UNKNOWN_BINARY,
    binary_kind,
    open_zip,
    read_bytes,
    read_member,
    unpacked,
)
from tutor.data.reading.names import (
    JSON_SUFFIXES,
    TABLE_SUFFIXES,
    is_about_the_data,
    is_hidden,
    plain_name,
    shown,
)
from tutor.data.reading.table import (
    NONE,
    EncodingError,
    RawTable,
    Request,
    WhichTableError,
    check_no_table,
)
from tutor.errors import Setting, TutorError
from tutor.wording import quoted, some

_FORMATS = "Use CSV, TSV, JSON, JSON Lines, xlsx, Parquet, plain text or one folder per class."
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_FEW_FILES = 20
"""Among so few files, each is opened to see whether it is a table rather than a document."""
_TABLE_ROWS = 5
"""With fewer rows than this, a file whose name does not say "table" is a document."""


def _has_table_name(name: str) -> bool:
    return plain_name(name).suffix.lower() in TABLE_SUFFIXES


def _holds_table(raw: bytes, request: Request) -> bool:
    if raw.startswith(_ZIP):
        return False
    try:
        table = _read_content(raw, "any.txt", Request(encoding=request.encoding))
    except (TutorError, UnicodeError):
        return False
    return len(table.names) > 1 and len(table.places) >= _TABLE_ROWS


def _tables_among(names: Sequence[str], read: Read, request: Request) -> list[str]:
    """The files that are tables. Empty if the files are documents, with maybe a table beside."""
    tables = list(filter(_has_table_name, names))
    if tables and len(tables) >= len(names) / 2:
        return tables
    if len(names) > _FEW_FILES:
        return []
    if len({PurePosixPath(name).parent for name in names if name not in tables}) > 1:
        return []
    return [name for name in names if name in tables or _holds_table(read(name), request)]


def _read_member(name: str, read: Read, request: Request) -> RawTable:
    if name.lower().endswith(".zip"):
        raise TutorError("it holds another zip file. Unpack it first.")
    return _read_content(unpacked(read(name)), name, request)


def _means(asked: str, name: str) -> bool:
    """Whether `asked` is the file's path, the end of its path, or its name without an ending."""
    key = fold(asked)
    return f"/{fold(name)}".endswith(f"/{key}") or fold(plain_name(name).stem) == key


def _read_chosen(asked: str, names: Sequence[str], read: Read, request: Request) -> RawTable:
    """The file or the folder that --table names. `book.xlsx/Sheet2` reaches into a file."""
    whole, choices = replace(request, table=None), list(map(shown, names))
    folder = f"/{fold(asked).strip('/')}/"
    found = [name for name in names if shown(name) == asked]
    if not found and (inside := [name for name in names if folder in f"/{fold(name)}"]):
        if len({f"/{fold(name)}".partition(folder)[0] for name in inside}) > 1:
            folders = sorted({shown(name.rpartition("/")[0]) for name in inside})
            raise WhichTableError(f"it has several folders {quoted(asked)}", folders)
        return _read_files(inside, read, whole).noting(f"Read the folder {quoted(asked)}.")
    found = found or [name for name in names if _means(asked, name)]
    if len(found) > 1:
        raise WhichTableError(f"it has several files {quoted(asked)}", list(map(shown, found)))
    if found:
        note = f"Read the file {quoted(shown(found[0]))}."
        return _read_member(found[0], read, whole).noting(note, choices=choices)
    file, _, rest = asked.rpartition("/")
    data = [name for name in names if not is_about_the_data(name)]
    if len(data) == 1 and not file:
        return _read_member(data[0], read, request)
    for name in data:
        if _means(file, name):
            return _read_member(name, read, replace(request, table=rest))
    raise WhichTableError(f"it has no file or folder {quoted(asked)}", choices)


def _read_files(names: Sequence[str], read: Read, request: Request) -> RawTable:
    """The files of a zip or a folder: a table among them, or else a document in each."""
    names = sorted(names)
    if request.table:
        return _read_chosen(request.table, names, read, request)
    data = [name for name in names if not is_about_the_data(name)]
    are_siblings = len(data) > 1 and len({name.rpartition("/")[0] for name in data}) == 1
    may_be_classes = are_siblings and not any(map(_has_table_name, data))
    if may_be_classes and request.label_word == BY_FILE:
        return read_class_files(names, read, request)
    tables = _tables_among(data, read, request)
    if not tables:
        if may_be_classes and len(data) <= _FEW_FILES and request.label_word != NONE:
            return read_class_files(names, read, request)
        return read_folders(names, read, request)
    if len(data) > 1:
        raise WhichTableError("it holds data files, not a folder per class", [*map(shown, data)])
    table = _read_member(data[0], read, request)
    if others := [quoted(shown(name)) for name in names if name not in data]:
        return table.noting(f"Read the file {quoted(shown(data[0]))}, and not {some(others)}.")
    return table


def _read_zip(raw: bytes, request: Request) -> RawTable:
    archive = open_zip(raw)
    members = {m.filename: m for m in archive.infolist() if not m.is_dir()}
    if members.keys() & {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}:
        from tutor.data.reading.formats.workbook import read_workbook

        return read_workbook(raw, request)
    if "[Content_Types].xml" in members:
        raise TutorError(f"it is an Office document, but not a workbook. {_FORMATS}")

    def read(name: str) -> bytes:
        return read_member(archive, members[name])

    names = [name for name in members if not is_hidden(name)]
    if len(names) == 1 and not request.table:
        return _read_member(names[0], read, request)
    return _read_files(names, read, request)


def _read_content(raw: bytes, name: str, request: Request) -> RawTable:
    suffix = plain_name(name).suffix.lower()
    if not raw or raw.isspace():
        raise TutorError("it is empty.")
    if raw.startswith(_ZIP):
        return _read_zip(raw, request)
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        from tutor.data.reading.formats.workbook import read_workbook

        return read_workbook(raw, request)
    if re.match(rb"PAR1[\x00-\x1f]", raw):
        from tutor.data.reading.formats.parquet import read_parquet

        check_no_table(request)
        return read_parquet(raw)
    if kind := binary_kind(raw, request.encoding):
        cause = f"it is not text but {kind}. {_FORMATS}"
        if kind == UNKNOWN_BINARY:
            raise EncodingError(
                cause,
                "UTF-16 and UTF-32 with no byte-order mark look binary too. For those, give ",
                Setting("encoding"),
                " utf-16-le, utf-16-be, utf-32-le or utf-32-be.",
            )
        raise TutorError(cause)
    if suffix == ".xml" or re.match(rb"\s*<(!doctype html|html|\?xml)", raw, re.IGNORECASE):
        raise TutorError(f"it is a web page or XML, as a failed download may be. {_FORMATS}")
    if suffix in JSON_SUFFIXES or _JSON.match(raw):
        from tutor.data.reading.formats.jsonfile import read_json

        return read_json(raw, request)
    check_no_table(request)
    return read_delimited(raw, suffix, request)


def read_table(path: Path, request: Request) -> RawTable:
    """The table in a file or folder."""

    def read(name: str) -> bytes:
        # For a small file, a Path and a buffer would take longer than the reading.
        with open(f"{path}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()

    if path.is_dir():
        return _read_files(files_under(path), read, request)
    return _read_content(read_bytes(path), path.name, request)
