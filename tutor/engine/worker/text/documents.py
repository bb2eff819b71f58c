"""The documents of an experiment. Their texts are read only when something needs them."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutor.api import Corpus, Dataset
from tutor.data.reading.cells import label_key
from tutor.data.reading.classes import class_mapping, mapping_note
from tutor.data.reading.identifiers import identifiers
from tutor.engine.digest import digest, record_digest
from tutor.engine.locate import locate, source_digest
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.notes import Note
from tutor.engine.model.records import Data
from tutor.engine.worker.plugins import host
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.parallel import chunks, parallel_map
from tutor.engine.worker.runtime.store import store
from tutor.errors import Advice, Setting, TutorError
from tutor.wording import quoted, some

Ints = NDArray[np.integer[Any]]

LARGE = 500
"""From this many documents on, work is worth keeping on disk and spreading over processes."""
SHUFFLED = "shuffled labels"
"""The topic of the note which says that the labels were shuffled."""
_FILES_PER_CHUNK = 250
job_sources: dict[str, str] = {}
"""The data's digests, as sent with the current job. A folder's would take long to make again."""


@dataclass(frozen=True)
class Facts:
    """All about some documents but their texts."""

    classes: list[str]
    """In scikit-learn's order; empty for unlabelled documents."""
    labels: Ints
    """Indices into `classes`."""
    column_names: list[str]
    columns: NDArray[np.float64]
    notes: list[str]
    """How the data was read."""
    identifiers: list[str]
    """The columns that only tell rows apart. They are features only if they are named."""
    advice: dict[str, list[str]] = field(default_factory=dict)
    """For each note that names a setting: the words before it, its name, and the words after."""
    group_names: list[str] = field(default_factory=list)
    groups: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int32))
    """Indices into `group_names`. Both are empty if the documents are in no groups."""

    def only(self, rows: Ints) -> "Facts":
        groups = self.groups[rows] if self.group_names else self.groups
        return replace(self, labels=self.labels[rows], columns=self.columns[rows], groups=groups)

    def parts_of(self, note: str) -> tuple[str | Setting, ...]:
        if note not in self.advice:
            return (note,)
        before, setting, after = self.advice[note]
        return before, Setting(setting), after

    def as_note(self, text: str) -> Note:
        in_lesson = "".join(self.advice.get(text, ()))
        return Note(f"reading: {text}", text, matters=True, in_lesson=in_lesson)


@dataclass(frozen=True)
class Documents:
    key: str
    name: str
    facts: Facts
    read: Callable[[], Sequence[str]]
    parts: tuple["Documents", ...] = ()
    """The documents that these were joined from, each of which is tokenised by itself."""
    changes: tuple[Note, ...] = ()
    """What was done to the documents after they were read, such as sampling."""
    taken_from: "Documents | None" = None
    """If these are a training part: all the documents, none of which a separate corpus may hold."""

    def __len__(self) -> int:
        return len(self.facts.labels)

    @cached_property
    def texts(self) -> Sequence[str]:
        return self.read()

    @property
    def rows(self) -> Ints:
        return np.arange(len(self))

    @property
    def groups(self) -> Ints | None:
        return self.facts.groups if self.facts.group_names else None

    @property
    def notes(self) -> list[Note]:
        # A run cannot tell whether a file was read as its owner meant, so these always matter.
        return [*map(self.facts.as_note, self.facts.notes), *self.changes]

    def training_part(self, rows: Ints) -> "Documents":
        return Documents(
            digest(self.key, rows_digest(rows)),
            self.name,
            self.facts.only(rows),
            lambda: [self.texts[row] for row in rows.tolist()],
            taken_from=self,
        )

    def labels(self) -> Ints:
        if not self.facts.classes:
            raise TutorError(
                f"There are no labels in {self.name}, so no model can be trained on it.",
                "Name the labels with ",
                Setting("label_column"),
                ", or ask about features only.",
                # The reader may have seen where the labels could be.
                *(part for note in self.facts.notes for part in (" ", *self.facts.parts_of(note))),
            )
        return self.facts.labels


