"""Points the names in a quoted statement at what the program calls them."""

import ast
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from tutor.engine.worker.codegen.bindings import Comprehension, Function, alias_name, bound_names

if TYPE_CHECKING:
    from tutor.engine.worker.codegen.quoting import Quoter

_PATH_NODES = (ast.BinOp, ast.Div, ast.Name, ast.Load, ast.Constant, ast.Attribute, ast.Call)
_PATH_PARTS = {"Path", "parent", "resolve", "absolute", "with_name", "joinpath"}


def import_source(module: ModuleType, node: ast.ImportFrom) -> str:
    return resolve_name("." * node.level + (node.module or ""), module.__package__)


class Rewriter(ast.NodeTransformer):
    """Each module-level name that it meets is quoted in its turn."""

    def __init__(self, quoter: "Quoter", module: ModuleType) -> None:
        self.quoter, self.module = quoter, module
        self.scopes: list[set[str]] = []
        self.local_modules: dict[str, ModuleType] = {}

    def _is_local(self, name: str) -> bool:
        return any(name in scope for scope in self.scopes)

    def _global(self, name: str) -> str:
        if self._is_local(name) or name not in vars(self.module) or name == "__name__":
            return name
        return self._unhidden(self.module, name)

    def _unhidden(self, module: ModuleType, name: str) -> str:
        found = self.quoter.name(module, name)
        return self.quoter.alias(module, found) if self._is_local(found) else found

    def _within(self, names: set[str], nodes: list[Any]) -> list[Any]:
        self.scopes.append(names)
        holder = ast.Module(nodes, [])
        self.generic_visit(holder)
        self.scopes.pop()
        return holder.body

    def generic_visit(self, node: ast.AST) -> ast.AST:
        had_body = bool(getattr(node, "body", None))
        super().generic_visit(node)
        if had_body and not vars(node)["body"]:
            vars(node)["body"] = [ast.Pass()]
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name(self._global(node.id), node.ctx)

    def visit_Global(self, node: ast.Global) -> ast.AST:
        return ast.Global([self.quoter.name(self.module, name) for name in node.names])

    def visit_FunctionDef(self, node: Function | ast.Lambda) -> ast.AST:
        self.generic_visit(node.args)
        names = {each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)}
        if isinstance(node, ast.Lambda):
            [node.body] = self._within(names | bound_names([node.body]), [node.body])
            return node
        node.name = node.name if self.scopes else self._global(node.name)
        node.decorator_list = [*map(self.visit, node.decorator_list)]
        node.body = self._within(names | bound_names(node.body), node.body)
        return node

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.name = node.name if self.scopes else self._global(node.name)
        for part in (node.bases, node.keywords, node.decorator_list):
            part[:] = [*map(self.visit, part)]
        # A class's names are visible in its body, but not inside its methods.
        own = bound_names(node.body)
        node.body = [
            new
            for each in node.body
            for new in self._within(set() if isinstance(each, Function) else own, [each])
        ]
        return node

    def visit_ListComp(self, node: Comprehension) -> ast.AST:
        self.scopes.append(bound_names(each.target for each in node.generators))
        self.generic_visit(node)
        self.scopes.pop()
        return node

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def _own_module(self, node: ast.expr) -> ModuleType | None:
        value: object = None
        if isinstance(node, ast.Name):
            value = (self.local_modules if self._is_local(node.id) else vars(self.module)).get(
                node.id
            )
        elif isinstance(node, ast.Attribute):
            value = getattr(self._own_module(node.value), node.attr, None)
        return value if isinstance(value, ModuleType) and self.quoter.owns(value.__name__) else None

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if sibling := self._own_module(node.value):
            return ast.Name(self._unhidden(sibling, node.attr), node.ctx)
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp | ast.Call) -> ast.AST:
        """A path spelt out from the plugin's folder, as `HERE / "words.txt"`, is a file to take."""
        values, parts = vars(self.module), list(ast.walk(node))
        names = [each.id for each in parts if isinstance(each, ast.Name)]
        places = [n for n in names if n == "__file__" or isinstance(values.get(n), Path)]
        if (
            places
            and all(isinstance(each, _PATH_NODES) for each in parts)
            and all(each.attr in _PATH_PARTS for each in parts if isinstance(each, ast.Attribute))
            and all(n in (*places, "Path", "pathlib") and n in values for n in names)
            and not any(map(self._is_local, names))
        ):
            path = eval(ast.unparse(node), values)
            if isinstance(path, Path):
                return ast.Name(self.quoter.file(path, module=self.module), ast.Load())
        return self.generic_visit(node)

    visit_Call = visit_BinOp

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> list[ast.stmt]:
        """The plugin's own modules do not travel, so what is imported from them is quoted."""
        package = import_source(self.module, node) if isinstance(node, ast.ImportFrom) else ""
        foreign, assignments = [], []
        for alias in node.names:
            name, source = alias_name(alias), self.quoter.origin(package, alias.name)
            if not self.quoter.owns(source or alias.name):
                self.quoter.check_library(source or alias.name, alias.name)
                renamed = self._global(name)
                foreign.append(alias if renamed == name else ast.alias(alias.name, renamed))
            elif isinstance(value := self.quoter.load(source, alias), ModuleType):
                self.local_modules[name] = value
            else:
                found = self.quoter.name(self.quoter.module(source), alias.name)
                if found != (target := self._global(name)):
                    assignments += ast.parse(f"{target} = {found}").body
        node.names = foreign
        return [*([node] if foreign else []), *assignments]

    visit_ImportFrom = visit_Import
