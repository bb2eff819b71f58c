"""Tables and matrices. A wide one is folded into bands, then cut; marks stay in view."""

import math
import re

from tutor.engine.model.figures import Table
from tutor.ui.render.figures.parts import NONE, more
from tutor.ui.render.text import Line, Span, cells, pad, shown, unstyled, wrap

GAP = 2
MOST_BANDS = 6
SHADES = "░▒▓"
SHADING = 2
"""The cells that a shade adds to a number: one for itself, and a space."""
SQUEEZED = 20
"""No column is narrowed below this to make room for the others."""
_NUMBER = re.compile(r"[-+]?[\d,.]+(e[-+]?\d+)?%?|-|nan|", re.IGNORECASE)
_ZERO = re.compile(r"0(\.0+)?")


class _Column:
    def __init__(self, table: Table, index: int, rows: list[int], largest: float) -> None:
        marked = index in table.marked_columns
        name = shown(table.header[index]) if index < len(table.header) else ""
        self.head = Span(f"{name}*", "mark") if marked else Span(name, "strong")
        texts = [shown((*table.rows[row][index:], "")[0]) for row in rows]
        self.numeric = index > 0 and all(_NUMBER.fullmatch(text) for text in texts)
        self.body = [_cell(table, row, index, text) for row, text in zip(rows, texts, strict=True)]
        self.shades = [_shade(table, row, index, largest) for row in rows]
        self.digits = max((cells(span.text) for span in self.body), default=0)
        self.width = self.width_with(SHADING)
        self.gap = GAP
        """The blank cells before it."""
        self.wanted = marked or any(column == index for _, column in table.marked_cells)

    def width_with(self, shading: int) -> int:
        is_shaded = any(shade.text for shade in self.shades)
        return max(1, cells(self.head.text), self.digits + shading if is_shaded else self.digits)

    def drawn(self, row: int | None, text: str) -> Line:
        """One line of a cell or, with no row, of the head. Shading fills what the number leaves."""
        style = self.head.style if row is None else self.body[row].style
        if row is None or not self.shades[row].text or self.width < cells(text) + SHADING:
            return [Span(pad(text, self.width, right=self.numeric), style)]
        glyph, colour = self.shades[row]
        fill = max(1, self.width - self.digits - 1)
        return [Span(glyph * fill, colour), Span(pad(text, self.width - fill, right=True), style)]


def _cell(table: Table, row: int, column: int, text: str) -> Span:
    if (row, column) in table.marked_cells:
        return Span(f"[{text}]", "mark")
    if column and _ZERO.fullmatch(text):
        return Span(text, "faint")
    return Span(text, "mark" if column in table.marked_columns else "")


def _shade(table: Table, row: int, column: int, largest: float) -> Span:
    """A glyph that is denser for a larger number, so that no colour is needed to read it."""
    values = table.shades[row] if row < len(table.shades) else ()
    place = column - (len(table.rows[row]) - len(values))
    if not 0 <= place < len(values) or not values[place]:
        return Span("")
    level = math.ceil(abs(values[place]) / largest * len(SHADES))
    return Span(SHADES[min(max(level, 1), len(SHADES)) - 1], "b" if values[place] < 0 else "a")


def draw(figure: Table, width: int, height: int) -> list[Line]:
    count = max([len(figure.header), *map(len, figure.rows)])
    if not count:
        return NONE
    headed = any(figure.header)
    head_rows = 1 if headed else 0
    rows = _rows_in_view(figure, height - head_rows)
    largest = max((abs(value) for row in figure.shades for value in row), default=0)
    columns = [_Column(figure, index, rows, largest) for index in range(count)]
    _squeeze(columns, width)
    names, rest = columns[0], columns[1:]
    room = width - names.width
    _thin_shading(rest, room)
    _close_up(rest, room)
    hidden_rows = len(figure.rows) - len(rows)
    bands = _bands(rest, room)
    band_height = len(rows) + head_rows + 1
    # The last band needs no blank line after it, unless that line counts the hidden rows.
    for_bands = height if hidden_rows else height + 1
    if len(bands) > max(1, min(MOST_BANDS, for_bands // band_height)):
        bands = _cut(rest, room, max(1, min(MOST_BANDS, height // band_height)))
    cut = [more(hidden_rows, "rows")] if hidden_rows else []
    if hidden := len(rest) - sum(map(len, bands)):
        cut += [Span("   " if cut else ""), more(hidden, "columns")]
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


def _thin_shading(columns: list[_Column], room: int) -> None:
    """Shades get no cells of their own if that makes the table fit, or keeps marks in view."""
    gaps = GAP * len(columns)
    if sum(column.width for column in columns) + gaps <= room:
        return
    thin = [min(column.width, column.width_with(0)) for column in columns]
    if sum(thin) + gaps <= room or any(column.wanted for column in columns):
        for column, width in zip(columns, thin, strict=True):
            column.width = width


def _close_up(columns: list[_Column], room: int) -> None:
    """Numbers stand one cell apart, if that keeps the table in one piece."""
    fits_now = sum(column.width + GAP for column in columns) <= room
    would_fit = sum(column.width + 1 for column in columns) <= room
    if would_fit and not fits_now and all(column.numeric for column in columns):
        for column in columns:
            column.gap = 1


def _bands(columns: list[_Column], room: int) -> list[list[_Column]]:
    bands: list[list[_Column]] = [[]]
    used = 0
    for column in columns:
        if bands[-1] and used + column.gap + column.width > room:
            bands.append([])
            used = 0
        bands[-1].append(column)
        used += column.gap + column.width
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
    rows: list[int | None] = [None] if headed else []
    rows += range(len(columns[0].body))
    lines: list[Line] = []
    for row in rows:
        spans = [column.head if row is None else column.body[row] for column in columns]
        parts = [
            [unstyled([part]) for part in wrap([span], column.width)]
            if folded and cells(span.text) > column.width
            else [span.text]
            for column, span in zip(columns, spans, strict=True)
        ]
        for depth in range(max(map(len, parts))):
            line: Line = []
            for column, texts in zip(columns, parts, strict=True):
                line += [Span(" " * column.gap), *column.drawn(row, (*texts[depth:], "")[0])]
            lines.append(line[1:])
    return lines
