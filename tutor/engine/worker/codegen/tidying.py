"""Shortens quoted code: no annotations, and of a docstring only its summary."""

import ast
import copy
import re

from tutor.engine.worker.codegen.bindings import Definition, Function
from tutor.engine.worker.codegen.expressions import Brackets, line

_DIRECTIVE = re.compile(r"  # (type: ignore|noqa|fmt:|pragma:).*")


def shortened(statement: ast.stmt) -> ast.stmt:
    statement = copy.deepcopy(statement)
    for node in ast.walk(statement):
        if isinstance(node, ast.arg):
            node.annotation = None
        if isinstance(node, Function):
            node.returns = None
        if isinstance(node, Definition) and (summary := _summary(node)):
            node.body[0] = ast.Expr(ast.Constant(summary))
    if isinstance(statement, ast.AnnAssign) and statement.value:
        return ast.copy_location(ast.Assign([statement.target], statement.value), statement)
    return statement


def _summary(node: Definition) -> str:
    return (ast.get_docstring(node) or "").partition("\n")[0]


def written(source: str, original: ast.stmt, wanted: ast.stmt) -> str:
    """The code for `wanted`, with the author's layout and comments where they can be kept."""
    try:
        text = _edited(source, original)
        if ast.dump(ast.parse(text).body[0]) == ast.dump(wanted):
            return text
    except (SyntaxError, IndexError):
        pass
    return ast.unparse(ast.fix_missing_locations(wanted))


def _edited(source: str, statement: ast.stmt) -> str:
    """The statement's own lines, less what `shortened` takes out, and less relative imports."""
    lines: list[str | None] = [*source.split("\n")]

    def put(first: int, last: int | None, text: str | None) -> None:
        lines[first - 1 : last] = [text, *[None] * ((last or first) - first)]

    for node in ast.walk(statement):
        indent = " " * getattr(node, "col_offset", 0)
        if isinstance(node, ast.ImportFrom) and node.level:
            put(node.lineno, node.end_lineno, None)
        if isinstance(node, Function):
            last = node.body[0].lineno - 1
            while last > node.lineno and (lines[last - 1] or "").strip()[:1] in ("", "#"):
                last -= 1
            put(node.lineno, max(last, node.lineno), _header(source, node, indent))
        if isinstance(node, Definition) and (summary := _summary(node)):
            first = node.body[0]
            put(first.lineno, first.end_lineno, f'{" " * first.col_offset}"""{summary}"""')
    start = min(each.lineno for each in [statement, *getattr(statement, "decorator_list", [])])
    while start > 1 and (lines[start - 2] or "").startswith("# "):
        start -= 1
    kept = [each for each in lines[start - 1 : statement.end_lineno] if each is not None]
    text = _DIRECTIVE.sub("", "\n".join(kept))
    return re.sub(r"(?<=:\n)\n+|(?<=\n\n)\n+", "", text)


def _header(source: str, node: Function, indent: str) -> str:
    arguments = copy.deepcopy(node.args)
    for each in ast.walk(arguments):
        if isinstance(each, ast.arg):
            each.annotation = None
    # A default keeps its spelling, as a raw string must to stay readable.
    arguments.defaults = [
        ast.Name(ast.get_source_segment(source, each) or "") for each in node.args.defaults
    ]
    return line("", Brackets(f"def {node.name}(", (("", ast.unparse(arguments)),)), ":", indent)
