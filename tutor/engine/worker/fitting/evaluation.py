"""Scores every grid point of some arms on every split, all in one pool of processes."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import Any, Protocol

import numpy as np

from tutor.engine.model.records import Experiment
from tutor.engine.worker.fitting.choosing import NESTED_FOLDS, TUNING_FOLDS, training_folds
from tutor.engine.worker.fitting.models import fit_model, predict, split_input
from tutor.engine.worker.fitting.scoring import Floats, score
from tutor.engine.worker.fitting.splitting import SplitRows
from tutor.engine.worker.fitting.weights import LearnedWeights, examined_splits, weights_of
from tutor.engine.worker.plugins.recipe import Point, Recipe
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.runtime.parallel import parallel_map, process_count
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text import chain
from tutor.engine.worker.text import features as building
from tutor.engine.worker.text.documents import LARGE, Documents, Ints
from tutor.errors import TutorError


@dataclass(frozen=True)
class Evaluation:
    table: Floats
    """The scores that chose the best point: a row for each point, and a column for each split.

    With a fixed test set and a grid, these splits are folds of the training data.
    """
    best: int
    """The point with the best mean; the first on a tie."""
    scores: list[float]
    """The best point's score on each split's test rows."""
    predicted: Ints
    """The best point's labels for each split's test rows, one split after another."""
    columns: float
    """How many columns the best point's models were given, on average."""
    warnings: list[str]

    @property
    def mean(self) -> float:
        return float(np.mean(self.scores))


class FittableArm(Protocol):
    """What scoring needs of an arm. `run.ArmRun` provides it, and explains each member."""

    @property
    def experiment(self) -> Experiment: ...
    @property
    def key(self) -> str: ...
    @property
    def data(self) -> Documents: ...
    @property
    def documents(self) -> Documents: ...
    @property
    def splits(self) -> list[SplitRows]: ...
    @property
    def points(self) -> list[Point]: ...
    @property
    def points_tested(self) -> int: ...
    @property
    def is_tuned(self) -> bool: ...
    @property
    def evaluation(self) -> Evaluation: ...
    def check(self) -> None: ...
    def whole_features(self, recipe: Recipe) -> building.Features: ...


@dataclass(frozen=True)
class _Predictions:
    labels: Ints


@dataclass(frozen=True)
class _Fit:
    """Grid points that share their features, on one split."""

    arm: FittableArm
    rows: SplitRows
    points: list[int]

    @property
    def techniques(self) -> list[Bound]:
        return self.arm.points[self.points[0]].recipe.techniques

    @property
    def keeps_weights(self) -> bool:
        """A grid keeps none: one more fit of its best point costs less than keeping them all."""
        splits = self.arm.splits
        is_examined = any(self.rows is splits[index] for index in examined_splits(splits))
        return is_examined and len(self.arm.points) == 1

    @property
    def training(self) -> str:
        """Names the first step that is trained on this split, with its rows; or is empty."""
        prefixes = chain.trained_prefixes(self.techniques)
        if not prefixes or self.arm.experiment.fit_on == "all":
            return ""
        return chain.chain_key(prefixes[0], self.arm.documents, self.rows[0])


@dataclass(frozen=True)
class _Outcome:
    score: float
    predicted: Ints
    columns: int
    warnings: list[str]
    weights: LearnedWeights | None = None


_Grid = list[list[_Outcome]]
"""A row for each point, and a column for each split."""

_FAILED = _Outcome(-np.inf, building.NO_ROWS, 0, [])


def evaluate(arms: Sequence[FittableArm]) -> list[Evaluation]:
    missing = {
        arm.key: arm for arm in arms if store.load(f"scores-{arm.key}", Evaluation) is None
    }.values()
    grids = _grids([(arm, _choosing_splits(arm)) for arm in missing])
    for arm, grid in zip(missing, grids, strict=True):
        table = _scores(grid)
        best = best_point(table)
        tested = _run(_Fit(arm, arm.splits[0], [best])) if arm.is_tuned else grid[best]
        evaluation = Evaluation(
            table,
            best,
            [outcome.score for outcome in tested],
            np.concatenate([outcome.predicted for outcome in tested]),
            float(np.mean([outcome.columns for outcome in tested])),
            list(dict.fromkeys(text for outcome in tested for text in outcome.warnings))[:2],
        )
        store.save(f"scores-{arm.key}", evaluation)
        for split, outcome in enumerate(tested):
            if outcome.weights:
                store.save(f"weights-{arm.key}-{split}", outcome.weights)
    return [store.memory[f"scores-{arm.key}"][0] for arm in arms]


def split_weights(arm: FittableArm, split: int, x_train: Callable[[], Any]) -> LearnedWeights:
    """What the best point's model learned on that split. If that was not kept, it is refitted."""

    def refit() -> LearnedWeights:
        model, labels = arm.points[arm.evaluation.best].model, arm.documents.labels()
        with warnings.catch_warnings(record=True):  # The evaluation has reported them.
            seed = arm.experiment.seed
            return weights_of(fit_model(model, x_train(), labels[arm.splits[split][0]], seed))

    return store.persist(f"weights-{arm.key}-{split}", LearnedWeights, refit)


def every_point_tested(arm: FittableArm) -> Floats:
    """Each point's scores on the arm's own test rows, even those of a fixed test set."""
    return store.remember(f"points-{arm.key}", lambda: _scores(_grids([(arm, arm.splits)])[0]))


