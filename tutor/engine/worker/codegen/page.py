"""The program being written: its names, its imports, its files and its own statements."""

import builtins
import keyword
import re
import sys
import textwrap
from collections import defaultdict
from pathlib import Path

from tutor.engine.export import SCRIPT_NAME, Attachment
from tutor.engine.model.records import Data
from tutor.engine.worker.codegen.expressions import WIDTH, Brackets, Expression, line
from tutor.errors import TutorError
from tutor.safe import printable

# The local variables of generated functions, which must hide nothing.
_LOCALS = ("text", "tokens", "word", "new", "row", "name")


class NotExportableError(TutorError):
    """The message says what about a plugin's code stands in the way."""


class ProgramPage:
    def __init__(self) -> None:
        self._taken = {*dir(builtins), *keyword.kwlist, *_LOCALS}
        self._imports: dict[tuple[str, str], str] = {}
        self._defined: dict[str, str] = {}
        self._said: set[str] = set()
        self.submodules: set[str] = set()
        self.attachments: list[Attachment] = []
        self.body: list[str] = []

    def claim(self, wanted: str) -> str:
        """That name or, if it is taken, one like it."""
        name, number = wanted, 1
        while name in self._taken:
            name = f"{wanted}_{(number := number + 1)}"
        self._taken.add(name)
        return name

    def parameter(self, wanted: str) -> str:
        """A name for a function's parameter that hides nothing written so far."""
        return self.claim(wanted) if wanted in self._taken else wanted

    def imported(self, module: str, name: str = "", alias: str = "") -> str:
        """What the program calls a library's module, or a name in it."""
        if (module, name) not in self._imports:
            self._imports[module, name] = self.claim(alias or name or module)
        return self._imports[module, name]

    def define(self, wanted: str, value: Expression) -> str:
        """A variable that holds the value. Arms that agree on a value share its variable."""
        if str(value) not in self._defined:
            self._defined[str(value)] = self.assign(wanted, value)
        return self._defined[str(value)]

    def assign(self, wanted: str, value: Expression) -> str:
        name = self.claim(wanted)
        self.body.append(line(f"{name} = ", value))
        return name

    def function(self, wanted: str, parameters: str, lines: list[str], decorator: str = "") -> str:
        key = "\n".join([parameters, *lines])
        if key not in self._defined:
            self._defined[key] = name = self.claim(wanted)
            head = [f"@{decorator}"] if decorator else []
            comments: list[str] = []
            while self.body and self.body[-1].startswith("# "):
                comments.insert(0, self.body.pop())
            self.body += ["", "", *comments, *head, f"def {name}({parameters}):", *lines, "", ""]
        return self._defined[key]

    def comment(self, text: str) -> None:
        self.body += [
            "",
            *textwrap.wrap(printable(text), WIDTH, initial_indent="# ", subsequent_indent="# "),
        ]

    def comment_once(self, text: str) -> None:
        """For what may be true of several arms."""
        if text not in self._said:
            self._said.add(text)
            self.comment(text)

    def attach(self, wanted: str, path: Path | None = None, data: Data | None = None) -> str:
        """The name under which a file, or a dataset as JSON Lines, lies beside the program."""
        source = str(path or "")
        for known in self.attachments:
            if (known.path, known.data) == (source, data):
                return known.name
        taken = {SCRIPT_NAME, *(known.name.casefold() for known in self.attachments)}
        name, number = re.sub(r"^\W+|[^\w.-]+", "_", wanted)[-100:], 1
        first = name
        while name.casefold() in taken:
            name = f"{(number := number + 1)}-{first}"
        self.attachments.append(Attachment(name, source, data))
        return name

    def import_lines(self) -> str:
        plain = {f"import {module}" for module in self.submodules}
        names: dict[str, list[str]] = defaultdict(list)
        for (module, name), used in sorted(self._imports.items()):
            written = used if used == (name or module) else f"{name or module} as {used}"
            if name:
                names[module].append(written)
            else:
                plain.add(f"import {written}")
        lines = sorted(plain)
        for module, each in names.items():
            flat = f"from {module} import {', '.join(each)}"
            wrapped = Brackets("(", tuple(("", name) for name in each))
            lines.append(flat if len(flat) <= WIDTH else line(f"from {module} import ", wrapped))
        standard = [each for each in lines if re.split("[ .]", each)[1] in sys.stdlib_module_names]
        return "\n".join([*standard, "", *(each for each in lines if each not in standard)]).strip()
