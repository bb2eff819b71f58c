"""The program being written: its names, its imports, its files and its statements."""

import ast
import builtins
import keyword
import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from importlib.metadata import packages_distributions
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from tutor.engine.export import SCRIPT_NAME, Attachment, Program, install_command
from tutor.engine.model.records import Data
from tutor.engine.worker.codegen.expressions import INDENT, WIDTH, Expression, call, line
from tutor.errors import TutorError
from tutor.safe import printable

# The names that the written functions use for themselves.
_RESERVED = ("main", "text", "tokens", "word", "new", "row", "name")
# Asking Python which distribution holds a module is slow, so the usual ones are listed.
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "nltk": "nltk", "numpy": "numpy", "scipy": "scipy"}
_HELPERS_HEADING = "# The experiment ends here. The rest are text-tutor's helpers."


class NotExportableError(TutorError):
    """The message says what about a plugin's code stands in the way."""


class NotCopyableError(Exception):
    """The code of this module cannot stand in the program, so its files must lie beside it."""

    def __init__(self, module: str) -> None:
        self.module = module


class Import(NamedTuple):
    module: str
    name: str = ""
    alias: str = ""

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    @property
    def bound(self) -> str:
        """The name that it defines."""
        return self.alias or self.name or self.package

    @property
    def meaning(self) -> str:
        """What that name stands for."""
        return f"{self.module}:{self.name}" if self.name or self.alias else f"{self.package}:"


class ProgramPage:
    """From top to bottom: imports, `main`, the functions of its steps, and helpers."""

    def __init__(self) -> None:
        self.main: list[str] = []
        self.functions: list[str] = []
        self.steps: list[str] = []
        self.helpers: list[str] = []
        self.imports: set[Import] = set()
        self.libraries: set[str] = set()
        """What the files beside the program import."""
        self.attachments: list[Attachment] = []
        self._meanings = dict.fromkeys([*dir(builtins), *keyword.kwlist, *_RESERVED], "")
        self._plugins: dict[str, str] = {}
        self._known: dict[object, str] = {}

    def claim(self, wanted: str) -> str:
        """That name or, if it is taken, one like it. For the code that is written, not copied."""
        name, number = wanted, 1
        while name in self._meanings:
            number += 1
            name = f"{wanted}_{number}"
        self._meanings[name] = ""
        return name

    def reserve(self, name: str, meaning: str, plugin: str) -> None:
        """Copied code keeps its names. If one is taken, a plugin's module has to make way."""
        if name not in self._meanings:
            self._meanings[name], self._plugins[name] = meaning, plugin
        elif self._meanings[name] != meaning:
            if not (module := plugin or self._plugins.get(name)):
                raise NotExportableError(f"The program needs two things that are called {name}.")
            raise NotCopyableError(module)

    def imported(self, module: str, name: str = "", alias: str = "") -> str:
        """What the program calls a library's module, or a name in it."""
        wanted = used = Import(module, name, alias)
        if wanted not in self._known:
            if self._meanings.setdefault(wanted.bound, wanted.meaning) != wanted.meaning:
                used = Import(module, name, self.claim(wanted.bound))
            self.imports.add(used)
            self._known[wanted] = used.bound
        return self._known[wanted]

    def write(self, before: str, expression: Expression = "") -> None:
        self.main.append(line(before, expression, indent=INDENT))

    def assign(self, wanted: str, value: Expression) -> str:
        name = self.claim(wanted)
        self.write(f"{name} = ", value)
        return name

    def define(self, wanted: str, value: Expression) -> str:
        """A variable that holds the value. Arms that agree on a value share its variable."""
        if str(value) not in self._known:
            self._known[str(value)] = self.assign(wanted, value)
        return self._known[str(value)]

    def constant(self, wanted: str, value: Expression) -> str:
        """As `define`, but outside `main`, where the functions of the steps can use it."""
        if ("constant", str(value)) not in self._known:
            self._known["constant", str(value)] = name = self.claim(wanted)
            self.steps.append(line(f"{name} = ", value))
        return self._known["constant", str(value)]

    def function(self, wanted: str, parameter: str, lines: list[str], decorator: str = "") -> str:
        if (key := (parameter, "\n".join(lines))) not in self._known:
            self._known[key] = name = self.claim(wanted)
            head = [f"@{decorator}"] if decorator else []
            self.functions.append("\n".join([*head, f"def {name}({parameter}):", *lines]))
        return self._known[key]

    def comment(self, text: str) -> None:
        margin = f"{INDENT}# "
        lines = textwrap.wrap(
            printable(text), WIDTH, initial_indent=margin, subsequent_indent=margin
        )
        self.main += lines

    def comment_once(self, text: str) -> None:
        """For what may be true of several arms."""
        if ("comment", text) not in self._known:
            self._known["comment", text] = text
            self.comment(text)

    def paragraph(self) -> None:
        if self.main and self.main[-1]:
            self.main.append("")

    def attach(self, wanted: str, path: Path | None = None, data: Data | None = None) -> str:
        """The name under which a file, or a dataset as JSON Lines, lies beside the program."""
        source = str(path or "")
        for known in self.attachments:
            if (known.path, known.data) == (source, data):
                return known.name
        taken = {SCRIPT_NAME, *(known.name.casefold() for known in self.attachments)}
        name = first = re.sub(r"^\W+|[^\w.-]+", "_", wanted)[-100:]
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{number}-{first}"
        self.attachments.append(Attachment(name, source, data))
        return name

    def program(self, title: str) -> Program:
        helpers = [_HELPERS_HEADING, *self.helpers] if len(self.helpers) > 2 else self.helpers
        blocks = ["\n".join(["def main():", *self.main]), *self.functions, *self.steps, *helpers]
        code = _joined([*blocks, 'if __name__ == "__main__":\n    main()'])
        code = f"{_import_lines(self.imports)}\n\n\n{code}\n"
        needs = _distributions(self.libraries | _packages_in(code))
        head = f'"""{title}"""\n# To install what it needs: {install_command(needs)}'
        return Program(f"{head}\n\n{code}", tuple(self.attachments), needs)


