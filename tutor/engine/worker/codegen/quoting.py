"""Copies functions out of their modules, with just the names that they need, into one program."""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType

from tutor import decoding
from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen import plumbing, token_plumbing
from tutor.engine.worker.codegen.bindings import alias_name, has_source, parsed, statements_for
from tutor.engine.worker.codegen.expressions import Brackets, call, line
from tutor.engine.worker.codegen.page import NotExportableError, ProgramPage
from tutor.engine.worker.codegen.rewriting import Rewriter, import_source
from tutor.engine.worker.codegen.tidying import shortened, written
from tutor.engine.worker.fitting import choosing, intervals, scoring
from tutor.engine.worker.text import clauses, tokenizer
from tutor.safe import printable

_HELPERS = (scoring, intervals, choosing, plumbing)
"""What a program starts with, each module after those that it needs."""
_QUOTED = {module.__name__ for module in (*_HELPERS, token_plumbing, tokenizer, clauses, decoding)}
"""The tutor's own modules whose code a program may be given."""
OWN_FILE = "It is your own: copy it beside this program."
_ADVICE = (
    "Name each data file, or a folder of them, in a module-level Path, "
    'such as WORDS = Path(__file__).parent / "words.txt"'
)


class Quoter:
    def __init__(self, page: ProgramPage, packages: set[str], portable: bool) -> None:
        """`packages` hold plugins: their code is quoted, while any other package's is imported."""
        self.page, self.packages, self.portable = page, packages, portable
        self.remedy = ""
        """What to do when a file that is met from now on goes missing."""
        self.constants: list[str] = []
        self._names: dict[tuple[ModuleType, str], str] = {}
        self._files: dict[Path, str] = {}
        self._code: dict[ModuleType, dict[tuple[int, int], str]] = defaultdict(dict)
        self._needs: dict[ModuleType, dict[ModuleType, None]] = defaultdict(dict)
        self._open: list[ModuleType] = []

    def owns(self, module: str) -> bool:
        return module in _QUOTED or module.partition(".")[0] in self.packages

    def origin(self, source: str, name: str) -> str:
        """The module behind `from source import name`. Of the tutor's API, `read_text` travels."""
        return decoding.__name__ if (source, name) == ("tutor", "read_text") else source

    def module(self, name: str) -> ModuleType:
        return sys.modules.get(name) or import_module(name)

    def load(self, source: str, alias: ast.alias) -> object:
        """What `from source import alias` gives or, without a source, `import alias`."""
        if source:
            return getattr(__import__(source, fromlist=[alias.name]), alias.name)
        return import_module(alias.name) if alias.asname else __import__(alias.name)

    def check_library(self, module: str, name: str) -> None:
        if module.partition(".")[0] == "tutor":
            raise NotExportableError(f"it uses {name}, which is part of the tutor")

    def helper(self, name: str) -> str:
        return self.name(plumbing, name)

    def home(
        self, value: object, nearby: ModuleType | None = None
    ) -> tuple[ModuleType, str] | None:
        """The module that offers a function or class, and its name there."""
        defining, name = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
        if not self.owns(defining):
            # A library's shortest path to it is the public one.
            parts = defining.split(".")
            for end in range(1, len(parts) + 1):
                module = sys.modules.get(".".join(parts[:end]))
                if module and vars(module).get(name) is value:
                    return module, name
        for module in filter(None, (sys.modules.get(defining), nearby)):
            for each in (name, *vars(module)):
                if vars(module).get(each) is value:
                    return module, each
        return None

    def name(self, module: ModuleType, name: str) -> str:
        """What the program calls a module-level name. Asking brings its definition in."""
        if module.__name__ == "builtins":
            return name
        if not (self.owns(module.__name__) and has_source(module)):
            self.check_library(module.__name__, name)
            return self.page.imported(module.__name__, name)
        if self._open:
            self._needs[self._open[-1]][module] = None
        if (module, name) not in self._names:
            self._open.append(module)
            self._bring(module, name)
            self._open.pop()
        return self._names[module, name]

    def _bring(self, module: ModuleType, name: str) -> None:
        value, statements = vars(module).get(name), statements_for(module, name)
        imports = [each for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]
        if name == "__file__":
            raise NotExportableError(f"it finds a file through __file__. {_ADVICE}")
        if isinstance(value, ModuleType) and self.owns(value.__name__):
            raise NotExportableError(f"it passes its module {name} around. Import names from it")
        if imports and imports == statements:
            self._names[module, name] = [self._imported(module, e, name) for e in imports][-1]
        elif isinstance(value, Path):
            self._names[module, name] = self.file(value, name, module)
        elif statements:
            self._names[module, name] = self.page.claim(name)
            for statement in statements:
                self._quote(module, statement)
        else:
            self._names[module, name] = self._starred(module, name)

    def _imported(self, module: ModuleType, node: ast.Import | ast.ImportFrom, name: str) -> str:
        alias = next(each for each in node.names if alias_name(each) == name)
        if isinstance(node, ast.ImportFrom):
            if self.owns(source := self.origin(import_source(module, node), alias.name)):
                return self.name(self.module(source), alias.name)
            self.check_library(source, alias.name)
            return self.page.imported(source, alias.name, name)
        self.check_library(alias.name, alias.name)
        if alias.asname:
            return self.page.imported(alias.name, alias=name)
        if alias.name != name:
            self.page.submodules.add(alias.name)
        return self.page.imported(name)

    def _starred(self, module: ModuleType, name: str) -> str:
        for node in reversed(parsed(module)[1]):
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                source = self.module(import_source(module, node))
                if name in vars(source):
                    return self.name(source, name)
        raise NotExportableError(f"no top-level statement of its module defines {name}")

    def _quote(self, module: ModuleType, statement: ast.stmt) -> None:
        if (place := (statement.lineno, statement.col_offset)) not in self._code[module]:
            self._code[module][place] = ""
            holder = ast.Module([shortened(statement)], [])
            Rewriter(self, module).visit(holder)
            texts = [written(parsed(module)[0], statement, each) for each in holder.body]
            self._code[module][place] = "\n".join(texts)

    def alias(self, module: ModuleType, name: str) -> str:
        """A second name, for a function in which a local variable hides the first."""
        other, code = self.page.claim(name), self._code[module]
        code[sys.maxsize, len(code)] = f"{other} = {name}"
        return other

    def memoise(self, module: ModuleType, name: str) -> None:
        code = self._code.get(module, {})
        for place, text in code.items():
            if text.startswith(f"def {name}("):
                code[place] = f"@{self.page.imported('functools')}.cache\n{text}"

    def file(self, path: Path, wanted: str = "", module: ModuleType | None = None) -> str:
        """A constant for a file or folder, which then travels with the program."""
        path = path.absolute()
        if module and Path(str(module.__file__)).resolve().is_relative_to(path.resolve()):
            raise NotExportableError(f"it uses its own folder, {wanted or path.name}. {_ADVICE}")
        if path not in self._files:
            wanted = wanted or re.sub(r"\W|^(?=\d)", "_", path.name, flags=re.ASCII).upper()
            self._files[path] = name = self.page.claim(wanted)
            if path.exists():
                remedy = self.remedy if module else OWN_FILE
                found = self.find(self.page.attach(path.name, path), remedy, path)
            else:
                found = call(self.page.imported("pathlib", "Path"), literal(path.name))
            self.constants.append(line(f"{name} = ", found))
        return self._files[path]

    def find(self, name: str, remedy: str, original: Path) -> Brackets:
        places = [] if self.portable else [literal(str(original))]
        return call(self.helper("find"), literal(name), literal(printable(remedy)), *places)

    def blocks(self) -> list[str]:
        """The helpers, the files, and each plugin module after those that it needs."""
        order: list[ModuleType] = []
        seen = set(_HELPERS)

        def visit(module: ModuleType) -> None:
            if module not in seen:
                seen.add(module)
                for needed in self._needs[module]:
                    visit(needed)
                order.append(module)

        for module in list(self._code):
            visit(module)

        def code(modules: Iterable[ModuleType]) -> list[str]:
            return [text for each in modules for _, text in sorted(self._code[each].items())]

        return [*code(_HELPERS), *self.constants, *code(order)]
