"""How a model does on a part of its tests: a range of a column, or the copies of training texts."""

import math
from collections import Counter
from itertools import compress, pairwise
from typing import Any

import numpy as np

from tutor import ArmView, Lines, Probe, Table, Value, excerpt, hookimpl, percent

from ._documents import column_values, in_class


def _is_right(arm: ArmView) -> Any:
    return arm.predictions == arm.tested.labels


def _inside(arm: ArmView, column: str, low: float, high: float) -> Any:
    values = column_values(arm.tested, column)
    if low >= high:
        raise ValueError(f"a range must rise, and {low:g} to {high:g} does not.")
    return (low <= values) & (values < high)


def slice_accuracy(arm: ArmView, column: str, low: float, high: float) -> Value:
    """The accuracy on the tests whose value in a column is from `low` to under `high`."""
    return arm.share_among(_is_right(arm), _inside(arm, column, low, high))


def slice_recall(arm: ArmView, label: str, column: str, low: float, high: float) -> Value:
    """A class's recall on the tests whose value in a column is from `low` to under `high`."""
    among = _inside(arm, column, low, high) & in_class(arm.tested, label)
    return arm.share_among(_is_right(arm), among)


def slice_share(arm: ArmView, label: str, column: str, low: float, high: float) -> Value:
    """Of the tests whose value in a column is in that range, the share that have a label."""
    return arm.share_among(in_class(arm.tested, label), _inside(arm, column, low, high))


def _range_name(low: float, high: float) -> str:
    if low == -math.inf:
        return f"under {high:g}"
    return f"{low:g} or more" if high == math.inf else f"{low:g} to under {high:g}"


def slice_table(arm: ArmView, label: str, column: str, edges: tuple[float, ...]) -> Table:
    """The tests, cut at some values of a column: a class's share, the accuracy and its recall."""
    if not edges:
        raise ValueError("edges must hold at least one value.")
    rows = tuple(
        (
            _range_name(low, high),
            f"{_inside(arm, column, low, high).sum():,}",
            slice_share(arm, label, column, low, high).text,
            slice_accuracy(arm, column, low, high).text,
            slice_recall(arm, label, column, low, high).text,
        )
        for low, high in pairwise([-math.inf, *edges, math.inf])
    )
    header = (column, "tests", f"share of {label}", "accuracy", f"recall of {label}")
    return Table(header, rows, title=arm.title)


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _is_copy(arm: ArmView) -> Any:
    """For each test, whether its training part has the same text, apart from case and spaces."""
    texts, tested = [*map(_folded, arm.training.texts)], [*map(_folded, arm.tested.texts)]
    found: list[bool] = []
    for train, test in arm.splits:
        seen, start = {texts[row] for row in train.tolist()}, len(found)
        found += [text in seen for text in tested[start : start + len(test)]]
    return np.array(found)


def copied_share(arm: ArmView) -> Value:
    """The percentage of the tests that have a copy in their training part."""
    return percent(_is_copy(arm).mean())


def copy_accuracy(arm: ArmView, copied: bool = True) -> Value:
    """The accuracy on the tests that have a copy in their training part, or else on the others."""
    return arm.share_among(_is_right(arm), _is_copy(arm) == copied)


def unmet_copy_accuracy(arm: ArmView) -> Value:
    """As `copy_accuracy`, from models trained without those copies, on the whole data's matrix."""
    documents, predicted = arm.documents, []
    texts = [*map(_folded, documents.texts)]
    for train, test in arm.splits:
        tested = {texts[row] for row in test.tolist()}
        kept = [row for row in train.tolist() if texts[row] not in tested]
        model = arm.fit(arm.matrix[kept], documents.labels[kept])
        predicted.append(model.predict(arm.model_input(arm.matrix[test])))
    return arm.share_among(np.concatenate(predicted) == arm.tested.labels, _is_copy(arm))


