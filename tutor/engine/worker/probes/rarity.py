"""Rare words: how many there are, and how a model memorises with them."""

from itertools import pairwise

import numpy as np

from tutor.engine.model.figures import Bar, Bars
from tutor.engine.model.records import Value
from tutor.engine.worker.fitting.models import model_input, predict
from tutor.engine.worker.fitting.scoring import score
from tutor.engine.worker.probes import probe
from tutor.engine.worker.probes._columns import column_names, column_use, largest
from tutor.engine.worker.probes._values import decimal, percent
from tutor.engine.worker.probes.scores import METRIC_NAMES
from tutor.engine.worker.run import ArmRun

BAND_STARTS = (1, 2, 5, 10, 100, 1000)


@probe
def df_bars(arm: ArmRun, count: int = 8) -> Bars:
    """The columns that the most documents use."""
    names, use = column_names(arm), column_use(arm.features.matrix)
    bars = tuple(Bar(names[i], int(use[i]), f"{use[i]:,}") for i in largest(use, count))
    return Bars(bars, title=f"Documents that hold each word, of {len(arm.whole):,}")


@probe
def rarity_bars(arm: ArmRun) -> Bars:
    """How many columns are used by one document, by a few, and by many."""
    use, bars = column_use(arm.features.matrix), []
    starts = [start for start in BAND_STARTS if start <= use.max()]
    for low, stop in pairwise([*starts, int(use.max()) + 1]):
        size = int(np.count_nonzero((use >= low) & (use < stop)))
        label = f"{low:,}" if stop == low + 1 else f"{low:,} to {stop - 1:,}"
        bars.append(Bar(f"in {label}", size, f"{size:,}", percent(size / len(use)).text))
    return Bars(tuple(bars), title="Words, by the number of documents that hold them")


@probe
def training_score(arm: ArmRun) -> Value:
    """The score of a model fitted on all the data, on those same documents."""
    model, rows = arm.point.model, arm.data.rows
    predicted = predict(model, arm.model, model_input(model, arm.features.matrix[rows]))
    return decimal(score(arm.experiment.metric, arm.whole.labels()[rows], predicted))


@probe
def overfit_bars(arm: ArmRun) -> Bars:
    """The score on documents that the model was trained on, beside that on the test parts."""
    scores = {"seen in training": training_score(arm), "never seen": decimal(arm.evaluation.mean)}
    bars = tuple(Bar(label, each.value, each.text) for label, each in scores.items())
    return Bars(bars, title=f"{METRIC_NAMES[arm.experiment.metric]} on documents")
