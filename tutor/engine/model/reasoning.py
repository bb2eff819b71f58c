"""How a trained model came to its label for one new text, as plain data."""

from typing import Literal

from msgspec import Struct

Method = Literal["weights", "likelihoods", "trees", "unknown"]
"""Where the pulls come from. A model whose method is `unknown` has none."""


class Pull(Struct, frozen=True):
    """One column of the text's row. A positive pull is towards the class `towards`."""

    name: str
    cell: float
    weight: float | None = None
    pull: float | None = None


class Reasoning(Struct, frozen=True, kw_only=True):
    """`start`, `rest`, `zeros` and the pulls add up to `total`. Above zero, `towards` wins."""

    model: str
    trained_on: str
    tokens: tuple[str, ...]
    without_column: tuple[str, ...]
    """The tokens that the row takes no notice of."""
    columns: int
    used: int
    """How many cells of the row are not zero. `pulls` holds the strongest of them."""
    pulls: tuple[Pull, ...]
    method: Method
    label: str
    towards: str
    against: str
    """Of several classes, the label is set against the one that came second."""
    start: float = 0
    rest: float = 0
    """The pull of the cells that `pulls` leaves out."""
    zeros: float = 0
    """The pull of the cells that are zero, for a model that reads something into those too."""
    total: float | None = None
    probabilities: dict[str, float] = {}
    ruled_out: tuple[str, ...] = ()
    """The classes to which the model gives no chance at all, so that there is no sum to show."""
    voters: tuple[tuple[str, str], ...] = ()
    """If the nearest training documents vote: the label and the start of each, nearest first."""