def nested_predictions(arm: FittableArm) -> Ints:
    """As `Evaluation.predicted`, but each split chooses its point within its own training part."""
    if arm.points_tested == 1:
        return arm.evaluation.predicted

    def make() -> _Predictions:
        labels, seed = arm.documents.labels(), arm.experiment.seed
        folds = [training_folds(labels, train, NESTED_FOLDS, seed) for train, _ in arm.splits]
        grids = _grids([(arm, each) for each in folds], _run_or_fail)
        fits = [
            _Fit(arm, rows, [best_point(_scores(grid))])
            for rows, grid in zip(arm.splits, grids, strict=True)
        ]
        found = parallel_map(_run, fits, "Fitting models")
        return _Predictions(np.concatenate([outcome.predicted for [outcome] in found]))

    return store.persist(f"nested-{arm.key}", _Predictions, make).labels


def best_point(table: Floats) -> int:
    # Rounded, so that the order of a sum cannot break a tie.
    return int(table.mean(axis=1).round(12).argmax()) if table.size else 0


def _scores(grid: _Grid) -> Floats:
    return np.array([[outcome.score for outcome in row] for row in grid])


def _choosing_splits(arm: FittableArm) -> list[SplitRows]:
    if not arm.is_tuned:
        return arm.splits
    [(train, _)] = arm.splits
    if folds := training_folds(arm.documents.labels(), train, TUNING_FOLDS, arm.experiment.seed):
        return folds
    raise TutorError(
        "A grid is chosen by cross-validation on the training data, but each class of "
        f"{arm.data.name} has only one document. Add documents, or give each option one value."
    )


def _plan(arm: FittableArm, splits: list[SplitRows]) -> list[_Fit]:
    fits = []
    arm.check()
    for _, group in groupby(enumerate(arm.points), key=lambda each: each[1].recipe.key):
        indices = [index for index, _ in group]
        recipe = arm.points[indices[0]].recipe
        if arm.experiment.fit_on == "all":
            arm.whole_features(recipe)
        else:
            trains = [train for train, _ in splits]
            building.prepare(recipe, arm.documents, arm.experiment.seed, trains)
        fits += [_Fit(arm, rows, indices) for rows in splits]
    return fits


def _run(fit: _Fit) -> list[_Outcome]:
    arm, first = fit.arm, fit.arm.points[fit.points[0]]
    train, test = fit.rows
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
            fitted = fit_model(model, x_train, labels[train], seed)
            predicted = predict(model, fitted, x_test)
        outcomes.append(
            _Outcome(
                score(arm.experiment.metric, labels[test], predicted),
                predicted.astype(np.min_scalar_type(labels.max())),
                columns,
                [f"{model.name} warned: {str(each.message).splitlines()[0]}" for each in caught],
                weights_of(fitted) if fit.keeps_weights else None,
            )
        )
    return outcomes


def _run_or_fail(fit: _Fit) -> list[_Outcome]:
    """A fold may be too small for a point, as for a high `min_df`. That point then ranks last."""
    try:
        return _run(fit)
    except TutorError:
        if len(fit.points) == 1:
            return [_FAILED]
        return [_run_or_fail(replace(fit, points=[point]))[0] for point in fit.points]


def _run_all(
    run: Callable[[_Fit], list[_Outcome]], fits: list[_Fit], heavy: bool
) -> list[list[_Outcome]]:
    """Fits that share a trained step go to one process, so that it is trained only once."""
    groups: dict[str | int, list[int]] = {}
    for index, fit in enumerate(fits):
        groups.setdefault(fit.training or index, []).append(index)
    batches = [[fits[index] for index in group] for group in groups.values()]
    found = parallel_map(partial(_run_batch, run, heavy), batches, "Fitting models", heavy)
    outcomes: dict[int, list[_Outcome]] = {}
    for group, results in zip(groups.values(), found, strict=True):
        outcomes.update(zip(group, results, strict=True))
    return [outcomes[index] for index in range(len(fits))]


def _run_batch(
    run: Callable[[_Fit], list[_Outcome]], heavy: bool, fits: list[_Fit]
) -> list[list[_Outcome]]:
    if not fits[0].training:
        return [*map(run, fits)]
    for fit in fits:
        # A step that cannot be trained fails again in `run`, which decides what that means.
        with suppress(TutorError):
            chain.train_steps(fit.techniques, fit.arm.documents, fit.rows[0])
    outcomes = parallel_map(run, fits, "Fitting models", heavy)
    if heavy:
        # The tokens of many splits would fill the memory, and the disk cache has them.
        store.forget(chain.ONE_SPLIT)
    return outcomes


def _grids(
    asked: Sequence[tuple[FittableArm, list[SplitRows]]],
    run: Callable[[_Fit], list[_Outcome]] = _run,
) -> list[_Grid]:
    """The outcome of every point of each arm, on each of the splits that are given with it."""
    grids: list[_Grid] = [[[] for _ in arm.points] for arm, _ in asked]
    work = [(grid, fit) for grid, each in zip(grids, asked, strict=True) for fit in _plan(*each)]
    if len(work) < 2 * process_count():
        work = [(grid, replace(fit, points=[point])) for grid, fit in work for point in fit.points]
    heavy = any(len(arm.documents) >= LARGE for arm, _ in asked)
    found = _run_all(run, [fit for _, fit in work], heavy)
    for (grid, fit), outcomes in zip(work, found, strict=True):
        for point, outcome in zip(fit.points, outcomes, strict=True):
            grid[point].append(outcome)
    return grids
