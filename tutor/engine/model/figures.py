"""The pictures of a reveal, as data. Each face draws them in its own way, or says them in words.

Every string in a figure may be a learner's own text: it is never markup.
"""

from msgspec import Struct


class _Figure(Struct, frozen=True, tag=True, kw_only=True):
    title: str = ""
    note: str = ""


class Bar(Struct, frozen=True):
    label: str
    value: float
    """May be negative, as a weight is."""
    text: str
    note: str = ""


class Bars(_Figure, frozen=True):
    bars: tuple[Bar, ...]


class Table(_Figure, frozen=True):
    """Cells as text. The first column names the rows. A matrix is a table."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    marked_columns: tuple[int, ...] = ()
    marked_cells: tuple[tuple[int, int], ...] = ()
    """(row, column), counted as in `rows`."""


class Group(Struct, frozen=True):
    head: str
    members: tuple[str, ...]
    size: int
    """How many members there are in all; `members` may be only the first of them."""


class Groups(_Figure, frozen=True):
    """Words under heads, the most telling first: merged columns, hash buckets, dropped words."""

    groups: tuple[Group, ...]
    total: int
    """How many groups there are in all."""
    noun: str = "groups"
    """What the groups are, as in "212 more merges"."""
    link: str = "<-"


class Series(Struct, frozen=True):
    label: str
    values: tuple[float, ...]
    spreads: tuple[float, ...] = ()
    """For a curve: how far the spread reaches either side of each value."""


class Splits(_Figure, frozen=True):
    """Each arm's score on each split. For two paired arms, also B - A and its 95% interval."""

    series: tuple[Series, ...]
    differences: tuple[float, ...] = ()
    interval: tuple[float, float] | None = None


class Curve(_Figure, frozen=True):
    """Series over evenly spaced, labelled points."""

    x_label: str
    y_label: str
    points: tuple[str, ...]
    series: tuple[Series, ...]
    baseline: float | None = None
    """A level worth a line of its own, such as zero for a gap."""


class Histogram(_Figure, frozen=True):
    """Counts in equal slices from `low` to `high`, with the bin edges marked beneath."""

    counts: tuple[int, ...]
    low: float
    high: float
    edges: tuple[float, ...] = ()


class Lines(_Figure, frozen=True):
    """Labelled lines that may wrap: a traced sentence, a sum worked out, some documents."""

    lines: tuple[tuple[str, str], ...]


Figure = Bars | Table | Groups | Splits | Curve | Histogram | Lines
