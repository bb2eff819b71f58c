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


def weighted_scores(
    metric: str, truth: Labels, predicted: Labels, weights: Any, positive: int = 1
) -> Floats:
    """The metric for each row of `weights`, which says how often each pair of labels occurs."""
    right = weights * (truth == predicted)
    if metric == "accuracy":
        return np.asarray(right.sum(axis=1) / weights.sum(axis=1))
    if metric == "f1":
        mentions = weights @ (truth == positive) + weights @ (predicted == positive)
        return np.asarray(2 * (right @ (truth == positive)) / np.maximum(mentions, 1))
    from scipy.sparse import identity

    one_hot = identity(max(truth.max(), predicted.max()) + 1, format="csr")
    support = weights @ one_hot[truth]
    mentions = support + weights @ one_hot[predicted]
    f1 = 2 * (right @ one_hot[truth]) / np.maximum(mentions, 1)
    class_weights = support if metric == "f1_weighted" else mentions > 0
    return np.asarray(np.average(f1, axis=1, weights=class_weights))


def share_below(values: Any, others: Any) -> Floats:
    """For each value, the share of the others that are lower. A tie counts as half."""
    others = np.sort(others)
    places = np.searchsorted(others, values, "left") + np.searchsorted(others, values, "right")
    return np.asarray(places / (2 * len(others)))


def score(metric: str, truth: Labels, predicted: Any, positive: int = 1) -> float:
    """For ROC AUC, `predicted` says how far each document leans to the later class."""
    if metric == "roc_auc":
        later = truth == truth.max()
        if later.all():
            return np.nan
        return float(share_below(predicted[later], predicted[~later]).mean())
    (truth, predicted), counts = kinds_of(truth, predicted)
    return float(weighted_scores(metric, truth, predicted, counts[None, :], positive)[0])
