"""Tables with a row for each document: a pipeline's mistakes, and the labels of a new file."""

import codecs
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tutor import files
from tutor.data.reading.table import NONE
from tutor.decoding import with_joined_accents
from tutor.engine.client.scheduler import Engine
from tutor.engine.export import check_writable
from tutor.engine.inputs import input_paths
from tutor.engine.locate import locate
from tutor.engine.model.records import Data, Experiment, Job, Result
from tutor.engine.model.syntax import Step
from tutor.errors import TutorError
from tutor.safe import CSV_ENCODING, csv_rows, spreadsheet_text
from tutor.wording import counted, quoted, some

DocumentRow = Sequence[object]
NEW_LABELS = "a.new_labels"


class Mistake(Struct, frozen=True):
    document: int
    """Its number, from 1, among the documents of the data or of a fixed test set."""
    text: str
    label: str
    given: str
    confidence: float | None
    """The probability of the wrong label, if the model has probabilities."""
    margin: float | None
    """For any other model, how far that label was ahead of the next."""
    deciding: tuple[tuple[str, float], ...]
    """Features and their pulls: above zero towards the wrong label, below it towards the true."""

    @property
    def sureness(self) -> str:
        if self.confidence is not None:
            return f"{self.confidence:.0%}"
        return "" if self.margin is None else f"{self.margin:.2f}"

    def pulling(self, *, wrongly: bool) -> str:
        chosen = [(name, pull) for name, pull in self.deciding if (pull > 0) == wrongly]
        return ", ".join(f"{name} ({pull:+.2f})" for name, pull in chosen if round(pull, 2))


class MistakePage(Struct, frozen=True):
    """The value of the probe `mistakes`."""

    mistakes: tuple[Mistake, ...]
    found: int
    total: int
    tested: int
    """How many different documents were tested."""
    note: str = ""
    """Why no features are named, if none are."""
    problem: str = ""
    """Says so if the search names a class that does not exist."""


class NewLabels(Struct, frozen=True):
    """The value of the probe `new_labels`. An empty row has no label."""

    texts: tuple[str, ...]
    labels: tuple[str | None, ...]
    confidences: tuple[float | None, ...] | None
    trained_on: int

    def __str__(self) -> str:
        sizes = Counter(filter(None, self.labels))
        each = some([f"{quoted(label)} ({size:,})" for label, size in sizes.most_common()])
        text = (
            f"Trained on {counted(self.trained_on, 'document')}, and labelled {sizes.total():,}: "
            f"{each}."
        )
        if empty := self.labels.count(None):
            text += f" Left {counted(empty, 'row')} with no text unlabelled."
        return text


def mistakes_probe(query: str = "", start: int = 0, count: int | None = None) -> str:
    query = with_joined_accents(query)
    return f"a.{Step('mistakes', {'query': query, 'start': start, 'count': count})}"


def mistakes_in(result: Result, probe: str) -> MistakePage:
    return msgspec.convert(result.value(probe), MistakePage)


def mistake_rows(page: MistakePage) -> list[DocumentRow]:
    """A row of names comes first, so that a table with no mistakes still has its header."""
    has_margins = any(each.margin is not None for each in page.mistakes)
    sureness = "margin" if has_margins else "confidence"
    names = ["document", "text", "label", "given", sureness, "towards_given", "towards_label"]
    rows = [
        (
            each.document,
            each.text,
            each.label,
            each.given,
            each.margin if has_margins else each.confidence,
            each.pulling(wrongly=True),
            each.pulling(wrongly=False),
        )
        for each in page.mistakes
    ]
    return [names, *rows]


def labelling_job(engine: Engine, experiment: Experiment, new: Data) -> Job:
    """The new file takes the place of a test set. It is read as the data is, where it can be."""
    from tutor.data.reading.read import preview

    data, path = experiment.data, locate(new, engine.manifest()).path
    new = replace(new, is_new=True, encoding=new.encoding or data.encoding)
    if path and data.text_column and not new.text_column:
        alike = replace(new, text_column=data.text_column)
        # Numbers name other columns in a file that lacks the labels.
        is_named = not any(name.strip().isdecimal() for name in data.text_column.split(","))
        with suppress(TutorError):
            if is_named and preview(path, **alike.reading, label_column=NONE).columns:
                new = alike
    return Job(replace(experiment, test_data=new), (NEW_LABELS,))


def labels_in(result: Result) -> NewLabels:
    return msgspec.convert(result.value(NEW_LABELS), NewLabels)


def label_rows(found: NewLabels) -> list[DocumentRow]:
    if found.confidences is None:
        return [("text", "label"), *zip(found.texts, found.labels, strict=True)]
    rows = zip(found.texts, found.labels, found.confidences, strict=True)
    return [("text", "label", "confidence"), *rows]


def check_target(engine: Engine, job: Job, path: Path, overwrite: bool) -> None:
    if path.suffix.lower() not in (".csv", ".jsonl"):
        raise TutorError(f"Cannot tell the format from {path}. End the name in .csv or .jsonl.")
    check_writable(path, overwrite, input_paths(job, engine.manifest()))


def write(path: Path, rows: Sequence[DocumentRow], overwrite: bool) -> None:
    """The first row names the columns."""
    lines: Iterable[bytes]
    if path.suffix.lower() == ".csv":
        cells = ([spreadsheet_text(c) if isinstance(c, str) else c for c in row] for row in rows)
        lines = codecs.iterencode(csv_rows(cells), CSV_ENCODING)
    else:
        records = (dict(zip(rows[0], row, strict=True)) for row in rows[1:])
        lines = (f"{json.dumps(record)}\n".encode() for record in records)
    files.write(path, lines, replace=overwrite)
