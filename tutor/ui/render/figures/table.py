"""Tables and matrices. A wide one is folded into bands, then cut; marks stay in view."""

import re

from tutor.engine.model.figures import Table
from tutor.ui.render.figures.parts import NONE, more
from tutor.ui.render.text import Line, Span, Style, cells, pad, shown, unstyled, wrap

GAP = 2
MOST_BANDS = 6
SQUEEZED = 20
"""No column is narrowed below this to make room for the others."""
_NUMBER = re.compile(r"[-+]?[\d,.]+(e[-+]?\d+)?%?|-|nan|", re.IGNORECASE)
_ZERO = re.compile(r"0(\.0+)?")


class _Column:
    def __init__(self, table: Table, index: int, rows: list[int]) -> None:
        marked = index in table.marked_columns
        self.head = shown(table.header[index] if index < len(table.header) else "") + "*" * marked
        self.head_style: Style = "mark" if marked else "strong"
        texts = [shown((*table.rows[row][index:], "")[0]) for row in rows]
        self.numeric = index > 0 and all(_NUMBER.fullmatch(text) for text in texts)
        self.body = [
            Span(f"[{text}]", "mark")
            if (row, index) in table.marked_cells
            else Span(
                text, "faint" if index and _ZERO.fullmatch(text) else "mark" if marked else ""
            )
            for row, text in zip(rows, texts, strict=True)
        ]
        self.width = max(1, cells(self.head), *(cells(span.text) for span in self.body))
        self.wanted = marked or any(column == index for _, column in table.marked_cells)


def draw(figure: Table, width: int, height: int) -> list[Line]:
    count = max([len(figure.header), *map(len, figure.rows)])
    if not count:
        return NONE
    headed = any(figure.header)
    rows = _rows_in_view(figure, height - headed)
    columns = [_Column(figure, index, rows) for index in range(count)]
    _squeeze(columns, width)
    names, rest = columns[0], columns[1:]
    room = width - names.width
    hidden_rows = len(figure.rows) - len(rows)
    bands = _bands(rest, room)
    band_height = len(rows) + headed + 1
    if len(bands) > max(1, min(MOST_BANDS, (height + 1 - bool(hidden_rows)) // band_height)):
        bands = _cut(rest, room, max(1, min(MOST_BANDS, height // band_height)))
    cut = [more(hidden_rows, "rows")] if hidden_rows else []
    if hidden := len(rest) - sum(map(len, bands)):
        cut += [Span("   " * bool(cut)), more(hidden, "columns")]
    for folded in (True, False):
        lines = [line for band in bands for line in ([], *_band([names, *band], headed, folded))]
        lines = lines[1:] + ([cut] if cut else [])
        if len(lines) <= height:
            return lines
    # The rows filled the height, and left no line to say that columns were cut.
    return draw(figure, width, height - 1) if len(rows) > 4 else lines


def _rows_in_view(table: Table, height: int) -> list[int]:
    everything = range(len(table.rows))
    if len(everything) <= max(height, 4):
        return list(everything)
    marked = {row for row, _ in table.marked_cells}
    return sorted(sorted(everything, key=lambda row: row not in marked)[: max(3, height - 1)])


def _squeeze(columns: list[_Column], width: int) -> None:
    """Narrows the widest columns of words. Numbers are never clipped."""
    floor = min(SQUEEZED, (width - GAP) // 2)
    excess = sum(column.width + GAP for column in columns) - GAP - width
    loose = [column for column in columns if column.width > floor]
    while excess > 0 and loose:
        widest = max(loose, key=lambda column: column.width)
        step = max(1, min(excess, widest.width - width))
        widest.width -= step
        excess -= step
        if widest.width <= floor:
            loose.remove(widest)


def _bands(columns: list[_Column], room: int) -> list[list[_Column]]:
    bands: list[list[_Column]] = [[]]
    used = 0
    for column in columns:
        if bands[-1] and used + GAP + column.width > room:
            bands.append([])
            used = 0
        bands[-1].append(column)
        used += GAP + column.width
    return bands


def _cut(columns: list[_Column], room: int, most: int) -> list[list[_Column]]:
    """As many columns as fit, in their own order, choosing the marked ones first."""
    kept: list[int] = []
    for index in sorted(range(len(columns)), key=lambda index: not columns[index].wanted):
        trial = sorted([*kept, index])
        if len(_bands([columns[n] for n in trial], room)) > most:
            break
        kept = trial
    return _bands([columns[n] for n in kept], room)


def _band(columns: list[_Column], headed: bool, folded: bool) -> list[Line]:
    rows = [[column.body[row] for column in columns] for row in range(len(columns[0].body))]
    if headed:
        rows.insert(0, [Span(column.head, column.head_style) for column in columns])
    lines: list[Line] = []
    for row in rows:
        parts = [
            [unstyled([part]) for part in wrap([span], column.width)]
            if folded and cells(span.text) > column.width
            else [span.text]
            for column, span in zip(columns, row, strict=True)
        ]
        for depth in range(max(map(len, parts))):
            line: Line = []
            for column, span, texts in zip(columns, row, parts, strict=True):
                text = pad((*texts[depth:], "")[0], column.width, right=column.numeric)
                line += [Span(" " * GAP), Span(text, span.style)]
            lines.append(line[1:])
    return lines
