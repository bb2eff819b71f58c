"""Scores every grid point of some arms on every split, all in one pool of processes.

The models' answers are stored, and not their scores. So another metric needs no new fit.
"""

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from itertools import groupby
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from tutor.engine.model.records import Experiment, SplitScore
from tutor.engine.worker.fitting.answers import Answers, Scorer, joined, no_answers, respond
from tutor.engine.worker.fitting.choosing import NESTED_FOLDS, TUNING_FOLDS, training_folds
from tutor.engine.worker.fitting.scoring import Floats
from tutor.engine.worker.fitting.splitting import SplitRows, per_split
from tutor.engine.worker.fitting.weights import LearnedWeights, examined_splits, weights_of
from tutor.engine.worker.plugins.recipe import Point, Recipe
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.parallel import parallel_map, process_count
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import LARGE, Documents, Ints
from tutor.errors import TutorError

# Scoring stored answers does without scikit-learn, which takes a second to import.
if TYPE_CHECKING:
    from tutor.engine.worker.text.features import Features

SMALL_TABLE = 1_000_000
"""Up to so many weights are kept for every split, to say what decided each mistake."""
_LONGEST_TITLE = 200
"""A split's score is sent with the arm's title, and a pipe keeps only short lines whole."""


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
    answers: Answers
    """The best point's answers for each split's test rows, one split after another."""
    columns: float
    """How many columns the best point's models were given, on average."""
    warnings: list[str]

    @property
    def predicted(self) -> Ints:
        labels: Ints = self.answers.labels
        return labels

    @property
    def mean(self) -> float:
        return float(np.mean(self.scores))


class FittableArm(Protocol):
    """What scoring needs of an arm. `run.ArmRun` provides it, and explains each member."""

    @property
    def experiment(self) -> Experiment: ...
    @property
    def full_title(self) -> str: ...
    @property
    def key(self) -> str: ...
    @property
    def fits_key(self) -> str: ...
    @property
    def scorer(self) -> Scorer: ...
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
    def whole_features(self, recipe: Recipe) -> "Features": ...


@dataclass(frozen=True)
class _Stored:
    """The answers of some points on some splits: one point after another, split by split."""

    labels: Any
    leaning: Any
    sureness: Any
    has_probabilities: bool
    columns: list[list[int]]
    """A row for each point, and a column for each split. 0 where the point could not be fitted."""
    warnings: list[list[str]]

    def answers(self, point: int) -> Answers:
        every = Answers(self.labels, self.leaning, self.sureness, self.has_probabilities)
        size = len(self.labels) // len(self.columns)
        return every[point * size : (point + 1) * size]


@dataclass(frozen=True)
class _Fit:
    """Grid points that share their features, on one split."""

    arm: FittableArm
    rows: SplitRows
    points: list[int]

    @property
    def techniques(self) -> list[Bound]:
        return self.arm.points[self.points[0]].recipe.techniques

    def kept_weights(self, fitted: Any) -> LearnedWeights | None:
        """A grid keeps none: one more fit of its best point costs less than keeping them all."""
        if len(self.arm.points) > 1:
            return None
        splits, weights = self.arm.splits, weights_of(fitted)
        is_examined = any(self.rows is splits[index] for index in examined_splits(splits))
        return weights if is_examined or weights.table.size <= SMALL_TABLE else None

    @property
    def training(self) -> str:
        """Names the first step that is trained on this split, with its rows; or is empty."""
        prefixes = chain.trained_prefixes(self.techniques)
        if not prefixes or self.arm.experiment.fit_on == "all":
            return ""
        return chain.chain_key(prefixes[0], self.arm.documents, self.rows[0])


@dataclass(frozen=True)
class _Outcome:
    answers: Answers
    columns: int
    warnings: list[str]
    weights: LearnedWeights | None = None


_Grid = list[list[_Outcome]]
"""A row for each point, and a column for each split."""


class _Announcer:
    """Sends the face each split's score, once every point of the grid has been fitted on it."""

    def __init__(self) -> None:
        self._scores: dict[tuple[str, int], list[float]] = {}

    def take(self, fits: list[_Fit], found: list[list[_Outcome]]) -> None:
        for fit, outcomes in zip(fits, found, strict=True):
            arm = fit.arm
            numbers = (number for number, rows in enumerate(arm.splits, 1) if rows is fit.rows)
            if (number := next(numbers, None)) is None:
                continue  # It is a fold of a training part, which only chooses a point.
            truth = arm.documents.labels()[fit.rows[1]]
            scores = self._scores.setdefault((arm.fits_key, number), [])
            scores += [float(arm.scorer.score(truth, each.answers)) for each in outcomes]
            if len(scores) == len(arm.points):
                channel.send(SplitScore(arm.full_title[:_LONGEST_TITLE], number, max(scores)))


