"""Keeps the luck of choosing a grid's best point out of test scores and verdicts.

Exported programs quote this module, so it uses nothing else of the tutor's but the intervals.
"""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tutor.engine.worker.fitting.intervals import (
    RISK,
    Design,
    Interval,
    Tested,
    checked_interval,
    covering,
    winner,
)
from tutor.engine.worker.fitting.scoring import Labels

TUNING_FOLDS = 5
NESTED_FOLDS = 3


def training_folds(
    labels: Any, train: Labels, count: int, seed: int, groups: Any = None
) -> list[Any]:
    """Folds within the training rows: fewer than `count`, or none, if every class is smaller."""
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    own, kind = np.asarray(labels)[train], StratifiedKFold
    count = min(count, np.unique(own, return_counts=True)[1].max())
    if groups is not None:
        groups, kind = np.asarray(groups)[train], StratifiedGroupKFold
        count = min(count, len(np.unique(groups)))
    if count < 2:
        return []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class|The number of unique classes")
        folds = kind(count, shuffle=True, random_state=seed).split(own, own, groups)
        return [(train[fit], train[held]) for fit, held in folds if len(held)]


def risk_among(count: int) -> float:
    """The risk for each comparison with the best of so many pipelines, by Bonferroni's rule."""
    return RISK / (count - 1)


def allow_for_choosing(
    interval: Interval,
    design: Design,
    tested: Sequence[Tested],
    grid_sizes: Sequence[int],
    nested: Callable[[], Sequence[Tested]],
) -> Interval:
    """The interval, widened if its winner may only have been the luckiest point of a grid."""
    ahead = winner(interval)
    if ahead is None or grid_sizes[ahead] == 1:
        return interval
    a, b = tested
    # Bonferroni's rule: a gap that is this clear is no luck, and needs no more fits.
    if winner(checked_interval(design, a, b, RISK / grid_sizes[ahead])) == ahead:
        return interval
    a, b = nested()
    check = checked_interval(design, a, b)
    return interval if winner(check) == ahead else covering(interval, check)
