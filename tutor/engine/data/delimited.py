"""CSV, TSV and plain lines: finds the separator, and keeps a stray quote from eating rows."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import IO

from msgspec import Struct

from tutor.engine.data.grid import blank_note, is_blank, table_of
from tutor.engine.data.layout import TOP, Layout, Row, find_layout
from tutor.engine.data.profile import is_known_name, profile
from tutor.engine.data.table import MAX_BYTES, MAX_DOCUMENTS, Table, at, check_documents, quoted
from tutor.engine.data.unpack import as_text, encoding_note
from tutor.errors import TutorError

_SEPARATORS = "\t;|,"
_USUAL = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_NO_SEPARATOR = "\uffff"


class Dialect(Struct, frozen=True):
    separator: str
    spaced: bool = False
    """Whether a space follows each separator."""

    def split(self, line: str) -> Row:
        """One line's cells, where a quote counts only if it encloses a whole cell."""
        mark, space = re.escape(self.separator), " *" if self.spaced else ""
        cell = rf'{space}(?:"((?:[^"]|"")*+)" *|([^{mark}]*)){mark}'
        found = re.findall(cell, line.rstrip("\n") + self.separator)
        return [enclosed.replace('""', '"') or bare for enclosed, bare in found]

    def records(self, lines: Sequence[str]) -> Iterator[tuple[int, Row]]:
        """Each row, after the number of the line on which it ends."""
        done = 0
        while done < len(lines):
            start = done
            reader = csv.reader(
                map(lines.__getitem__, range(start, len(lines))),
                delimiter=self.separator,
                skipinitialspace=self.spaced,
                strict=True,
            )
            try:
                for row in reader:
                    done = start + reader.line_num
                    yield done, row
            except csv.Error:
                done += 1
                yield done, self.split(lines[done - 1])


def _score(lines: Sequence[str], separator: str, suffix: str) -> float:
    """How well the separator explains the lines; 0 if it does not."""
    rows = [row for _, row in Dialect(separator).records(lines) if not is_blank(row)]
    titles = next((i for i, row in enumerate(rows) if len(row) > 1), len(rows))
    widths = Counter(len(row) for row in rows[titles:])
    if titles > min(TOP, widths.total()) or not widths:
        return 0
    if titles == 1 and is_known_name(rows[0][0]) and not any(map(is_known_name, rows[1])):
        return 0  # The header of a single column.
    named = any(is_known_name(cell) for cell in rows[titles]) and all(
        len(cell.split()) <= 3 for cell in rows[titles]
    )
    split = 1 - widths[1] / widths.total()
    even = max(count for width, count in widths.items() if width > 1) / widths.total()
    if suffix == ".txt":
        # Sentences have commas, so a text file is a table only on good evidence.
        ends = ([row[end] for row in rows] for end in (0, -1))
        labelled = separator == "\t" or (len(rows) >= 20 and any(profile(c).repeats for c in ends))
        if not (named and split > 0.8) and not (labelled and even > 0.9):
            return 0
    elif split < 0.8 and not named:
        return 0
    return split + even + named - titles / 100 + (separator == _USUAL.get(suffix)) / 1000


def _dialect(lines: list[str], suffix: str) -> Dialect | None:
    if declared := re.fullmatch(r'"?sep=([^"\n])"?\s*', lines[0], re.IGNORECASE):
        lines[0] = "\n"
        return Dialect(declared[1])
    head = lines[:300]
    scores = {separator: _score(head, separator, suffix) for separator in _SEPARATORS}
    separator = max(scores, key=scores.__getitem__)
    if not scores[separator]:
        return None
    # Judged outside quotes, where a program that writes such spaces puts them.
    bare = re.sub(r'"[^"]*"', '"', "".join(head))
    after = Counter(re.findall(f'{re.escape(separator)}([^"\n{separator}])', bare))
    return Dialect(separator, after[" "] > 0.9 * after.total())


def _rejoin(row: Row, layout: Layout, dialect: Dialect) -> Row | None:
    """The row with its surplus cells put back into its text, if the other cells then fit."""
    surplus = len(row) - layout.width
    if surplus <= 0:
        return row
    if is_blank(row[layout.width :]):
        return row[: layout.width]
    if (start := layout.text) is None:
        return None
    end = start + surplus + 1
    glue = dialect.separator + " " * dialect.spaced
    joined = [*row[:start], glue.join(row[start:end]), *row[end:]]
    fits = layout.fits(joined)
    return joined if fits or (fits is None and layout.header is not None) else None


