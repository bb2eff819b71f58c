"""Scores, and the test that decides between two arms."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tutor.engine.records import Metric
from tutor.engine.worker.documents import Ints

Floats = NDArray[np.float64]
RESAMPLES = 2000


@dataclass(frozen=True)
class Comparison:
    differences: list[float]
    """B - A, on each split."""
    interval: tuple[float, float]
    test: str

    @property
    def gap(self) -> float:
        return float(np.mean(self.differences))

    @property
    def verdict(self) -> Literal["a", "b", "too_close"]:
        low, high = self.interval
        return "b" if low > 0 else "a" if high < 0 else "too_close"


def score(metric: Metric, truth: Ints, predicted: Ints) -> float:
    (truth, predicted), counts = _cells(truth, predicted)
    return float(_weighted_scores(metric, truth, predicted, counts[None, :])[0])


def _cells(*columns: Ints) -> tuple[tuple[Ints, ...], Ints]:
    """The distinct combinations of labels, and how many documents have each."""
    shape = [int(column.max()) + 1 for column in columns]
    codes, counts = np.unique(np.ravel_multi_index(columns, shape), return_counts=True)
    return np.unravel_index(codes, shape), counts


def _weighted_scores(metric: Metric, truth: Ints, predicted: Ints, weights: Any) -> Floats:
    """The metric for each row of `weights`, which says how often each pair of labels occurs."""
    right = weights * (truth == predicted)
    if metric == "accuracy":
        return np.asarray(right.sum(axis=1) / weights.sum(axis=1))
    one_hot = np.eye(max(truth.max(), predicted.max()) + 1)
    support = weights @ one_hot[truth]
    mentions = support + weights @ one_hot[predicted]
    f1 = 2 * (right @ one_hot[truth]) / np.maximum(mentions, 1)
    return np.asarray(
        np.average(f1, axis=1, weights=support if metric == "f1_weighted" else mentions > 0)
    )


def corrected_t(differences: list[float], train: float, test: float) -> Comparison:
    """Nadeau and Bengio's correction, with the smaller of the two ratios of the parts' sizes."""
    from scipy.special import stdtrit

    k, mean = len(differences), float(np.mean(differences))
    overlap = min(test / train, train / test)
    margin = float(stdtrit(k - 1, 0.975) * np.std(differences, ddof=1) * np.sqrt(1 / k + overlap))
    return Comparison(differences, (mean - margin, mean + margin), "corrected paired t-test")


def bootstrap(metric: Metric, truth: Ints, a: Ints, b: Ints, seed: int) -> Comparison:
    """Resamples the test documents. Those with the same three labels are interchangeable."""
    difference = score(metric, truth, b) - score(metric, truth, a)
    (truth, a, b), counts = _cells(truth, a, b)
    draws = np.random.default_rng(seed).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)
    gaps = _weighted_scores(metric, truth, b, draws) - _weighted_scores(metric, truth, a, draws)
    low, high = np.quantile(gaps, [0.025, 0.975]).tolist()
    return Comparison([difference], (low, high), "paired bootstrap")
