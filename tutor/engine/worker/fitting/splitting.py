"""Draws the splits with scikit-learn, among the rows that are eligible."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import floor

import numpy as np

from tutor.engine.model.split import Split
from tutor.engine.worker.fitting.eligible import Eligible
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text.documents import Ints
from tutor.errors import TutorError
from tutor.wording import counted

SplitRows = tuple[Ints, Ints]
"""The training rows and the test rows."""


def draw_splits(
    eligible: Eligible, labels: Ints, split: Split, seed: int, groups: Ints | None = None
) -> list[SplitRows]:
    """A fixed test set replaces the split. With `groups`, none of them is on both sides."""
    if len(eligible.test):
        return [(eligible.rows, eligible.test)]
    rows, labels = eligible.rows, labels[eligible.rows]
    if groups is None:
        parts = _by_document(labels, split, seed, [note.text for note in eligible.notes])
    else:
        parts = list(_by_group(labels, groups[rows], split, seed))
        if any(len(np.unique(labels[train])) < 2 or not len(test) for train, test in parts):
            raise TutorError(
                f"With the groups kept whole, {split} leaves a part empty, or only one class to "
                "train on. Use fewer folds, or a column with more groups in each class."
            )
    return [(rows[train], rows[test]) for train, test in parts]


@dataclass(frozen=True)
class _StoredSplits:
    rows: Ints
    ends: list[int]


def stored_splits(key: str, draw: Callable[[], list[SplitRows]]) -> list[SplitRows]:
    """Reading them back spares the import of scikit-learn."""

    def make() -> _StoredSplits:
        parts = [rows for split in draw() for rows in split]
        ends = np.cumsum([*map(len, parts)]).tolist()
        return _StoredSplits(np.concatenate(parts).astype(np.int32), ends)

    stored = store.persist(f"splits-{key}", _StoredSplits, make)
    parts = np.split(stored.rows.astype(np.int64), stored.ends[:-1])
    return list(zip(parts[::2], parts[1::2], strict=True))


def _by_document(labels: Ints, split: Split, seed: int, notes: list[str]) -> list[SplitRows]:
    from sklearn.model_selection import (
        RepeatedStratifiedKFold,
        StratifiedKFold,
        StratifiedShuffleSplit,
    )

    if split.train is not None:
        _check_room(split, split.train, labels, notes)
        splitter = StratifiedShuffleSplit(split.count, train_size=split.train, random_state=seed)
    elif split.repeats > 1:
        splitter = RepeatedStratifiedKFold(
            n_splits=split.count, n_repeats=split.repeats, random_state=seed
        )
    else:
        splitter = StratifiedKFold(split.count, shuffle=True, random_state=seed)
    return list(splitter.split(labels, labels))


def _by_group(labels: Ints, groups: Ints, split: Split, seed: int) -> Iterator[SplitRows]:
    from sklearn.model_selection import GroupShuffleSplit, StratifiedGroupKFold

    count = len(np.unique(groups))
    has = f"The group column makes {counted(count, 'group')}"
    if split.train is None:
        if count < split.count:
            raise TutorError(f"{has}, and {split} needs one for each fold. Use fewer folds.")
        for repeat in range(split.repeats):
            state = (seed + repeat) % 2**32
            splitter = StratifiedGroupKFold(split.count, shuffle=True, random_state=state)
            yield from splitter.split(labels, labels, groups)
    elif isinstance(split.train, int) or floor(split.train * count) < 1:
        raise TutorError(
            f"{has}, and whole groups go into the training part. Give train as a share of the "
            "groups that holds at least one, such as 0.8."
        )
    else:
        splitter = GroupShuffleSplit(split.count, train_size=split.train, random_state=seed)
        yield from splitter.split(labels, labels, groups)


def per_split(splits: list[SplitRows]) -> list[slice]:
    """Where each split's tests are, when those of all the splits stand one after another."""
    ends = np.cumsum([len(test) for _, test in splits]).tolist()
    return [slice(end - len(test), end) for (_, test), end in zip(splits, ends, strict=True)]


def _check_room(split: Split, wanted: float, labels: Ints, notes: list[str]) -> None:
    train = wanted if isinstance(wanted, int) else floor(wanted * len(labels))
    classes = len(np.unique(labels))
    if min(train, len(labels) - train) < classes:
        raise TutorError(
            f"{split} trains on {train:,} of the {len(labels):,} documents, but the training and "
            f"the test part each need at least {classes}, one for each class. "
            + " ".join(["Change train.", *notes])
        )