def copy_ceiling(arm: ArmView) -> Value:
    """The highest `copy_accuracy` that is possible when all copies of a text get one label."""
    tested, copied = arm.tested, _is_copy(arm)
    texts = [*map(_folded, tested.texts)]
    pairs = Counter(compress(zip(texts, tested.labels.tolist(), strict=True), copied))
    commonest: dict[str, int] = {}
    for (text, label), _ in pairs.most_common():
        commonest.setdefault(text, label)
    best = np.array([commonest.get(text, -1) for text in texts])
    return arm.share_among(best == tested.labels, copied)


def commonest_texts(arm: ArmView, count: int = 5) -> Table:
    """The texts with the most copies, and how many of those each class has."""
    documents = arm.documents
    texts = [*map(_folded, documents.texts)]
    rows = []
    for text, copies in Counter(texts).most_common(count):
        labels = Counter(documents.labels[[each == text for each in texts]].tolist())
        classes = ", ".join(f"{n:,} {documents.classes[i]}" for i, n in labels.most_common(3))
        rows.append((excerpt(text, 40), f"{copies:,}", classes))
    return Table(("text", "copies", "labels"), tuple(rows), title="The commonest texts")


def missed(arm: ArmView, label: str, count: int = 5) -> Lines:
    """The shortest test documents of a class that were given another label."""
    tested = arm.tested
    places = np.flatnonzero(in_class(arm.tested, label) & ~_is_right(arm)).tolist()
    given = {tested.texts[place]: tested.classes[arm.predictions[place]] for place in places}
    shortest = sorted(given, key=lambda text: (len(text), text))[:count]
    return Lines(
        tuple((f"model said {given[text]}", excerpt(text, 100)) for text in shortest),
        title=f"{arm.title}: the shortest mistakes in the class '{label}'",
        note="" if shortest else "There were no mistakes.",
    )


_USUAL_RIGHT = "is_right = cross_val_predict(model, texts, labels, cv=splits) == labels"


def _usual_slice(arm: ArmView, label: str | None = None, **_: object) -> str | None:
    if arm.reads != "columns":
        return None
    among = "inside" if label is None else "inside & np.equal(labels, {class_name})"
    return f"""
        {_USUAL_RIGHT}
        inside = [{{low}} <= row[{{column}}] < {{high}} for row in rows]
        is_right[{among}].mean()
    """


def _usual_copies(arm: ArmView, copied: bool = True) -> str | None:
    if arm.reads != "text":
        return None
    name = "accuracy_on_copies" if copied else "accuracy_on_new_texts"
    return f"""
        {_USUAL_RIGHT}
        folded = [" ".join(text.casefold().split()) for text in texts]
        is_copy = np.zeros(len(texts), dtype=bool)
        for train, test in splits.split(texts, labels):
            seen = {{{{folded[i] for i in train}}}}
            is_copy[test] = [folded[i] in seen for i in test]
        {name} = is_right[{"is_copy" if copied else "~is_copy"}].mean()
        {name}
    """


@hookimpl
def register_probes() -> list[Probe]:
    def on_adult(function: Any, unit: Any = "", usual: Any = "", **options: object) -> Probe:
        return Probe(
            function,
            "splits",
            unit=unit,
            example_options={"column": "age", **options},
            example_pipeline="numbers(scale=True)",
            example_data="adult",
            usual=usual,
        )

    return [
        on_adult(slice_accuracy, "fraction", low=30, high=50, usual=_usual_slice),
        on_adult(slice_recall, "fraction", label=">50K", low=30, high=50, usual=_usual_slice),
        on_adult(slice_share, "fraction", label=">50K", low=30, high=50),
        on_adult(slice_table, label=">50K", edges=(30, 50)),
        Probe(copied_share, "splits", unit="percent"),
        Probe(
            copy_accuracy,
            "splits",
            unit="fraction",
            example_options={"copied": False},
            usual=_usual_copies,
        ),
        Probe(unmet_copy_accuracy, "splits", unit="fraction"),
        Probe(copy_ceiling, "splits", unit="fraction"),
        Probe(commonest_texts, "nothing", seed=False),
        Probe(missed, "splits", example_options={"label": "pos"}),
    ]
