"""How often rows of numbers would be equal by chance, because their columns have few values."""

import numpy as np
from numpy.typing import NDArray

from tutor.engine.worker.text.documents import Ints


def ranked(table: NDArray[np.float64]) -> list[Ints]:
    """Each column that varies, with its values replaced by their ranks.

    Columns that sort the rows alike, such as an age and a year of birth, are given only once.
    """
    columns: dict[bytes, Ints] = {}
    for column in table.T:
        ranks = np.unique(column, return_inverse=True)[1]
        if ranks.any() and (ranks.max() - ranks).tobytes() not in columns:
            columns[ranks.tobytes()] = ranks
    return list(columns.values())


def equal_pairs(values: Ints) -> int:
    sizes = np.unique(values, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())


def pairs_by_chance(columns: list[Ints]) -> float:
    """How many pairs of rows would be equal in all these columns if no row were copied."""
    size = len(columns[0])
    agreements = [float(np.sum((np.bincount(ranks) / size) ** 2)) for ranks in columns]
    estimates = [size * (size - 1) / 2 * float(np.prod(agreements))]
    # That is too few for columns that depend on each other. But then many pairs also differ in
    # just one column, and how often that column agrees tells how many pairs to expect.
    weights = np.random.default_rng(0).integers(2**62, size=len(columns))
    hashes = np.column_stack(columns) @ weights
    equal = equal_pairs(hashes)
    for ranks, weight, agreement in zip(columns, weights, agreements, strict=True):
        nearly_equal = equal_pairs(hashes - ranks * weight) - equal
        estimates.append(nearly_equal * agreement / (1 - agreement))
    return max(estimates)
