"""Finds the table in rows of cells: its header, if it has one, and what is above and below it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import zip_longest
from operator import itemgetter
from typing import Any

from msgspec import Struct

from tutor.engine.data.cells import fold, is_missing_number, is_number, text_of, texts_of
from tutor.engine.data.profile import Profile, is_known_name, profile, sample, value_of
from tutor.engine.data.table import Table, at, check_columns, check_documents, quoted
from tutor.errors import TutorError

Row = list[Any]
TOP = 30
"""How far down the header can be."""
_TOTAL = re.compile(r"(grand )?(totals?|sum):?")


class Layout(Struct, frozen=True):
    header: int | None
    start: int
    """The index of the first row of data."""
    width: int
    profiles: list[Profile]


def is_blank(row: Row) -> bool:
    return not any(cell is not None and (type(cell) is not str or cell.strip()) for cell in row)


def _filled(row: Row) -> list[str]:
    return [text for text in map(str.strip, texts_of(row)) if text]


def fits(row: Row, profiles: Sequence[Profile]) -> bool | None:
    """Whether the row has labels and numbers where the others do; None if nothing can tell."""
    verdicts = []
    for text, column in zip(texts_of(row), profiles, strict=False):
        if column.sparse or not text.strip():
            continue
        if column.numeric:
            verdicts.append(is_number(text) or is_missing_number(text))
        elif column.repeats:
            verdicts.append(value_of(text) in column.values)
    return all(verdicts) if verdicts else None


def _is_data(row: Row, profiles: Sequence[Profile]) -> bool:
    """Whether the row, which is among those profiled, is surely one of the table's own."""
    texts = texts_of(row)
    if len(_filled(row)) * 2 <= sum(not column.sparse for column in profiles):
        return False
    return any(
        column.values[value_of(text)] > 1 if column.repeats else column.numeric and is_number(text)
        for text, column in zip(texts, profiles, strict=False)
        if text.strip() and not column.sparse
    )


def _looks_like_names(row: Row, profiles: Sequence[Profile]) -> bool:
    cells = [(t.strip(), c) for t, c in zip(texts_of(row), profiles, strict=False) if t.strip()]
    if any(column.numeric and is_number(text) for text, column in cells):
        return False
    if any(column.numeric and not is_missing_number(text) for text, column in cells):
        return True
    # A form's columns are named by its questions.
    if all(text.endswith("?") for text, _ in cells) and len(cells) > 1:
        return True
    if any(column.repeats for _, column in cells):
        return all(t.endswith("?") or (len(t.split()) <= 3 and t[-1] not in ".!") for t, _ in cells)
    prose = [text for text, column in cells if column.words >= 4]
    return bool(prose) and all(text.isidentifier() and len(text) <= 30 for text in prose)


def _profiles(rows: Sequence[Row], width: int) -> list[Profile]:
    whole = [row for row in rows if len(row) <= width]
    return [profile(column) for column in zip_longest(*whole, fillvalue="")]


def find_layout(rows: Sequence[Row], wanted: Collection[str]) -> Layout:
    """The layout of rows that are not blank. A row with a name in `wanted` is the header."""
    top = rows[:TOP]
    # Fewer than a sample, so that the top rows are all counted.
    seen = [*top, *[row for row in sample(rows[TOP:]) if row != top[0]][TOP:]]
    seen = seen if len(rows) > 4 * TOP else list(rows)
    names = {fold(name) for name in wanted if not name.strip().isdigit()}

    def named(row: Row) -> int:
        return sum(is_known_name(text) or fold(text) in names for text in _filled(row))

    width = Counter(map(len, seen)).most_common(1)[0][0]
    check_columns(width)
    if len(top[0]) > 1 and named(top[0]) and len(top[0]) < width and named(top[0]) == len(top[0]):
        width = len(top[0])  # Most rows have separators that nobody quoted.
    # Files that were joined repeat their header, which must not make it look like data.
    profiles = _profiles(
        [row for row in seen if row is top[0] or not named(top[0]) or row != top[0]], width
    )
    first = next((i for i, row in enumerate(top) if _is_data(row, profiles)), len(top))
    usual = sum(not column.sparse for column in profiles)
    options = [
        i
        for i, row in enumerate(top[: first + 1])
        if len(_filled(row)) >= min(usual, usual // 2 + 1)
        and (
            (i == 0 and named(row) >= min(2, usual))
            or (i < first and named(row) and (usual > 1 or i == 0))
            or (i < first and (first < len(top) or i == 0) and _looks_like_names(row, profiles))
        )
    ]
    if texts_of(top[0]) == [str(i) for i in range(width)] and any(c.prose for c in profiles):
        options = [0]  # As pandas names columns that have no names.
    if not options:
        return Layout(None, 0, width, profiles)
    header = max(options, key=lambda i: (len(_filled(top[i])), named(top[i]), i))
    width = len(top[header])
    return Layout(header, header + 1, width, _profiles(seen[header + 1 :], width))


def unique_names(texts: Sequence[str]) -> list[str]:
    names: list[str] = []
    taken: set[str] = set()
    for number, text in enumerate(texts, 1):
        name = " ".join(text.split()) or str(number)
        while fold(name) in taken:
            name = f"{name}_{number}"
        taken.add(fold(name))
        names.append(name)
    return names


def _is_total(row: Row) -> bool:
    first, *rest = _filled(row)
    return bool(rest and _TOTAL.fullmatch(fold(first))) and all(map(is_number, rest))


def table_of(rows: list[Row], places: list[int], layout: Layout, unit: str, *notes: str) -> Table:
    said = list(notes)
    header = [] if layout.header is None else rows[layout.header]
    if layout.header is None:
        said.append("Found no header, so the columns go by their numbers.")
    elif layout.header:
        said.append(
            f"The header is {unit} {places[layout.header]}. Left out what is above it "
            f"({at(unit, places[: layout.header])}: {quoted(_filled(rows[0])[0])})."
        )
    rows, places = rows[layout.start :], places[layout.start :]
    if rows and _is_total(rows[-1]):
        rows.pop()
        said.append(f"Left out the totals in {unit} {places.pop()}.")
    if header in rows:
        again = [place for row, place in zip(rows, places, strict=True) if row == header]
        said.append(f"Left out the header where it is repeated ({at(unit, again)}).")
        places = [place for row, place in zip(rows, places, strict=True) if row != header]
        rows = [row for row in rows if row != header]
    check_documents(len(rows))
    width = max(layout.width, max(map(len, rows), default=0))
    check_columns(width)
    if min(map(len, rows), default=width) < width:
        rows = [row + [""] * (width - len(row)) for row in rows]
    names = unique_names([text_of(cell) for cell in header + [""] * (width - len(header))])
    columns = [list(map(itemgetter(i), rows)) for i in range(width)]
    return Table(names, columns, places, unit, tuple(said))


def blank_note(count: int) -> tuple[str, ...]:
    return (f"Skipped {count:,} empty row{'s' if count > 1 else ''}.",) if count else ()


def read_grid(rows: Sequence[Row], wanted: Collection[str], unit: str, *notes: str) -> Table:
    """The table in rows whose cells are known for certain, as a workbook's are."""
    places = [place for place, row in enumerate(rows, 1) if not is_blank(row)]
    if not places:
        raise TutorError("it is empty.")
    kept = [rows[place - 1] for place in places]
    blanks = blank_note(places[-1] - places[0] + 1 - len(places))
    return table_of(kept, places, find_layout(kept, wanted), unit, *notes, *blanks)
