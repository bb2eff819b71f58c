"""How a program gets its documents: written out, read from the learner's file, or from a copy."""

import codecs
import csv
import json
import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tutor.data.reading.classes import class_mapping
from tutor.data.reading.formats.unpack import read_bytes
from tutor.data.reading.names import plain_name
from tutor.decoding import open_text
from tutor.engine.export import copy_name, whole_data
from tutor.engine.locate import locate
from tutor.engine.model.manifest import Manifest, PluginInfo
from tutor.engine.model.records import Data
from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen.copying import OWN_FILE, Copier
from tutor.engine.worker.codegen.expressions import INDENT, call, dict_of, line, list_of
from tutor.engine.worker.codegen.pipelines import numbers_of, numeric_columns
from tutor.engine.worker.codegen.prepared import PreparedData
from tutor.engine.worker.plugins import host
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.text import unlabelled
from tutor.engine.worker.text.documents import Documents, load_documents, respellings
from tutor.files import user_path
from tutor.safe import printable
from tutor.wording import counted

_JSON_LINES = "[json.loads(line) for line in file]"
# For each kind of file, the ways in which Python may be able to read it.
_READERS = {
    ".jsonl": [_JSON_LINES],
    ".ndjson": [_JSON_LINES],
    ".json": ["json.load(file)"],
    ".csv": ["list(csv.DictReader(file))", 'list(csv.DictReader(file, delimiter=";"))'],
    ".tsv": [
        r'list(csv.DictReader(file, delimiter="\t"))',
        r'list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))',
    ],
}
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


@dataclass(frozen=True)
class _RowsRead:
    """A variable with a dictionary for each document, and the code for each column's cell."""

    rows: str
    cells: dict[str, str]


