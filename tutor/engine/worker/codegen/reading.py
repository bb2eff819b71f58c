"""How a program gets its documents: written out, read from the learner's file, or from a copy."""

import codecs
import csv
import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any

from tutor.data.reading.formats.unpack import read_bytes
from tutor.data.reading.names import JSON_SUFFIXES, plain_name
from tutor.decoding import open_text
from tutor.engine.export import copy_name, whole_data
from tutor.engine.locate import locate
from tutor.engine.model.manifest import Manifest, PluginInfo
from tutor.engine.model.records import Data
from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen import helpers
from tutor.engine.worker.codegen.copying import OWN_FILE, Copier
from tutor.engine.worker.codegen.expressions import (
    Brackets,
    Expression,
    call,
    comprehension,
    dict_of,
    list_of,
)
from tutor.engine.worker.plugins import host
from tutor.engine.worker.text.documents import Documents, load_documents
from tutor.files import user_path

_TEXT_SUFFIXES = JSON_SUFFIXES | {".csv", ".tsv"}
_OPENERS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
# The ways in which a cell can become a text or a label, as code and as a function.
_CELLS: dict[str, Callable[[Any], object]] = {
    "{}": lambda cell: cell,
    "{}.strip()": lambda cell: cell.strip(),
    "str({})": str,
    '"; ".join({})': "; ".join,
}


def data_arguments(data: Data) -> list[str]:
    options = (f"--{field.replace('_', '-')}={value}" for field, value in data.reading.items())
    return [data.name, *options]


def plugin_arguments(entries: Iterable[PluginInfo]) -> list[str]:
    files = {entry.source for entry in entries if host.is_file(entry.source)}
    return [f"--plugin={os.path.relpath(each)}" for each in sorted(files)]


class Reader:
    def __init__(self, copier: Copier, manifest: Manifest, copies: Path, numeric: bool) -> None:
        self.copier, self.page, self.manifest = copier, copier.page, manifest
        self.copies, self.numeric = copies, numeric
        self._read: dict[Data, Expression] = {}

    def rows(self, wanted: str, data: Data, seed: int) -> str:
        """A variable that holds a dictionary for each document."""
        if (source := whole_data(data)) not in self._read:
            self._read[source] = self._source(wanted, source)
        rows, helper = self._read[source], self.copier.helper
        if data.part:
            rows = call(helper("part"), rows, *map(literal, data.part))
        if data.sample is not None:
            rows = call(helper("sample"), rows, str(data.sample), seed=str(seed))
        if data.shuffle_labels:
            rows = call(helper("shuffle_labels"), rows, seed=str(seed))
        return self.page.define(f"chosen_{wanted}", rows) if isinstance(rows, Brackets) else rows

    def _source(self, wanted: str, data: Data) -> str:
        if not data.name:
            labels = [[('"label"', literal(label))] for label in data.labels]
            rows = zip(data.texts, labels or [[]] * len(data.texts), strict=True)
            written = list_of(dict_of([('"text"', literal(t)), *label]) for t, label in rows)
            return self.page.assign(wanted, written)
        source = locate(data, self.manifest)
        if source.entry and (citation := source.entry.credit.get("citation")):
            self.page.comment(f"Data: {citation}")
        direct = source.path and not (self.copier.portable or self.numeric)
        if source.path and direct and (found := self._direct(wanted, source.path, data)):
            return found
        stem = Path(data.name).name.partition(".")[0] or "data"
        # A cleaned copy must not take the name of the file that it was made from.
        is_file = source.path == user_path(data.name)
        name = self.page.attach(f"{stem}{'-clean' if is_file else ''}.jsonl", data=data)
        place, *columns = data_arguments(data)
        plugins = plugin_arguments([source.entry] if source.entry else [])
        command = shlex.join(["text-tutor", *plugins, "datasets", "export", place, name, *columns])
        copy = self.copies / copy_name(data, self.manifest)
        path = self.page.assign(
            "path", self.copier.find(name, f"To write it, run: {command}", copy)
        )
        return self.page.assign(wanted, call(self.copier.helper("read_json_lines"), path))

    def _direct(self, wanted: str, path: Path, data: Data) -> str | None:
        """Reads the file itself, if a plain reader turns out to get the very same documents."""
        documents = load_documents(data, 0, self.manifest)
        packed = _OPENERS.get(path.suffix.lower())
        opener = import_module(packed).open if packed else open
        if path.is_dir() or plain_name(path.name).suffix.lower() not in _TEXT_SUFFIXES:
            return None
        try:
            encoding = codecs.lookup(open_text(read_bytes(path), data.encoding).encoding).name
        except UnicodeError:
            return None
        for reader, settings in _readers(Path(path.stem) if packed else path, encoding):
            try:
                rows = getattr(helpers, reader)(path, opener, **settings)
            except (OSError, ValueError, TypeError, EOFError, csv.Error):
                continue
            if fields := _fields(rows, documents):
                keywords = {name: literal(value) for name, value in settings.items()}
                if "quoting" in keywords:
                    keywords["quoting"] = f"{self.page.imported('csv')}.QUOTE_NONE"
                if packed:
                    keywords["opener"] = f"{self.page.imported(packed)}.open"
                file = self.copier.find(path.name, OWN_FILE, path.absolute())
                read = call(self.copier.helper(reader), file, **keywords)
                if all(cell == f"row[{key}]" for key, cell in fields):
                    return self.page.assign(wanted, read)
                loop = f"for row in {self.page.assign('table', read)}"
                return self.page.assign(wanted, comprehension(dict_of(fields), loop))
        return None


def _readers(path: Path, encoding: str) -> Iterator[tuple[str, dict[str, Any]]]:
    suffix = path.suffix.lower()
    if suffix in (".jsonl", ".ndjson"):
        yield "read_json_lines", {}
    elif suffix == ".json":
        yield "read_json", {}
    elif suffix in (".csv", ".tsv"):
        dialects: list[dict[str, Any]] = [{}, {"delimiter": ";"}]
        if suffix == ".tsv":
            dialects = [{"delimiter": "\t"}, {"delimiter": "\t", "quoting": csv.QUOTE_NONE}]
        named = {} if encoding.startswith("utf-8") else {"encoding": encoding}
        for dialect in dialects:
            yield "read_csv", named | dialect


def _fields(rows: list[Any], documents: Documents) -> list[tuple[str, str]] | None:
    """The code that takes the text and the label from a row."""
    if len(rows) != len(documents) or not isinstance(rows[0], dict):
        return None
    facts = documents.facts
    columns = {'"text"': documents.texts}
    if facts.classes:
        columns['"label"'] = [facts.classes[index] for index in facts.labels.tolist()]
    fields = [(key, _field(rows, values)) for key, values in columns.items()]
    return fields if all(code for _, code in fields) else None


def _field(rows: list[Any], values: Sequence[str]) -> str:
    for (code, convert), name in product(_CELLS.items(), rows[0]):
        try:
            if all(convert(row[name]) == value for row, value in zip(rows, values, strict=True)):
                return str(code.format(f"row[{literal(name)}]"))
        except (AttributeError, KeyError, TypeError):
            continue
    return ""
