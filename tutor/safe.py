"""Keeps users' text as text, on a terminal and in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

CSV_ENCODING = "utf-8-sig"
"""Without the byte-order mark that this writes, Excel reads UTF-8 as the local code page."""

# Control codes, line and paragraph separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, *, newlines: bool = False) -> str:
    """The text with white space as spaces, and anything a terminal would obey spelt out."""

    def spell(match: re.Match[str]) -> str:
        if newlines and match[0] == "\n":
            return "\n"
        return " " if match[0].isspace() else ascii(match[0])[1:-1]

    return _UNPRINTABLE.sub(spell, text)


def spreadsheet_cell(text: str) -> str:
    """The text as a CSV cell that no spreadsheet takes for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def spreadsheet_text(text: str) -> str:
    """As `spreadsheet_cell`, but a label such as -1 stays as it is: a number is no formula."""
    return text if re.fullmatch(r"-\d+(\.\d+)?", text) else spreadsheet_cell(text)


def csv_rows(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Each row as a line of CSV. Users' text must have been through `spreadsheet_cell`."""
    line = io.StringIO()
    # All text is quoted, or a spreadsheet that splits at semicolons would start a cell within it.
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(row)
        yield line.getvalue()
        line.seek(0)
        line.truncate()
