"""Reads a lesson's Markdown, and writes it again without the parts that no screen shows."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from tutor.course.template import escape

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode


@lru_cache(maxsize=1)
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Without HTML, so that <NUM> is a token like any other.
    return MarkdownIt("commonmark", {"html": False}).enable("table")


def as_shown(markdown: str) -> str:
    """Markdown that looks the same on the screen, and holds nothing else.

    It is built from what the screens draw. So link definitions, titles, an image's address and a
    table's extra cells are gone, and what looks like a comment is visible text in any viewer.
    """
    from markdown_it.tree import SyntaxTreeNode

    return _blocks(SyntaxTreeNode(parser().parse(markdown)))


def _blocks(parent: "SyntaxTreeNode") -> str:
    return "\n\n".join(map(_block, parent.children))


def _block(node: "SyntaxTreeNode") -> str:
    match node.type:
        case "fence" | "code_block":
            fence = _backticks(node.content, at_least=3)
            return f"{fence}\n{node.content.rstrip()}\n{fence}"
        case "bullet_list" | "ordered_list":
            items = []
            for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                bullet = "- " if node.type == "bullet_list" else f"{number}. "
                items.append(bullet + _blocks(item).replace("\n", "\n" + " " * len(bullet)))
            return "\n".join(items)
        case "blockquote":
            return "> " + _blocks(node).replace("\n", "\n> ")
        case "table":
            header, *body = (
                [_inline(cell) for cell in row.children]
                for part in node.children
                for row in part.children
            )
            rows = (header, ["---"] * len(header), *body)
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)
        case "heading":
            return f"{'#' * int(node.tag[1])} {_inline(node)}"
        case "hr":
            return "---"
    return _inline(node)


def _inline(node: "SyntaxTreeNode") -> str:
    match node.type:
        case "text":
            return escape(node.content)
        case "code_inline":
            ticks = _backticks(node.content, at_least=1)
            space = " " if "`" in node.content else ""
            return f"{ticks}{space}{node.content}{space}{ticks}"
        case "softbreak":
            return "\n"
        case "hardbreak":
            return "\\\n"
    text = "".join(map(_inline, node.children))
    if node.type in ("em", "strong"):
        return f"{node.markup}{text}{node.markup}"
    if node.type == "link" and node.markup != "autolink":
        return f"{text} ({escape(str(node.attrs['href']))})"
    return text


def _backticks(code: str, at_least: int) -> str:
    """More backticks in a row than the code has."""
    longest = max(map(len, re.findall("`+", code)), default=0)
    return "`" * max(at_least, longest + 1)