def load_documents(data: Data, seed: int, manifest: Manifest, is_test: bool = False) -> Documents:
    key = job_sources.get(record_digest(data)) or source_digest(data, manifest)
    if data.is_new:
        key = digest(key, "new")
    if data.group_column and locate(data, manifest).path is None:
        raise TutorError(f"{data.name or 'This data'} is no file, and has no column to group by.")
    if not data.name:
        whole = from_corpus(Corpus(data.texts, data.labels or None), key, "these texts")
    else:

        def corpus() -> Corpus:
            return store.remember(f"corpus-{key}", lambda: read_data(data, manifest))

        facts = store.persist(f"facts-{key}", Facts, lambda: _facts(corpus()))
        whole = Documents(key, data.name, facts, lambda: corpus().texts)
    if data.classes:
        whole = _with_classes(whole, data.classes, strict=not is_test)
    if data.part is None and not data.shuffle_labels and (data.sample or np.inf) >= len(whole):
        return whole
    return _selection(whole, data, seed)


def from_corpus(corpus: Corpus, key: str, name: str) -> Documents:
    return Documents(key, name, _facts(corpus), lambda: corpus.texts)


def from_texts(texts: Sequence[str]) -> Documents:
    return from_corpus(Corpus(texts), digest(list(texts)), "these texts")


def read_data(data: Data, manifest: Manifest) -> Corpus:
    channel.progress("Reading the data")
    source = locate(data, manifest)
    if source.path:
        from tutor.data.reading.read import read_corpus

        return read_corpus(source.path, is_new=data.is_new, spread=_spread, **data.reading)
    assert source.entry
    with channel.inside(data.name, patience=5):
        plugin = host.plugin_for(source.entry)
        assert isinstance(plugin, Dataset)
        return _checked(plugin.function())


def _checked(corpus: object) -> Corpus:
    """What a dataset's function returned, if it is a sound corpus."""
    if not isinstance(corpus, Corpus):
        raise TypeError(f"it returned {type(corpus).__name__}, not a tutor.Corpus")
    given = [each for each in (corpus.labels, corpus.groups) if each is not None]
    if any(len(each) != len(corpus.texts) for each in (*given, *corpus.columns.values())):
        raise TypeError("its labels, groups and columns must have one value for each text")
    if {*map(type, corpus.texts)} != {str}:
        raise TypeError("its texts must be strings, and at least one")
    for name, values in corpus.columns.items():
        try:
            np.array(values, dtype=float)
        except (TypeError, ValueError):
            raise TypeError(f"its column {name!r} must hold only numbers") from None
    # The groups may have come as an array.
    return corpus if corpus.groups is None else replace(corpus, groups=list(corpus.groups))


def _spread(decode: Callable[[bytes], str | None], files: Sequence[bytes]) -> list[str | None]:
    def work(part: slice) -> list[str | None]:
        return [*map(decode, files[part])]

    parts = parallel_map(work, chunks(len(files), _FILES_PER_CHUNK), "Reading the data")
    return [text for part in parts for text in part]


def _facts(corpus: Corpus) -> Facts:
    labels = [] if corpus.labels is None else [*map(str, corpus.labels)]
    classes = {name: index for index, name in enumerate(sorted(set(labels)))}
    columns = np.array([*corpus.columns.values()], dtype=float)
    groups = {name: index for index, name in enumerate(sorted(set(corpus.groups or ())))}
    return Facts(
        list(classes),
        np.array([classes[label] for label in labels] or [0] * len(corpus.texts), dtype=np.int32),
        list(corpus.columns),
        columns.reshape(len(corpus.columns), len(corpus.texts)).T,
        [*map(str, corpus.notes)],
        identifiers(corpus.columns),
        {str(note): [*note.parts] for note in corpus.notes if isinstance(note, Advice)},
        [*map(str, groups)],
        np.array([groups[name] for name in corpus.groups or ()], dtype=np.int32),
    )


