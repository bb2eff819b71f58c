"""Gives a program the functions that it calls: a library's, a plugin's, or the tutor's helpers."""

import re
import sys
from collections.abc import Collection
from importlib import import_module
from pathlib import Path
from types import ModuleType

from tutor.engine.export import Attachment
from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen import beside, helpers
from tutor.engine.worker.codegen.excerpts import PORTABLE_API, Excerpt, has_source
from tutor.engine.worker.codegen.expressions import Brackets, call, line
from tutor.engine.worker.codegen.page import NotCopyableError, NotExportableError, ProgramPage
from tutor.safe import printable

OWN_FILE = "It is your own: copy it beside this program."


class Copier:
    def __init__(
        self, page: ProgramPage, packages: Collection[str], apart: Collection[str], portable: bool
    ) -> None:
        """`packages` hold plugins. The modules in `apart` are loaded from files of their own.

        A `portable` program looks for its files only beside itself.
        """
        self.page, self.packages, self.apart, self.portable = page, packages, apart, portable
        self.remedy = ""
        """What to do when a plugin's file that is met from now on goes missing."""
        self._copied: set[tuple[str, tuple[str, ...], str]] = set()

    def helper(self, name: str, module: ModuleType = helpers, early: bool = False) -> str:
        """Copies a function of the tutor's. An `early` one is needed before `main` starts."""
        excerpt = Excerpt({"tutor"})
        excerpt.add_name(module, name)
        self._copy(excerpt, self.page.steps if early else self.page.helpers, plugin="")
        return name

    def home(
        self, value: object, nearby: ModuleType | None = None
    ) -> tuple[ModuleType, str] | None:
        """The module that offers a function or class, and its name there."""
        defining, name = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
        parts = defining.split(".")
        if parts[0] not in self.packages:
            # A library's shortest path to it is the public one.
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
        """What the program calls a name of a library or a plugin. Asking brings it in."""
        package = module.__name__.partition(".")[0]
        if package == "builtins":
            return name
        if package == "tutor":
            raise NotExportableError(f"it uses {name}, which is part of the tutor")
        if package not in self.packages or not has_source(module):
            return self.page.imported(module.__name__, name)
        excerpt = Excerpt(self.packages)
        excerpt.add_name(module, name)
        if module.__name__ in self.apart:
            return f"{self._load(module)}.{name}"
        self._copy(excerpt, self.page.steps, module.__name__)
        return name

    def spelling(self, module: ModuleType, source: str) -> str:
        """Copies the statements of a step's usual spelling, and gives its expression."""
        excerpt = Excerpt(self.packages)
        expression = excerpt.add_spelling(module, source)
        self._copy(excerpt, self.page.steps, module.__name__)
        return expression

    def file(self, path: Path) -> str:
        """A constant for a file that an option names, which then travels with the program."""
        wanted = re.sub(r"\W|^(?=\d)", "_", path.stem, flags=re.ASCII).upper()
        return self.page.constant(f"{wanted}_FILE", self._attached(path, OWN_FILE))

    def find(self, name: str, remedy: str, original: Path) -> Brackets:
        places = [] if self.portable else [literal(str(original))]
        find = self.helper("find", early=True)
        return call(find, literal(name), literal(printable(remedy)), *places)

    def _attached(self, path: Path, remedy: str) -> Brackets:
        if not path.exists():
            return call(self.page.imported("pathlib", "Path"), literal(path.name))
        path = path.absolute()
        return self.find(self.page.attach(path.name, path), remedy, path)

    def _copy(self, excerpt: Excerpt, section: list[str], plugin: str) -> None:
        if plugin and not excerpt.is_complete:
            raise NotCopyableError(plugin)
        for used in excerpt.imports:
            self.page.reserve(used.bound, used.meaning, plugin)
            self.page.imports.add(used)
        for each in excerpt.definitions:
            if (each.home, each.names, each.text) in self._copied:
                continue
            self._copied.add((each.home, each.names, each.text))
            for name in each.names:
                self.page.reserve(name, each.home, plugin)
            if each.path:
                section.append(line(f"{each.names[0]} = ", self._attached(each.path, self.remedy)))
            else:
                section.append(each.text)

    def _load(self, module: ModuleType) -> str:
        """A constant for the module, which the program loads from the plugin's own files."""
        found = beside.PluginFiles(module, self.packages)
        for place, path in found.files.items():
            attachment = Attachment(f"{beside.FOLDER}/{place}", str(path))
            if attachment not in self.page.attachments:
                self.page.attachments.append(attachment)
        offered = {}
        for each in found.imports:
            if each.module == "tutor" and each.name in PORTABLE_API:
                home = import_module(PORTABLE_API[each.name])
                offered[each.name] = self.helper(each.name, home, early=True)
            elif each.package != "tutor" and each.package not in self.packages:
                self.page.libraries.add(each.package)
        path, place = Path(str(module.__file__)), beside.place_of(module)
        if module.__spec__ is None:
            root, name = path.parent, place if self.portable else path.name
        else:
            root, name = path.parents[len(Path(place).parts) - 1], module.__name__
        folder = self.find(beside.FOLDER, self.remedy, root)
        loaded = call(self.helper("load_plugin", early=True), folder, literal(name), **offered)
        wanted = re.sub(r"\W|^(?=\d)", "_", path.stem.strip("_"), flags=re.ASCII)
        return self.page.constant(f"{wanted}_module", loaded)