class Reader:
    """Gives variables for the columns of the data: `texts`, `labels`, and `rows` for numbers."""

    def __init__(self, copier: Copier, manifest: Manifest, numeric: bool) -> None:
        self.copier, self.page, self.manifest, self.numeric = copier, copier.page, manifest, numeric
        self._read: dict[Data, _RowsRead] = {}
        self.given_names: dict[Data, dict[str, str]] = {}
        self.prepared: PreparedData | None = None

    def inputs(self, arm: ArmRun, part: str) -> str:
        """What the arm's vectorizers read."""
        recipe = arm.points[0].recipe
        found = self.column("rows" if recipe.reads_columns else "texts", arm, part)
        if recipe.reads_columns and not recipe.reads_text:
            table = numbers_of(self.page, found, numeric_columns(arm))
            return self.page.define(found.replace("rows", "values"), table)
        return found

    def column(self, kind: str, arm: ArmRun, part: str = "all") -> str:
        """`part` is `train` for the data, `test` for a fixed test set, or `all` for the two."""
        experiment = arm.experiment
        if part == "train" or experiment.test_with_classes is None:
            return self._chosen(kind, experiment.data, experiment.seed, "")
        if part == "all":
            both = (self.column(kind, arm, each) for each in ("train", "test"))
            return self.page.define(f"all_{kind}", " + ".join(both))
        found = self._chosen(kind, experiment.test_with_classes, experiment.seed, "test_")
        is_raw = kind == "labels" and not self.prepared
        if is_raw and (spellings := respellings(*arm.documents.parts)):
            pairs = dict_of((literal(old), literal(new)) for old, new in spellings.items())
            table = self.page.define("spellings", pairs)
            return self.page.define("matched", f"[{table}.get(each, each) for each in {found}]")
        return found

    def corpus(self, arm: ArmRun, data: Data) -> str:
        """The texts of a separate corpus, without those that the experiment has too."""
        texts = self._chosen("texts", data, 0, "corpus_")
        without = call(self.copier.helper("unseen", unlabelled), texts, self.column("texts", arm))
        return self.page.define("other_texts", without)

    def given(self) -> str:
        """Says which variables a snippet is given."""
        if self.prepared:
            return printable(f"It is given the lists {', '.join(self.prepared.variables)}.")
        parts = []
        for data, names in self.given_names.items():
            size = counted(self._size(data), "document")
            source = f" of {'a part of ' if data.part else ''}{data.name}" if data.name else ""
            *others, last = names.values()
            listed = f"{', '.join(others)} and {last}" if others else last
            parts.append(f"{listed}: the {size}{source}")
        rows = " Each row is a dictionary of its columns." if self.numeric else ""
        return printable(f"It is given {'; and '.join(parts)}.{rows}")

    def _size(self, data: Data) -> int:
        return len(load_documents(data, 0, self.manifest, is_test=True))

    def _as_read(self, kind: str, data: Data, prefix: str) -> str:
        if not self.page.brief:
            return self._whole(kind, data, prefix)
        names = self.given_names.setdefault(data, {})
        if kind not in names:
            names[kind] = self.page.claim(prefix + kind)
        return names[kind]

    def _with_classes(self, kind: str, data: Data, prefix: str) -> str:
        page, whole = self.page, whole_data(data)
        found = self._as_read(kind, whole, prefix)
        if not data.classes:
            return found
        old = load_documents(whole, 0, self.manifest).facts.classes
        mapping = class_mapping(data.classes, old, strict=False)
        labels = self._as_read("labels", whole, prefix)
        table = page.define(
            "classes", dict_of((literal(a), literal(b)) for a, b in mapping.items())
        )
        if kind == "labels":
            kept = f"[{table}[each] for each in {labels} if each in {table}]"
        else:
            kept = f"[one for one, each in zip({found}, {labels}) if each in {table}]"
        return page.define(f"kept_{prefix}{kind}", kept)

    def _chosen(self, kind: str, data: Data, seed: int, prefix: str) -> str:
        if self.prepared:
            return prefix + kind
        page, unsampled = self.page, replace(data, sample=None, shuffle_labels=False)
        if data.part and page.brief:
            found = self._as_read(kind, unsampled, prefix)
        else:
            found = self._with_classes(kind, data, prefix)
        if data.part and not page.brief:
            size = self._size(replace(unsampled, part=None))
            start, stop = (round(share * size) for share in data.part)
            found = self._drawn(f"{prefix}part", kind, found, 0, size, f"{start}:{stop}")
        if data.sample is not None:
            size = self._size(unsampled)
            found = self._drawn(f"{prefix}sample", kind, found, seed, size, f":{data.sample}")
        if data.shuffle_labels and kind == "labels":
            shuffled = f"{self._random(seed)}.permutation({found}).tolist()"
            found = page.define(f"shuffled_{prefix}labels", shuffled)
        return found

    def _random(self, seed: int) -> str:
        return f"{self.page.numpy()}.random.RandomState({seed})"

    def _drawn(self, name: str, kind: str, column: str, seed: int, size: int, cut: str) -> str:
        """A slice of a shuffle of the documents, in their original order."""
        order = f"sorted({self._random(seed)}.permutation({size})[{cut}])"
        chosen = self.page.define("chosen", order)
        found = self.page.define(f"{name}_{kind}", f"[{column}[i] for i in {chosen}]")
        self.page.pair_last(f" for i in {chosen}]")
        return found

    def _whole(self, kind: str, data: Data, prefix: str) -> str:
        if not data.name:
            values = data.labels if kind == "labels" else data.texts
            return self.page.define(prefix + kind, list_of(map(literal, values)))
        if data not in self._read:
            self._read[data] = self._source(data, prefix)
            if not self.numeric and load_documents(data, 0, self.manifest).facts.classes:
                # The two stand together, before any part of them is taken.
                for each in ("texts", "labels"):
                    self._whole(each, data, prefix)
        read = self._read[data]
        if kind == "rows":
            return read.rows
        return self.page.define(prefix + kind, f"[{read.cells[kind]} for row in {read.rows}]")

    def _source(self, data: Data, prefix: str) -> _RowsRead:
        source, copies = locate(data, self.manifest), self.copier.copies
        if source.entry and (citation := source.entry.credit.get("citation")):
            self.page.comment(f"Data: {citation}")
        may_read = copies and not self.numeric
        if source.path and may_read and (found := self._direct(source.path, data, prefix)):
            return found
        stem = Path(data.name).name.partition(".")[0] or "data"
        # A cleaned copy must not take the name of the file that it was made from.
        is_file = source.path == user_path(data.name)
        name = self.page.attach(f"{stem}{'-clean' if is_file else ''}.jsonl", data=data)
        place, *columns = data_arguments(data)
        plugins = plugin_arguments([source.entry] if source.entry else [])
        command = shlex.join(["text-tutor", *plugins, "datasets", "export", place, name, *columns])
        copy = (copies or Path()) / copy_name(data, self.manifest)
        path = self.page.claim(f"{prefix}path")
        self.copier.find(path, name, f"To write it, run: {command}", copy)
        rows = self._open(prefix, str(call("open", path, encoding='"utf-8"')), _JSON_LINES)
        cells = {"texts": 'row["text"]', "labels": 'row["label"]', "groups": 'row["group"]'}
        return _RowsRead(rows, cells)

    def _open(self, prefix: str, opening: str, reading: str) -> str:
        self.page.imported("csv" if "csv." in reading else "json")
        self.page.variable("file")
        rows = self.page.claim(f"{prefix}rows")
        self.page.write(f"with {opening} as file:\n{line(f'{rows} = ', reading, indent=INDENT)}")
        return rows

    def _direct(self, path: Path, data: Data, prefix: str) -> _RowsRead | None:
        """Reads the file itself, if a plain reader turns out to get the very same documents."""
        readers = _READERS.get(plain_name(path.name).suffix.lower())
        if path.is_dir() or not readers:
            return None
        try:
            encoding = codecs.lookup(open_text(read_bytes(path), data.encoding).encoding).name
        except UnicodeError:
            return None
        is_utf8 = encoding.startswith(("utf-8", "ascii"))
        how = {"encoding": "utf-8-sig" if is_utf8 else encoding, "newline": ""}
        packed = _OPENERS.get(path.suffix.lower())
        documents = load_documents(data, 0, self.manifest)
        for reading in readers:
            try:
                with import_module(packed or "io").open(path, "rt", **how) as file:
                    rows = eval(reading, {"csv": csv, "json": json, "file": file})
            except (OSError, ValueError, TypeError, EOFError, csv.Error):
                continue
            if (cells := dict(_cells(rows, documents))) and all(cells.values()):
                variable = self.page.claim(f"{prefix}path")
                self.copier.find(variable, path.name, OWN_FILE, path.absolute())
                start = [f"{self.page.imported(packed)}.open", variable, '"rt"'] if packed else []
                keywords = {name: literal(value) for name, value in how.items()}
                opening = call(*(start or ["open", variable]), **keywords)
                return _RowsRead(self._open(prefix, str(opening), reading), cells)
        return None


def _cells(rows: Any, documents: Documents) -> Iterator[tuple[str, str]]:
    """The code that takes the text and the label from a row. It is empty where none does."""
    if isinstance(rows, list) and len(rows) == len(documents) and isinstance(rows[0], dict):
        facts = documents.facts
        yield "texts", _field(rows, documents.texts)
        if facts.classes:
            yield "labels", _field(rows, [facts.classes[each] for each in facts.labels.tolist()])
        if facts.group_names:
            yield "groups", _field(rows, [facts.group_names[n] for n in facts.groups.tolist()])


def _field(rows: list[Any], values: Sequence[str]) -> str:
    for (code, convert), name in product(_CELLS.items(), rows[0]):
        try:
            if all(convert(row[name]) == value for row, value in zip(rows, values, strict=True)):
                return str(code.format(f"row[{literal(name)}]"))
        except (AttributeError, KeyError, TypeError):
            continue
    return ""
