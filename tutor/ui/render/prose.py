"""A lesson's Markdown as wrapped lines of styled text."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from tutor.course.format.markdown import parser
from tutor.engine.model.figures import Table
from tutor.ui.render.figures import draw
from tutor.ui.render.text import Line, Span, Style, joined, line_cells, shown, stacked, wrap

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

MEASURE = 92
"""Longer lines than this are tiring to read, however wide the window."""
_STYLES: dict[str, Style] = {"em": "em", "strong": "strong"}


def prose(
    markdown: str, width: int, style: Style = "", lead: Sequence[Span] = (), *, bare: bool = False
) -> list[Line]:
    """`lead` opens the first line, and the others hang beneath it.

    `bare` is for where styles cannot show: a word that is being talked about keeps its marks.
    """
    room = min(width, MEASURE) - line_cells(list(lead))
    return _hang(list(lead), _blocks(_parse(markdown, bare), room, style)) if markdown else []


@lru_cache(maxsize=256)
def _parse(markdown: str, bare: bool) -> "SyntaxTreeNode":
    from markdown_it.tree import SyntaxTreeNode

    tokens = parser().parse(markdown)
    for token in (child for block in tokens if bare for child in block.children or ()):
        if token.type in ("em_open", "em_close", "code_inline"):
            token.content = f"`{token.content}`" if token.type == "code_inline" else "*"
            token.type, token.nesting = "text", 0
    return SyntaxTreeNode(tokens)


def _hang(lead: Line, lines: list[Line]) -> list[Line]:
    indent = [Span(" " * line_cells(lead))]
    return [joined([*(indent if n else lead), *line]) for n, line in enumerate(lines)]


def _blocks(parent: "SyntaxTreeNode", width: int, style: Style) -> list[Line]:
    return stacked(*(_block(node, width, style) for node in parent.children))


def _block(node: "SyntaxTreeNode", width: int, style: Style) -> list[Line]:
    match node.type:
        case "fence" | "code_block":
            texts = node.content.expandtabs(4).splitlines()
            rows = (wrap([Span(shown(text), "code")], width, [Span("  ")]) for text in texts)
            return [line for row in rows for line in row]
        case "bullet_list" | "ordered_list":
            lines: list[Line] = []
            for n, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                bullet = "• " if node.type == "bullet_list" else f"{n}. "
                lines += _hang([Span(bullet)], _blocks(item, width - len(bullet), style))
            return lines
        case "blockquote":
            return [[Span("│ ", "faint"), *line] for line in _blocks(node, width - 2, style)]
        case "table":
            header, *body = (
                tuple("".join(span.text for span in _inline(cell, "")[0]) for cell in row.children)
                for part in node.children
                for row in part.children
            )
            return draw(Table(header, tuple(body)), width)
        case "hr":
            return [[Span("─" * width, "faint")]]
    parts = _inline(node, "key" if node.type == "heading" else style)
    return [line for part in parts for line in wrap(part, width)]


def _inline(node: "SyntaxTreeNode", style: Style) -> list[Line]:
    """The node's text, in one part for each hard line break."""
    match node.type:
        case "text":
            return [[Span(shown(node.content), style)]]
        case "code_inline":
            return [[Span(shown(node.content), "code")]]
        case "softbreak":
            return [[Span(" ", style)]]
        case "hardbreak":
            return [[], []]
    parts: list[Line] = [[]]
    for child in node.children:
        first, *rest = _inline(child, _STYLES.get(node.type, style))
        parts[-1] += first
        parts += rest
    if node.type == "link" and node.markup != "autolink":
        parts[-1].append(Span(f" ({shown(str(node.attrs['href']))})", "faint"))
    return parts
