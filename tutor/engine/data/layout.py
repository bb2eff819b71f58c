"""Finds the header among a file's first rows, if it has one, by how the other rows look."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import zip_longest
from typing import Any

from msgspec import Struct

from tutor.engine.data.cells import fold, is_missing_number, is_number, texts_of
from tutor.engine.data.profile import Profile, is_known_name, profile, sample, value_of
from tutor.engine.data.table import check_columns

Row = list[Any]
TOP = 30
"""How far down the header can be."""


class Layout(Struct, frozen=True):
    header: int | None
    """The index of its row."""
    width: int
    profiles: list[Profile]

    @property
    def start(self) -> int:
        return 0 if self.header is None else self.header + 1

    @property
    def text(self) -> int | None:
        """The one column that stands out as running text."""
        lengths = [0 if c.sparse or c.numeric or c.dates else c.length for c in self.profiles]
        long = [i for i, length in enumerate(lengths) if length * 2 > max(lengths)]
        return long[0] if len(long) == 1 and self.profiles[long[0]].words >= 2 else None

    def fits(self, row: Row, first: int = 0) -> bool | None:
        """Whether the row has labels and numbers where the others do; None if nothing can tell."""
        verdicts, skip = [], self.text
        for index, (text, column) in enumerate(zip(texts_of(row), self.profiles, strict=False)):
            if index < first or index == skip or column.sparse or not text.strip():
                continue
            if column.numeric:
                verdicts.append(is_number(text) or is_missing_number(text))
            elif column.repeats:
                verdicts.append(value_of(text) in column.values)
        return all(verdicts) if verdicts else None


def filled(row: Row) -> list[str]:
    return [text for text in map(str.strip, texts_of(row)) if text]


def _cells(row: Row, profiles: Sequence[Profile]) -> list[tuple[str, Profile]]:
    pairs = zip(map(str.strip, texts_of(row)), profiles, strict=False)
    return [(text, column) for text, column in pairs if text and not column.sparse]


def _is_data(row: Row, profiles: Sequence[Profile]) -> bool:
    """Whether the row, which is among those profiled, is surely one of the table's own."""
    cells = _cells(row, profiles)
    return len(cells) * 2 > sum(not column.sparse for column in profiles) and any(
        column.values[value_of(text)] > 1 if column.repeats else column.numeric and is_number(text)
        for text, column in cells
    )


def _looks_like_names(row: Row, profiles: Sequence[Profile]) -> bool:
    cells = _cells(row, profiles)
    if any(column.numeric and is_number(text) for text, column in cells):
        return False
    if any(column.numeric and not is_missing_number(text) for text, column in cells):
        return True
    # A form's columns are named by its questions.
    if len(cells) > 1 and all(text.endswith("?") for text, _ in cells):
        return True
    if labels := [(text, column) for text, column in cells if column.repeats]:
        if any(len(t.split()) > max(3, c.words + 1) and c.filled > 10 for t, c in labels):
            return not any(text[-1] in ".!" for text, _ in cells)
        return all(t.endswith("?") or (len(t.split()) <= 3 and t[-1] not in ".!") for t, _ in cells)
    prose = [text for text, column in cells if column.words > 2.5]
    return len(cells) > 1 and bool(prose) and all(map(str.isidentifier, prose))


def _recurs(row: Row, rows: Sequence[Row], profiles: Sequence[Profile]) -> bool:
    """Whether the row has the label of a class that is too rare for the sample to hold."""
    return any(
        len(other) > i and other[i] == cell and other != row
        for i, (cell, column) in enumerate(zip(row, profiles, strict=False))
        if column.repeats and not column.sparse and cell
        for other in rows
    )


def _profiles(rows: Sequence[Row], width: int) -> list[Profile]:
    whole = [row for row in rows if len(row) <= width]
    return [profile(column) for column in zip_longest(*whole, fillvalue="")]


def _width(rows: Sequence[Row], first_is_named: bool) -> int:
    widths = Counter(map(len, rows))
    width, count = widths.most_common(1)[0]
    if count >= 0.7 * len(rows) or len(rows) < 10:
        return width
    # Separators that nobody quoted only ever make a row wider.
    if first_is_named and len(rows[0]) > 1:
        return len(rows[0])
    return min((w for w, n in widths.items() if w > 1 and n * 4 >= count), default=width)


def find_layout(rows: Sequence[Row], places: Sequence[int], wanted: Collection[str]) -> Layout:
    """The layout of rows that are not blank. Names in `wanted` are expected in the header."""
    top = rows[:TOP]
    names = {fold(name) for name in wanted if not name.strip().isdigit()}

    def is_name(text: str) -> bool:
        return len(text) < 500 and (is_known_name(text) or fold(text) in names)

    named = [sum(map(is_name, filled(row))) for row in top]
    # Files that were joined repeat their header, which must not make it look like data.
    rest = [*top[1:], *sample(rows[TOP:], 400)]
    seen = [top[0], *(row for row in rest if row != top[0])]
    width = _width(seen, bool(named[0]))
    check_columns(width)
    profiles = _profiles(seen, width)
    first = next((i for i, row in enumerate(top) if _is_data(row, profiles)), len(top))
    usual = sum(not column.sparse for column in profiles)

    def could_be(i: int) -> bool:
        row = top[i]
        if i == 0 and len(row) > 1 and named[0] == len(row):
            return True
        if len(filled(row)) < min(usual, usual // 2 + 1):
            return False
        if i == 0 and any(is_name(t) and not c.repeats for t, c in _cells(row, profiles)):
            return True
        if i >= first or (i > 0 and usual == 1):
            return False
        if named[i] > (i > 0 and first == len(top)):
            return True
        return (
            (i == 0 or first < len(top))
            and _looks_like_names(row, profiles)
            and not _recurs(row, rows, profiles)
        )

    def merit(i: int) -> tuple[int, ...]:
        after_gap = i > 0 and places[i] > places[i - 1] + 1
        is_full = named[i] > 1 or len(filled(top[i])) >= usual
        return is_full, named[i] > 1, after_gap, named[i], i if named[i] else -i

    header = max(filter(could_be, range(min(first + 1, len(top)))), key=merit, default=None)
    counting = [str(i) for i in range(max(len(filled(top[0])), 2))]
    if filled(top[0]) == counting and not all(column.numeric for column in profiles):
        header = 0  # As pandas names columns that have no names.
    if header is None:
        return Layout(None, width, profiles)
    width = len(top[header])
    check_columns(width)
    body = [row for row in rest[header:] if row != top[header]]
    return Layout(header, width, _profiles(body, width))
