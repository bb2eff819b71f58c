"""Which documents may be split: not the copies, and not the classes that are too small."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tutor.engine.model.notes import Note
from tutor.engine.model.split import Split
from tutor.engine.worker.fitting.copies import COMMON, Copies
from tutor.engine.worker.text.documents import SHUFFLED, Documents, Ints
from tutor.errors import TutorError
from tutor.wording import counted, quoted, some

MANY_LEFT_OUT = 0.1
"""Leaving out this share of the documents as copies could change a conclusion."""


@dataclass(frozen=True)
class Eligible:
    """The rows that take part in scoring, and what was left out to get them."""

    rows: Ints
    """The rows to split or, with a fixed test set, to train on."""
    test: Ints
    """The rows of the fixed test set. Empty if there is none."""
    notes: list[Note]
    without_copies: bool = False
    test_without_copies: bool = False
    without_small_classes: bool = False


def eligible_rows(documents: Documents, split: Split, copies: Copies | None) -> Eligible:
    """Joined documents are a training set and a fixed test set, which replace the split.

    Without `copies`, none is left out.
    """
    if documents.parts:
        return _for_fixed_test(documents, copies)
    return _for_splitting(documents, split, copies)


def check_classes(documents: Documents) -> None:
    documents.labels()
    if len(classes := documents.facts.classes) == 1:
        raise TutorError(
            f"Every document in {documents.name} has the label '{classes[0]}', and a model needs "
            "at least two classes. Check the label column, or add documents of another class."
        )


def class_sizes(documents: Documents, rows: Ints) -> Ints:
    return np.bincount(documents.labels()[rows], minlength=len(documents.facts.classes))


def _for_splitting(documents: Documents, split: Split, copies: Copies | None) -> Eligible:
    check_classes(documents)
    rows, labels, notes = documents.rows, documents.labels(), []
    without_copies = copies is not None and _are_common(copies, rows)
    if copies and without_copies:
        rows = copies.one_of_each(rows, labels)
        notes.append(_copies_note(documents, copies, documents.rows, rows, "before splitting"))
    sizes = class_sizes(documents, rows)
    small = sizes < split.least_per_class
    needs = f"{split} needs {split.least_per_class} of each class"
    if np.count_nonzero(~small) < 2:
        left = " once copies are left out" if without_copies else ""
        raise TutorError(
            f"The class '{documents.facts.classes[sizes.argmin()]}' has only "
            f"{counted(int(sizes.min()), 'document')} in {documents.name}{left}, and {needs}. "
            + " ".join(["Add documents, merge classes, or use another split.", *_texts(notes)])
        )
    if small.any():
        rows = rows[~small[labels[rows]]]
        text = f"Left out {_named(documents, small, sizes)}, because {needs}."
        notes.append(Note(f"small classes in {documents.name}", text, matters=True))
    return Eligible(rows, rows[:0], notes, without_copies, without_small_classes=bool(small.any()))


def _for_fixed_test(documents: Documents, copies: Copies | None) -> Eligible:
    first, second = documents.parts
    check_classes(first)
    second.labels()
    train, test = first.rows, len(first) + second.rows
    labels, notes = documents.labels(), []
    if not np.isin(labels[test], labels[train]).any():
        raise TutorError(
            f"The test data's labels ({some(second.facts.classes)}) are none of the "
            f"training data's ({some(first.facts.classes)}). Use the same labels in both."
        )
    without_copies = test_without_copies = False
    if copies:
        # A few copies in a large training set can give away all of a small test set.
        leaks = len(copies.also_in(test, train)) / len(test) >= COMMON
        without_copies = leaks or _are_common(copies, documents.rows)
        # The test set is judged alone, so that it is the same whatever a model trains on.
        test_without_copies = _are_common(copies, test)
    if copies and without_copies:
        unseen = np.setdiff1d(train, copies.also_in(train, test))
        if len(unseen) < len(train):
            notes.append(_overlap_note(documents, copies, train, unseen))
        train = copies.one_of_each(unseen, labels)
        if len(train) < len(unseen):
            notes.append(_copies_note(documents, copies, unseen, train, "from the training data"))
        if len(np.unique(labels[train])) < 2:
            raise TutorError(
                f"Without its copies, {first.name} has fewer than two classes to train on. "
                + " ".join(["Give test data that the training data does not hold.", *_texts(notes)])
            )
    if copies and test_without_copies:
        every, test = test, copies.one_of_each(test, labels)
        notes.append(_copies_note(documents, copies, every, test, "from the test data"))
    notes = [*_one_sided(documents, train, test), *notes]
    return Eligible(train, test, notes, without_copies, test_without_copies)


def _are_common(copies: Copies, rows: Ints) -> bool:
    return copies.repeats(rows) / len(rows) >= COMMON


def _texts(notes: list[Note]) -> list[str]:
    return [note.text for note in notes]


def _many_left_out(before: Ints, after: Ints) -> bool:
    return len(before) - len(after) >= MANY_LEFT_OUT * len(before)


def _overlap_note(documents: Documents, copies: Copies, train: Ints, unseen: Ints) -> Note:
    dropped = counted(len(train) - len(unseen), "training document")
    plain = f"Left out {dropped} whose {copies.noun} is also in the test data."
    topic = f"test texts in {documents.name}"
    return _left_out_note(topic, plain, _many_left_out(train, unseen))


def _copies_note(
    documents: Documents, copies: Copies, before: Ints, after: Ints, where: str
) -> Note:
    dropped = len(before) - len(after)
    plain = f"Left out {counted(dropped, 'duplicate')} {where}, to keep one copy of each"
    plain += f" {copies.noun} ({len(after):,} of {len(before):,})."
    is_shuffled = any(note.topic == SHUFFLED for note in documents.changes)
    if not is_shuffled and (disputed := copies.disputed(before, documents.labels())):
        texts = counted(disputed, copies.noun)
        plain += f" For {texts} the labels differed, and the commonest was kept."
    topic = f"copies in {documents.name} left out {where}"
    # A user's file has a note on how many rows were read, which would seem to be the number used.
    matters = bool(documents.facts.notes) or _many_left_out(before, after)
    return _left_out_note(topic, plain, matters)


def _left_out_note(topic: str, plain: str, matters: bool) -> Note:
    text = f"{plain} --duplicates keep uses them all."
    return Note(topic, text, matters, plain, f'{plain} duplicates = "keep" uses them all.')


def _one_sided(documents: Documents, train: Ints, test: Ints) -> Iterator[Note]:
    trained, tested = class_sizes(documents, train), class_sizes(documents, test)
    if (untrained := (tested > 0) & (trained == 0)).any():
        yield Note(
            f"classes not trained on in {documents.name}",
            f"Only the test data has {_named(documents, untrained, tested)}. "
            "A model cannot give a label that it never saw, so that lowers the score.",
            matters=True,
        )
    if (untested := (trained > 0) & (tested == 0)).any():
        yield Note(
            f"classes not tested in {documents.name}",
            f"Only the training data has {_named(documents, untested, trained)}. "
            "The score does not show how well a model finds such documents.",
            matters=True,
        )


def _named(documents: Documents, chosen: NDArray[np.bool_], sizes: Ints) -> str:
    """The chosen classes with their sizes, as a phrase."""
    names = [
        f"{quoted(documents.facts.classes[index])} ({counted(int(sizes[index]), 'document')})"
        for index in np.flatnonzero(chosen)
    ]
    return f"the {'class' if len(names) == 1 else 'classes'} {some(names, 10)}"
