"""CSV and TSV: finds the separator, and keeps a stray quote from eating rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO

from msgspec import Struct

from tutor.data.reading.formats.lines import check_format, is_fasttext, read_fasttext, read_lines
from tutor.data.reading.formats.unpack import as_text, encoding_note
from tutor.data.reading.grid import blank_note, is_blank, table_of
from tutor.data.reading.header import TOP, RawRow, TableLayout, find_layout
from tutor.data.reading.profile import NAME_WORDS, is_known_name, profile
from tutor.data.reading.table import MAX_BYTES, MAX_DOCUMENTS, RawTable, Request, check_documents
from tutor.errors import TutorError
from tutor.wording import at, quoted

_SEPARATORS = "\t;|,"
_CONTENT = re.compile(rf"[^\s{_SEPARATORS}]")
_USUAL = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_NO_SEPARATOR = "\uffff"
_HEAD = 300
"""How many lines are looked at to tell the format and the separator."""
_MOST, _NEARLY_ALL = 0.8, 0.9
_ROWS_TO_SHOW_LABELS = 20
_HEADER_BONUS, _TITLE_COST, _USUAL_BONUS = 1, 0.01, 0.001
"""A header counts most for a separator. Fewer title rows, then the file's name, break ties."""
_EARLY_LINES, _MAX_LINES = MAX_DOCUMENTS * 11 // 10, 10 * MAX_DOCUMENTS
"""The documents are first counted after so many lines. A file may have no more than the second."""
_COUNT_EVERY = 65_536


class Dialect(Struct, frozen=True):
    separator: str
    spaced: bool = False
    """Whether a space follows each separator."""

    def split(self, line: str) -> RawRow:
        """One line's cells, where a quote counts only if it encloses a whole cell."""
        mark, space = re.escape(self.separator), " *" if self.spaced else ""
        cell = rf'{space}(?:"((?:[^"]|"")*+)" *|([^{mark}]*)){mark}'
        found = re.findall(cell, line.rstrip("\n") + self.separator)
        return [enclosed.replace('""', '"') or bare for enclosed, bare in found]

    def follows_rfc_4180(self, lines: Sequence[str]) -> bool:
        """Whether every quote encloses a whole cell, or is doubled inside such a cell."""
        mark, space = re.escape(self.separator), " *" if self.spaced else ""
        cell = rf'(?:{space}"(?:[^"]++|"")*+"|[^"{mark}\n]*+)'
        return bool(re.fullmatch(rf"{cell}(?:[{mark}\n]{cell})*+", "".join(lines)))

    def records(self, lines: Sequence[str]) -> Iterator[tuple[int, RawRow]]:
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


def _is_table_in_txt(rows: Sequence[RawRow], separator: str, even: float) -> bool:
    """Sentences have commas, so a text file with no header is a table only on good evidence."""
    if even <= _NEARLY_ALL:
        return False
    if separator == "\t":
        return True
    ends = ([row[end] for row in rows] for end in (0, -1))
    return len(rows) >= _ROWS_TO_SHOW_LABELS and any(profile(cells).repeats for cells in ends)


def _score(lines: Sequence[str], separator: str, suffix: str) -> float:
    """How well the separator explains the lines; 0 if it does not."""
    rows = [row for _, row in Dialect(separator).records(lines) if not is_blank(row)]
    titles = next((i for i, row in enumerate(rows) if len(row) > 1), len(rows))
    widths = Counter(len(row) for row in rows[titles:])
    if titles > min(TOP, widths.total()) or not widths:
        return 0
    if titles == 1 and is_known_name(rows[0][0]) and not any(map(is_known_name, rows[1])):
        return 0  # The header of a single column.
    has_header = any(is_known_name(cell) for cell in rows[titles]) and all(
        len(cell.split()) <= NAME_WORDS for cell in rows[titles]
    )
    # The share of rows that it splits, and the share that it splits into the usual width.
    split = 1 - widths[1] / widths.total()
    even = max(count for width, count in widths.items() if width > 1) / widths.total()
    if suffix == ".txt":
        is_table = (has_header and split > _MOST) or _is_table_in_txt(rows, separator, even)
    else:
        is_table = has_header or split >= _MOST
    if not is_table:
        return 0
    score = split + even - titles * _TITLE_COST
    if has_header:
        score += _HEADER_BONUS
    if separator == _USUAL.get(suffix):
        score += _USUAL_BONUS
    return score


def _dialect(lines: list[str], suffix: str) -> Dialect | None:
    if declared := re.fullmatch(r'"?sep=([^"\n])"?\s*', lines[0], re.IGNORECASE):
        lines[0] = "\n"
        return Dialect(declared[1])
    head = lines[:_HEAD]
    scores = {separator: _score(head, separator, suffix) for separator in _SEPARATORS}
    separator = max(scores, key=scores.__getitem__)
    if not scores[separator]:
        return None
    # Judged outside quotes, where a program that writes such spaces puts them.
    bare = re.sub(r'"[^"]*"', '"', "".join(head))
    after = Counter(re.findall(f'{re.escape(separator)}([^"\n{separator}])', bare))
    return Dialect(separator, after[" "] > _NEARLY_ALL * after.total())


