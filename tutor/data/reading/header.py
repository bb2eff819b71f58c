"""Finds the header among a file's first rows, if it has one, by how the other rows look."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from msgspec import Struct

from tutor.data.reading.cells import fold, is_missing_number, is_number, texts_of
from tutor.data.reading.profile import NAME_WORDS, Profile, is_known_name, profile, sample, value_of
from tutor.data.reading.table import check_columns

RawRow = list[Any]
TOP = 30
"""How far down the header can be."""
_SAMPLE = 400
"""How many of the rows below that are looked at."""
_LONGEST_NAME = 500
_TEXT_WORDS, _PROSE_WORDS = 2, 2.5
"""The mean words in a cell of a column that can be the text, and of one that is surely prose."""
_TEXT_RATIO = 2
"""The text column is at least this many times as long as any other."""
_FEW_ROWS = 10
"""So few rows show too little to overrule the plain reading."""
_FEW_CLASSES = 20
"""With up to so many classes, the sample can be trusted to hold them all."""
_USUAL_WIDTH_SHARE = 0.7
"""If this share of the rows has one width, it is the table's."""
_COMMON_WIDTH_SHARE = 0.25
"""Otherwise a width counts if it is at least this common, compared with the commonest."""


class TableLayout(Struct, frozen=True):
    """Where a table's header is, how wide the table is, and what its columns look like."""

    header: int | None
    """The index of the header's row."""
    width: int
    profiles: list[Profile]

    @property
    def start(self) -> int:
        return 0 if self.header is None else self.header + 1

    @property
    def text(self) -> int | None:
        """The one column that stands out as running text."""
        lengths = [0 if c.sparse or c.numeric or c.dates else c.length for c in self.profiles]
        long = [i for i, length in enumerate(lengths) if length * _TEXT_RATIO > max(lengths)]
        return long[0] if len(long) == 1 and self.profiles[long[0]].words >= _TEXT_WORDS else None

    def fits(self, row: RawRow) -> bool | None:
        """Whether the row has labels and numbers where the others do; None if nothing can tell."""
        verdicts, skip = [], self.text
        for index, (text, column) in enumerate(zip(texts_of(row), self.profiles, strict=False)):
            if index == skip or column.sparse or not text.strip():
                continue
            if column.numeric:
                verdicts.append(is_number(text) or is_missing_number(text))
            elif column.repeats:
                verdicts.append(value_of(text) in column.values)
        return all(verdicts) if verdicts else None

    def has_usual_labels(self, row: RawRow) -> bool:
        """Whether the row has labels, and each of them is in other rows too."""
        labels = [(text, column) for text, column in _cells(row, self.profiles) if column.repeats]
        return bool(labels) and all(column.values[value_of(text)] > 1 for text, column in labels)

    def has_strange_label(self, row: RawRow) -> bool:
        """Whether it has a label that no row has, such as 2021 among ratings from 1 to 5."""
        return any(
            column.repeats
            and len(column.values) <= _FEW_CLASSES
            and value_of(text) not in column.values
            for text, column in _cells(row, self.profiles)
        )


def filled(row: RawRow) -> list[str]:
    return [text for text in map(str.strip, texts_of(row)) if text]


def _cells(row: RawRow, profiles: Sequence[Profile]) -> list[tuple[str, Profile]]:
    pairs = zip(map(str.strip, texts_of(row)), profiles, strict=False)
    return [(text, column) for text, column in pairs if text and not column.sparse]


def _full_columns(profiles: Sequence[Profile]) -> int:
    return len([column for column in profiles if not column.sparse])


def _belongs(text: str, column: Profile) -> bool:
    """Whether the cell is a label that other rows have, or a number among numbers."""
    if column.repeats:
        return column.values[value_of(text)] > 1
    return column.numeric and is_number(text)


def _is_data(row: RawRow, profiles: Sequence[Profile]) -> bool:
    """Whether the row, which is among those profiled, is surely one of the table's own."""
    cells = _cells(row, profiles)
    is_mostly_filled = len(cells) > _full_columns(profiles) / 2
    return is_mostly_filled and any(_belongs(text, column) for text, column in cells)


def _is_sentence(text: str) -> bool:
    return text.endswith((".", "!"))


def _could_be_name(text: str) -> bool:
    return text.endswith("?") or (len(text.split()) <= NAME_WORDS and not _is_sentence(text))


def _is_too_long_for_label(text: str, column: Profile) -> bool:
    return column.filled > _FEW_ROWS and len(text.split()) > max(NAME_WORDS, column.words + 1)


def _looks_like_names(row: RawRow, profiles: Sequence[Profile]) -> bool:
    """Whether the row differs from the others as a header would, whatever its words are."""
    cells = _cells(row, profiles)
    texts = [text for text, _ in cells]
    above_numbers = [text for text, column in cells if column.numeric]
    if any(map(is_number, above_numbers)):
        return False
    if not all(map(is_missing_number, above_numbers)):
        return True
    # A form's columns are named by its questions.
    if len(texts) > 1 and all(text.endswith("?") for text in texts):
        return True
    if above_labels := [(text, column) for text, column in cells if column.repeats]:
        if any(_is_too_long_for_label(text, column) for text, column in above_labels):
            return not any(map(_is_sentence, texts))
        return all(map(_could_be_name, texts))
    above_prose = [text for text, column in cells if column.words > _PROSE_WORDS]
    return len(texts) > 1 and bool(above_prose) and all(map(str.isidentifier, above_prose))


