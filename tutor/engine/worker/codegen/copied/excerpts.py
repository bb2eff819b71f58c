"""Finds the statements that a function needs. They are copied as they stand, never rewritten."""

import ast
import builtins
import re
import symtable
import tokenize
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType

from tutor.engine.worker.codegen.page import Import, NotExportableError

PORTABLE_API = {
    "read_text": "tutor.decoding",
    "cores": "tutor.working",
    "report_progress": "tutor.working",
}
"""The functions of the tutor's API that a program can be given, and the module of each."""
_PATH_METHODS = {"parent", "parents", "resolve", "absolute", "with_name", "with_suffix", "joinpath"}
_LINTER_NOTE = re.compile(r"  # (type: ignore\S*|fmt: skip|noqa.*)$", re.MULTILINE)
_NEVER_RUN = ("TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'")


@dataclass(frozen=True)
class Definition:
    """A top-level statement, the names that it defines, and any data file that it names."""

    home: str
    names: tuple[str, ...]
    text: str
    path: Path | None = None


class Excerpt:
    """What some names of a module need: imports, and definitions in an order that can be run."""

    def __init__(self, packages: Collection[str]) -> None:
        """A name that is imported from one of these packages is copied too."""
        self.packages = packages
        self.imports: list[Import] = []
        self.definitions: list[Definition] = []
        self.is_complete = True
        """False if the code works only in its own files."""
        self._seen: set[ast.AST] = set()

    def add_name(self, module: ModuleType, name: str) -> None:
        source, statements = parsed(module)
        if not all(_only_defines(each, statements) for each in statements):
            self.is_complete = False
        wanted, needed = [name], []
        while wanted:
            name = wanted.pop()
            found = [each for each in statements if name in _defined(each)]
            if not found and name in vars(module) and not hasattr(builtins, name):
                self.is_complete = False
            for statement in found:
                if isinstance(statement, ast.Import | ast.ImportFrom):
                    self._add_import(module, statement, name)
                elif statement not in self._seen:
                    self._seen.add(statement)
                    if isinstance(value := vars(module).get(name), Path):
                        self._add_file(module, name, value)
                    else:
                        self._check(module, statement)
                        needed.append(statement)
                        wanted += used_names(statement)
        for statement in statements:
            if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
                self.imports += [Import("__future__", each.name) for each in statement.names]
            if statement in needed:
                text = _text(source, statement)
                self.definitions.append(Definition(module.__name__, _defined(statement), text))

    def add_spelling(self, module: ModuleType, source: str) -> str:
        """Adds the statements of a step's usual spelling. Gives the expression that ends it."""
        *statements, last = ast.parse(source).body
        text = ""
        for statement in statements:
            # A library may read the environment as it is imported, so that import keeps its place.
            is_movable = not text.startswith("os.environ")
            if isinstance(statement, ast.Import | ast.ImportFrom) and is_movable:
                for name in _defined(statement):
                    self._add_import(module, statement, name)
            else:
                text = _text(source, statement)
                self.definitions.append(Definition(text, _defined(statement), text))
        return str(ast.get_source_segment(source, last))

    def _add_import(self, module: ModuleType, node: ast.Import | ast.ImportFrom, name: str) -> None:
        for each in imports_in(node, module):
            if each.bound != name:
                continue
            if each.module == "tutor" and each.name in PORTABLE_API:
                each = Import(PORTABLE_API[each.name], each.name, each.alias)
            elif each.package not in self.packages:
                _refuse_the_tutor(each)
                self.imports.append(each)
                continue
            other = import_module(each.module)
            is_module = isinstance(vars(other).get(each.name, other), ModuleType)
            if is_module or each.alias or not has_source(other):
                self.is_complete = False
            else:
                self.add_name(other, each.name)

    def _add_file(self, module: ModuleType, name: str, path: Path) -> None:
        if holds_module(path, module):
            self.is_complete = False
        else:
            self.definitions.append(Definition(module.__name__, (name,), "", path))

    def _check(self, module: ModuleType, statement: ast.stmt) -> None:
        for each in imports_in(statement, module):
            _refuse_the_tutor(each)
            if each.package == "tutor" or each.package in self.packages:
                self.is_complete = False
        if any(holds_module(path, module) for path in paths_in(statement, module)):
            raise NotExportableError(
                "it uses its own folder as a whole. Name each data file, or a folder of them, in a "
                'module-level Path, such as WORDS = Path(__file__).parent / "words.txt"'
            )


