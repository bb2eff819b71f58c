"""Styled text as plain data, measured in terminal cells. No string here is ever read as markup."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from tutor.safe import printable
from tutor.ui.render.terminal import count_spacing_marks, is_spacing_mark, shows_unicode

Style = Literal[
    "", "strong", "em", "faint", "code", "key", "mark", "selected",
    "right", "surprise", "problem", "a", "b", "c",
]  # fmt: skip


class Span(NamedTuple):
    text: str
    style: Style = ""


Line = list[Span]

# One cell each way, so that a picture keeps its shape in ASCII. The Linux console has them all.
ASCII_GLYPHS = str.maketrans("█▌▐▄░▒▓─│┼┬┴├┤└•●○■♦▲▼↑↓←→·…√", "#==_.:%-|+++[]+o*o#M^v^v<>.~x")
_TYPOGRAPHY = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "--", "−": "-", "×": "x", "…": "..."}
    | {"→": "->", "←": "<-", "≈": "~", "≤": "<=", "≥": ">=", "±": "+/-", "·": "*", "÷": "/"}
    | {"√": "sqrt", "²": "^2", "•": "*"}
)


def shown(text: str) -> str:
    """Anyone's text, fit for one line of this terminal."""
    text = printable(text)
    if text.isascii() or shows_unicode():
        return text
    # Escapes rather than question marks: a lesson may turn on how café differs from cafe.
    return text.translate(_TYPOGRAPHY).encode("ascii", "backslashreplace").decode()


def _is_narrow(text: str) -> bool:
    """Whether it is only ASCII and the tutor's own glyphs, so that Rich need not be imported."""
    return text.isascii() or text.translate(ASCII_GLYPHS).isascii()


def cells(text: str) -> int:
    """How wide the text is. Rich measures it, as it does for Textual."""
    if _is_narrow(text):
        return len(text)
    from rich.cells import cell_len

    count_spacing_marks()
    return cell_len(text)


def line_cells(line: Line) -> int:
    return sum(cells(span.text) for span in line)


def _head(text: str, width: int) -> str:
    """The longest start of the text that fits. It never ends inside an emoji or a marked letter."""
    if _is_narrow(text):
        return text[: max(0, width)]
    from rich.cells import split_graphemes

    count_spacing_marks()
    used = letter = 0
    graphemes, _ = split_graphemes(text)
    for start, _end, size in graphemes:
        if not is_spacing_mark(text[start]):
            letter = start
        used += size
        if used > width:
            return text[:letter]
    return text


def clip(text: str, width: int) -> str:
    if cells(text) <= width:
        return text
    return _head(text, width - 1) + "…" if width > 0 else ""


def clip_line(line: Line, width: int) -> Line:
    if line_cells(line) <= width:
        return line
    kept: Line = []
    for text, style in line:
        if cells(text) >= width:
            return [*kept, Span(clip(text + "…", width), style)]
        kept.append(Span(text, style))
        width -= cells(text)
    return kept


def pad(text: str, width: int, *, right: bool = False) -> str:
    """The text in exactly this many cells."""
    text = clip(text, width)
    space = " " * (width - cells(text))
    return space + text if right else text + space


def pad_line(line: Line, width: int) -> Line:
    line = clip_line(line, width)
    return [*line, Span(" " * (width - line_cells(line)))]


def wrap(line: Line, width: int, lead: Sequence[Span] = ()) -> list[Line]:
    """The line broken at spaces. `lead` opens the first row, and the others hang beneath it."""
    indent = line_cells(list(lead))
    room = max(2, width - indent)
    rows: list[Line] = [[]]
    used = 0
    for gap, word in _words(line):
        size = line_cells(word)
        if used and used + line_cells(gap) + size > room:
            rows.append([])
            used, gap = 0, []
        for text, style in gap + word:
            while used + cells(text) > room:
                head = _head(text, room - used)
                if not head and not used:
                    head = text[0]  # One letter with its marks is wider than the whole row.
                rows[-1].append(Span(head, style))
                rows.append([])
                text, used = text[len(head) :], 0
            rows[-1].append(Span(text, style))
            used += cells(text)
    return [joined([*(lead if n == 0 else [Span(" " * indent)]), *r]) for n, r in enumerate(rows)]


def _words(line: Line) -> Iterable[tuple[Line, Line]]:
    """Each word with the spaces before it. A word may change style part of the way through."""
    gap: Line = []
    word: Line = []
    for text, style in line:
        for piece in re.findall(" +|[^ ]+", text):
            if piece[0] == " " and word:
                yield gap, word
                gap, word = [], []
            (gap if piece[0] == " " else word).append(Span(piece, style))
    if word:
        yield gap, word


def joined(spans: Iterable[Span]) -> Line:
    """The same line in as few spans as it takes: each one costs escape codes on the wire."""
    line: Line = []
    for span in spans:
        if line and line[-1].style == span.style:
            line[-1] = Span(line[-1].text + span.text, span.style)
        elif span.text:
            line.append(span)
    return line


def paragraph(text: str, width: int, style: Style = "", lead: Sequence[Span] = ()) -> list[Line]:
    """Anyone's text, wrapped, with its line breaks kept."""
    rows: list[Line] = []
    for part in text.splitlines():
        rows += wrap([Span(shown(part), style)], width, lead)
        lead = [Span(" " * line_cells(list(lead)))]
    return rows


def stacked(*blocks: Sequence[Line]) -> list[Line]:
    """The blocks that have anything in them, with a blank line between."""
    return [line for block in blocks if block for line in ([], *block)][1:]


def unstyled(lines: Iterable[Line]) -> str:
    text = "\n".join("".join(span.text for span in line).rstrip() for line in lines)
    return text if shows_unicode() else text.translate(ASCII_GLYPHS)


def at_most(lines: list[Line], rows: int, width: int) -> list[Line]:
    if len(lines) <= rows or rows < 1:
        return lines[: max(0, rows)]
    return [*lines[: rows - 1], clip_line([*lines[rows - 1], Span(" …")], width)]
