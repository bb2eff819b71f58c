"""The metrics. Exported programs quote this module, so it uses nothing else of the tutor's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.integer[Any]]


def kinds_of(*columns: Labels) -> tuple[tuple[Labels, ...], Labels]:
    """The distinct combinations of labels, and how many documents have each."""
    shape = [int(column.max()) + 1 for column in columns]
    codes, counts = np.unique(np.ravel_multi_index(columns, shape), return_counts=True)
    return np.unravel_index(codes, shape), counts


def weighted_scores(metric: str, truth: Labels, predicted: Labels, weights: Any) -> Floats:
    """The metric for each row of `weights`, which says how often each pair of labels occurs."""
    right = weights * (truth == predicted)
    if metric == "accuracy":
        return np.asarray(right.sum(axis=1) / weights.sum(axis=1))
    from scipy.sparse import identity

    one_hot = identity(max(truth.max(), predicted.max()) + 1, format="csr")
    support = weights @ one_hot[truth]
    mentions = support + weights @ one_hot[predicted]
    f1 = 2 * (right @ one_hot[truth]) / np.maximum(mentions, 1)
    class_weights = support if metric == "f1_weighted" else mentions > 0
    return np.asarray(np.average(f1, axis=1, weights=class_weights))


def score(metric: str, truth: Labels, predicted: Labels) -> float:
    (truth, predicted), counts = kinds_of(truth, predicted)
    return float(weighted_scores(metric, truth, predicted, counts[None, :])[0])
