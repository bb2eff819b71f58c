"""Whether a model can be fitted at all, and how sure it then is about the test parts."""

from typing import Any

import numpy as np

from tutor.engine.model.figures import Bar, Bars, Lines, Table
from tutor.engine.model.records import Value
from tutor.engine.worker.fitting.models import fit_model, model_input, split_input
from tutor.engine.worker.probes import probe
from tutor.engine.worker.probes._values import percent, yes_no
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text.features import fit_features
from tutor.errors import TutorError

SURE = 0.99
_BANDS = {"under 90%": 0.0, "90% to 99%": 0.9, "99% or more": SURE}


def _refusal(arm: ArmRun) -> str:
    # Outside the `try`: a fault of the data or the pipeline is an error, not an answer.
    model, labels = arm.point.model, arm.whole.labels()
    matrix = model_input(model, arm.features.matrix)
    try:
        fit_model(model, matrix, labels, arm.experiment.seed)
    except TutorError as error:
        return str(error)
    return ""


@probe
def trains(arm: ArmRun) -> Value:
    """Whether the model accepts the matrix: `yes` or `no`."""
    return yes_no(not _refusal(arm))


@probe
def training_report(arm: ArmRun) -> Lines:
    """The range of the matrix's cells, and what the model said when it was given them."""
    matrix = arm.features.matrix
    cells = f"from {matrix.min():.3g} to {matrix.max():.3g}"
    said = ("refused", refusal) if (refusal := _refusal(arm)) else ("fitted", "with no complaint")
    return Lines((("cells", cells), said), title=f"{arm.point.model.name} on {arm.title}")


def _tests(arm: ArmRun) -> tuple[Any, Any]:
    """Each tested document's log probability for each class, and whether it was labelled right."""

    def make() -> tuple[Any, Any]:
        model, labels, seed = arm.point.model, arm.documents.labels(), arm.experiment.seed
        logs = np.full(
            (sum(len(test) for _, test in arm.splits), len(arm.documents.facts.classes)), -np.inf
        )
        start = 0
        for train, test in arm.splits:
            x_train, x_test = split_input(model, *_matrices(arm, train, test))
            fitted = fit_model(model, x_train, labels[train], seed)
            if not hasattr(fitted, "predict_log_proba"):
                raise TutorError(f"{model.name} gives no probabilities.")
            with np.errstate(invalid="ignore", divide="ignore"):
                logs[start : start + len(test), fitted.classes_] = fitted.predict_log_proba(x_test)
            start += len(test)
        return logs, logs.argmax(axis=1) == np.concatenate([labels[test] for _, test in arm.splits])

    arm.check()
    return store.remember(f"probabilities-{arm.key}", make)


def _matrices(arm: ArmRun, train: Any, test: Any) -> tuple[Any, Any]:
    if arm.experiment.fit_on == "all":
        return arm.features.matrix[train], arm.features.matrix[test]
    features = fit_features(arm.recipe, arm.documents, arm.experiment.seed, train, test)
    return features.matrix, features.others


@probe
def undefined_share(arm: ArmRun) -> Value:
    """The percentage of tested documents whose probabilities are NaN."""
    return percent(np.isnan(_tests(arm)[0]).any(axis=1).mean())


@probe
def veto_bars(arm: ArmRun) -> Bars:
    """How many tested documents had no class, some classes or all of them at exactly zero."""
    logs = _tests(arm)[0]
    every = np.isnan(logs).any(axis=1)
    some = np.isneginf(logs).any(axis=1) & ~every
    groups = {"no class": ~every & ~some, "some, not all": some, "every class: NaN": every}
    bars = tuple(
        Bar(label, int(chosen.sum()), f"{chosen.sum():,}", percent(chosen.mean()).text)
        for label, chosen in groups.items()
    )
    return Bars(bars, title="Test documents, by the classes whose product is 0")


def _confidence(arm: ArmRun) -> Any:
    """The probability given to the chosen class; NaN, which is in no band, where undefined."""
    return np.exp(_tests(arm)[0].max(axis=1))


@probe
def sure_share(arm: ArmRun) -> Value:
    """The percentage of tested documents about which the model is at least 99% sure."""
    return percent((_confidence(arm) >= SURE).mean())


@probe
def sure_accuracy(arm: ArmRun) -> Value:
    """Of the tested documents about which the model is at least 99% sure, the percentage right."""
    if not (sure := _confidence(arm) >= SURE).any():
        raise TutorError(f"{arm.point.model.name} is never {SURE:.0%} sure on {arm.data.name}.")
    return percent(_tests(arm)[1][sure].mean())


@probe
def certainty(arm: ArmRun) -> Table:
    """How sure the model said it was, against how often it was right."""
    confidence, right = _confidence(arm), _tests(arm)[1]
    floors, rows = [*_BANDS.values(), np.inf], []
    for label, low, high in zip(_BANDS, floors, floors[1:], strict=False):
        inside = (confidence >= low) & (confidence < high)
        share = percent(right[inside].mean()).text if inside.any() else "-"
        rows.append((label, f"{inside.sum():,}", share))
    return Table(("how sure", "test documents", "right"), tuple(rows), title=arm.title)
