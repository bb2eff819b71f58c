"""Precision and recall when a class is given from some probability on, over all the test parts."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tutor import ArmView, Curve, Probe, Series, Table, TutorError, Value, decimal, hookimpl

from ._documents import class_number
from ._probabilities import USUAL_CHANCES, log_probabilities

RECALLS = tuple(tenths / 10 for tenths in range(1, 11))
PLACES = 6
"""Stored probabilities are this exact. Without rounding, 1 - 0.6 would miss a threshold of 0.4."""


def _defined(arm: ArmView, numbers: Any) -> Any:
    """The same numbers, unless one is NaN."""
    if np.isnan(numbers).any():
        raise TutorError(
            f"{arm.model_name} gives no probability for some of the test documents, "
            "so they cannot be compared with a threshold."
        )
    return numbers


def _probabilities(arm: ArmView, index: int) -> Any:
    if arm.sureness is None:
        raise TutorError(f"{arm.model_name} gives no probabilities. Use a model such as logreg.")
    if len(arm.tested.classes) == 2:
        sureness = arm.sureness.astype(float)
        found = np.where(arm.predictions == index, sureness, 1 - sureness)
    else:
        found = np.exp(log_probabilities(arm)[:, index])
    return _defined(arm, found).round(PLACES)


def _rates(arm: ArmView, threshold: float, label: str | None) -> tuple[int, Value, Value]:
    """How many tests reach the threshold, and the precision and the recall that follow."""
    if not 0 <= threshold <= 1:
        raise ValueError(f"threshold={threshold} must be from 0 to 1.")
    index = class_number(arm.tested, label)
    given, belongs = _probabilities(arm, index) >= threshold, arm.tested.labels == index
    return int(given.sum()), arm.share_among(belongs, given), arm.share_among(given, belongs)


def precision_at(arm: ArmView, threshold: float = 0.5, label: str | None = None) -> Value:
    """A class's precision if it is given at that probability or more; by default, the last's."""
    _, precision, _ = _rates(arm, threshold, label)
    return precision


def recall_at(arm: ArmView, threshold: float = 0.5, label: str | None = None) -> Value:
    """A class's recall if it is given at that probability or more; by default, the last's."""
    _, _, recall = _rates(arm, threshold, label)
    return recall


def threshold_table(
    arm: ArmView,
    label: str | None = None,
    thresholds: tuple[float, ...] = (0.1, 0.3, 0.5, 0.7, 0.9),
) -> Table:
    """At each threshold: how many tests are given a class, and its precision and recall."""
    rows = []
    for threshold in thresholds:
        given, precision, recall = _rates(arm, threshold, label)
        rows.append((f"{threshold:g}", f"{given:,}", precision.text, recall.text))
    name = arm.tested.classes[class_number(arm.tested, label)]
    header = ("threshold", "given the label", "precision", "recall")
    return Table(header, tuple(rows), title=f"{arm.title}: the class '{name}'")


def _ranking(arm: ArmView, index: int) -> tuple[Any, Any]:
    """Whether each test belongs to the class, and a number that is higher if the model says so."""
    belongs = arm.tested.labels == index
    if not belongs.any():
        raise TutorError(f"No test document has the class '{arm.tested.classes[index]}'.")
    if len(arm.tested.classes) != 2:
        return belongs, _probabilities(arm, index)
    # An SVM has leanings too, and they still differ where two probabilities both round to 1.
    leanings = _defined(arm, arm.leanings)
    return belongs, leanings if index == 1 else -leanings


def average_precision(arm: ArmView, label: str | None = None) -> Value:
    """The precision-recall curve as one number: the mean precision, over all its recalls."""
    from sklearn.metrics import average_precision_score

    return decimal(average_precision_score(*_ranking(arm, class_number(arm.tested, label))))


def precision_recall_curve(arm: ArmView, label: str | None = None) -> Curve:
    """A class's precision at the highest threshold that reaches each tenth of recall."""
    from sklearn import metrics

    index = class_number(arm.tested, label)
    belongs, ranks = _ranking(arm, index)
    precisions, recalls, _ = metrics.precision_recall_curve(belongs, ranks)
    # The thresholds rise, so the last point that reaches a recall has the highest one.
    values = tuple(float(precisions[recalls >= wanted][-1]) for wanted in RECALLS)
    share = float(belongs.mean())
    return Curve(
        "recall",
        "precision",
        tuple(f"{wanted:.1f}" for wanted in RECALLS),
        (Series(arm.title, values, arm=arm.index),),
        baseline=share,
        title=f"Precision and recall of '{arm.tested.classes[index]}'",
        note=f"Guessing would have a precision of {share:.2f}.",
    )


def _usual(function: str) -> Callable[..., str]:
    return lambda *_, **__: (
        f"""
        from sklearn.metrics import {function}
        {USUAL_CHANCES}
        belongs = np.equal(labels, {{class_name}})
        {function}(belongs, chances[:, {{label}}] >= {{threshold}})
    """
    )


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(precision_at, "splits", unit="fraction", usual=_usual("precision_score")),
        Probe(recall_at, "splits", unit="fraction", usual=_usual("recall_score")),
        Probe(average_precision, "splits", unit="fraction"),
        Probe(threshold_table, "splits"),
        Probe(precision_recall_curve, "splits"),
    ]
