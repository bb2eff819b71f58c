"""Rows of cells become a table. Titles above it and totals below it are left out."""

import re
from collections.abc import Collection, Sequence
from operator import itemgetter

from msgspec.structs import replace

from tutor.data.reading.cells import fold, is_number, text_of
from tutor.data.reading.header import RawRow, TableLayout, filled, find_layout
from tutor.data.reading.table import RawTable, check_columns, check_documents
from tutor.errors import TutorError
from tutor.wording import at, counted, quoted

_TOTAL = re.compile(r"(grand )?(totals?|sum):?")


def is_blank(row: RawRow) -> bool:
    for cell in row:
        if cell is not None and (type(cell) is not str or (cell and not cell.isspace())):
            return False
    return True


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


def _is_total(row: RawRow, layout: TableLayout) -> bool:
    first, *rest = filled(row) or [""]
    if not (rest and _TOTAL.fullmatch(fold(first)) and all(map(is_number, rest))):
        return False
    # With a label that other rows have, it is a document whose text is "total".
    return layout.text is None or not layout.has_usual_labels(row)


def table_of(
    rows: list[RawRow],
    places: list[int],
    layout: TableLayout,
    unit: str,
    *notes: str,
    empty: Sequence[int],
) -> RawTable:
    said, top = list(notes), 0 if layout.header is None else places[layout.header]
    header = [] if layout.header is None else rows[layout.header]
    if layout.header is None:
        said.append("Found no header, so the columns go by their numbers.")
    elif layout.header:
        said.append(
            f"The header is {unit} {places[layout.header]}. Left out what is above it "
            f"({at(unit, places[: layout.header])}: {quoted(filled(rows[0])[0])})."
        )
    rows, places = rows[layout.start :], places[layout.start :]
    if rows and _is_total(rows[-1], layout):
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
    return RawTable(names, columns, places, unit, tuple(said), empty=empty, header_place=top)


def blank_note(count: int) -> tuple[str, ...]:
    return (f"Skipped {counted(count, 'empty row')}.",) if count else ()


def with_empty_rows(table: RawTable) -> RawTable:
    """The table with its empty rows put back, so that its rows line up with those of the file."""
    if not table.empty:
        return table
    rows = {place: row for row, place in enumerate(table.places) if isinstance(place, int)}
    places = sorted([*rows, *(place for place in table.empty if place > table.header_place)])
    columns = [[cells[rows[at]] if at in rows else "" for at in places] for cells in table.columns]
    notes = tuple(note for note in table.notes if note not in blank_note(len(table.empty)))
    return replace(table, columns=columns, places=places, notes=notes, empty=())


def read_grid(rows: Sequence[RawRow], wanted: Collection[str], unit: str, *notes: str) -> RawTable:
    """The table in rows whose cells are known for certain, as a workbook's are."""
    places = [place for place, row in enumerate(rows, 1) if not is_blank(row)]
    if not places:
        raise TutorError("it is empty.")
    kept = [rows[place - 1] for place in places]
    empty = sorted({*range(places[0], places[-1])} - {*places})
    layout = find_layout(kept, places, wanted)
    return table_of(kept, places, layout, unit, *notes, *blank_note(len(empty)), empty=empty)
