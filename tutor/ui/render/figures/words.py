"""Each figure said in sentences, for a screen reader."""

import math
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from tutor.engine.model.figures import (
    Bars,
    Curve,
    Figure,
    Groups,
    Histogram,
    Lines,
    Scatter,
    Splits,
    Table,
)
from tutor.engine.model.values import change, change_range
from tutor.ui.render.figures import scatter
from tutor.ui.render.figures.curve import value_texts
from tutor.ui.render.figures.histogram import short
from tutor.ui.render.figures.parts import decimals, number
from tutor.ui.render.figures.splits import VERDICTS, tally
from tutor.ui.render.text import shown
from tutor.wording import some

MOST_GROUPS, MOST_MEMBERS, MOST_CELLS, MOST_RANGES = 12, 12, 30, 10


def in_words(figure: Figure) -> str:
    """What the picture shows, a sentence to a line."""
    said = list(_sentences(figure)) or ["There is nothing to show"]
    lines = (" ".join(shown(line).split()) for line in (figure.title, *said, figure.note))
    return "\n".join(line if line[-1] in ".?!:" else f"{line}." for line in lines if line)


def _sentences(figure: Figure) -> Iterator[str]:
    match figure:
        case Bars():
            for bar in figure.bars:
                yield f"{bar.label}: {bar.text}" + (f" ({bar.note})" if bar.note else "")
        case Table():
            yield from _table(figure)
        case Groups():
            yield from _groups(figure)
        case Splits():
            yield from _splits(figure)
        case Curve():
            yield from _curve(figure)
        case Histogram():
            yield from _histogram(figure)
        case Scatter():
            yield from scatter.sentences(figure)
        case Lines():
            yield from (f"{label}: {text}" if label else text for label, text in figure.lines)


def _table(table: Table) -> Iterator[str]:
    wide = len(table.header) > 8
    if wide:
        yield f"The columns are {some(table.header[1:], MOST_CELLS)}"
    if marked := [table.header[column] for column in table.marked_columns]:
        yield f"Marked columns: {some(marked, MOST_CELLS)}"
    for row, cells in enumerate(table.rows):
        said, zeros = [], False
        for column, (head, text) in enumerate(zip_longest(table.header, cells, fillvalue="")):
            mark = " (marked)" if (row, column) in table.marked_cells else ""
            if column and wide and not mark and text and not text.strip("0."):
                zeros = True
            elif column and text:
                said.append(f"{head} {text}{mark}")
        rest = ("; the rest are 0" if said else "all are 0") if zeros else ""
        name = " ".join((*table.header[:1], *cells[:1]))
        yield f"{name}: {some(said, MOST_CELLS)}{rest}"


def _groups(figure: Groups) -> Iterator[str]:
    groups = figure.groups[:MOST_GROUPS]
    link = " comes from " if figure.link == "<-" else ": "
    for group in groups:
        named = group.members[:MOST_MEMBERS]
        rest = max(group.size, len(group.members)) - len(named)
        members = ", ".join(named) + (f" and {rest:,} more" if rest else "")
        yield link.join(filter(None, (group.head, members)))
    if (total := max(figure.total, len(figure.groups))) > len(groups):
        yield f"There are {total:,} {figure.noun} in all"


def _splits(figure: Splits) -> Iterator[str]:
    yield from (f"{one.label}: {number(one.mean)}" for one in figure.series if one.values)
    if figure.interval and figure.series and all(one.values for one in figure.series):
        gap = change(figure.gap).text
        yield f"B minus A: {gap}, with a 95% interval from {change_range(*figure.interval)}"
        yield " ".join((*VERDICTS[figure.verdict], tally(figure)))


def _curve(figure: Curve) -> Iterator[str]:
    yield f"A curve of {figure.y_label} against {figure.x_label}"
    for series, texts in zip(figure.series, value_texts(figure), strict=True):
        places = decimals(series.values)
        spreads = [f" give or take {number(s, places)}" if s else "" for s in series.spreads]
        points = zip_longest(figure.points, texts, spreads, fillvalue="")
        yield f"{series.label}: " + "; ".join(f"at {x}, {y}{spread}" for x, y, spread in points)
    if figure.baseline is not None:
        yield f"A line marks {short(figure.baseline)}"


def _histogram(figure: Histogram) -> Iterator[str]:
    slices = len(figure.counts)
    if not slices:
        return
    yield f"{sum(figure.counts):,} values from {short(figure.low)} to {short(figure.high)}"
    step = (figure.high - figure.low) / slices
    for start, end in pairwise([*range(0, slices, math.ceil(slices / MOST_RANGES)), slices]):
        low, high = short(figure.low + start * step), short(figure.low + end * step)
        yield f"From {low} to {high}: {sum(figure.counts[start:end]):,}"
    if figure.edges:
        yield f"The bin edges are at {some([short(edge) for edge in figure.edges], MOST_CELLS)}"