def evaluate(arms: Sequence[FittableArm]) -> list[Evaluation]:
    for arm in arms:
        _check_testable(arm)
    missing = {
        arm.fits_key: arm for arm in arms if store.load(f"answers-{arm.fits_key}", _Stored) is None
    }.values()
    grids = _grids([(arm, _choosing_splits(arm)) for arm in missing])
    for arm, grid in zip(missing, grids, strict=True):
        store.save(f"answers-{arm.fits_key}", _to_store(grid))
        for split, outcome in enumerate(grid[0]):
            if outcome.weights:
                store.save(f"weights-{arm.fits_key}-0-{split}", outcome.weights)
    return [store.remember(f"scores-{arm.key}", partial(_evaluation, arm)) for arm in arms]


def _check_testable(arm: FittableArm) -> None:
    labels = arm.documents.labels()
    is_ranked = arm.scorer.metric == "roc_auc"
    if is_ranked and any(np.ptp(labels[test]) == 0 for _, test in arm.splits):
        raise TutorError(
            "ROC AUC needs both classes in every test part, and one part has a single class. "
            "Use fewer folds, a larger test part, or another metric."
        )


def _to_store(grid: _Grid) -> _Stored:
    every = joined([outcome.answers for row in grid for outcome in row])
    return _Stored(
        every.labels,
        every.leaning,
        every.sureness,
        every.has_probabilities,
        [[outcome.columns for outcome in row] for row in grid],
        [list(dict.fromkeys(text for each in row for text in each.warnings))[:2] for row in grid],
    )


def _answers(
    name: str,
    arm: FittableArm,
    splits: list[SplitRows],
    run: Callable[[_Fit], list[_Outcome]] | None = None,
) -> _Stored:
    def make() -> _Stored:
        return _to_store(_grids([(arm, splits)], run or _run)[0])

    return store.persist(f"{name}-{arm.fits_key}", _Stored, make)


def _scores(arm: FittableArm, stored: _Stored, splits: list[SplitRows]) -> Floats:
    """A row for each point, and a column for each split. What was not fitted ranks last."""
    labels, places = arm.documents.labels(), per_split(splits)
    table = np.full((len(stored.columns), len(splits)), -np.inf)
    for point, split in np.argwhere(stored.columns).tolist():
        answers = stored.answers(point)[places[split]]
        table[point, split] = arm.scorer.score(labels[splits[split][1]], answers)
    # A fold of the training data may hold one class, and then has no ROC AUC for any point.
    return np.where(np.isnan(table), 0.5, table)


def _evaluation(arm: FittableArm) -> Evaluation:
    splits = _choosing_splits(arm)
    stored = _answers("answers", arm, splits)
    table = _scores(arm, stored, splits)
    best = row = best_point(table)
    scores = table[best]
    if arm.is_tuned:
        fit = _Fit(arm, arm.splits[0], [best])
        name = f"tested-{arm.fits_key}-{best}"
        stored, row = store.persist(name, _Stored, lambda: _to_store([_run(fit)])), 0
        [scores] = _scores(arm, stored, arm.splits)
    columns = float(np.mean(stored.columns[row]))
    return Evaluation(
        table, best, scores.tolist(), stored.answers(row), columns, stored.warnings[row]
    )


def split_weights(arm: FittableArm, split: int, x_train: Callable[[], Any]) -> LearnedWeights:
    """What the best point's model learned on that split. If that was not kept, it is refitted."""
    name = f"weights-{arm.fits_key}-{arm.evaluation.best}-{split}"
    return store.persist(name, LearnedWeights, lambda: weights_of(refit(arm, split, x_train())))


def refit(arm: FittableArm, split: int, x_train: Any) -> Any:
    from tutor.engine.worker.fitting.models import fit_model

    model, labels = arm.points[arm.evaluation.best].model, arm.documents.labels()
    with warnings.catch_warnings(record=True):  # The evaluation has reported them.
        return fit_model(model, x_train, labels[arm.splits[split][0]], arm.experiment.seed)


def every_point_tested(arm: FittableArm) -> Floats:
    """Each point's scores on the arm's own test rows, even those of a fixed test set."""
    return _scores(arm, _answers("points", arm, arm.splits), arm.splits)


