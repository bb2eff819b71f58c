"""How large a matrix is, and how that differs between arms."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from tutor.api import hookimpl
from tutor.engine.model.figures import Bar, Bars
from tutor.engine.model.records import Value
from tutor.engine.model.values import percent, whole, word
from tutor.engine.worker.probing.columns import column_use
from tutor.engine.worker.run import ArmRun, Run
from tutor.probe_api import Probe

Size = Literal["features", "nonzeros", "tokens", "types"]


def features(arm: ArmRun) -> Value:
    """The number of columns, on the whole data."""
    return whole(arm.width)


def documents(arm: ArmRun) -> Value:
    """The number of rows."""
    return whole(len(arm.whole))


def cells(arm: ArmRun) -> Value:
    """Rows times columns."""
    return whole(len(arm.whole) * features(arm).value)


def nonzeros(arm: ArmRun) -> Value:
    """The number of cells that are not zero."""
    return whole(column_use(arm.features.matrix).sum())


def density(arm: ArmRun) -> Value:
    """The percentage of cells that are not zero."""
    return percent(nonzeros(arm).value / cells(arm).value)


def sparsity(arm: ArmRun) -> Value:
    """The percentage of cells that are zero."""
    return percent(1 - nonzeros(arm).value / cells(arm).value)


def tokens(arm: ArmRun) -> Value:
    """The number of tokens that reach the vectorizer."""
    return whole(len(arm.stream.ids))


def types(arm: ArmRun) -> Value:
    """The number of distinct tokens that reach the vectorizer."""
    return whole(len(arm.stream.types))


def hapaxes(arm: ArmRun) -> Value:
    """The number of words that occur exactly once."""
    return whole(np.count_nonzero(arm.stream.counts() == 1))


def rare_columns(arm: ArmRun, most: int = 1) -> Value:
    """The number of columns that are used by at most that many documents, and by at least one."""
    use = column_use(arm.features.matrix)
    return whole(np.count_nonzero((use > 0) & (use <= most)))


def _size(arm: ArmRun, of: Size) -> int:
    measure = {"features": features, "nonzeros": nonzeros, "tokens": tokens, "types": types}[of]
    return int(measure(arm).value)


def features_verdict(run: Run, of: Size = "features") -> Value:
    """Whether B has `more`, `fewer` or the `same` as A."""
    a, b = (_size(arm, of) for arm in run.pair)
    if a == b:
        return word("same")
    return word("more" if b > a else "fewer")


def feature_change(run: Run, of: Size = "features") -> Value:
    """The change from A to B, as a signed percentage."""
    a, b = (_size(arm, of) for arm in run.pair)
    return percent((b - a) / max(a, 1), sign="+" if a != b else "")


def feature_difference(run: Run, of: Size = "features") -> Value:
    """By how many A and B differ, without a sign."""
    a, b = (_size(arm, of) for arm in run.pair)
    return whole(abs(b - a))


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


_DENSITY = "100 * (matrix != 0).sum() / np.prod(matrix.shape)"
_HAPAXES = "(matrix.sum(axis=0) == 1).sum()"
_RARE = "np.isin((matrix != 0).sum(axis=0), range(1, {most} + 1)).sum()"


def _of_counts(code: str) -> Callable[[ArmRun], str | None]:
    """A spelling that is right where the matrix counts every token, and nothing else."""

    def usual(arm: ArmRun) -> str | None:
        from sklearn.feature_extraction.text import CountVectorizer

        recipe = arm.points[0].recipe
        if recipe.is_union or recipe.matrix_steps or len(arm.points) > 1:
            return None
        is_plain = repr(recipe.vectorizer.estimator(0)) == repr(CountVectorizer(lowercase=False))
        return code if is_plain else None

    return usual


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(features, "features", seed=False, unit="count"),
        Probe(documents, "nothing", seed=False, unit="count"),
        Probe(cells, "features", seed=False, unit="count"),
        Probe(
            nonzeros, "features", seed=False, unit="count", usual=lambda _: "(matrix != 0).sum()"
        ),
        Probe(density, "features", seed=False, unit="percent", usual=lambda _: _DENSITY),
        Probe(sparsity, "features", seed=False, unit="percent"),
        Probe(tokens, "nothing", seed=False, unit="count", usual=_of_counts("matrix.sum()")),
        Probe(types, "nothing", seed=False, unit="count"),
        Probe(hapaxes, "nothing", seed=False, unit="count", usual=_of_counts(_HAPAXES)),
        Probe(rare_columns, "features", seed=False, unit="count", usual=lambda _, most=1: _RARE),
        Probe(features_verdict, "features", seed=False),
        Probe(feature_change, "features", seed=False, unit="percent"),
        Probe(feature_difference, "features", seed=False, unit="count"),
        Probe(feature_bars, "features"),
    ]
