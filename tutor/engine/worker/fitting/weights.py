"""The weights that a split's model learned. They are kept so that an account needs no new fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tutor.engine.worker.fitting.splitting import SplitRows

ENOUGH_TESTS = 2000
MOST_WEIGHTS = 8_000_000


@dataclass(frozen=True)
class LearnedWeights:
    table: Any
    """A row for each of `classes` after the first, and a column for each that the model was given.

    It says how far a column puts that class ahead of the first.
    """
    starts: Any
    classes: Any
    """Empty for a model that does not add up weights, or that has too many to keep."""


def examined_splits(splits: Sequence[SplitRows]) -> range:
    """The first splits that hold enough tests between them to show what decided the answers."""
    tests = np.cumsum([len(test) for _, test in splits])
    return range(min(len(splits), 1 + int(np.searchsorted(tests, ENOUGH_TESTS))))


def bayes_starts(model: Any) -> Any:
    """What naive Bayes gives each class before it reads a word."""
    priors = getattr(model, "class_log_prior_", 0)
    # Only complement naive Bayes has these totals. It works out the priors, but never uses them.
    return np.zeros_like(priors) if hasattr(model, "feature_all_") else priors


def weights_of(model: Any) -> LearnedWeights:
    """Whoever uses them must check that they give the model's answers: any plugin may differ."""
    table, starts = getattr(model, "coef_", None), getattr(model, "intercept_", 0)
    if table is None:
        table = getattr(model, "feature_log_prob_", None)
        starts = bayes_starts(model)
    classes = np.asarray(getattr(model, "classes_", []))
    is_table = isinstance(table, np.ndarray) and table.ndim == 2 and table.size <= MOST_WEIGHTS
    if table is not None and is_table and np.size(starts) in (1, len(table)):
        starts = np.broadcast_to(np.ravel(starts), len(table)).astype(float)
        if len(table) == len(classes) > 1:
            table, starts = table[1:] - table[0], starts[1:] - starts[0]
        if len(table) == len(classes) - 1 and classes.dtype.kind in "iu":
            return LearnedWeights(table.astype(np.float32), starts, classes)
    return LearnedWeights(np.zeros(1), np.zeros(1), np.zeros(0, dtype=np.int64))
