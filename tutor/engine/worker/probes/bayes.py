"""Naive Bayes, with the sums written out."""

from decimal import Decimal
from typing import Any

import numpy as np
from scipy.special import softmax

from tutor.engine.model.figures import Bar, Bars, Table
from tutor.engine.model.records import Value
from tutor.engine.worker.probes import probe
from tutor.engine.worker.probes._columns import column_names, dense, largest, required
from tutor.engine.worker.probes._values import decimal, excerpt, percent
from tutor.engine.worker.probes.learned import class_index, model_classes
from tutor.engine.worker.run import ArmRun
from tutor.errors import TutorError

SHOWN_WORDS = 12


def _counting_model(arm: ArmRun) -> Any:
    model = arm.model
    if not hasattr(model, "feature_count_") or not hasattr(model, "class_log_prior_"):
        raise TutorError(f"{arm.point.model.name} does not count words by class. Use naive Bayes.")
    return model


def _amount(value: float) -> str:
    return f"{value:,.3f}".rstrip("0").rstrip(".")


def _chance(log: float) -> str:
    """From the logarithm, since the product for a long text is too small for a float."""
    if not np.isfinite(log):
        return "NaN" if np.isnan(log) else "0"
    rounded = Decimal(f"{Decimal(log).exp():.2e}").normalize()
    return f"{rounded:f}" if rounded >= Decimal("1e-7") else f"{rounded:e}"


@probe
def word_probability(arm: ArmRun, name: str, label: str | None = None) -> Value:
    """The probability that naive Bayes gives a word in a class."""
    logs = _counting_model(arm).feature_log_prob_[class_index(arm, label)]
    return decimal(np.exp(logs[required(arm, arm.features.names, name)]))


@probe
def class_tallies(arm: ArmRun, only: tuple[str, ...] = ()) -> Table:
    """What naive Bayes counted in each class: documents, tokens, and the commonest words."""
    model, names = _counting_model(arm), column_names(arm)
    counts = model.feature_count_
    shown = [required(arm, names, name) for name in only]
    shown = shown or sorted(largest(counts.sum(axis=0), SHOWN_WORDS))
    rows = tuple(
        (label, *map(_amount, (documents, row.sum(), *row[shown])))
        for label, documents, row in zip(
            model_classes(arm), model.class_count_, counts, strict=True
        )
    )
    return Table(("", "documents", "tokens", *(names[index] for index in shown)), rows)


@probe
def posterior(arm: ArmRun, text: str) -> Table:
    """A new text's probability for each class, from the prior and each word's probability."""
    model, names = _counting_model(arm), column_names(arm)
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
        ("", *model_classes(arm)),
        tuple(rows),
        marked_cells=() if np.isnan(shares).any() else ((len(rows) - 1, int(shares.argmax()) + 1),),
        title=f"'{excerpt(text, 40)}' with alpha={_amount(model.alpha)}",
    )


def _fraction(count: float, total: float, alpha: float, width: int) -> str:
    if not alpha:
        return f"{_amount(count)}/{_amount(total)}"
    return f"({_amount(count)}+{_amount(alpha)})/({_amount(total)}+{_amount(alpha * width)})"


def _added(arm: ArmRun) -> float:
    model = _counting_model(arm)
    return float(model.alpha * model.feature_count_.shape[1])


@probe
def smoothing_share(arm: ArmRun, label: str | None = None) -> Value:
    """The percentage of a class's total that smoothing made up."""
    real = _counting_model(arm).feature_count_[class_index(arm, label)].sum()
    return percent(_added(arm) / (real + _added(arm)))


@probe
def smoothing_bars(arm: ArmRun) -> Bars:
    """Each class's real tokens, beside the counts that smoothing adds to each class."""
    totals = _counting_model(arm).feature_count_.sum(axis=1).tolist()
    sizes = [
        (f"real, in {name}", size) for name, size in zip(model_classes(arm), totals, strict=True)
    ]
    sizes.append(("added to each", _added(arm)))
    bars = tuple(Bar(label, size, _amount(size)) for label, size in sizes)
    return Bars(bars, title=f"Counts behind naive Bayes in {arm.title}")
