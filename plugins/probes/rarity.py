"""Rare words: how many there are, and how a model memorises with them."""

from itertools import pairwise

import numpy as np

from tutor import (
    ArmView,
    Bar,
    Bars,
    Probe,
    Value,
    column_use,
    decimal,
    hookimpl,
    largest,
    percent,
)

BAND_STARTS = (1, 2, 5, 10, 100, 1000)


def df_bars(arm: ArmView, count: int = 8) -> Bars:
    """The columns that the most documents use."""
    names, use = arm.names, column_use(arm.matrix)
    bars = tuple(Bar(names[i], int(use[i]), f"{use[i]:,}") for i in largest(use, count))
    return Bars(bars, title=f"Documents that contain each word, of {len(arm.documents):,}")


def rarity_bars(arm: ArmView) -> Bars:
    """How many columns are used by one document, by a few, and by many."""
    use, bars = column_use(arm.matrix), []
    starts = [start for start in BAND_STARTS if start <= use.max()]
    for low, stop in pairwise([*starts, int(use.max()) + 1]):
        size = int(np.count_nonzero((use >= low) & (use < stop)))
        label = f"{low:,}" if stop == low + 1 else f"{low:,} to {stop - 1:,}"
        bars.append(Bar(f"in {label}", size, f"{size:,}", percent(size / len(use)).text))
    return Bars(tuple(bars), title="Different tokens, by the number of documents that contain them")


def training_score(arm: ArmView) -> Value:
    """The score of a model fitted on all the data, on those same documents."""
    predicted = arm.predict(arm.matrix[arm.training.rows])
    return decimal(arm.score_of(arm.training.labels, predicted))


def overfit_bars(arm: ArmView) -> Bars:
    """The score on documents that the model was trained on, beside that on the test parts."""
    scores = {"seen in training": training_score(arm), "never seen": arm.ask("score")}
    bars = tuple(Bar(label, each.value, each.text) for label, each in scores.items())
    return Bars(bars, title=f"{arm.metric_name} on documents")


def _filled_cells(arm: ArmView) -> list[int]:
    def count() -> list[int]:
        _, matrix = arm.fit_split(0)
        return [int(cells) for cells in np.asarray((matrix != 0).sum(axis=1)).ravel()]

    return arm.remember("filled cells", count, on_disk=True)


def tested_cells(arm: ArmView) -> Value:
    """How many cells are not zero in the row of an average test document of the first split."""
    mean = float(np.mean(_filled_cells(arm)))
    return Value(mean, f"{mean:,.1f}")


def unread_share(arm: ArmView) -> Value:
    """The percentage of the first split's test documents whose row is all zeros."""
    cells = _filled_cells(arm)
    return percent(cells.count(0) / len(cells))


def _usual_training_score(arm: ArmView) -> str | None:
    return "model.score(matrix, labels)" if arm.metric == "accuracy" else None


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(df_bars, "features"),
        Probe(rarity_bars, "features"),
        Probe(training_score, "model", unit="fraction", usual=_usual_training_score),
        Probe(overfit_bars, "splits"),
        Probe(tested_cells, "splits"),
        Probe(unread_share, "splits", unit="percent"),
    ]
