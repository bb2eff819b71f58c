"""Numbers into numbered bins."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.preprocessing import KBinsDiscretizer
from sklearn.utils.validation import validate_data

MOST_BINS = 1_000_000


class Bins(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Replaces each value by the number of its bin, from 0. A bin includes its lower edge.

    `bin_edges_` has an array for each column, from the first bin's lower edge to the last bin's
    upper one. The first and last bins hold training values, and take in anything beyond them,
    so no later value gets a number that a model has no room for. As in scikit-learn,
    `n_bins_` says how many of the `n_bins` each column really has.
    """

    def __init__(
        self, n_bins: int = 5, strategy: str = "quantile", width: Any = None, edges: Any = None
    ) -> None:
        self.n_bins = n_bins
        self.strategy = strategy
        self.width = width
        self.edges = edges

    def fit(self, values: Any, labels: Any = None) -> Self:
        columns = validate_data(self, values, dtype=float).T
        if self.width is not None:
            widths = self._for_each_column("width", several=isinstance(self.width, tuple))
            self.bin_edges_ = [*map(_fixed_width, columns, widths)]
        elif self.edges is not None:
            several = any(isinstance(cut, tuple) for cut in self.edges)
            self.bin_edges_ = [*map(_given_edges, columns, self._for_each_column("edges", several))]
        else:
            self.bin_edges_ = [_equal_bins(each, self.n_bins, self.strategy) for each in columns]
            self.n_bins_ = [len(edges) - 1 for edges in self.bin_edges_]
        return self

    def transform(self, values: Any) -> Any:
        values = validate_data(self, values, dtype=float, reset=False)
        codes = [
            np.searchsorted(edges[1:-1], column, side="right")
            for edges, column in zip(self.bin_edges_, values.T, strict=True)
        ]
        return np.column_stack(codes)

    def _for_each_column(self, name: str, several: bool) -> tuple[Any, ...]:
        setting = getattr(self, name)
        if several and len(setting) != self.n_features_in_:
            raise ValueError(
                f"{name}={setting} does not match the number of columns, {self.n_features_in_}. "
                "Give one setting for all the columns, or one for each."
            )
        return tuple(setting if several else [setting] * self.n_features_in_)


def _fixed_width(column: Any, width: float) -> Any:
    low, high = column.min(), column.max()
    if width <= 0:
        raise ValueError(f"width={width} must be above 0. With width=10, ages become decades.")
    if (high - low) / width > MOST_BINS:
        raise ValueError(
            f"A column runs from {low:g} to {high:g}, so width={width:g} makes over "
            f"{MOST_BINS:,} bins. Use a larger width."
        )
    # Rounding puts 0.3 on an edge of width 0.1, though 3 * 0.1 is a little more.
    edges = np.round(np.arange(low // width - 1, high // width + 3) * width, 12)
    first, last = np.searchsorted(edges, [low, high], side="right")
    return edges[first - 1 : last + 1]


def _given_edges(column: Any, cuts: tuple[float, ...]) -> Any:
    if not cuts or (np.diff(cuts) <= 0).any():
        raise ValueError(f"edges={cuts} must be numbers that rise, such as (18, 40, 65).")
    low, high = column.min(), column.max()
    return np.array([low, *(cut for cut in cuts if low < cut <= high), high])


def _equal_bins(column: Any, n_bins: int, strategy: str) -> Any:
    """The edges of scikit-learn's KBinsDiscretizer."""
    low, high = column.min(), column.max()
    binner = KBinsDiscretizer(
        n_bins,
        encode="ordinal",
        strategy=strategy,
        quantile_method="averaged_inverted_cdf",
        subsample=None,
    )
    # Where many values are equal, edges coincide and their bins merge. `n_bins_` shows that.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        edges = binner.fit(column[:, None]).bin_edges_[0]
    return np.array([low, *edges[1:-1], high])
