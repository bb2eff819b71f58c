"""Markdown in which users' text stays text."""

import re
from collections.abc import Sequence

from tutor.engine.model.figures import Table
from tutor.safe import printable


def code(text: str) -> str:
    """Text in a code span, where Markdown reads nothing as markup."""
    text = printable(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    pad = " " if "`" in text else ""
    return f"{fence}{pad}{text}{pad}{fence}" if text.strip() else ""


def prose(text: str) -> str:
    escaped = re.sub(
        r"[\\`*_\[\]<>&|~$@]|^[#+=-]|:(?=//)|(?<=www)\.", r"\\\g<0>", printable(text).strip()
    )
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)


def _grid(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    lines = [header, ["---"] * len(header), *rows]
    return ["| " + " | ".join(cell.replace("|", r"\|") for cell in each) + " |" for each in lines]


def table(rows: list[dict[str, str]]) -> list[str]:
    """Columns that are empty throughout are left out."""
    header = [name for name in rows[0] if any(row[name] for row in rows)]
    return _grid(header, [[row[name] for name in header] for row in rows])


def _cell(text: str) -> str:
    return text if re.fullmatch(r"[-+]?\w[\w ,.%+-]*", text) and "www" not in text else code(text)


def figure_table(figure: Table) -> list[str]:
    """A table of the screen, with the same labels. A marked cell is bold."""
    rows = [[*map(_cell, row)] for row in figure.rows]
    for row, column in figure.marked_cells:
        rows[row][column] = f"**{rows[row][column]}**"
    note = ["", prose(figure.note)] if figure.note else []
    return [*_grid([*map(_cell, figure.header)], rows), *note]