def nested_answers(arm: FittableArm) -> Answers:
    """As `Evaluation.answers`, but each split chooses its point within its own training part."""
    if arm.points_tested == 1:
        return arm.evaluation.answers
    folds = [_training_folds(arm, train, NESTED_FOLDS) for train, _ in arm.splits]
    every = [fold for own in folds for fold in own]
    table = _scores(arm, _answers("nested", arm, every, _run_or_fail), every)
    tables = np.split(table, np.cumsum([*map(len, folds)])[:-1], axis=1)
    outer = _answers("answers", arm, arm.splits)
    chosen = zip(map(best_point, tables), per_split(arm.splits), strict=True)
    return joined([outer.answers(point)[tests] for point, tests in chosen])


def best_point(table: Floats) -> int:
    # Rounded, so that the order of a sum cannot break a tie.
    return int(table.mean(axis=1).round(12).argmax()) if table.size else 0


def _training_folds(arm: FittableArm, train: Ints, count: int) -> list[SplitRows]:
    documents = arm.documents
    return training_folds(documents.labels(), train, count, arm.experiment.seed, documents.groups)


def _choosing_splits(arm: FittableArm) -> list[SplitRows]:
    if not arm.is_tuned:
        return arm.splits
    [(train, _)] = arm.splits
    if folds := _training_folds(arm, train, TUNING_FOLDS):
        return folds
    raise TutorError(
        "A grid is chosen by cross-validation on the training data, but each class of "
        f"{arm.data.name} has only one document. Add documents, or give each option one value."
    )


def _plan(arm: FittableArm, splits: list[SplitRows]) -> list[_Fit]:
    from tutor.engine.worker.text.features import prepare

    # The processes that fork from this one must not each import it.
    import_module("tutor.engine.worker.fitting.models")
    fits = []
    arm.check()
    for _, group in groupby(enumerate(arm.points), key=lambda each: each[1].recipe.key):
        indices = [index for index, _ in group]
        recipe = arm.points[indices[0]].recipe
        if arm.experiment.fit_on == "all":
            arm.whole_features(recipe)
        else:
            trains = [train for train, _ in splits]
            prepare(recipe, arm.documents, arm.experiment.seed, trains)
        fits += [_Fit(arm, rows, indices) for rows in splits]
    return fits


def split_features(
    arm: FittableArm, recipe: Recipe, train: Ints, others: Ints
) -> tuple["Features", Any, Any]:
    """The features that a split's model uses, and their matrices for `train` and for `others`."""
    from tutor.engine.worker.text.features import fit_features

    if arm.experiment.fit_on == "all":
        features = arm.whole_features(recipe)
        return features, features.matrix[train], features.matrix[others]
    features = fit_features(recipe, arm.documents, arm.experiment.seed, train, others)
    return features, features.matrix, features.others


def _run(fit: _Fit) -> list[_Outcome]:
    from tutor.engine.worker.fitting.models import fit_model, split_input

    arm, first = fit.arm, fit.arm.points[fit.points[0]]
    train, test = fit.rows
    labels, seed = arm.documents.labels(), arm.experiment.seed
    _, *matrices = split_features(arm, first.recipe, train, test)
    columns = matrices[0].shape[1]
    x_train, x_test = split_input(first.model, *matrices)
    outcomes = []
    for model in (arm.points[index].model for index in fit.points):
        with warnings.catch_warnings(record=True) as caught:
            fitted = fit_model(model, x_train, labels[train], seed)
            answers = respond(model, fitted, x_test, arm.documents)
        first_lines = [str(each.message).strip().partition("\n")[0] for each in caught]
        outcomes.append(
            _Outcome(
                replace(answers, labels=answers.labels.astype(np.min_scalar_type(labels.max()))),
                columns,
                [f"{model.name} warned: {line}" for line in first_lines if line],
                fit.kept_weights(fitted),
            )
        )
    return outcomes


def _run_or_fail(fit: _Fit) -> list[_Outcome]:
    """A fold may be too small for a point, as for a high `min_df`. That point then ranks last."""
    try:
        return _run(fit)
    except TutorError:
        if len(fit.points) == 1:
            return [_Outcome(no_answers(len(fit.rows[1])), 0, [])]
        return [_run_or_fail(replace(fit, points=[point]))[0] for point in fit.points]


def _run_all(
    run: Callable[[_Fit], list[_Outcome]], fits: list[_Fit], heavy: bool
) -> list[list[_Outcome]]:
    """Fits that share a trained step go to one process, so that it is trained only once."""
    groups: dict[str | int, list[int]] = {}
    for index, fit in enumerate(fits):
        groups.setdefault(fit.training or index, []).append(index)
    batches = [[fits[index] for index in group] for group in groups.values()]
    run_batch = partial(_run_batch, run, heavy)
    found = parallel_map(run_batch, batches, "Fitting models", heavy, _Announcer().take)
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
