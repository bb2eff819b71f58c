"""What the pictures share: scales, ticks, number formats and a row to draw on."""

import math
from collections.abc import Iterable

from tutor.ui.render.text import Line, Span, Style, cells, joined

_SERIES: tuple[Style, ...] = ("a", "b", "c")
NONE: list[Line] = [[Span("(none)", "faint")]]


def arm_style(index: int) -> Style:
    """The colour of an arm, or of any other series, counted from 0."""
    return _SERIES[index % len(_SERIES)]


def bar_text(length: float) -> str:
    """A bar of this many cells, to the nearest half. A negative one points left."""
    if not length:
        return ""
    whole, half = divmod(max(1, round(abs(length) * 2)), 2)  # Only zero has no bar at all.
    if not half:
        return "█" * whole
    return "▐" + "█" * whole if length < 0 else "█" * whole + "▌"


def apart(pair: list[Line], has_room: bool) -> list[Line]:
    """Two bars that touch read as one shape, so a blank row parts them if there is room."""
    first, second = pair
    return [first, [], second] if has_room else pair


def more(count: int, noun: str = "") -> Span:
    if count == 1 and not noun.endswith("ss"):
        noun = noun.removesuffix("s")
    return Span(f"... {count:,} more {noun}".rstrip(), "faint")


def decimals(values: Iterable[float]) -> int:
    """Enough decimal places for scores, and none for counts."""
    values = list(values)
    if any(abs(v) >= 100 for v in values) or (
        all(v % 1 == 0 for v in values) and any(v > 1 for v in values)
    ):
        return 0
    return 1 if any(abs(v) >= 10 for v in values) else 3


def number(value: float, places: int = 3, *, signed: bool = False) -> str:
    text = f"{value:{'+' if signed else ''}z,.{places}f}"
    return text.removeprefix("+") if not round(value, places) else text


class Scale:
    """Maps values to the cells 0 to `size` - 1."""

    def __init__(self, values: Iterable[float], size: int, least: float = 0) -> None:
        """`least` is the smallest range to show, so that a tiny difference is not drawn large."""
        finite = [value for value in values if math.isfinite(value)] or [0.0]
        low, high = min(finite), max(finite)
        short = max(0, least - (high - low)) or (0 if high > low else 1)
        self.low, self.high, self.size = low - short / 2, high + short / 2, size

    def __call__(self, value: float) -> int:
        share = (value - self.low) / (self.high - self.low) if math.isfinite(value) else 0
        return round(min(1, max(0, share)) * (self.size - 1))

    def ticks(self, most: int) -> list[tuple[int, str]]:
        """Round values within the range, as (cell, label)."""
        rough = (self.high - self.low) / max(2, most)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        places = max(0, -math.floor(math.log10(step) + 1e-9))
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [
            (self(n * step), number(n * step, places) if n else "0") for n in range(first, last + 1)
        ]


class CellRow:
    """One line of cells to draw on."""

    def __init__(self, size: int, fill: str = " ", style: Style = "") -> None:
        self.cells = [Span(fill, style)] * size

    def put(self, at: int, glyph: str, style: Style = "") -> None:
        if 0 <= at < len(self.cells):
            self.cells[at] = Span(glyph, style)

    def label(self, centre: int, text: str, style: Style = "") -> bool:
        """Writes the text around a cell. Returns False if it would touch what is already there."""
        size = cells(text)
        start = max(0, min(centre - size // 2, len(self.cells) - size))
        around = self.cells[max(0, start - 1) : start + size + 1]
        if 0 < size <= len(self.cells) and all(cell.text == " " for cell in around):
            self.cells[start : start + size] = [Span(text, style), *[Span("", style)] * (size - 1)]
            return True
        return False

    def line(self) -> Line:
        return joined(self.cells)