def _swallowed(lines: Sequence[str], layout: Layout, dialect: Dialect) -> dict[int, Row]:
    """The rows, by offset, if these lines are whole rows that two stray quotes made into one."""
    rows = {}
    for offset, line in enumerate(lines):
        if line.strip():
            cells = dialect.split(line)
            row = _rejoin(cells, layout, dialect)
            if row is None or len(row) < layout.width or not layout.fits(row):
                return {}
            rows[offset] = cells
    return rows


def _mend(rows: list[Row], places: list[int], layout: Layout, dialect: Dialect) -> tuple[str, ...]:
    """Bring every row down to the table's width, and say what that took."""
    if max(map(len, rows)) <= layout.width:
        return ()
    mended = []
    for index in range(layout.start, len(rows)):
        if len(row := rows[index]) > layout.width:
            whole = _rejoin(row, layout, dialect)
            if whole is None:
                raise TutorError(
                    f"line {places[index]} has {len(row)} cells where the table has "
                    f"{layout.width}: {quoted(dialect.separator.join(row), 60)}. Put double "
                    f"quotes round a cell that holds {dialect.separator!r}, or name every column. "
                    "If each line is one document, end the file's name in .txt."
                )
            rows[index] = whole
            if whole != row[: layout.width]:
                mended.append(places[index])
    note = f"Took an unquoted {dialect.separator!r} as part of the text ({at('line', mended)})."
    return (note,) if mended else ()


def _lines(text: IO[str]) -> list[str]:
    lines = list(islice(text, MAX_DOCUMENTS * 11 // 10))
    if len(lines) > MAX_DOCUMENTS and not any(line.count('"') % 2 for line in lines):
        # No cell spans lines, so they can be counted before they are parsed.
        check_documents(len(lines) - sum(map(str.isspace, lines)) - TOP)
    lines += islice(text, 9 * MAX_DOCUMENTS)
    if text.readline():
        raise TutorError(f"it has more than {len(lines):,} lines. Save a part of it and use that.")
    if lines and lines[0].startswith("```") and lines[-1].strip() == "```":
        lines[0] = lines[-1] = "\n"
    if not any(line.strip(_SEPARATORS + " \n") for line in lines):
        raise TutorError("it is empty.")
    return lines


def _plain(lines: list[str], notes: tuple[str, ...]) -> Table:
    places = [place for place, line in enumerate(lines, 1) if not line.isspace()]
    check_documents(len(places))
    texts = [lines[place - 1].removesuffix("\n") for place in places]
    return Table(["text"], [texts], places, "line", notes + blank_note(places[-1] - len(places)))


def read_delimited(raw: bytes, suffix: str, wanted: Collection[str]) -> Table:
    csv.field_size_limit(MAX_BYTES)
    text = as_text(raw)
    lines, notes = _lines(text), encoding_note(text)
    dialect = _dialect(lines, suffix)
    if dialect is None and suffix not in _USUAL:
        return _plain(lines, notes)
    dialect = dialect or Dialect(_NO_SEPARATOR)
    rows: list[Row] = []
    places: list[int] = []
    spans: dict[int, int] = {}
    start = blanks = pending = 0
    for end, row in dialect.records(lines):
        if (row and row[0].strip()) or not is_blank(row):
            rows.append(row)
            places.append(start + 1)
            if end > start + 1:
                spans[start + 1] = end
            if pending:
                blanks, pending = blanks + pending * (len(rows) > 1), 0
            if not end % 65536:
                check_documents(len(rows) - TOP)
        else:
            pending += 1
        start = end
    if not rows:
        raise TutorError("it is empty.")
    layout = find_layout(rows, places, wanted)
    notes += blank_note(blanks)
    strays = {
        place: found
        for place, end in spans.items()
        if (found := _swallowed(lines[place - 1 : end], layout, dialect))
    }
    if strays:
        parts = [strays.get(place, {0: row}) for row, place in zip(rows, places, strict=True)]
        places = [place + i for place, part in zip(places, parts, strict=True) for i in part]
        rows = [row for part in parts for row in part.values()]
        notes += (f"Took a stray quote as part of the text ({at('line', list(strays))}).",)
    if spans and not any(column.numeric or column.repeats for column in layout.profiles):
        # With no labels to go by, a stray quote looks just like a cell of several lines.
        notes += (f"Quotes join several lines into one row at {at('line', list(spans))}.",)
    del lines
    return table_of(rows, places, layout, "line", *notes, *_mend(rows, places, layout, dialect))
