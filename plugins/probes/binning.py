"""A numeric column, and the bins that a vectorizer cut it into."""

from typing import Any

import numpy as np

from tutor import (
    ArmView,
    Bar,
    Bars,
    Histogram,
    Probe,
    TutorError,
    Value,
    hookimpl,
    percent,
    whole,
    word,
    yes_no,
)

from ._documents import column_values, in_class

SLICES = 60


def _fitted_edges(arm: ArmView, column: str) -> Any:
    """From the first bin's lower edge to the last bin's upper one; None if it is not binned."""
    for part in arm.parts:
        if part.reads == "columns":
            binner, read = part.fitted("bin_edges_"), part.terms or []
            if binner and column in read:
                return binner.bin_edges_[read.index(column)]
    return None


def _edges(arm: ArmView, column: str) -> Any:
    column_values(arm.documents, column)  # This refuses an unknown column.
    if (edges := _fitted_edges(arm, column)) is None:
        raise TutorError(f"{arm.pipeline} does not put '{column}' into bins.")
    return edges


def _bin(arm: ArmView, column: str, values: Any) -> Any:
    """A bin includes its lower edge, and the outer bins take in whatever lies beyond them."""
    return np.searchsorted(_edges(arm, column)[1:-1], values, side="right")


def _sizes(arm: ArmView, column: str, weights: Any = None) -> Any:
    bins = _bin(arm, column, column_values(arm.documents, column))
    return np.bincount(bins, weights, minlength=len(_edges(arm, column)) - 1)


def _names(arm: ArmView, column: str) -> list[str]:
    cuts = [f"{cut:,.6g}" for cut in _edges(arm, column)[1:-1]]
    if not cuts:
        return ["any value"]
    inner = map("{} to under {}".format, cuts, cuts[1:])
    return [f"under {cuts[0]}", *inner, f"{cuts[-1]} and over"]


def histogram(arm: ArmView, column: str, label: str | None = None) -> Histogram:
    """A numeric column, or one class's part of it, with the edges of any bins it is put into."""
    values, edges = column_values(arm.documents, column), _fitted_edges(arm, column)
    known = np.isfinite(values)
    if not known.any():
        raise TutorError(f"The column '{column}' has no numbers in {arm.documents.name}.")
    low, high, slices = float(values[known].min()), float(values[known].max()), SLICES
    if (values[known] % 1 == 0).all() or low == high:
        # Slices of a whole width, or some would hold more of the possible values than others.
        width = (high - low) // SLICES + 1
        slices = int((high - low) // width) + 1
        high = low + slices * width
    shown = known if label is None else known & in_class(arm.documents, label)
    return Histogram(
        tuple(np.histogram(values[shown], slices, (low, high))[0].tolist()),
        low,
        high,
        () if edges is None else tuple(map(float, edges[1:-1])),
        title=f"{column}: {shown.sum():,} rows" + ("" if label is None else f" labelled {label}"),
        note="" if known.all() else f"Left out: {(~known).sum():,} without a number.",
    )


def bin_of(arm: ArmView, column: str, value: float) -> Value:
    """The number of the bin that a value falls in, from 0."""
    return whole(_bin(arm, column, value))


def bin_name(arm: ArmView, column: str, value: float) -> Value:
    """The range of the bin that a value falls in, such as `30 to under 40`."""
    return word(_names(arm, column)[_bin(arm, column, value)])


def same_bin(arm: ArmView, column: str, first: float, second: float) -> Value:
    """Whether two values share a bin: `yes` or `no`."""
    return yes_no(_bin(arm, column, first) == _bin(arm, column, second))


def bin_count(arm: ArmView, column: str) -> Value:
    """How many bins a column is cut into."""
    return whole(len(_edges(arm, column)) - 1)


def filled_bins(arm: ArmView, column: str) -> Value:
    """How many of a column's bins hold at least one row."""
    return whole(np.count_nonzero(_sizes(arm, column)))


def bin_size(arm: ArmView, column: str, value: float) -> Value:
    """How many rows are in the bin that a value falls in."""
    return whole(_sizes(arm, column)[_bin(arm, column, value)])


def bin_share(arm: ArmView, column: str, value: float) -> Value:
    """The percentage of the rows that are in the bin that a value falls in."""
    return percent(bin_size(arm, column, value).value / len(arm.documents))


def bin_bars(arm: ArmView, column: str, label: str | None = None) -> Bars:
    """The number of rows in each bin or, with a `label`, the share of them that has it."""
    names, sizes = _names(arm, column), _sizes(arm, column).tolist()
    if label is None:
        bars = [Bar(name, size, f"{size:,}") for name, size in zip(names, sizes, strict=True)]
        return Bars(tuple(bars), title=f"Rows in each bin of {column}")
    shares = (_sizes(arm, column, in_class(arm.documents, label)) / np.maximum(sizes, 1)).tolist()
    bars = [
        Bar(name, share, f"{share:.0%}" if size else "empty", f"of {size:,}" if size else "")
        for name, share, size in zip(names, shares, sizes, strict=True)
    ]
    return Bars(tuple(bars), title=f"Share labelled {label}, by {column}")


_USUAL_SAME = "np.ptp(vectorizer.transform(np.array([[{first}], [{second}]]))) == 0"
_USUAL_SIZE = "(matrix == vectorizer.transform(np.array([[{value}]]))).sum()"


def _usual_count(arm: ArmView, column: str) -> str | None:
    is_alone = arm.reads == "columns" and len(arm.transformers) == 1
    if not is_alone or not arm.fitted("n_bins_") or not arm.terms:
        return None
    return f"vectorizer.n_bins_[{arm.terms.index(column)}]"


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(histogram, "features"),
        Probe(bin_of, "features", seed=False, unit="count"),
        Probe(bin_name, "features", seed=False),
        Probe(same_bin, "features", seed=False, usual=_USUAL_SAME),
        Probe(bin_count, "features", seed=False, unit="count", usual=_usual_count),
        Probe(filled_bins, "features", seed=False, unit="count"),
        Probe(bin_size, "features", seed=False, unit="count", usual=_USUAL_SIZE),
        Probe(bin_share, "features", seed=False, unit="percent"),
        Probe(bin_bars, "features"),
    ]
