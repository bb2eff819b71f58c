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


_USUAL_EQUAL = """
import warnings
from sklearn.preprocessing import KBinsDiscretizer
warnings.filterwarnings("ignore", "Bins whose width|Feature .* is constant")
KBinsDiscretizer({n_bins}, encode="ordinal", {how}, subsample=None)
"""
# Only the `fit` of MinMaxScaler is used. It finds the range of each column.
_USUAL_WIDTH = """
from sklearn.preprocessing import MinMaxScaler
class {name}(MinMaxScaler):
    def transform(self, values):
        lowest, highest = self.data_min_, self.data_max_
        return values.clip(lowest, highest) // {width} - lowest // {width}
{name}()
"""
_USUAL_EDGES = """
import numpy as np
from sklearn.preprocessing import MinMaxScaler
class {name}(MinMaxScaler):
    def transform(self, values):
        within = values.clip(self.data_min_, self.data_max_)
        return np.digitize(within, {edges}) - np.digitize(self.data_min_, {edges})
{name}()
"""


def _usual(n_bins: int, strategy: str, width: Any, edges: Any, **_: object) -> str | None:
    if width is None and edges is None:
        how = 'strategy="uniform"'
        if strategy == "quantile":
            how = 'quantile_method="averaged_inverted_cdf"'
        return _USUAL_EQUAL.format(n_bins=n_bins, how=how)
    if edges and len(edges) <= 4 and all(type(each) is int and each >= 0 for each in edges):
        return _USUAL_EDGES.format(name=f"BinsAt{'_'.join(map(str, edges))}", edges=edges)
    widths = width if isinstance(width, tuple) else (width,)
    # Dividing by a fraction can put a value that is on an edge into the wrong bin.
    if not all(isinstance(each, int) and each > 0 for each in widths):
        return None
    return _USUAL_WIDTH.format(name=f"BinsOf{'_'.join(map(str, widths))}", width=width)


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [Vectorizer(bins, usual=_usual, reads="columns", example_options={"width": 10})]
