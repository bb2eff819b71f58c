"""Python source as lines in syntax colours."""

import re
from functools import lru_cache

from tutor.ui.render.text import Line, Span, Style, joined, line_cells, shown, wrap

_STYLES: dict[str, Style] = {
    "Token.Comment": "faint",
    "Token.Keyword": "b",
    "Token.Operator.Word": "b",
    "Token.Literal.String": "c",
    "Token.Literal.Number": "b",
    "Token.Name.Builtin": "a",
    "Token.Name.Class": "a",
    "Token.Name.Decorator": "a",
    "Token.Name.Function": "a",
}
HANG = 4
"""How much further in the rest of a long line starts."""


def code_lines(source: str, width: int) -> list[Line]:
    """Long lines are wrapped, so nothing is cut."""
    rows: list[Line] = []
    for line in _coloured(source):
        if line_cells(line) <= width:
            rows.append(line)
            continue
        text = "".join(span.text for span in line)
        indent = min(len(text) - len(text.lstrip()) + HANG, width // 2)
        head, tail = _after_bracket(line)
        if tail and line_cells(head) <= width:
            first, rest = head, wrap(tail, width - indent)
        else:
            first, *rest = wrap(line, width - indent)
        rows += [first, *([Span(" " * indent), *row] for row in rest)]
    return rows


def _after_bracket(line: Line) -> tuple[Line, Line]:
    """Cuts a line after its first opening bracket, where Python itself allows a break."""
    for index, span in enumerate(line):
        # Strings and comments have a style, so a bracket in one does not count.
        if not span.style and (bracket := re.search(r"[(\[]", span.text)):
            before, after = span.text[: bracket.end()], span.text[bracket.end() :]
            return joined([*line[:index], Span(before)]), joined([Span(after), *line[index + 1 :]])
    return line, []


@lru_cache(maxsize=16)
def _coloured(source: str) -> list[Line]:
    lines = styled_pieces(source.expandtabs(4).strip("\n"))
    return [[Span(shown(text), style) for text, style in line] for line in lines]


def styled_pieces(source: str) -> list[Line]:
    """Each line in pieces with their styles. The text is unchanged, so it is not fit to show."""
    from pygments.lexers.python import PythonLexer

    tokens = list(PythonLexer(stripnl=False).get_tokens(source + "\n"))
    lines: list[Line] = [[]]
    for (kind, text), (_, following) in zip(tokens, [*tokens[1:], (None, "")], strict=True):
        style = _style(str(kind))
        if str(kind) == "Token.Name" and following == "(":
            style = "a"
        first, *rest = text.split("\n")
        lines[-1].append(Span(first, style))
        lines += [[Span(part, style)] for part in rest]
    return [joined(line) for line in lines[:-1]]


def _style(kind: str) -> Style:
    return next((style for name, style in _STYLES.items() if kind.startswith(name)), "")
