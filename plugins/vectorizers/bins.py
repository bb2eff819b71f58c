from typing import Any, Literal

from tutor import Vectorizer, hookimpl


def bins(
    columns: tuple[str, ...] = (),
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

    The ages 23, 30, 39 and 58 become 0, 1, 1, 3 with width=10, and 0, 0, 1, 1 with n_bins=2.
    Every row needs a number.

    columns: the numeric columns to use, such as ("age", "hours_per_week"); by default, all
    n_bins: how many bins to make, unless you give width or edges
    strategy: n_bins with equal counts ("quantile") or equal widths ("uniform")
    width: bins of this width, from a multiple of it; or a width for each column
    edges: the values at which a new bin starts, such as (18, 40, 65); or a tuple for each column
    """
    from ._binning import MOST_BINS, Bins

    ways_chosen = [width is not None, edges is not None, (n_bins, strategy) != (5, "quantile")]
    if ways_chosen.count(True) > 1:
        raise ValueError("Choose one way to make the bins: width, edges, or n_bins and strategy.")
    if not 2 <= n_bins <= MOST_BINS:
        raise ValueError(f"n_bins={n_bins} must be from 2 to {MOST_BINS:,}.")
    # The transformer is handed only the columns that were named.
    return Bins(n_bins, strategy, width, edges)


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [Vectorizer(bins, reads="columns", example_options={"width": 10})]
