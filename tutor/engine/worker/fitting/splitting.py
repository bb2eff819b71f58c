"""Draws the splits with scikit-learn, among the rows that are eligible."""

from math import floor

import numpy as np

from tutor.engine.model.split import Split
from tutor.engine.worker.fitting.eligible import Eligible
from tutor.engine.worker.text.documents import Ints
from tutor.errors import TutorError

SplitRows = tuple[Ints, Ints]
"""The training rows and the test rows."""


def draw_splits(eligible: Eligible, labels: Ints, split: Split, seed: int) -> list[SplitRows]:
    """A fixed test set replaces the split."""
    from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit

    if len(eligible.test):
        return [(eligible.rows, eligible.test)]
    rows, labels = eligible.rows, labels[eligible.rows]
    if split.train is None:
        splitter = StratifiedKFold(split.count, shuffle=True, random_state=seed)
    else:
        _check_room(split, split.train, labels, [note.text for note in eligible.notes])
        splitter = StratifiedShuffleSplit(split.count, train_size=split.train, random_state=seed)
    return [(rows[train], rows[test]) for train, test in splitter.split(labels, labels)]


def _check_room(split: Split, wanted: float, labels: Ints, notes: list[str]) -> None:
    train = wanted if isinstance(wanted, int) else floor(wanted * len(labels))
    classes = len(np.unique(labels))
    if min(train, len(labels) - train) < classes:
        raise TutorError(
            f"{split} trains on {train:,} of the {len(labels):,} documents, but the training and "
            f"the test part each need at least {classes}, one for each class. "
            + " ".join(["Change train.", *notes])
        )
