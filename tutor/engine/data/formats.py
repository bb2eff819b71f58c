"""Tells which format a file is in, by its content first and its name second."""

import re
from collections.abc import Collection
from pathlib import Path

from tutor.engine.data.folders import files_under, read_folders
from tutor.engine.data.names import JSON_SUFFIXES, is_hidden, plain_name
from tutor.engine.data.table import Table
from tutor.engine.data.unpack import binary_kind, open_zip, read_bytes, read_member
from tutor.errors import TutorError

_FORMATS = "Use CSV, TSV, JSON, JSON Lines, xlsx, plain text or one folder per class."
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


def _read_zip(raw: bytes, wanted: Collection[str]) -> Table:
    archive = open_zip(raw)
    members = {m.filename: m for m in archive.infolist() if not m.is_dir()}
    if members.keys() & {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}:
        from tutor.engine.data.workbook import read_workbook

        return read_workbook(raw, wanted)
    if "[Content_Types].xml" in members:
        raise TutorError(f"it is an Office document, but not a workbook. {_FORMATS}")
    names = [name for name in members if not is_hidden(name)]
    if len(names) != 1:
        return read_folders(names, lambda name: read_member(archive, members[name]))
    if names[0].lower().endswith(".zip"):
        raise TutorError("it holds another zip file. Unpack it first.")
    return _read_content(read_member(archive, members[names[0]]), names[0], wanted)


def _read_content(raw: bytes, name: str, wanted: Collection[str]) -> Table:
    suffix = plain_name(name).suffix.lower()
    if not raw or raw.isspace():
        raise TutorError("it is empty.")
    if raw.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _read_zip(raw, wanted)
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        from tutor.engine.data.workbook import read_workbook

        return read_workbook(raw, wanted)
    if kind := binary_kind(raw):
        raise TutorError(f"it is not text but {kind}. {_FORMATS}")
    if re.match(rb"\s*<(!doctype html|html|\?xml)", raw, re.IGNORECASE):
        raise TutorError(f"it is a web page or XML, as a failed download may be. {_FORMATS}")
    if suffix in JSON_SUFFIXES or _JSON.match(raw):
        from tutor.engine.data.jsonfile import read_json

        return read_json(raw, wanted)
    from tutor.engine.data.delimited import read_delimited

    return read_delimited(raw, suffix, wanted)


def read_table(path: Path, wanted: Collection[str]) -> Table:
    """The table in a file or folder. `wanted` are column names that the learner gave."""
    if path.is_dir():
        return read_folders(files_under(path), lambda name: (path / name).read_bytes())
    return _read_content(read_bytes(path), path.name, wanted)
