"""Finding a word's column, and a document's row."""

from typing import Any

import numpy as np
from scipy import sparse

from tutor.engine.worker.run import ArmRun
from tutor.errors import TutorError


def dense(matrix: Any) -> Any:
    return matrix.toarray() if sparse.issparse(matrix) else np.asarray(matrix)


def column_names(arm: ArmRun) -> list[str]:
    """The features' names or, where they have none, their numbers."""
    return arm.features.names or [f"#{index}" for index in range(arm.features.matrix.shape[1])]


def position(names: list[str] | None, name: str) -> int | None:
    try:
        return (names or []).index(name)
    except ValueError:
        return None


def required(arm: ArmRun, names: list[str] | None, name: str) -> int:
    if (index := position(names, name)) is None:
        raise TutorError(f"'{name}' has no column in {arm.recipe} on {arm.data.name}.")
    return index


def row_index(arm: ArmRun, document: int) -> int:
    if not 1 <= document <= len(arm.whole):
        raise TutorError(f"There is no document {document}: they run from 1 to {len(arm.whole):,}.")
    return document - 1


def word_counts(arm: ArmRun) -> tuple[Any, list[str]]:
    """The counts before any weighting, and their terms."""
    if arm.features.counts is None or arm.features.terms is None:
        raise TutorError(f"{arm.recipe} keeps no vocabulary of counted words.")
    return arm.features.counts, arm.features.terms


def column_use(matrix: Any) -> Any:
    """In how many documents each column is not zero."""
    if sparse.issparse(matrix):
        used = matrix.indices if matrix.data.all() else matrix.indices[matrix.data != 0]
        return np.bincount(used, minlength=matrix.shape[1])
    return np.count_nonzero(matrix, axis=0)


def largest(values: Any, count: int) -> list[int]:
    """The positions of the largest values, the first on a tie."""
    return list(np.argsort(-np.asarray(values, dtype=float), kind="stable")[:count].tolist())
