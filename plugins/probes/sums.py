"""The sums behind a label and behind a verdict, written out for a beginner to follow."""

from typing import Any

import numpy as np

from tutor import (
    ArmView,
    Lines,
    Probe,
    RunView,
    Table,
    TutorError,
    Value,
    decimal,
    hookimpl,
    number,
    percent,
)

from ._documents import in_class


def _weights(arm: ArmView) -> tuple[Any, float]:
    """Each column's weight, and the starting weight. Positive is towards the second class."""
    model = arm.model
    if not hasattr(model, "coef_") or len(model.classes_) != 2:
        raise TutorError("One sum decides only between two classes, in a model such as logreg.")
    return model.coef_[0], float(model.intercept_[0])


def weighted_sum(arm: ArmView, text: str) -> Value:
    """The starting weight plus each cell times its weight. Above 0, the last class wins."""
    weights, start = _weights(arm)
    total = float(start + arm.row(text) @ weights)
    return Value(total, f"{total:+.2f}")


def weight_table(arm: ArmView, text: str = "") -> Table:
    """The starting weight, and the weights of a text's columns or else of the first eight."""
    weights, start = _weights(arm)
    columns = np.flatnonzero(arm.row(text)) if text else range(min(len(weights), 8))
    header = ("", "start", *(arm.names[column] for column in columns))
    row = ("weight", f"{start:+.2f}", *(f"{weights[column]:+.2f}" for column in columns))
    return Table(header, (row,), title=f"Above 0 is towards {arm.documents.classes[-1]}")


def worked_sum(arm: ArmView, text: str) -> Lines:
    """A new text's label, from each cell times its weight to the sum."""
    (weights, start), row = _weights(arm), arm.row(text)
    lines = [("start", f"{start:+.2f}")]
    for column in np.flatnonzero(row):
        cell, weight = row[column], weights[column]
        product = f"{number(cell).text} x {weight:+.2f} = {cell * weight:+.2f}"
        lines.append((arm.names[column], product))
    label = arm.ask("label", text).text
    lines.append(("sum", f"{weighted_sum(arm, text).text}, so the label is {label}"))
    return Lines(tuple(lines), title=text, note="The numbers are rounded.")


def label_share(arm: ArmView, term: str, label: str | None = None) -> Value:
    """Of the documents that hold a term, the percentage that have a label: by default the last."""
    holders = arm.matrix[:, [arm.column(term)]].nonzero()[0]
    return percent(in_class(arm.documents, label)[holders].mean())


def gap_range(run: RunView) -> Value:
    """The highest gap on any split minus the lowest."""
    a, b = run.pair
    if not run.is_paired:
        raise TutorError("A and B are not tested on the same splits, so a split has no gap.")
    return decimal(np.ptp(np.subtract(b.scores, a.scores)))


@hookimpl
def register_probes() -> list[Probe]:
    text = {"text": "great price"}
    return [
        Probe(
            weighted_sum,
            "model",
            example_options=text,
            usual="model.decision_function(vectorizer.transform([{text}]))[0]",
        ),
        Probe(weight_table, "model", example_options=text),
        Probe(worked_sum, "model", example_options=text),
        Probe(
            label_share, "features", seed=False, unit="percent", example_options={"term": "easy"}
        ),
        Probe(gap_range, "splits"),
    ]