def has_source(module: ModuleType) -> bool:
    return (getattr(module, "__file__", None) or "").endswith(".py")


def holds_module(path: Path, module: ModuleType) -> bool:
    return Path(str(module.__file__)).resolve().is_relative_to(path.resolve())


@cache
def parsed(module: ModuleType) -> tuple[str, list[ast.stmt]]:
    """The source, and the top-level statements that run when the module is imported."""
    with tokenize.open(str(module.__file__)) as file:
        source = file.read()
    statements = []
    for node in ast.parse(source).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) in _NEVER_RUN:
            statements += node.orelse
        else:
            statements.append(node)
    return source, statements


def imports_in(statement: ast.AST, module: ModuleType) -> Iterator[Import]:
    """Every import in a statement of the module, with relative names written in full."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            yield from (Import(each.name, "", each.asname or "") for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.__package__)
            yield from (Import(source, each.name, each.asname or "") for each in node.names)


def paths_in(node: ast.AST, module: ModuleType) -> Iterator[Path]:
    """The absolute paths that are spelled out in the code, such as `HERE / "words.txt"`."""
    if isinstance(node, ast.expr) and all(_is_path_part(each, module) for each in ast.walk(node)):
        value = eval(ast.unparse(node), dict(vars(module)))
        if isinstance(value, Path) or value is module.__file__:
            if (path := Path(str(value))).is_absolute():
                yield path
            return
    for child in ast.iter_child_nodes(node):
        yield from paths_in(child, module)


def _is_path_part(node: ast.AST, module: ModuleType) -> bool:
    if isinstance(node, ast.Name):
        value = vars(module).get(node.id)
        return node.id == "__file__" or value is Path or isinstance(value, Path)
    if isinstance(node, ast.Attribute):
        return node.attr in _PATH_METHODS
    if isinstance(node, ast.BinOp):
        return not isinstance(node.left, ast.Constant)
    return isinstance(node, ast.Constant | ast.Call | ast.Subscript | ast.Div | ast.Load)


def _refuse_the_tutor(used: Import) -> None:
    if used.package == "tutor" and used.name not in PORTABLE_API:
        raise NotExportableError(f"it uses {used.name or used.module}, which is part of the tutor")


def _only_defines(statement: ast.stmt, statements: Iterable[ast.stmt]) -> bool:
    """False for a statement that may change another's value, as `TABLE.update(...)` does."""
    if statement.col_offset > 0:
        return False
    match statement:
        case ast.FunctionDef(decorator_list=decorators) | ast.ClassDef(decorator_list=decorators):
            # A decorator of the file's own may keep a list of the functions that it is given.
            own = {each.name for each in statements if isinstance(each, ast.FunctionDef)}
            return not any(own.intersection(used_names(each)) for each in decorators)
        case ast.Assign(targets=targets):
            return all(isinstance(each, ast.Name | ast.Tuple) for each in targets)
        case ast.Import() | ast.ImportFrom() | ast.AnnAssign() | ast.Expr(value=ast.Constant()):
            return True
    return False


def _symbols(node: ast.AST) -> symtable.SymbolTable:
    return symtable.symtable(ast.unparse(node), "<plugin>", "exec")


@cache
def _defined(statement: ast.stmt) -> tuple[str, ...]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return (statement.name,)
    # From Python 3.12, the variables of a comprehension are listed with those around it.
    loops = [each.target for each in ast.walk(statement) if isinstance(each, ast.comprehension)]
    inner = {each.id for loop in loops for each in ast.walk(loop) if isinstance(each, ast.Name)}
    symbols = _symbols(statement).get_symbols()
    names = [each.get_name() for each in symbols if each.is_assigned() or each.is_imported()]
    return tuple(name for name in names if name not in inner)


def used_names(node: ast.AST) -> list[str]:
    """The module-level names that the code uses."""
    names, scopes = [], [_symbols(node)]
    while scopes:
        scope = scopes.pop()
        names += [each.get_name() for each in scope.get_symbols() if each.is_global()]
        scopes += scope.get_children()
    return names


def _text(source: str, statement: ast.stmt) -> str:
    """The statement's lines, with its decorators and the comment above it."""
    lines = source.split("\n")
    start = min(each.lineno for each in [statement, *getattr(statement, "decorator_list", ())]) - 1
    while start > 0 and lines[start - 1].startswith("# "):
        start -= 1
    return _LINTER_NOTE.sub("", "\n".join(lines[start : statement.end_lineno]))
