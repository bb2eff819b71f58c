"""Finding a word's column, a document's row and a class's place."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import from_texts
from tutor.errors import TutorError, UnknownNameError


def dense(matrix: Any) -> Any:
    return matrix.toarray() if hasattr(matrix, "toarray") else np.asarray(matrix)


def column_names(arm: ArmRun) -> list[str]:
    """The features' names or, where they have none, their numbers."""
    return arm.features.names or [f"#{index}" for index in range(arm.features.matrix.shape[1])]


def position(names: list[str] | None, name: str) -> int | None:
    try:
        return (names or []).index(name)
    except ValueError:
        return None


def find_column(arm: ArmRun, names: list[str] | None, name: str) -> int | None:
    """In a union, `salt` stands for `tfidf__salt`, in the first part that has such a column."""
    spellings = [name, *(f"{part}__{name}" for part in arm.features.parts)]
    places = (position(names, spelling) for spelling in spellings)
    return next((place for place in places if place is not None), None)


def required(arm: ArmRun, names: list[str] | None, name: str) -> int:
    if (index := find_column(arm, names, name)) is None:
        raise TutorError(f"'{name}' has no column in {arm.recipe} on {arm.data.name}.")
    return index


def row_index(arm: ArmRun, document: int) -> int:
    if not 1 <= document <= len(arm.whole):
        raise TutorError(f"There is no document {document}: they run from 1 to {len(arm.whole):,}.")
    return document - 1


def word_counts(arm: ArmRun, term: str = "") -> tuple[Any, list[str]]:
    """The counts before any weighting, and their terms. In a union, those of the term's part."""
    features, _ = arm.features.holder(term)
    if features.counts is None or features.terms is None:
        raise TutorError(f"{arm.recipe} keeps no vocabulary of counted words.")
    return features.counts, features.terms


def column_use(matrix: Any) -> Any:
    """In how many documents each column is not zero."""
    if hasattr(matrix, "toarray"):
        used = matrix.indices if matrix.data.all() else matrix.indices[matrix.data != 0]
        return np.bincount(used, minlength=matrix.shape[1])
    return np.count_nonzero(matrix, axis=0)


def largest(values: Any, count: int) -> list[int]:
    """The positions of the largest values, the first on a tie."""
    return list(np.argsort(-np.asarray(values, dtype=float), kind="stable")[:count].tolist())


def most_used_first(names: list[str], matrix: Any) -> list[str]:
    """The columns' names, by how many documents use each."""
    order = np.argsort(-column_use(matrix), kind="stable")[: len(names)]
    return list(np.array(names, dtype=object)[order].tolist())


def document_row(arm: ArmRun, document: int | str) -> Any:
    """The row of a document of the data, by its number, or of a new text."""
    if isinstance(document, str):
        return dense(arm.transform([document]))[0]
    return dense(arm.features.matrix[[row_index(arm, document)]])[0]


def model_classes(arm: ArmRun) -> list[str]:
    return [arm.whole.facts.classes[index] for index in arm.model.classes_]


def class_index(arm: ArmRun, label: str | None) -> int:
    """The last class, unless one is named."""
    classes = model_classes(arm)
    if label is not None and label not in classes:
        raise UnknownNameError("class", label, classes)
    return len(classes) - 1 if label is None else classes.index(label)


def tokens_after(arm: ArmRun, steps: Sequence[Bound], texts: Sequence[str]) -> list[list[str]]:
    """The tokens of new texts. Fitted steps are fitted on the arm's data."""
    new = from_texts(texts)
    if not chain.is_fitted(steps):
        return chain.token_stream(steps, new, new.rows).documents()
    return chain.apply_fitted(steps, arm.whole, new).documents()