def _joined(blocks: Sequence[str]) -> str:
    """With two empty lines around each function and class, as Python's style guide asks."""
    text, was_compound = "", False
    for block in blocks:
        is_compound = block == _HELPERS_HEADING or bool(re.search(r"(?m)^(def|class|if) ", block))
        text += "\n\n\n" if is_compound or was_compound else "\n"
        text, was_compound = text + block, is_compound
    return text.lstrip("\n")


def _import_lines(imports: Iterable[Import]) -> str:
    lines: list[tuple[str, str]] = []
    names: dict[str, list[str]] = defaultdict(list)
    for each in sorted(imports):
        alias = f" as {each.alias}" if each.alias else ""
        if each.name:
            names[each.module].append(each.name + alias)
        else:
            lines.append((each.package, f"import {each.module}{alias}"))
    for module, listed in names.items():
        text = f"from {module} import {', '.join(listed)}"
        if len(text) > WIDTH:
            text = line(f"from {module} import ", call("", *listed))
        lines.append((module.partition(".")[0], text))
    groups: dict[str, list[str]] = {"future": [], "standard": [], "other": []}
    for package, text in lines:
        if package == "__future__":
            groups["future"].append(text)
        else:
            groups["standard" if package in sys.stdlib_module_names else "other"].append(text)
    return "\n\n".join("\n".join(group) for group in groups.values() if group)


def _packages_in(code: str) -> set[str]:
    """What the code imports, inside its functions too."""
    modules = []
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            modules += [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
    return {module.partition(".")[0] for module in modules}


def _distributions(packages: set[str]) -> tuple[str, ...]:
    """The names that pip knows them by. A package that is not installed was not needed here."""
    packages = {each for each in packages - sys.stdlib_module_names if find_spec(each)}
    known = dict(_DISTRIBUTIONS)
    if not packages <= known.keys():
        known |= {package: names[0] for package, names in packages_distributions().items()}
    return tuple(sorted({known.get(package, package) for package in packages}))
