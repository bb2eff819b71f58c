"""Takes a model's choice between two classes apart, into what each column added to it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from tutor.engine.model.reasoning import Method
from tutor.engine.worker.fitting.weights import bayes_starts


@dataclass(frozen=True)
class Shares:
    method: Method
    start: float
    columns: Any
    pulls: Any
    """One for each of the `columns`."""
    weights: Any = None


@dataclass(frozen=True)
class Paths:
    """The nodes that one row passes in a model's trees: root to leaf, one tree after another."""

    votes: Any
    """For each node, the share of each class."""
    asked: Any
    """For each node, the column that it asks about. It is negative at a leaf."""


def tree_paths(model: Any, row: Any) -> Paths | None:
    """None unless the model is a tree, or is made of trees."""
    parts = getattr(model, "estimators_", [model])
    trees: list[Any] = [getattr(each, "tree_", None) for each in parts]
    if not trees or None in trees:
        return None
    # A tree prepares a sparse row afresh at each call, which costs more than its answer.
    cells = sparse.csr_array(row, dtype=np.float32).toarray()
    paths = [(tree, tree.decision_path(cells).indices) for tree in trees]
    return Paths(
        votes=np.concatenate([tree.value[path, 0] for tree, path in paths]),
        asked=np.concatenate([tree.feature[path] for tree, path in paths]),
    )


def forest_chances(model: Any, paths: Paths) -> Any:
    """The probabilities of scikit-learn's own forest, or None for any other model.

    For one row, its `predict_proba` spends far longer preparing each tree than asking it.
    """
    from sklearn.ensemble import RandomForestClassifier

    if type(model) is not RandomForestClassifier:
        return None
    return paths.votes[paths.asked < 0].mean(axis=0)


def class_scores(model: Any, row: Any, chances: Any) -> Any:
    """The model's own number for each class: the highest wins. None if it gives none."""
    if hasattr(model, "decision_function"):
        scores = np.ravel(model.decision_function(row))
        # With two classes there is one number, which is how far the second is ahead.
        return np.array([0, scores[0]]) if len(scores) == 1 else scores
    if hasattr(model, "predict_joint_log_proba"):
        return model.predict_joint_log_proba(row)[0]
    return chances if len(chances) else None


def shares(
    model: Any, row: Any, paths: Paths | None, towards: int, against: int, total: float
) -> Shares | None:
    """None unless the shares add up to the model's own `total`: an unknown model may differ."""
    if paths:
        found: Shares | None = _along_paths(paths, towards, against)
    else:
        found = _shares(model, row, towards, against)
    adds_up = found is not None and np.isclose(found.start + found.pulls.sum(), total, atol=1e-5)
    return found if adds_up else None


def _shares(model: Any, row: Any, towards: int, against: int) -> Shares | None:
    def lead(by_class: Any) -> Any:
        return by_class[towards] - by_class[against]

    cells = sparse.csr_array(row)
    used = cells.indices
    if isinstance(getattr(model, "coef_", None), np.ndarray):
        weights = model.coef_[:, used]
        starts = np.broadcast_to(getattr(model, "intercept_", 0), len(weights))
        is_binary = len(weights) == 1
        start, weights = (starts[0], weights[0]) if is_binary else (lead(starts), lead(weights))
        return Shares("weights", start, used, cells.data * weights, weights)
    logs = getattr(model, "feature_log_prob_", None)
    if isinstance(logs, np.ndarray):
        weights = lead(logs[:, used])
        return Shares("weights", lead(bayes_starts(model)), used, cells.data * weights, weights)
    if isinstance(logs, list):  # For each column, a table of classes by categories.
        pulls = np.array(
            [lead(table[:, int(cell)]) for table, cell in zip(logs, row[0], strict=True)]
        )
        return Shares("likelihoods", lead(model.class_log_prior_), np.arange(len(pulls)), pulls)
    if hasattr(model, "theta_") and hasattr(model, "var_"):  # A bell curve for each column.
        pulls = lead(-0.5 * (np.log(model.var_) + (row[0] - model.theta_) ** 2 / model.var_))
        return Shares("likelihoods", lead(np.log(model.class_prior_)), np.arange(len(pulls)), pulls)
    return None


def _along_paths(paths: Paths, towards: int, against: int) -> Shares:
    """Each question in a tree moves the vote. That move is the pull of the column it is about."""
    leads = paths.votes[:, towards] - paths.votes[:, against]
    questions, leaves = np.flatnonzero(paths.asked >= 0), np.flatnonzero(paths.asked < 0)
    roots = [0, *(leaves[:-1] + 1)]
    columns, places = np.unique(paths.asked[questions], return_inverse=True)
    pulls = np.bincount(places, leads[questions + 1] - leads[questions]) / len(roots)
    return Shares("trees", float(leads[roots].mean()), columns, pulls)
