"""The data itself."""

import re
from collections import Counter
from pathlib import PurePath

import numpy as np

from tutor.api import hookimpl
from tutor.engine.model.figures import Bar, Bars, Lines
from tutor.engine.model.records import Value
from tutor.engine.model.values import excerpt, listed, whole, word
from tutor.engine.worker.run import Run
from tutor.errors import TutorError
from tutor.probe_api import Probe
from tutor.wording import counted

_WORD = re.compile(r"\w\w+")


def size(run: Run) -> Value:
    """The number of documents."""
    return whole(len(run.data))


def data_name(run: Run) -> Value:
    """The dataset's name."""
    return word(run.data.name)


def classes(run: Run) -> Value:
    """The labels, in sorted order."""
    return listed(run.data.facts.classes)


def class_count(run: Run) -> Value:
    """The number of classes."""
    return whole(len(run.data.facts.classes))


def class_at(run: Run, rank: int = 1) -> Value:
    """The class with that rank by size: 1 is the commonest, and -1 the rarest."""
    sizes = np.bincount(run.data.labels(), minlength=len(run.data.facts.classes)).tolist()
    return _ranked(dict(zip(run.data.facts.classes, sizes, strict=True)), rank, "classes")


def word_at(run: Run, rank: int = 1) -> Value:
    """The word with that rank by the documents that have it in small letters: 1 is the first."""
    found = Counter(each for text in run.data.texts for each in set(_WORD.findall(text)))
    words = {each: n for each, n in found.items() if each.isalpha() and each == each.lower()}
    return _ranked(words, rank, "words")


def _ranked(counts: dict[str, int], rank: int, what: str) -> Value:
    names = sorted((name for name in counts if counts[name]), key=lambda n: (-counts[n], n))
    if not 1 <= abs(rank) <= len(names):
        raise TutorError(f"There are {len(names):,} {what} in the data, so none has rank {rank}.")
    return word(names[rank - 1 if rank > 0 else rank])


def occurs(run: Run, text: str) -> Value:
    """Whether that is a class or a column of the data, or each of its words is in a document."""
    facts = run.data.facts
    missing = set(re.findall(r"\w+", text.lower()))
    if text in (*facts.classes, *facts.column_names):
        missing.clear()
    for document in run.data.texts:
        if not missing:
            break
        missing.difference_update(re.findall(r"\w+", document.lower()))
    return Value(not missing, "no" if missing else "yes")


def class_bars(run: Run) -> Bars:
    """The number of documents in each class."""
    sizes = np.bincount(run.data.labels()).tolist()
    bars = (Bar(name, n, f"{n:,}") for name, n in zip(run.data.facts.classes, sizes, strict=True))
    return Bars(tuple(bars), title=f"Classes of {PurePath(run.data.name).name}")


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
    title = f"{PurePath(data.name).name}: {len(rows):,} of {len(data):,} documents"
    return Lines(tuple(lines), title=title)


def corpus(run: Run) -> Value:
    """All the texts, labels and numeric columns, for export."""
    facts = run.data.facts
    record = {
        "texts": list(run.data.texts),
        "labels": [facts.classes[label] for label in facts.labels] if facts.classes else None,
        "columns": dict(zip(facts.column_names, facts.columns.T.tolist(), strict=True)),
    }
    if run.data.groups is not None:
        record["groups"] = [facts.group_names[group] for group in run.data.groups]
    return Value(record, counted(len(run.data), "document"))


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(size, "nothing", seed=False, unit="count"),
        Probe(data_name, "nothing"),
        Probe(classes, "nothing"),
        Probe(class_count, "nothing", seed=False, unit="count"),
        Probe(class_at, "nothing"),
        Probe(word_at, "nothing"),
        Probe(occurs, "nothing", example_options={"text": "good"}),
        Probe(class_bars, "nothing"),
        Probe(preview, "nothing"),
        Probe(corpus, "nothing"),
    ]
