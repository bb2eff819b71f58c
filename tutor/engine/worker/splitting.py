"""Draws the splits with scikit-learn, after checking that the labels allow them."""

from math import floor

import numpy as np

from tutor.engine.split import Split
from tutor.engine.worker.documents import Documents, Ints
from tutor.errors import TutorError

Rows = tuple[Ints, Ints]
"""The training rows and the test rows."""


def draw_splits(documents: Documents, split: Split, seed: int) -> list[Rows]:
    """Joined documents are a training set and a fixed test set, which replace the split."""
    from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit

    if documents.parts:
        return [_fixed(*documents.parts)]
    check_classes(documents)
    labels, classes = documents.labels(), documents.facts.classes
    sizes = np.bincount(labels)
    least = split.count if split.train is None else 2
    if sizes.min() < least:
        raise TutorError(
            f"The class '{classes[sizes.argmin()]}' has only {sizes.min()} document(s) in "
            f"{documents.name}, and {split} needs {least} of each class. "
            "Add documents, remove or merge that class, or use another split."
        )
    if split.train is None:
        return list(
            StratifiedKFold(split.count, shuffle=True, random_state=seed).split(labels, labels)
        )
    train = split.train if isinstance(split.train, int) else floor(split.train * len(labels))
    if min(train, len(labels) - train) < len(classes):
        raise TutorError(
            f"{split} trains on {train:,} of the {len(labels):,} documents, but the training and "
            f"the test part each need at least {len(classes)}, one for each class. Change train."
        )
    shuffle = StratifiedShuffleSplit(split.count, train_size=split.train, random_state=seed)
    return list(shuffle.split(labels, labels))


def check_classes(documents: Documents) -> None:
    documents.labels()
    if len(classes := documents.facts.classes) == 1:
        raise TutorError(
            f"Every document in {documents.name} has the label '{classes[0]}', and a model needs "
            "at least two classes. Check the label column, or add documents of another class."
        )


def _fixed(train: Documents, test: Documents) -> Rows:
    check_classes(train)
    test.labels()
    if not set(train.facts.classes) & set(test.facts.classes):
        raise TutorError(
            f"The test data's labels ({', '.join(test.facts.classes[:5])}) are none of the "
            f"training data's ({', '.join(train.facts.classes[:5])}). Use the same labels in both."
        )
    return train.rows, len(train) + test.rows
