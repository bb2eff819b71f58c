"""What can be said of a learner's code before it runs: syntax, blanks and forbidden names."""

import ast
import re
from collections.abc import Iterator, Sequence

from tutor.engine.model.exercises import Ruling
from tutor.engine.worker.judge import mishaps

_BLANK = re.compile("_{3,}")


def first_objection(code: str, forbid: Sequence[str]) -> Ruling | None:
    try:
        compile(code, mishaps.LEARNER, "exec", dont_inherit=True)
        tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return mishaps.unreadable(error, code)
    uses = sorted(_names_used(tree))
    for line, name in uses:
        if _BLANK.fullmatch(name):
            return _blank(code, line)
    own = set(_names_defined(tree))
    for line, name in uses:
        if name in forbid and name not in own:
            message = f"This exercise asks you to write it yourself, without {name}."
            return mishaps.at_line(Ruling(finding="forbidden", message=message), code, line)
    return None


def blank_in_quotes(code: str) -> Ruling | None:
    """Ask only about code that has failed, since right code may have such a string too."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Constant(str(text)) if _BLANK.fullmatch(text):
                return _blank(code, node.lineno)
    return None


def _blank(code: str, line: int) -> Ruling:
    message = "There is still a blank. Write your own code in place of ___."
    return mishaps.at_line(Ruling(finding="blank", message=message), code, line)


def _names_used(tree: ast.AST) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.keyword(arg=str(name)):
                yield node.lineno, name
            case ast.alias(name=name) | ast.ImportFrom(module=str(name)):
                yield from ((node.lineno, part) for part in name.split("."))


def _names_defined(tree: ast.AST) -> Iterator[str]:
    """A learner may call their own variable `norm`, but that does not let them import one."""
    borrowed = {
        name
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for _, name in _names_used(node)
    }
    borrowed |= {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    for node in ast.walk(tree):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.arg(arg=name)
            ) if name not in borrowed:
                yield name