def _rejoin(row: RawRow, layout: TableLayout, dialect: Dialect) -> RawRow | None:
    """The row with its surplus cells put back into its text, if the other cells then fit."""
    surplus = len(row) - layout.width
    if surplus <= 0:
        return row
    if is_blank(row[layout.width :]):
        return row[: layout.width]
    if (start := layout.text) is None:
        return None
    end = start + surplus + 1
    glue = f"{dialect.separator} " if dialect.spaced else dialect.separator
    joined = [*row[:start], glue.join(row[start:end]), *row[end:]]
    fits = layout.fits(joined)
    return joined if fits or (fits is None and layout.header is not None) else None


def _swallowed(lines: Sequence[str], layout: TableLayout, dialect: Dialect) -> dict[int, RawRow]:
    """The rows, by offset, if these lines are whole rows that two stray quotes made into one."""
    rows = {}
    for offset, line in enumerate(lines):
        if line.strip():
            cells = dialect.split(line)
            row = _rejoin(cells, layout, dialect)
            if row is None or len(row) < layout.width or not layout.fits(row):
                return {}
            if layout.has_strange_label(row):
                return {}
            rows[offset] = cells
    return rows


def _fit_to_width(
    rows: list[RawRow], places: list[int], layout: TableLayout, dialect: Dialect
) -> tuple[str, ...]:
    """Bring every row down to the table's width, and say what that took."""
    if max(map(len, rows)) <= layout.width:
        return ()
    rejoined = []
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
                rejoined.append(places[index])
    note = f"Took an unquoted {dialect.separator!r} as part of the text ({at('line', rejoined)})."
    return (note,) if rejoined else ()


def _lines(text: IO[str]) -> list[str]:
    lines = list(islice(text, _EARLY_LINES))
    if len(lines) > MAX_DOCUMENTS and not any(line.count('"') % 2 for line in lines):
        # No cell spans lines, so they can be counted before they are parsed.
        check_documents(len(lines) - sum(map(str.isspace, lines)) - TOP)
    lines += islice(text, _MAX_LINES - len(lines))
    if text.readline():
        raise TutorError(f"it has more than {len(lines):,} lines. Save a part of it and use that.")
    if lines and lines[0].startswith("```") and lines[-1].strip() == "```":
        lines[0] = lines[-1] = "\n"
    if not any(map(_CONTENT.search, lines)):
        raise TutorError("it is empty.")
    return lines


def read_delimited(raw: bytes, suffix: str, request: Request) -> RawTable:
    csv.field_size_limit(MAX_BYTES)
    text = as_text(raw, request.encoding)
    lines, notes = _lines(text), encoding_note(raw, text, request.encoding)
    check_format(lines[:_HEAD])
    if is_fasttext(lines[:_HEAD]):
        return read_fasttext(lines).noting(*notes)
    dialect = _dialect(lines, suffix)
    if dialect is None and suffix not in _USUAL:
        return read_lines(lines, request).noting(*notes)
    dialect = dialect or Dialect(_NO_SEPARATOR)
    rows: list[RawRow] = []
    places: list[int] = []
    spans: dict[int, int] = {}
    empty: list[int] = []
    start = pending = 0
    for end, row in dialect.records(lines):
        if (row and row[0].strip()) or not is_blank(row):
            rows.append(row)
            places.append(start + 1)
            if end > start + 1:
                spans[start + 1] = end
            if pending and len(rows) > 1:
                # Only those between two rows are worth a note.
                empty += range(start + 1 - pending, start + 1)
            pending = 0
            if not end % _COUNT_EVERY:
                check_documents(len(rows) - TOP)
        else:
            pending += 1
        start = end
    if not rows:
        raise TutorError("it is empty.")
    layout = find_layout(rows, places, request.names)
    notes += blank_note(len(empty))
    strays = {
        place: found
        for place, end in spans.items()
        if (found := _swallowed(lines[place - 1 : end], layout, dialect))
    }
    # In valid CSV a quote is never stray. TSV has no such standard: its quotes may be plain text.
    if strays and (dialect.separator == "\t" or not dialect.follows_rfc_4180(lines)):
        parts = [strays.get(place, {0: row}) for row, place in zip(rows, places, strict=True)]
        places = [place + i for place, part in zip(places, parts, strict=True) for i in part]
        rows = [row for part in parts for row in part.values()]
        notes += (f"Took a stray quote as part of the text ({at('line', list(strays))}).",)
    else:
        # With no labels to go by, any cell of several lines could come from two stray quotes.
        has_labels = any(column.numeric or column.repeats for column in layout.profiles)
        if doubtful := list(strays if has_labels else spans):
            notes += (f"Quotes join several lines into one row at {at('line', doubtful)}.",)
    del lines
    return table_of(
        rows,
        places,
        layout,
        "line",
        *notes,
        *_fit_to_width(rows, places, layout, dialect),
        empty=empty,
    )