def _with_classes(whole: Documents, rules: str, strict: bool) -> Documents:
    old, labels = whole.facts.classes, whole.facts.labels
    mapping = class_mapping(rules, old, strict=strict)
    classes = sorted(set(mapping.values()))
    places = np.array([classes.index(mapping[name]) if name in mapping else -1 for name in old])
    rows = np.flatnonzero(places[labels] >= 0)
    sizes = Counter(dict(zip(old, np.bincount(labels).tolist(), strict=True)))
    return Documents(
        # The key names the texts, so merging alone keeps their tokens.
        whole.key if len(rows) == len(whole) else digest(whole.key, rows_digest(rows)),
        whole.name,
        replace(whole.facts.only(rows), classes=classes, labels=places[labels[rows]]),
        lambda: [whole.texts[row] for row in rows.tolist()],
        changes=(Note(f"classes of {whole.name}", mapping_note(mapping, sizes)),),
    )


def select_rows(size: int, data: Data, seed: int) -> Ints:
    """The rows that the data's `part` and `sample` leave, in their original order."""
    rows = np.arange(size)
    if data.part:
        start, stop = (round(share * size) for share in data.part)
        rows = np.sort(np.random.RandomState(0).permutation(size)[start:stop])
    if data.sample is not None and data.sample < len(rows):
        rows = np.sort(np.random.RandomState(seed).permutation(rows)[: data.sample])
    return rows


def _selection(whole: Documents, data: Data, seed: int) -> Documents:
    rows, facts = select_rows(len(whole), data, seed), whole.facts
    if not len(rows):
        raise TutorError(f"The part {data.part} of {whole.name} holds no documents. Widen it.")
    present, labels = np.unique(facts.labels[rows], return_inverse=True)
    changes = [*whole.changes]
    if len(rows) < len(whole):
        how = "A sample" if len(rows) == data.sample else "A part"
        text = f"{how} of {whole.name}: {len(rows):,} of its {len(whole):,} documents."
        changes.append(Note(f"sample of {whole.name}", text))
    if data.shuffle_labels:
        labels = np.random.RandomState(seed).permutation(labels)
        text = "With shuffled labels, a model has nothing real to learn."
        changes.append(Note(SHUFFLED, text, matters=True))
    classes = [facts.classes[index] for index in present] if facts.classes else []
    return Documents(
        digest(whole.key, rows_digest(rows)),
        whole.name,
        replace(facts.only(rows), classes=classes, labels=labels),
        lambda: [whole.texts[row] for row in rows.tolist()],
        changes=tuple(changes),
    )


def rows_digest(rows: Ints) -> str:
    return hashlib.sha256(np.ascontiguousarray(rows).data).hexdigest()[:32]


def respellings(first: Documents, second: Documents) -> dict[str, str]:
    """The labels of `second` that `first` spells in another way, each with that spelling."""
    known = set(first.facts.classes)
    usual = {label_key(name): name for name in first.facts.classes}
    new = [name for name in second.facts.classes if name not in known]
    return {name: usual[label_key(name)] for name in new if label_key(name) in usual}


def join(first: Documents, second: Documents) -> Documents:
    """The rows of one, then those of the other. Only columns that both have are kept."""
    both = (first.facts, second.facts)
    spellings = respellings(first, second)
    spelt = [[spellings.get(name, name) for name in each.classes] for each in both]
    classes = sorted({*spelt[0], *spelt[1]})
    names = [name for name in first.facts.column_names if name in second.facts.column_names]
    labels = [
        np.array([classes.index(name) for name in own] or [0])[each.labels]
        for each, own in zip(both, spelt, strict=True)
    ]
    changes = [*first.changes, *second.changes]
    if spellings:
        pairs = [f"{quoted(old)} as {quoted(new)}" for old, new in spellings.items()]
        text = f"Matched the test labels to the training labels: {some(pairs)}."
        changes.append(Note("matched labels", text, matters=True))
    facts = Facts(
        classes,
        np.concatenate(labels),
        names,
        np.vstack([each.columns[:, [*map(each.column_names.index, names)]] for each in both]),
        [*first.facts.notes, *second.facts.notes],
        first.facts.identifiers,
        first.facts.advice | second.facts.advice,
    )
    if first.groups is not None:
        # Only training rows are ever split, so the others need no group of their own.
        groups = np.concatenate([first.groups, np.zeros(len(second), dtype=np.int32)])
        facts = replace(facts, group_names=first.facts.group_names, groups=groups)
    key = digest(first.key, second.key)
    return Documents(
        key,
        first.name,
        facts,
        lambda: [*first.texts, *second.texts],
        (first, second),
        tuple(changes),
    )