def _recurs(row: RawRow, rows: Sequence[RawRow], profiles: Sequence[Profile]) -> bool:
    """Whether the row has the label of a class that is too rare for the sample to hold."""
    return any(
        len(other) > i and other[i] == cell and other != row
        for i, (cell, column) in enumerate(zip(row, profiles, strict=False))
        if column.repeats and not column.sparse and cell
        for other in rows
    )


def _profiles(rows: Sequence[RawRow], width: int) -> list[Profile]:
    whole = [row for row in rows if len(row) <= width]
    return [profile(column) for column in zip_longest(*whole, fillvalue="")]


def _width(rows: Sequence[RawRow], first_has_names: bool) -> int:
    widths = Counter(map(len, rows))
    commonest, count = widths.most_common(1)[0]
    if count >= _USUAL_WIDTH_SHARE * len(rows) or len(rows) < _FEW_ROWS:
        return commonest
    if first_has_names and len(rows[0]) > 1:
        return len(rows[0])
    # Separators that nobody quoted only ever make a row wider, so the narrowest is right.
    common = [width for width in widths if widths[width] >= _COMMON_WIDTH_SHARE * count]
    return min((width for width in common if width > 1), default=commonest)


class _Merit(NamedTuple):
    """Ranks the rows that could be the header. An earlier field counts for more."""

    is_full: bool
    has_several_names: bool
    follows_empty_row: bool
    names: int
    position: int


class _HeaderSearch:
    """Looks for the header among the top rows. Rows are given by their index."""

    def __init__(
        self, rows: Sequence[RawRow], places: Sequence[int], wanted: Collection[str]
    ) -> None:
        self._rows, self._places, self._top = rows, places, rows[:TOP]
        self._wanted = {fold(name) for name in wanted if not name.strip().isdigit()}
        self._names = [sum(map(self._is_name, filled(row))) for row in self._top]
        self._sample = [*self._top, *sample(rows[TOP:], _SAMPLE)]
        seen = [rows[0], *self.rows_below(0)]
        self.width = _width(seen, first_has_names=self._names[0] > 0)
        check_columns(self.width)
        self.profiles = _profiles(seen, self.width)
        self._full_columns = _full_columns(self.profiles)
        data = (i for i, row in enumerate(self._top) if _is_data(row, self.profiles))
        self._first_data = next(data, None)

    def rows_below(self, index: int) -> list[RawRow]:
        """A sample of them, without copies of this row. Joined files repeat their header."""
        return [row for row in self._sample[index + 1 :] if row != self._top[index]]

    def header(self) -> int | None:
        if self._starts_with_column_numbers():
            return 0
        end = len(self._top) if self._first_data is None else self._first_data
        found = [0] if self._first_could_be_header() else []
        found += filter(self._later_could_be_header, range(1, end))
        return max(found, key=self._merit, default=None)

    def _is_name(self, text: str) -> bool:
        return len(text) < _LONGEST_NAME and (is_known_name(text) or fold(text) in self._wanted)

    def _starts_with_column_numbers(self) -> bool:
        """Whether the first row is 0, 1, 2..., as pandas writes for columns without names."""
        cells = filled(self._top[0])
        counts = len(cells) > 1 and cells == [str(number) for number in range(len(cells))]
        return counts and not all(column.numeric for column in self.profiles)

    def _is_title(self, index: int) -> bool:
        """A title fills no more than half of the columns."""
        return len(filled(self._top[index])) <= self._full_columns // 2 and self._full_columns > 0

    def _stands_out(self, index: int) -> bool:
        row = self._top[index]
        return _looks_like_names(row, self.profiles) and not _recurs(row, self._rows, self.profiles)

    def _first_could_be_header(self) -> bool:
        row = self._top[0]
        if len(row) > 1 and self._names[0] == len(row):
            return True
        if self._is_title(0):
            return False
        # A name above labels proves little, since a class may be called "email" or "question".
        if any(self._is_name(t) and not column.repeats for t, column in _cells(row, self.profiles)):
            return True
        if self._first_data == 0:
            return False
        return self._names[0] > 0 or self._stands_out(0)

    def _later_could_be_header(self, index: int) -> bool:
        """The rows above it would be left out, so this takes more evidence than the first row."""
        if self._is_title(index) or self._full_columns == 1:
            return False
        if self._first_data is None:
            # Nothing shows where the data starts, and one known name could be a short document.
            return self._names[index] > 1
        return self._names[index] > 0 or self._stands_out(index)

    def _merit(self, index: int) -> _Merit:
        names = self._names[index]
        return _Merit(
            is_full=names > 1 or len(filled(self._top[index])) >= self._full_columns,
            has_several_names=names > 1,
            follows_empty_row=index > 0 and self._places[index] > self._places[index - 1] + 1,
            names=names,
            # Of rows with known names the last wins, and of rows without them the first.
            position=index if names else -index,
        )


def find_layout(
    rows: Sequence[RawRow], places: Sequence[int], wanted: Collection[str]
) -> TableLayout:
    """The layout of rows that are not blank. Names in `wanted` are expected in the header."""
    search = _HeaderSearch(rows, places, wanted)
    header = search.header()
    if header is None:
        return TableLayout(None, search.width, search.profiles)
    width = len(rows[header])
    check_columns(width)
    return TableLayout(header, width, _profiles(search.rows_below(header), width))
