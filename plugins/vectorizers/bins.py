from itertools import pairwise
from typing import Any, Literal

from tutor import Vectorizer, hookimpl

from ._checks import check_columns


def bins(
    columns: tuple[str, ...],
    n_bins: int = 5,
    strategy: Literal["quantile", "uniform"] = "quantile",
    width: float | tuple[float, ...] | None = None,
    edges: tuple[float, ...] | tuple[tuple[float, ...], ...] | None = None,
) -> Any:
    """Sort numbers into brackets, such as ages into decades.

    Each value becomes the number of its bin, which `categorical_nb` treats as a category. Narrow
    bins keep the detail but hold few examples each; wide bins are steadier and blur more. With
    bins(columns=("age",), width=10), 30 and 39 share a bin and 40 starts the next. The bins are
    fitted on the training part, and a value beyond it joins the nearest one.

    columns: the numeric columns to use, such as ("age", "hours_per_week")
    n_bins: how many bins to make, unless you give width or edges
    strategy: n_bins with equal counts ("quantile") or equal widths ("uniform")
    width: bins of this width, from a multiple of it; or a width for each column
    edges: the values at which a new bin starts, such as (18, 40, 65); or a tuple for each column
    """
    from ._binning import MOST_BINS, Bins

    check_columns(columns)
    if (width is not None) + (edges is not None) + ((n_bins, strategy) != (5, "quantile")) > 1:
        raise ValueError("Choose one way to make the bins: width, edges, or n_bins and strategy.")
    if not 2 <= n_bins <= MOST_BINS:
        raise ValueError(f"n_bins={n_bins} must be from 2 to {MOST_BINS:,}.")
    widths = cuts = None
    if width is not None:
        widths = _for_each(columns, "width", width, isinstance(width, tuple))
        if min(widths) <= 0:
            raise ValueError(f"width={width} must be above 0. With width=10, ages become decades.")
    if edges is not None:
        cuts = _for_each(columns, "edges", edges, any(isinstance(cut, tuple) for cut in edges))
        if not all(cuts) or any(a >= b for each in cuts for a, b in pairwise(each)):
            raise ValueError(f"edges={edges} must be numbers that rise, such as (18, 40, 65).")
    return Bins(columns, widths, cuts, n_bins, strategy)


def _for_each(columns: tuple[str, ...], name: str, value: Any, several: bool) -> tuple[Any, ...]:
    """A setting for each column, from one for all or one for each."""
    if several and len(value) != len(columns):
        raise ValueError(
            f"{name}={value} does not match columns={columns}. "
            "Give one setting for all the columns, or one for each."
        )
    return tuple(value) if several else (value,) * len(columns)


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [Vectorizer(bins, reads="columns")]
