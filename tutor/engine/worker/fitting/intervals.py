"""The interval of the gap between two arms, B - A, from which the verdict is read.

Exported programs quote this module, so it uses nothing else of the tutor's but the metrics.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tutor.engine.worker.fitting.scoring import (
    Floats,
    Labels,
    kinds_of,
    score,
    share_below,
    weighted_scores,
)

Interval = tuple[float, float]
Tested = Sequence[tuple[Labels, Any]]
"""For each split, the true labels of its test part and those that one arm gave.

For ROC AUC, the arm gives numbers that rank the documents.
"""

RISK = 0.05
# The 2,000 random draws are made in batches, to save memory.
BATCHES = (500, 500, 500, 500)


class Design(NamedTuple):
    """How two arms were tested, and the function that gives their usual interval."""

    usual: Any
    splits: Any
    metric: str
    seed: int
    positive: int = 1
    """The class that binary F1 is about."""
    check: Any = None
    """Gives the interval that checks the usual one, if the permutation test does not."""

    def scores(self, truth: Labels, predicted: Labels, weights: Any) -> Floats:
        return weighted_scores(self.metric, truth, predicted, weights, self.positive)


def split_gaps(design: Design, a: Tested, b: Tested) -> Floats:
    first, second = (
        [score(design.metric, *labels, design.positive) for labels in arm] for arm in (a, b)
    )
    return np.asarray(np.subtract(second, first))


def t_interval(design: Design, a: Tested, b: Tested, risk: float) -> Interval:
    """A paired t-test, widened because the splits share documents."""
    from scipy.special import stdtrit

    gaps, k = split_gaps(design, a, b), len(design.splits)
    train, test = np.mean([[len(rows) for rows in split] for split in design.splits], axis=0)
    # Nadeau and Bengio add test / train. Taking the smaller ratio is text-tutor's own heuristic.
    overlap = min(test / train, train / test)
    margin = stdtrit(k - 1, 1 - risk / 2) * gaps.std(ddof=1) * np.sqrt(1 / k + overlap)
    return gaps.mean() - margin, gaps.mean() + margin


def bootstrap_interval(design: Design, a: Tested, b: Tested, risk: float) -> Interval:
    """Resamples the one test part. Documents with the same three labels are interchangeable."""
    (truth, first, second), counts = kinds_of(*a[0], b[0][1])
    random, gaps = np.random.default_rng(design.seed), []
    for size in BATCHES:
        draws = random.multinomial(counts.sum(), counts / counts.sum(), size)
        scores = [design.scores(truth, each, draws) for each in (first, second)]
        gaps.append(scores[1] - scores[0])
    low, high = np.quantile(gaps, [risk / 2, 1 - risk / 2])
    return low, high


def permutation_interval(design: Design, a: Tested, b: Tested, risk: float) -> Interval:
    """How large a gap comes by luck, if a coin decides which arm gave which of two answers."""
    random, by_luck = np.random.default_rng(design.seed), []
    for (true, given_a), (_, given_b) in zip(a, b, strict=True):
        (truth, first, second), counts = kinds_of(true, given_a, given_b)
        truth, answers = np.tile(truth, 2), np.concatenate([first, second])
        for size in BATCHES:
            swapped = random.binomial(counts, 0.5, (size, len(counts)))
            shares = [counts - swapped, swapped], [swapped, counts - swapped]
            scores = [design.scores(truth, answers, np.hstack(s)) for s in shares]
            by_luck.append(scores[1] - scores[0])
    gaps = np.reshape(by_luck, (len(a), -1)).mean(axis=0)
    # Arms that agreed in every test may still disagree on this share of new documents.
    tests = np.concatenate([true for true, _ in a])
    if design.metric == "f1":
        tests = tests[tests == design.positive]
    unseen = 1 - risk ** (1 / max(1, len(tests)))
    margin = max(np.quantile(abs(gaps), 1 - risk, method="higher"), unseen)
    gap = split_gaps(design, a, b).mean()
    return max(round(gap - margin, 12), -1), min(round(gap + margin, 12), 1)


def delong_interval(design: Design, a: Tested, b: Tested, risk: float) -> Interval:
    """DeLong's test of two ROC AUCs: how much the gap depends on which documents were tested."""
    from scipy.special import stdtrit

    variance, rarer = 0.0, 0
    for (true, given_a), (_, given_b) in zip(a, b, strict=True):
        later = true == true.max()
        rarer += int(min(later.sum(), (~later).sum()))
        for own in (later, ~later):
            first, second = (share_below(given[own], given[~own]) for given in (given_a, given_b))
            variance += (second - first).var(ddof=1) / len(first) if len(first) > 1 else 1
    margin = stdtrit(max(1, rarer - 1), 1 - risk / 2) * np.sqrt(variance) / len(a)
    # One more document of the rarer class could move the gap this far.
    margin = max(margin, 1 / rarer)
    gap = split_gaps(design, a, b).mean()
    return max(round(gap - margin, 12), -1), min(round(gap + margin, 12), 1)


def winner(interval: Interval) -> int | None:
    """0 if the interval shows that A is better, 1 if B is, and None if it is too close to call."""
    low, high = interval
    return 1 if low > 0 else 0 if high < 0 else None


def covering(first: Interval, second: Interval) -> Interval:
    return min(first[0], second[0]), max(first[1], second[1])


def checked_interval(design: Design, a: Tested, b: Tested, risk: float = RISK) -> Interval:
    """The usual interval, widened if it has no width or if luck could explain its winner."""
    low, high = design.usual(design, a, b, risk)
    usual = float(low), float(high)
    has_width = not np.isclose(low, high)
    if has_width and winner(usual) is None:
        return usual
    check = (design.check or permutation_interval)(design, a, b, risk)
    return usual if has_width and winner(check) == winner(usual) else covering(usual, check)
