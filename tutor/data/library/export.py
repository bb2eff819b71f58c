"""Gets a corpus out of the tutor, as JSON Lines or CSV."""

import codecs
import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import msgspec

from tutor import files
from tutor.api import Corpus
from tutor.data.reading.cells import text_of
from tutor.data.reading.formats.stored import Body, as_table
from tutor.errors import TutorError
from tutor.safe import CSV_ENCODING, csv_rows, spreadsheet_text

# Valid in JSON, but a terminal obeys some, and `str.splitlines` splits a record at others.
_UNSAFE = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8-\xae]|\xe2\x81[\xa6-\xa9]")


def corpus_from_probe(value: object) -> Corpus:
    """The corpus in the value of the probe `corpus`."""
    return msgspec.convert(value, Body).corpus()


def json_lines(corpus: Corpus) -> Iterator[bytes]:
    """An object per document: text, label if it has one, and the numeric columns. Lossless."""
    table = as_table(corpus)
    for row in zip(*table.columns, strict=True):
        line = msgspec.json.encode(dict(zip(table.names, row, strict=True)))
        if not line.isascii() or b"\x7f" in line:
            line = _UNSAFE.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), line)
        yield line + b"\n"


def _cell(value: str | float) -> str:
    return spreadsheet_text(value) if isinstance(value, str) else text_of(value)


def csv_lines(corpus: Corpus) -> Iterator[bytes]:
    """The same columns for a spreadsheet, in which no cell is a formula."""
    table = as_table(corpus)
    rows = chain([table.names], zip(*table.columns, strict=True))
    return codecs.iterencode(csv_rows(map(_cell, row) for row in rows), CSV_ENCODING)


def check_target(path: Path, *, replace: bool = False) -> Callable[[Corpus], Iterator[bytes]]:
    """The format that the path asks for, if the path may be written."""
    formats = {".jsonl": json_lines, ".ndjson": json_lines, ".csv": csv_lines}
    if path.suffix.lower() not in formats:
        raise TutorError(f"Cannot tell the format from {path}. End the name in .jsonl or .csv.")
    files.check_free(path, replace=replace)
    return formats[path.suffix.lower()]


def export(corpus: Corpus, path: Path, *, replace: bool = False) -> None:
    files.write(path, check_target(path, replace=replace)(corpus), replace=replace)
