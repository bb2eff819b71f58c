"""The program being written: its names, its imports, its files and its statements."""

import ast
import builtins
import keyword
import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import packages_distributions
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from tutor.engine.export import SCRIPT_NAME, Attachment, Program, install_command
from tutor.engine.model.records import Data
from tutor.engine.worker.codegen.expressions import (
    INDENT,
    WIDTH,
    Expression,
    call,
    fits,
    line,
    list_of,
    quoted,
)
from tutor.errors import TutorError
from tutor.safe import printable

# The names that the written functions use for themselves.
_RESERVED = ("text", "tokens", "word", "new", "row", "i")
# Asking Python which distribution holds a module is slow, so the usual ones are listed.
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "nltk": "nltk", "numpy": "numpy", "scipy": "scipy"}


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
    """Statements in the order in which they run. A definition stands just before its first use."""

    def __init__(self, brief: bool) -> None:
        """A `brief` page is a snippet: it is given its data, and has no comments."""
        self.brief = brief
        self.is_question = False
        """A snippet for a lesson's question prints only what was asked."""
        self.blocks: list[str] = []
        self.functions: list[str] = []
        """Those of the blocks that apply the techniques."""
        self.values: dict[str, Expression] = {}
        """What each variable was assigned."""
        self._body: list[str] | None = None
        self._indent = ""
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
        """Copied code keeps its names. If one is taken, a plugin must be loaded from its files."""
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

    def numpy(self) -> str:
        return self.imported("numpy", alias="np")

    def variable(self, wanted: str) -> str:
        """A name that may be given a value many times, as in a loop."""
        if ("variable", wanted) not in self._known:
            self._known["variable", wanted] = self.claim(wanted)
        return self._known["variable", wanted]

    def write(self, before: str, expression: Expression = "") -> None:
        lines = self.blocks if self._body is None else self._body
        lines.append(line(before, expression, indent=self._indent))

    def has_room(self, code: str) -> bool:
        """Whether the code fits on the next line."""
        return fits(self._indent + code)

    def print(self, text: str, *more: str) -> None:
        """`text` is the inside of an f-string."""
        self.write("", call("print", quoted(text), *more))

    def set(self, wanted: str, value: Expression) -> str:
        self.write(f"{self.variable(wanted)} = ", value)
        return self.variable(wanted)

    def assign(self, wanted: str, value: Expression, comment: str = "") -> str:
        name = self.claim(wanted)
        self.comment(comment)
        self.write(f"{name} = ", value)
        self.values[name] = value
        return name

    def remove(self, name: str) -> None:
        """Takes out the variable's assignment."""
        self.blocks.remove(line(f"{name} = ", self.values.pop(name)))

    def define(self, wanted: str, value: Expression) -> str:
        """A variable that holds the value. Arms that agree on a value share its variable."""
        if str(value) not in self._known:
            self._known[str(value)] = self.assign(wanted, value)
        return self._known[str(value)]

    def known(self, value: Expression) -> Expression:
        """The variable that was defined for the value, or else the value."""
        return self._known.get(str(value), value)

    def pair_last(self, ending: str) -> None:
        """In a snippet, the last two assignments share a line if both end alike."""
        last = [each.partition(" = ") for each in self.blocks[-2:] if each.endswith(ending)]
        if self.brief and len(last) == 2 and "," not in last[0][0] + last[1][0]:
            names, _, values = (", ".join(parts) for parts in zip(*last, strict=True))
            if fits(pair := f"{names} = {values}"):
                self.blocks[-2:] = [pair]

    @contextmanager
    def loop(self, cases: Sequence[dict[str, str]]) -> Iterator[dict[str, str]]:
        """Repeats what is written inside it for each case. Gives the code for a case's values.

        A case has the code for each role, such as "model". Roles that differ get a loop variable.
        """
        varying = [role for role in cases[0] if len({case[role] for case in cases}) > 1]
        self._body = []
        if varying:
            rows = [", ".join(case[role] for role in varying) for case in cases]
            listed = list_of(f"({row})" if len(varying) > 1 else row for row in rows)
            names = ", ".join(map(self.variable, varying))
            self._body.append(line(f"for {names} in ", listed, ":"))
            self._indent = INDENT
        yield cases[0] | {role: self.variable(role) for role in varying}
        self.blocks.append("\n".join(self._body))
        self._body, self._indent = None, ""

    def function(self, wanted: str, parameter: str, lines: list[str], decorator: str = "") -> str:
        if (key := (parameter, "\n".join(lines))) not in self._known:
            self._known[key] = name = self.claim(wanted)
            head = [f"@{decorator}"] if decorator else []
            self.functions.append("\n".join([*head, f"def {name}({parameter}):", *lines]))
            self.blocks.append(self.functions[-1])
        return self._known[key]

    def subclass(self, wanted: str, base: str, lines: list[str]) -> str:
        if (key := (base, "\n".join(lines))) not in self._known:
            self._known[key] = name = self.claim(wanted)
            self.blocks.append("\n".join([f"class {name}({base}):", *lines]))
        return self._known[key]

    def comment(self, text: str) -> None:
        if not self.brief:
            for each in textwrap.wrap(printable(text), WIDTH - len(f"{self._indent}# ")):
                self.write(f"# {each}")

    def comment_once(self, text: str) -> None:
        """For what may be true of several arms."""
        if ("comment", text) not in self._known:
            self._known["comment", text] = text
            self.comment(text)

    def paragraph(self) -> None:
        if not self.brief:
            self.blocks.append("")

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
        code, needs = self._code()
        head = f'"""{title}"""\n# To install what it needs: {install_command(needs)}'
        return Program(f"{head}\n\n{code}", tuple(self.attachments), needs)

    def snippet(self, given: str, variables: dict[str, list[str]]) -> Program:
        code, needs = self._code()
        return Program(code, tuple(self.attachments), needs, given, variables)

    def joined(self, blocks: Sequence[str]) -> str:
        """With empty lines around each function and class: two, or in a snippet one."""
        text, gap = "", 0
        for block in blocks:
            if not block:
                gap = max(gap, 1)
                continue
            around = 0
            if re.search(r"(?m)^(def|class) ", block):
                around = 1 if self.brief else 2
            text += "\n" * (1 + max(gap, around)) + block
            gap = around
        return text.lstrip("\n")

    def _code(self) -> tuple[str, tuple[str, ...]]:
        """The imports and the statements, and the libraries that they need."""
        imports = _import_lines(self.imports)
        if self.brief:
            imports = imports.replace("\n\n", "\n")
        code = self.joined([imports, "", *self.blocks]) + "\n"
        return code, _distributions(self.libraries | _packages_in(code))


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
