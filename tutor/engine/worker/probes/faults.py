"""A comparison as a hand-written script would run it, and the evidence of what went wrong.

The script fits a real `GridSearchCV` to each arm's matrix, and prints a score under each arm's
label. A wrong pipeline or split is put in through the arms. `script` says how it uses the search:

- "separate": each arm has its own search object
- "shared": one object serves all, and is read straight after each fit
- "shared_late": one object serves all, and is read only when all the fits are done
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy import sparse

from tutor.engine.digest import digest
from tutor.engine.model.figures import Bar, Bars, Lines, Table
from tutor.engine.model.records import Value
from tutor.engine.worker.fitting.models import model_input
from tutor.engine.worker.probes import probe
from tutor.engine.worker.probes._values import percent, whole, word
from tutor.engine.worker.probes.sizes import nonzeros
from tutor.engine.worker.run import ArmRun, Run, are_paired
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.store import store
from tutor.errors import TutorError

Script = Literal["separate", "shared", "shared_late"]


@dataclass(frozen=True)
class ScriptLog:
    events: list[tuple[str, int, int]]
    """In order: "fit" or "print", the arm's index, and the number of the search object."""
    printed: list[float]
    """The score printed under each arm's label."""
    sources: list[int]
    """For each printed score, the index of the arm whose fit made it."""


def _fit(search: Any, arm: ArmRun) -> None:
    if arm.experiment.fit_on != "all" or len({point.recipe.key for point in arm.points}) > 1:
        raise TutorError(
            "The script builds each arm's matrix once, before its grid search. "
            'Set fit_on to "all", and give lists of values to the model only.'
        )
    model = arm.points[0].model
    estimators = [point.model.estimator(arm.experiment.seed) for point in arm.points]
    search.estimator, search.cv, search.scoring = estimators[0], arm.splits, arm.experiment.metric
    search.param_grid = [
        {name: [value] for name, value in each.get_params(deep=False).items()}
        for each in estimators
    ]
    matrix, labels = model_input(model, arm.features.matrix), arm.documents.labels()
    with channel.inside(model.name, channel.LONG):
        search.fit(matrix, labels)


def _play(arms: list[ArmRun], script: Script) -> ScriptLog:
    from sklearn.model_selection import GridSearchCV

    log = ScriptLog([], [], [])
    searches = [GridSearchCV(None, {}, refit=False, error_score="raise") for _ in arms]
    used = [arm.index if script == "separate" else 0 for arm in arms]
    results: list[Any] = []

    def show(arm: ArmRun) -> None:
        search = searches[used[arm.index]]
        log.events.append(("print", arm.index, used[arm.index] + 1))
        log.printed.append(float(search.best_score_))
        # Each fit leaves a new `cv_results_`, so its identity tells whose score this is.
        log.sources.append([each is search.cv_results_ for each in results].index(True))

    for arm in arms:
        channel.progress("Running the script", arm.index, len(arms))
        _fit(searches[used[arm.index]], arm)
        results.append(searches[used[arm.index]].cv_results_)
        log.events.append(("fit", arm.index, used[arm.index] + 1))
        if script != "shared_late":
            show(arm)
    for arm in arms[len(log.printed) :]:
        show(arm)
    return log


def _log(run: Run, script: Script) -> ScriptLog:
    key = "script-" + digest([arm.key for arm in run.arms], script)
    return store.persist(key, ScriptLog, lambda: _play(run.arms, script))


def _same_matrix(a: ArmRun, b: ArmRun) -> bool:
    first, second = (sparse.csr_array(arm.features.matrix) for arm in (a, b))
    return bool(first.shape == second.shape and not (first != second).nnz)


@probe
def fault(run: Run, script: Script = "separate") -> Value:
    """The first check that fails: `same_matrix`, `different_splits`, `wrong_fit`, or `nothing`."""
    if _same_matrix(*run.pair):
        return word("same_matrix")
    if not are_paired(*run.pair):
        return word("different_splits")
    if _log(run, script).sources != [arm.index for arm in run.arms]:
        return word("wrong_fit")
    return word("nothing")


@probe
def printed(arm: ArmRun, script: Script = "separate") -> Value:
    """The score that the script printed under this arm's label."""
    score = _log(arm.run, script).printed[arm.index]
    return Value(score, f"{score:.4f}")


@probe
def printout(run: Run, script: Script = "separate") -> Bars:
    """The score that the script printed under each arm's label."""
    scores = [(arm, printed(arm, script)) for arm in run.arms]
    bars = tuple(Bar(arm.title, score.value, score.text, arm=arm.index) for arm, score in scores)
    return Bars(bars, title="The best scores, as the script printed them")


@probe
def shapes(run: Run) -> Table:
    """Each arm's rows, columns and non-zero cells."""
    rows = tuple(
        (arm.title, *(whole(size).text for size in arm.features.matrix.shape), nonzeros(arm).text)
        for arm in run.arms
    )
    return Table(("", "rows", "columns", "non-zero cells"), rows, title="The matrices")


@probe
def split_sizes(run: Run) -> Table:
    """How many documents each arm trains and tests on, and the number of its splits."""
    rows = []
    for arm in run.arms:
        train, test = np.mean([[*map(len, parts)] for parts in arm.splits], axis=0)
        sizes = whole(train).text, percent(train / (train + test)).text, whole(test).text
        rows.append((arm.title, *sizes, str(len(arm.splits))))
    header = ("", "trained on", "share", "tested on", "splits")
    return Table(header, tuple(rows), title="The documents in each split")


@probe
def fit_log(run: Run, script: Script = "separate") -> Lines:
    """Each fit of a search object and each score printed from one, in the order they happened."""
    lines = []
    for number, (action, index, search) in enumerate(_log(run, script).events, 1):
        arm = run.arms[index]
        name, score = arm.name.upper(), printed(arm, script).text
        text = (
            f"fit search {search} on the matrix of {name}"
            if action == "fit"
            else f"print the best score of search {search} as {name}'s: {score}"
        )
        lines.append((str(number), text))
    return Lines(tuple(lines), title="What the script did, in order")
