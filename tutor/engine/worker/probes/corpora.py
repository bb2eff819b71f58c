"""The data itself."""

import numpy as np

from tutor.api import hookimpl
from tutor.engine.model.figures import Bar, Bars, Lines
from tutor.engine.model.records import Value
from tutor.engine.model.values import excerpt, listed, whole, word
from tutor.engine.worker.run import Run
from tutor.probe_api import Probe


def size(run: Run) -> Value:
    """The number of documents."""
    return whole(len(run.data))


def data_name(run: Run) -> Value:
    """The dataset's name."""
    return word(run.data.name)


def classes(run: Run) -> Value:
    """The labels, in alphabetical order."""
    return listed(run.data.facts.classes)


def class_count(run: Run) -> Value:
    """The number of classes."""
    return whole(len(run.data.facts.classes))


def class_bars(run: Run) -> Bars:
    """The number of documents in each class."""
    sizes = np.bincount(run.data.labels()).tolist()
    bars = (Bar(name, n, f"{n:,}") for name, n in zip(run.data.facts.classes, sizes, strict=True))
    return Bars(tuple(bars), title=f"Classes of {run.data.name}")


def preview(run: Run, count: int = 3, length: int = 130) -> Lines:
    """The start of a few documents, taken from the classes in turn."""
    data = run.data
    rows = data.rows if len(data) <= count else np.random.RandomState(0).permutation(len(data))
    if len(data) > count:
        labels = data.facts.labels[rows]
        turns = np.empty(len(rows), dtype=int)
        for label in np.unique(labels):
            turns[labels == label] = np.arange(np.count_nonzero(labels == label))
        rows = rows[np.lexsort((labels, turns))[:count]]
    names = data.facts.classes
    lines = (
        (names[data.facts.labels[row]] if names else str(row + 1), excerpt(data.texts[row], length))
        for row in rows.tolist()
    )
    return Lines(tuple(lines), title=f"{data.name}: {len(rows):,} of {len(data):,} documents")


def corpus(run: Run) -> Value:
    """All the texts, labels and numeric columns, for export."""
    facts = run.data.facts
    record = {
        "texts": list(run.data.texts),
        "labels": [facts.classes[label] for label in facts.labels] if facts.classes else None,
        "columns": dict(zip(facts.column_names, facts.columns.T.tolist(), strict=True)),
    }
    return Value(record, f"{len(run.data):,} documents")


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(size, "nothing", seed=False, unit="count"),
        Probe(data_name, "nothing"),
        Probe(classes, "nothing"),
        Probe(class_count, "nothing", seed=False, unit="count"),
        Probe(class_bars, "nothing"),
        Probe(preview, "nothing"),
        Probe(corpus, "nothing"),
    ]
