"""Naive Bayes, with the sums written out."""

from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np

from tutor import (
    ArmView,
    Bar,
    Bars,
    Probe,
    Table,
    TutorError,
    Value,
    decimal,
    dense,
    excerpt,
    hookimpl,
    largest,
    percent,
)

SHOWN_WORDS = 12


def _counting_model(arm: ArmView) -> Any:
    return _if_counting(arm, arm.model)


def _if_counting(arm: ArmView, model: Any) -> Any:
    if not hasattr(model, "feature_count_") or not hasattr(model, "class_log_prior_"):
        raise TutorError(f"{arm.model_name} does not count words by class. Use naive Bayes.")
    if hasattr(model, "feature_all_"):
        raise TutorError(
            f"{arm.model_name} judges a class by the words of the other classes, "
            "so these sums do not describe it. Use naive_bayes."
        )
    return model


def _classes(arm: ArmView) -> list[str]:
    classes = arm.documents.classes
    return [classes[index] for index in arm.model.classes_]


def _amount(value: float) -> str:
    return f"{value:,.3f}".rstrip("0").rstrip(".")


def _chance(log: float) -> str:
    """From the logarithm, since the product for a long text is too small for a float."""
    if not np.isfinite(log):
        return "NaN" if np.isnan(log) else "0"
    rounded = Decimal(f"{Decimal(log).exp():.2e}").normalize()
    return f"{rounded:f}" if rounded >= Decimal("1e-7") else f"{rounded:e}"


def word_probability(arm: ArmView, name: str, label: str | None = None) -> Value:
    """The probability that naive Bayes gives a word in a class."""
    logs = _counting_model(arm).feature_log_prob_[arm.class_index(label)]
    return decimal(np.exp(logs[arm.column(name)]))


def tally(arm: ArmView, label: str, name: str | None = None) -> Value:
    """How many tokens naive Bayes counted in a class: all of them, or those of one word."""
    counts = _counting_model(arm).feature_count_[arm.class_index(label)]
    found = float(counts.sum() if name is None else counts[arm.column(name)])
    return Value(found, _amount(found))


def class_tallies(arm: ArmView, only: tuple[str, ...] = ()) -> Table:
    """What naive Bayes counted in each class: documents, tokens, and the commonest words."""
    model, names = _counting_model(arm), arm.names
    counts = model.feature_count_
    shown = [arm.column(name) for name in only]
    shown = shown or sorted(largest(counts.sum(axis=0), SHOWN_WORDS))
    rows = tuple(
        (label, *map(_amount, (documents, row.sum(), *row[shown])))
        for label, documents, row in zip(_classes(arm), model.class_count_, counts, strict=True)
    )
    return Table(("", "documents", "tokens", *(names[index] for index in shown)), rows)


def posterior(arm: ArmView, text: str) -> Table:
    """A new text's probability for each class, from the prior and each word's probability."""
    from scipy.special import softmax

    model, names = _counting_model(arm), arm.names
    row = dense(arm.transform([text]))[0]
    used, logs, prior = np.flatnonzero(row), model.feature_log_prob_, model.class_log_prior_
    totals = model.feature_count_.sum(axis=1)
    rows = [("prior", *map(_chance, prior))]
    for column in used[:SHOWN_WORDS]:
        fractions = (
            f"{_fraction(count, total, model.alpha, len(names))} = {_chance(log)}"
            for count, total, log in zip(
                model.feature_count_[:, column], totals, logs[:, column], strict=True
            )
        )
        times = "" if row[column] == 1 else f" ({_amount(row[column])} times)"
        rows.append((f"x {names[column]}{times}", *fractions))
    if len(rest := used[SHOWN_WORDS:]):
        rows.append((f"x {len(rest):,} more", *map(_chance, logs[:, rest] @ row[rest])))
    products = prior + logs[:, used] @ row[used]
    with np.errstate(invalid="ignore"):
        shares = softmax(products)
    rows.append(("product", *map(_chance, products)))
    rows.append(("posterior", *("NaN" if np.isnan(each) else f"{each:.3f}" for each in shares)))
    return Table(
        ("", *_classes(arm)),
        tuple(rows),
        marked_cells=() if np.isnan(shares).any() else ((len(rows) - 1, int(shares.argmax()) + 1),),
        title=f"'{excerpt(text, 40)}' with alpha={_amount(model.alpha)}",
    )


def _fraction(count: float, total: float, alpha: float, width: int) -> str:
    if not alpha:
        return f"{_amount(count)}/{_amount(total)}"
    return f"({_amount(count)}+{_amount(alpha)})/({_amount(total)}+{_amount(alpha * width)})"


def _added(arm: ArmView) -> float:
    model = _counting_model(arm)
    return float(model.alpha * model.feature_count_.shape[1])


def smoothing_share(arm: ArmView, label: str | None = None) -> Value:
    """The percentage of a class's total that smoothing made up."""
    real = _counting_model(arm).feature_count_[arm.class_index(label)].sum()
    return percent(_added(arm) / (real + _added(arm)))


def smoothing_bars(arm: ArmView) -> Bars:
    """Each class's real tokens, beside the counts that smoothing adds to each class."""
    totals = _counting_model(arm).feature_count_.sum(axis=1).tolist()
    sizes = [(f"real, in {name}", size) for name, size in zip(_classes(arm), totals, strict=True)]
    sizes.append(("added to each", _added(arm)))
    bars = tuple(Bar(label, size, _amount(size)) for label, size in sizes)
    return Bars(bars, title=f"What naive Bayes counts in all the data ({arm.title})")


def equal_totals_score(arm: ArmView) -> Value:
    """Naive Bayes's score when each class's counts are scaled to one total before smoothing."""
    scores = []
    for index, (_, test) in enumerate(arm.splits):
        model, matrix = arm.fit_split(index)
        counts = _if_counting(arm, model).feature_count_
        totals = counts.sum(axis=1, keepdims=True)
        if not model.alpha or not totals.all():
            raise TutorError("Equal totals need tokens in each class, and an alpha above 0.")
        smoothed = counts * (totals.mean() / totals) + model.alpha
        logs = np.log(smoothed / smoothed.sum(axis=1, keepdims=True))
        best = (matrix @ logs.T + model.class_log_prior_).argmax(axis=1)
        scores.append(arm.score_of(arm.documents.labels[test], model.classes_[best]))
    return decimal(np.mean(scores))


@hookimpl
def register_probes() -> list[Probe]:
    probe = partial(Probe, example_pipeline="lowercase | count | naive_bayes")
    return [
        probe(
            word_probability,
            "model",
            unit="fraction",
            example_options={"name": "easy"},
            usual="np.exp(model.feature_log_prob_[{label}, vectorizer.vocabulary_[{name}]])",
        ),
        probe(tally, "model", unit="count", example_options={"label": "pos"}),
        probe(equal_totals_score, "splits", unit="fraction"),
        probe(class_tallies, "model"),
        probe(posterior, "model", example_options={"text": "easy to use"}),
        probe(smoothing_share, "model", unit="percent"),
        probe(smoothing_bars, "model"),
    ]
