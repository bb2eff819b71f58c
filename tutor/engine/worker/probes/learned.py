"""What a model learned from the whole data, and how it labels a new text."""

from typing import Any

import msgspec
import numpy as np

from tutor.api import hookimpl
from tutor.engine.model.figures import Bar, Bars, Group, Groups
from tutor.engine.model.records import Value
from tutor.engine.model.values import decimal, listed, signed, word
from tutor.engine.worker.probing.columns import (
    class_index,
    column_names,
    dense,
    largest,
    model_classes,
    required,
    tokens_after,
)
from tutor.engine.worker.run import ArmRun
from tutor.errors import TutorError
from tutor.probe_api import Probe


def _weights(arm: ArmRun) -> Any:
    """How far each column pushes towards each class, a row for each; None if the model has none."""
    if hasattr(arm.model, "coef_"):
        weights = dense(arm.model.coef_)
        if len(weights) > 1 and hasattr(arm.model, "n_support_"):
            return None  # SVC has a row for each pair of classes.
        return np.vstack([-weights, weights]) if len(weights) == 1 else weights
    logs = getattr(arm.model, "feature_log_prob_", None)
    if not isinstance(logs, np.ndarray):
        return None
    logs = np.maximum(logs, -50)  # Unsmoothed, a zero probability is minus infinity.
    return logs - (logs.sum(axis=0) - logs) / (len(logs) - 1)


def _class_weights(arm: ArmRun, label: str | None) -> tuple[str, Any]:
    if (weights := _weights(arm)) is None:
        raise TutorError(f"{arm.point.model.name} gives its features no weights.")
    index = class_index(arm, label)
    return model_classes(arm)[index], weights[index]


def weight(arm: ArmRun, name: str, label: str | None = None) -> Value:
    """A column's weight towards a class: by default the last, such as `pos`."""
    return signed(_class_weights(arm, label)[1][required(arm, arm.features.names, name)])


def weight_size(arm: ArmRun, name: str, label: str | None = None) -> Value:
    """A column's weight without its sign."""
    return decimal(abs(weight(arm, name, label).value))


def weight_bars(arm: ArmRun, names: tuple[str, ...], label: str | None = None) -> Bars:
    """Some columns' weights."""
    values = [weight(arm, name, label) for name in names]
    bars = (Bar(name, each.value, each.text) for name, each in zip(names, values, strict=True))
    return Bars(tuple(bars), title=f"Weight towards '{_class_weights(arm, label)[0]}'")


def strongest_for(arm: ArmRun, label: str | None = None, count: int = 1) -> Value:
    """The column that pushes hardest towards a class or, with a `count`, a list of them."""
    names = column_names(arm)
    found = [names[index] for index in largest(_class_weights(arm, label)[1], count)]
    return word(found[0]) if count == 1 else listed(found)


def strongest(arm: ArmRun, count: int = 10) -> Groups:
    """The strongest words for each class."""
    heads, weights = model_classes(arm), _weights(arm)
    if weights is None:
        if not hasattr(arm.model, "feature_importances_"):
            return Groups((), 0, note=f"{arm.point.model.name} gives its features no weights.")
        heads, weights = ["most used"], [arm.model.feature_importances_]
    names = column_names(arm)
    members = [tuple(names[index] for index in largest(row, count)) for row in weights]
    groups = tuple(Group(head, each, len(each)) for head, each in zip(heads, members, strict=True))
    title = f"Strongest features of {arm.title}"
    return Groups(groups, len(groups), noun="classes", link=":", title=title)


def _input(arm: ArmRun, text: str) -> Any:
    from tutor.engine.worker.fitting.models import model_input

    return model_input(arm.point.model, arm.transform([text]))


def label(arm: ArmRun, text: str) -> Value:
    """The label that the model gives a new text."""
    from tutor.engine.worker.fitting.models import predict

    index = predict(arm.point.model, arm.model, _input(arm, text), arm.whole)[0]
    return word(arm.whole.facts.classes[index])


def probability(arm: ArmRun, text: str, label: str | None = None) -> Value:
    """The probability that the model gives a class, for a new text; null where it is undefined."""
    if not hasattr(arm.model, "predict_proba"):
        raise TutorError(f"{arm.point.model.name} gives no probabilities.")
    with np.errstate(invalid="ignore"):
        value = arm.model.predict_proba(_input(arm, text))[0, class_index(arm, label)]
    return Value(None, "NaN") if np.isnan(value) else decimal(value)


def deciding(arm: ArmRun, text: str, count: int = 8) -> Bars:
    """The features of a new text that pushed most for or against the label it got."""
    chosen, row = label(arm, text).value, dense(_input(arm, text))[0]
    used, index = np.flatnonzero(row), class_index(arm, chosen)
    if (weights := _weights(arm)) is not None:
        pushes = row[used] * weights[index, used]
    elif hasattr(arm.model, "predict_proba") and len(used):
        # Without weights: how much likelier the label is with each feature than without it.
        used = used[largest(abs(row[used]), 200)]
        without = np.tile(row, (len(used) + 1, 1))
        without[np.arange(len(used)) + 1, used] = 0
        likelihood = arm.model.predict_proba(without)[:, index]
        pushes = likelihood[0] - likelihood[1:]
    else:
        used, pushes = used[:0], np.zeros(0)
    names = column_names(arm)
    order = sorted(largest(abs(pushes), count), key=lambda i: -pushes[i])
    return Bars(
        tuple(Bar(names[used[i]], float(pushes[i]), signed(pushes[i]).text) for i in order),
        title=f"For (+) and against (-) '{chosen}'",
        note=_ignored(arm, text)
        if row.any()
        else "None of its words has a column, so the model can only guess.",
    )


def _ignored(arm: ArmRun, text: str) -> str:
    counter, terms = arm.features.counter, arm.features.terms
    if (
        counter is None
        or terms is None
        or (counter.analyzer, counter.ngram_range[0]) != ("word", 1)
    ):
        return ""
    tokens, known = tokens_after(arm, arm.recipe.techniques, [text])[0], set(terms)
    unknown = [token for token in dict.fromkeys(tokens) if token not in known]
    return f"Ignored, for lack of a column: {listed(unknown).text}." if unknown else ""


def reasoning(arm: ArmRun, text: str, first_split: bool = False) -> Value:
    """A new text's tokens, row, pulls and label, from a model of all the data or of one split."""
    from tutor.engine.worker.probing.reasoning import reason

    found = reason(arm, text, first_split)
    return Value(msgspec.to_builtins(found), found.label)


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(weight, "model", usual="model.coef_[{label}, vectorizer.vocabulary_[{name}]]"),
        Probe(
            weight_size, "model", usual="abs(model.coef_[{label}, vectorizer.vocabulary_[{name}]])"
        ),
        Probe(weight_bars, "model"),
        Probe(strongest_for, "model"),
        Probe(strongest, "model"),
        Probe(label, "model", usual="model.predict(vectorizer.transform([{text}]))[0]"),
        Probe(
            probability,
            "model",
            unit="fraction",
            usual="model.predict_proba(vectorizer.transform([{text}]))[0, {label}]",
        ),
        Probe(deciding, "model"),
        Probe(reasoning, "model", usual="model.predict(vectorizer.transform([{text}]))[0]"),
    ]
