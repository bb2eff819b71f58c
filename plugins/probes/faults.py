"""A comparison as a hand-written script would run it, and the evidence of what went wrong.

The script fits a real `GridSearchCV` to each arm's matrix, and prints a score under each arm's
label. A wrong pipeline or split is put in through the arms. `script` says how it uses the search:

- "separate": each arm has its own search object
- "shared": one object serves all, and is read straight after each fit
- "shared_late": one object serves all, and is read only when all the fits are done
"""

from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from tutor import (
    ArmView,
    Bar,
    Bars,
    Lines,
    Probe,
    RunView,
    Table,
    TutorError,
    Value,
    hookimpl,
    percent,
    whole,
    word,
)

Script = Literal["separate", "shared", "shared_late"]


@dataclass(frozen=True)
class ScriptLog:
    events: list[tuple[str, int, int]]
    """In order: "fit" or "print", the arm's index, and the number of the search object."""
    printed: list[float]
    """The score printed under each arm's label."""
    sources: list[int]
    """For each printed score, the index of the arm whose fit made it."""


def _fit(search: Any, arm: ArmView) -> None:
    if not arm.has_one_matrix:
        raise TutorError(
            "The script builds each arm's matrix once, before its grid search. "
            'Set fit_on to "all", and give lists of values to the model only.'
        )
    estimators = arm.grid()
    search.estimator, search.cv, search.scoring = estimators[0], arm.splits, arm.metric
    search.param_grid = [
        {name: [value] for name, value in each.get_params(deep=False).items()}
        for each in estimators
    ]
    search.fit(arm.model_input(arm.matrix), arm.documents.labels)


def _play(arms: list[ArmView], script: Script) -> ScriptLog:
    from sklearn.model_selection import GridSearchCV

    log = ScriptLog([], [], [])
    searches = [GridSearchCV(None, {}, refit=False, error_score="raise") for _ in arms]
    used = [arm.index if script == "separate" else 0 for arm in arms]
    results: list[Any] = []

    def show(arm: ArmView) -> None:
        search = searches[used[arm.index]]
        log.events.append(("print", arm.index, used[arm.index] + 1))
        log.printed.append(float(search.best_score_))
        # Each fit leaves a new `cv_results_`, so its identity tells whose score this is.
        log.sources.append(next(i for i, each in enumerate(results) if each is search.cv_results_))

    for arm in arms:
        arm.run.progress("Running the script", arm.index, len(arms))
        _fit(searches[used[arm.index]], arm)
        results.append(searches[used[arm.index]].cv_results_)
        log.events.append(("fit", arm.index, used[arm.index] + 1))
        if script != "shared_late":
            show(arm)
    if script == "shared_late":
        for arm in arms:
            show(arm)
    return log


def _log(run: RunView, script: Script) -> ScriptLog:
    kept = run.remember(script, lambda: asdict(_play(run.arms, script)), on_disk=True)
    return ScriptLog(**kept)


def _same_matrix(a: ArmView, b: ArmView) -> bool:
    from scipy import sparse

    first, second = (sparse.csr_array(arm.matrix) for arm in (a, b))
    return bool(first.shape == second.shape and not (first != second).nnz)


def fault(run: RunView, script: Script = "separate") -> Value:
    """The first check that fails: `same_matrix`, `different_splits`, `wrong_fit`, or `nothing`."""
    if _same_matrix(*run.pair):
        return word("same_matrix")
    if not run.is_paired:
        return word("different_splits")
    if _log(run, script).sources != [arm.index for arm in run.arms]:
        return word("wrong_fit")
    return word("nothing")


def printed(arm: ArmView, script: Script = "separate") -> Value:
    """The score that the script printed under this arm's label."""
    score = _log(arm.run, script).printed[arm.index]
    return Value(score, f"{score:.4f}")


def printout(run: RunView, script: Script = "separate") -> Bars:
    """The score that the script printed under each arm's label."""
    scores = [(arm, printed(arm, script)) for arm in run.arms]
    bars = tuple(Bar(arm.title, score.value, score.text, arm=arm.index) for arm, score in scores)
    return Bars(bars, title="The best scores, as the script printed them")


def shapes(run: RunView) -> Table:
    """Each arm's rows, columns and non-zero cells."""
    rows = tuple(
        (arm.title, *(whole(size).text for size in arm.matrix.shape), arm.ask("nonzeros").text)
        for arm in run.arms
    )
    return Table(("", "rows", "columns", "non-zero cells"), rows, title="The matrices")


def split_sizes(run: RunView) -> Table:
    """How many documents each arm trains and tests on, and the number of its splits."""
    rows = []
    for arm in run.arms:
        train, test = np.mean([[*map(len, parts)] for parts in arm.splits], axis=0)
        sizes = whole(train).text, percent(train / (train + test)).text, whole(test).text
        rows.append((arm.title, *sizes, str(len(arm.splits))))
    header = ("", "trained on", "share", "tested on", "splits")
    return Table(header, tuple(rows), title="The documents in each split")


def fit_log(run: RunView, script: Script = "separate") -> Lines:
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


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(fault, "splits"),
        Probe(printed, "splits", unit="fraction"),
        Probe(printout, "splits"),
        Probe(shapes, "features"),
        Probe(split_sizes, "splits"),
        Probe(fit_log, "splits"),
    ]
