"""Scores every grid point of some arms on every split, all in one pool of processes."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from tutor.engine.worker import features as building
from tutor.engine.worker.documents import LARGE, Ints
from tutor.engine.worker.models import fit_model, predict, split_input
from tutor.engine.worker.parallel import parallel_map, process_count
from tutor.engine.worker.scoring import Floats, score
from tutor.engine.worker.store import store

if TYPE_CHECKING:
    from tutor.engine.worker.run import ArmRun


@dataclass(frozen=True)
class Evaluation:
    table: Floats
    """A score for each grid point and split."""
    best: int
    """The point with the best mean; the first on a tie."""
    predicted: Ints
    """The best point's labels for each split's test rows, one split after another."""
    columns: float
    """How many columns the best point's models were given, on average."""
    warnings: list[str]

    @property
    def scores(self) -> list[float]:
        return list(self.table[self.best].tolist())

    @property
    def mean(self) -> float:
        return float(self.table[self.best].mean())


@dataclass(frozen=True)
class _Fit:
    """Grid points that share their features, on one split."""

    arm: "ArmRun"
    split: int
    points: list[int]


@dataclass(frozen=True)
class _Outcome:
    score: float
    predicted: Ints
    columns: int
    warnings: list[str]


def evaluate(arms: Sequence["ArmRun"]) -> list[Evaluation]:
    missing = {
        arm.key: arm for arm in arms if store.load(f"scores-{arm.key}", Evaluation) is None
    }.values()
    fits = [fit for arm in missing for fit in _plan(arm)]
    if len(fits) < 2 * process_count():
        fits = [_Fit(fit.arm, fit.split, [point]) for fit in fits for point in fit.points]
    heavy = any(len(arm.documents) >= LARGE for arm in missing)
    outcomes = {
        (fit.arm.key, point, fit.split): outcome
        for fit, found in zip(fits, parallel_map(_run, fits, "Fitting models", heavy), strict=True)
        for point, outcome in zip(fit.points, found, strict=True)
    }
    for arm in missing:
        grid = [
            [outcomes[arm.key, point, split] for split in range(len(arm.splits))]
            for point in range(len(arm.points))
        ]
        store.save(f"scores-{arm.key}", _summarise(grid))
    return [store.memory[f"scores-{arm.key}"][0] for arm in arms]


def _plan(arm: "ArmRun") -> list[_Fit]:
    fits = []
    splits = range(len(arm.splits))
    arm.check()
    for _, group in groupby(enumerate(arm.points), key=lambda each: each[1].recipe.key):
        indices = [index for index, _ in group]
        recipe = arm.points[indices[0]].recipe
        if arm.experiment.fit_on == "all":
            arm.whole_features(recipe)
        else:
            building.prepare(recipe, arm.documents, arm.experiment.seed)
        fits += [_Fit(arm, split, indices) for split in splits]
    return fits


def _run(fit: _Fit) -> list[_Outcome]:
    arm, first = fit.arm, fit.arm.points[fit.points[0]]
    train, test = arm.splits[fit.split]
    labels, seed = arm.documents.labels(), arm.experiment.seed
    if arm.experiment.fit_on == "all":
        matrix = arm.whole_features(first.recipe).matrix
        matrices = matrix[train], matrix[test]
    else:
        features = building.fit_features(first.recipe, arm.documents, seed, train, test)
        matrices = features.matrix, features.others
    columns = matrices[0].shape[1]
    x_train, x_test = split_input(first.model, *matrices)
    outcomes = []
    for model in (arm.points[index].model for index in fit.points):
        with warnings.catch_warnings(record=True) as caught:
            predicted = predict(model, fit_model(model, x_train, labels[train], seed), x_test)
        outcomes.append(
            _Outcome(
                score(arm.experiment.metric, labels[test], predicted),
                predicted.astype(np.min_scalar_type(labels.max())),
                columns,
                [f"{model.name} warned: {str(each.message).splitlines()[0]}" for each in caught],
            )
        )
    return outcomes


def _summarise(grid: list[list[_Outcome]]) -> Evaluation:
    table = np.array([[outcome.score for outcome in row] for row in grid])
    # Rounded, so that the order of a sum cannot break a tie.
    best = int(table.mean(axis=1).round(12).argmax())
    return Evaluation(
        table,
        best,
        np.concatenate([outcome.predicted for outcome in grid[best]]),
        float(np.mean([outcome.columns for outcome in grid[best]])),
        list(dict.fromkeys(text for outcome in grid[best] for text in outcome.warnings))[:2],
    )
