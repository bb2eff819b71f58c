"""Whether a model can be fitted at all, and how sure it then is about the test parts."""

from typing import Any

import numpy as np

from tutor import (
    ArmView,
    Bar,
    Bars,
    Lines,
    Probe,
    Table,
    TutorError,
    Value,
    hookimpl,
    percent,
    yes_no,
)

from ._probabilities import USUAL_CHANCES, log_probabilities

SURE = 0.99
_BANDS = {"under 90%": 0.0, "90% to 99%": 0.9, "99% or more": SURE}


def _refusal(arm: ArmView) -> str:
    # Outside the `try`: a fault of the data or the pipeline is an error, not an answer.
    labels, matrix = arm.documents.labels, arm.model_input(arm.matrix)
    try:
        arm.fit(matrix, labels)
    except TutorError as error:
        return str(error)
    return ""


def trains(arm: ArmView) -> Value:
    """Whether the model accepts the matrix: `yes` or `no`."""
    return yes_no(not _refusal(arm))


def training_report(arm: ArmView) -> Lines:
    """The range of the matrix's cells, and what the model said when it was given them."""
    matrix = arm.matrix
    cells = f"from {matrix.min():.3g} to {matrix.max():.3g}"
    said = ("refused", refusal) if (refusal := _refusal(arm)) else ("fitted", "with no complaint")
    return Lines((("cells", cells), said), title=f"{arm.model_name} on {arm.title}")


def _is_right(arm: ArmView) -> Any:
    return log_probabilities(arm).argmax(axis=1) == arm.tested.labels


def undefined_share(arm: ArmView) -> Value:
    """The percentage of tested documents whose probabilities are NaN."""
    return percent(np.isnan(log_probabilities(arm)).any(axis=1).mean())


def veto_bars(arm: ArmView) -> Bars:
    """How many tested documents had no class, some classes or all of them at exactly zero."""
    logs = log_probabilities(arm)
    every = np.isnan(logs).any(axis=1)
    some = np.isneginf(logs).any(axis=1) & ~every
    groups = {"no class": ~every & ~some, "some, not all": some, "every class: NaN": every}
    bars = tuple(
        Bar(label, int(chosen.sum()), f"{chosen.sum():,}", percent(chosen.mean()).text)
        for label, chosen in groups.items()
    )
    return Bars(bars, title="Test documents, by the classes whose product is 0")


def _confidence(arm: ArmView) -> Any:
    """The probability given to the chosen class; NaN, which is in no band, where undefined."""
    return np.exp(log_probabilities(arm).max(axis=1))


def sure_share(arm: ArmView) -> Value:
    """The percentage of tested documents about which the model is at least 99% sure."""
    return percent((_confidence(arm) >= SURE).mean())


def sure_accuracy(arm: ArmView) -> Value:
    """Of the tested documents about which the model is at least 99% sure, the percentage right."""
    if not (sure := _confidence(arm) >= SURE).any():
        raise TutorError(f"{arm.model_name} is never {SURE:.0%} sure on {arm.documents.name}.")
    return percent(_is_right(arm)[sure].mean())


def _mixed_within_classes(arm: ArmView) -> Any:
    """The counts after the tokens of each class are given to its documents at random."""
    from scipy.sparse import coo_matrix

    cells = coo_matrix(arm.matrix)
    counts = cells.data.astype(int)
    if (counts != cells.data).any() or (counts < 0).any():
        raise TutorError(f"{arm.pipeline} does not give whole counts, so it has no tokens to mix.")
    rows, columns = np.repeat(cells.row, counts), np.repeat(cells.col, counts)
    labels, chance = arm.documents.labels[rows], np.random.default_rng(arm.seed)
    for label in np.unique(labels):
        inside = labels == label
        columns[inside] = chance.permutation(columns[inside])
    return coo_matrix((np.ones(len(rows)), (rows, columns)), shape=cells.shape).tocsr()


def independent_accuracy(arm: ArmView) -> Value:
    """As `sure_accuracy`, after mixing each class's tokens among its documents at random."""
    matrix, labels, right = _mixed_within_classes(arm), arm.documents.labels, []
    for train, test in arm.splits:
        model = arm.fit(matrix[train], labels[train])
        if not hasattr(model, "predict_proba"):
            raise TutorError(f"{arm.model_name} gives no probabilities.")
        with np.errstate(invalid="ignore", divide="ignore"):
            shares = model.predict_proba(arm.model_input(matrix[test]))
        is_right = model.classes_[shares.argmax(axis=1)] == labels[test]
        right.extend(is_right[shares.max(axis=1) >= SURE])
    if not right:
        raise TutorError(f"{arm.model_name} is never {SURE:.0%} sure of the mixed documents.")
    return percent(np.mean(right))


def certainty(arm: ArmView) -> Table:
    """How sure the model said it was, against how often it was right."""
    confidence, right = _confidence(arm), _is_right(arm)
    floors, rows = [*_BANDS.values(), np.inf], []
    for label, low, high in zip(_BANDS, floors, floors[1:], strict=False):
        inside = (confidence >= low) & (confidence < high)
        share = percent(right[inside].mean()).text if inside.any() else "-"
        rows.append((label, f"{inside.sum():,}", share))
    return Table(("how sure", "test documents", "right"), tuple(rows), title=arm.title)


_USUAL_TRAINS = """
try:
    model.fit(matrix, labels)
    trains = True
except ValueError:
    trains = False
trains
"""
_USUAL_UNDEFINED = f"{USUAL_CHANCES}\n100 * np.isnan(chances).any(axis=1).mean()"
_USUAL_SURE = f"""
{USUAL_CHANCES}
is_right = np.unique(labels)[chances.argmax(axis=1)] == labels
100 * is_right[chances.max(axis=1) >= {SURE}].mean()
"""


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(trains, "model", usual=lambda _: _USUAL_TRAINS),
        Probe(training_report, "model"),
        Probe(undefined_share, "splits", unit="percent", usual=lambda _: _USUAL_UNDEFINED),
        Probe(veto_bars, "splits"),
        Probe(sure_share, "splits", unit="percent"),
        Probe(sure_accuracy, "splits", unit="percent", usual=lambda _: _USUAL_SURE),
        Probe(independent_accuracy, "splits", unit="percent"),
        Probe(certainty, "splits"),
    ]
