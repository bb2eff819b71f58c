"""The pictures of a reveal, as data. Each face draws them in its own way, or says them in words.

Every string in a figure may be a learner's own text: it is never markup.
"""

from statistics import fmean
from typing import Literal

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
    arm: int | None = None
    """The arm that it stands for, counted from 0. It is drawn in that arm's colour."""


class Bars(_Figure, frozen=True):
    bars: tuple[Bar, ...]


class Table(_Figure, frozen=True):
    """Cells as text. The first column names the rows. A matrix is a table."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    marked_columns: tuple[int, ...] = ()
    marked_cells: tuple[tuple[int, int], ...] = ()
    """(row, column), counted as in `rows`."""
    shades: tuple[tuple[float, ...], ...] = ()
    """For a matrix: the numbers in the last cells of each row, by which those cells are shaded."""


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
    arm: int | None = None
    given_mean: float | None = None
    """The mean that prose shows. One worked out again could be rounded the other way."""

    @property
    def mean(self) -> float:
        return fmean(self.values) if self.given_mean is None else self.given_mean


class Splits(_Figure, frozen=True):
    """Each arm's score on each split. For two paired arms, also B - A and its 95% interval."""

    series: tuple[Series, ...]
    differences: tuple[float, ...] = ()
    interval: tuple[float, float] | None = None

    @property
    def gap(self) -> float:
        return self.series[-1].mean - self.series[0].mean

    @property
    def verdict(self) -> Literal["a", "b", "too_close"]:
        low, high = self.interval or (0, 0)
        if low > 0:
            return "b"
        return "a" if high < 0 else "too_close"

    def by_split(self) -> Table:
        """Every single score. The picture itself shows only the means."""
        count = max(len(one.values) for one in self.series)
        rows = [_split_row(one.label, one.values, one.mean, "") for one in self.series]
        if self.differences:
            rows.append(_split_row("B minus A", self.differences, self.gap, "+"))
        header = ("split", *(str(number + 1) for number in range(count)), "mean", "max - min")
        return Table(header, tuple(rows), title="The score on each split")


def _split_row(label: str, values: tuple[float, ...], mean: float, sign: str) -> tuple[str, ...]:
    texts = [f"{value:{sign}z.3f}" for value in (*values, mean)]
    return (label, *texts, f"{max(values) - min(values):.3f}")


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
    arms: tuple[int | None, ...] = ()
    """The arm that each of the first lines is about, if it is about one."""


class Spot(Struct, frozen=True):
    label: str
    x: float
    y: float


class Scatter(_Figure, frozen=True):
    """A map of labels. Only the distances between them count, so the axes have no scale."""

    spots: tuple[Spot, ...]


Figure = Bars | Table | Groups | Splits | Curve | Histogram | Lines | Scatter
