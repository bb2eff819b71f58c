"""Reads a module's source: which statements make a name what it is, and which names are local."""

import ast
import tokenize
from collections.abc import Iterable, Iterator
from functools import cache
from types import ModuleType

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def has_source(module: ModuleType) -> bool:
    return (getattr(module, "__file__", None) or "").endswith(".py")


@cache
def parsed(module: ModuleType) -> tuple[str, list[ast.stmt]]:
    """The source, and the top-level statements that run when the module is imported."""
    with tokenize.open(str(module.__file__)) as file:
        source = file.read()
    skipped = ("TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'")
    statements = []
    for node in ast.parse(source).body:
        is_skipped = isinstance(node, ast.If) and ast.unparse(node.test) in skipped
        statements += node.orelse if isinstance(node, ast.If) and is_skipped else [node]
    return source, statements


def alias_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _own_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes and their descendants, without entering the scopes that they open."""
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            yield from _own_scope([node.iter, *node.ifs])
        elif not isinstance(node, Definition | ast.Lambda):
            yield from _own_scope(ast.iter_child_nodes(node))


def bound_names(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that these nodes bind in the scope that they stand in."""
    bound: set[str] = set()
    shared: set[str] = set()
    for node in _own_scope(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            bound.add(node.id)
        elif isinstance(node, ast.alias):
            bound.add(alias_name(node))
        elif isinstance(node, Definition | ast.ExceptHandler | ast.MatchAs | ast.MatchStar):
            bound.add(node.name or "")
        elif isinstance(node, ast.Global):
            shared.update(node.names)
    return bound - shared


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _changes(statement: ast.stmt, name: str, module: ModuleType) -> bool:
    """Whether it may alter the name's value in place, as `TABLE.update(...)` does."""
    functions = {each.name: each for each in parsed(module)[1] if isinstance(each, Function)}
    for node in _own_scope([statement]):
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) and _root(node) == name:
            return True
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            called = functions.get(_root(node.value.func))
            inside = ast.walk(called) if called else ()
            if name in map(_root, [node.value.func, *node.value.args, *inside]):
                return True
    return False


def statements_for(module: ModuleType, name: str) -> list[ast.stmt]:
    """The top-level statements that bind the name, or alter its value."""
    alterable = not isinstance(vars(module).get(name), ModuleType)
    return [
        statement
        for statement in parsed(module)[1]
        if name in bound_names([statement]) or (alterable and _changes(statement, name, module))
    ]
