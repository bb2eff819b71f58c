"""Numbers into numbered bins."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import validate_data

MOST_BINS = 1_000_000


class Bins(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Replaces each value by the number of its bin, from 0. A bin includes its lower edge.

    `bin_edges_` has an array for each column, from the first bin's lower edge to the last bin's
    upper one. The first and last bins hold training values, and take in anything beyond them,
    so no later value gets a number that a model has no room for.
    """

    def __init__(
        self,
        columns: tuple[str, ...],
        widths: tuple[float, ...] | None,
        edges: tuple[tuple[float, ...], ...] | None,
        n_bins: int,
        strategy: str,
    ) -> None:
        self.columns = columns
        self.widths = widths
        self.edges = edges
        self.n_bins = n_bins
        self.strategy = strategy

    def fit(self, values: Any, labels: Any = None) -> Self:
        values = validate_data(self, values, dtype=float)
        self.bin_edges_ = [self._edges(index, column) for index, column in enumerate(values.T)]
        return self

    def transform(self, values: Any) -> Any:
        values = validate_data(self, values, dtype=float, reset=False)
        codes = [
            np.searchsorted(edges[1:-1], column, side="right")
            for edges, column in zip(self.bin_edges_, values.T, strict=True)
        ]
        return np.column_stack(codes)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        return np.array(self.columns, dtype=object)

    def _edges(self, index: int, column: Any) -> Any:
        low, high = column.min(), column.max()
        if self.widths:
            width = self.widths[index]
            if (high - low) / width > MOST_BINS:
                raise ValueError(
                    f"{self.columns[index]} runs from {low:g} to {high:g}, so width={width:g} "
                    f"makes over {MOST_BINS:,} bins. Use a larger width."
                )
            # Rounding puts 0.3 on an edge of width 0.1, though 3 * 0.1 is a little more.
            first, last = np.floor(np.round(np.array([low, high]) / width, 9))
            return np.round(np.arange(first, last + 2) * width, 12)
        if self.edges:
            return np.array([low, *(cut for cut in self.edges[index] if low < cut <= high), high])
        if self.strategy == "uniform":
            edges = np.linspace(low, high, self.n_bins + 1)
        else:
            shares = np.linspace(0, 100, self.n_bins + 1)
            edges = np.percentile(column, shares, method="averaged_inverted_cdf")
        # Where many values are equal, edges coincide and their bins merge.
        return np.unique(edges) if low < high else np.array([low, high])
