"""How large a matrix is, and how that differs between arms."""

from typing import Literal

import numpy as np

from tutor.engine.model.figures import Bar, Bars
from tutor.engine.model.records import Value
from tutor.engine.worker.probes import probe
from tutor.engine.worker.probes._columns import column_use
from tutor.engine.worker.probes._values import percent, whole, word
from tutor.engine.worker.run import ArmRun, Run

Size = Literal["features", "nonzeros", "tokens", "types"]


@probe
def features(arm: ArmRun) -> Value:
    """The number of columns, on the whole data."""
    return whole(arm.features.matrix.shape[1])


@probe
def documents(arm: ArmRun) -> Value:
    """The number of rows."""
    return whole(len(arm.whole))


@probe
def cells(arm: ArmRun) -> Value:
    """Rows times columns."""
    return whole(len(arm.whole) * features(arm).value)


@probe
def nonzeros(arm: ArmRun) -> Value:
    """The number of cells that are not zero."""
    return whole(column_use(arm.features.matrix).sum())


@probe
def density(arm: ArmRun) -> Value:
    """The percentage of cells that are not zero."""
    return percent(nonzeros(arm).value / cells(arm).value)


@probe
def sparsity(arm: ArmRun) -> Value:
    """The percentage of cells that are zero."""
    return percent(1 - nonzeros(arm).value / cells(arm).value)


@probe
def tokens(arm: ArmRun) -> Value:
    """The number of tokens that reach the vectorizer."""
    return whole(len(arm.stream.ids))


@probe
def types(arm: ArmRun) -> Value:
    """The number of distinct tokens that reach the vectorizer."""
    return whole(len(arm.stream.types))


@probe
def hapaxes(arm: ArmRun) -> Value:
    """The number of words that occur exactly once."""
    return whole(np.count_nonzero(arm.stream.counts() == 1))


@probe
def rare_columns(arm: ArmRun, most: int = 1) -> Value:
    """The number of columns that are used by at most that many documents, and by at least one."""
    use = column_use(arm.features.matrix)
    return whole(np.count_nonzero((use > 0) & (use <= most)))


def _size(arm: ArmRun, of: Size) -> int:
    measure = {"features": features, "nonzeros": nonzeros, "tokens": tokens, "types": types}[of]
    return int(measure(arm).value)


@probe
def features_verdict(run: Run, of: Size = "features") -> Value:
    """Whether B has `more`, `fewer` or the `same` as A."""
    a, b = (_size(arm, of) for arm in run.pair)
    return word("more" if b > a else "fewer" if b < a else "same")


@probe
def feature_change(run: Run, of: Size = "features") -> Value:
    """The change from A to B, as a signed percentage."""
    a, b = (_size(arm, of) for arm in run.pair)
    return percent((b - a) / max(a, 1), sign="+" if a != b else "")


@probe
def feature_difference(run: Run, of: Size = "features") -> Value:
    """By how many A and B differ, without a sign."""
    a, b = (_size(arm, of) for arm in run.pair)
    return whole(abs(b - a))


@probe
def feature_bars(run: Run, of: Size = "features") -> Bars:
    """A bar for each arm, with its change against A."""
    sizes = [_size(arm, of) for arm in run.arms]
    changes = [percent(size / max(sizes[0], 1) - 1, "+").text for size in sizes]
    return Bars(
        tuple(
            Bar(arm.title, size, f"{size:,}", change if size != sizes[0] else "", arm.index)
            for arm, size, change in zip(run.arms, sizes, changes, strict=True)
        ),
        title={"nonzeros": "Cells that are not zero", "types": "Distinct words"}.get(
            of, of.title()
        ),
    )
