"""Gives a program the functions that it calls: a library's, a plugin's, or the tutor's helpers."""

import ast
import re
import sys
from collections.abc import Collection, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

from tutor.engine.export import NLTK_FOLDER, Attachment, nltk_place
from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen.copied import beside, helpers
from tutor.engine.worker.codegen.copied.excerpts import PORTABLE_API, Excerpt, has_source
from tutor.engine.worker.codegen.expressions import call
from tutor.engine.worker.codegen.page import NotCopyableError, NotExportableError, ProgramPage
from tutor.engine.worker.codegen.usual import without_downloads
from tutor.safe import printable

OWN_FILE = "It is your own: copy it beside this program."


def _without_details(definition: str) -> str:
    """Replaces a function's long docstring by a comment with its first line."""
    match ast.parse(definition).body:
        case [ast.FunctionDef(body=[ast.Expr(ast.Constant(str(text))) as docstring, code, *_])]:
            if "\n\n" in text and docstring.end_lineno != code.lineno:
                lines, summary = definition.split("\n"), text.strip().splitlines()[0]
                indent = lines[docstring.lineno - 1][: docstring.col_offset]
                lines[docstring.lineno - 1 : docstring.end_lineno] = [f"{indent}# {summary}"]
                return "\n".join(lines)
    return definition


def _as_identifier(name: str) -> str:
    return re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)


class Copier:
    def __init__(
        self,
        page: ProgramPage,
        packages: Collection[str],
        apart: Collection[str],
        copies: Path | None,
    ) -> None:
        """`packages` hold plugins. The modules in `apart` are loaded from files of their own.

        With no folder of `copies`, the program looks for its files only beside itself.
        """
        self.page, self.packages, self.apart, self.copies = page, packages, apart, copies
        self.spelled_out = ""
        """A parameter that is written even at its default, because a sweep varies it."""
        self.remedy = ""
        """What the program advises if a plugin's file is missing. It is set anew for each arm."""
        self._files: dict[Path, str] = {}
        self._loaded: dict[str, str] = {}
        self._copied: set[tuple[str, tuple[str, ...], str]] = set()

    def helper(self, name: str, module: ModuleType = helpers) -> str:
        """Copies a function of the tutor's."""
        excerpt = Excerpt({"tutor"})
        excerpt.add_name(module, name)
        self._copy(excerpt, plugin="")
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
        self._copy(excerpt, module.__name__)
        return name

    def spelling(self, module: ModuleType, source: str, nltk_data: Sequence[Path] = ()) -> str:
        """Copies the statements of a step's usual spelling, and gives its expression."""
        source, shipped = without_downloads(source, nltk_data)
        for path in shipped:
            self._offer_to_nltk(path)
        excerpt = Excerpt(self.packages)
        expression = excerpt.add_spelling(module, source)
        self._copy(excerpt, module.__name__)
        return expression

    def file(self, path: Path) -> str:
        """A constant for a file that an option names, which then travels with the program."""
        if path not in self._files:
            self._files[path] = self.page.claim(f"{_as_identifier(path.stem).upper()}_FILE")
            self._attached(self._files[path], path, OWN_FILE)
        return self._files[path]

    def find(self, variable: str, name: str, remedy: str, original: Path) -> None:
        """Sets the variable to a file's path: where it is now, or else beside the program."""
        page, path = self.page, self.page.imported("pathlib", "Path")
        place = f"{path}(__file__).parent / {literal(name)}"
        if self.copies:
            page.write(f"{variable} = {path}({literal(str(original))})")
            place = f"{variable} if {variable}.exists() else {place}"
        if not page.brief:
            message = literal(printable(f"{name} is missing. {remedy}"))
            page.write(f"{variable} = {place}")
            page.write(f"if not {variable}.exists():\n    raise SystemExit({message})")

    def _attached(self, variable: str, path: Path, remedy: str) -> None:
        if path.exists():
            path = path.absolute()
            self.find(variable, self.page.attach(path.name, path), remedy, path)
        else:
            kind = self.page.imported("pathlib", "Path")
            self.page.write(f"{variable} = ", call(kind, literal(path.name)))

    def _offer_to_nltk(self, path: Path) -> None:
        """The program runs offline, so it reads the plugin's copy of what NLTK would download."""
        page, attachment = self.page, Attachment(nltk_place(path), str(path))
        if attachment in page.attachments:
            return
        page.attachments.append(attachment)
        if self.copies:
            folder = literal(str(self.copies / NLTK_FOLDER))
        else:
            folder = f'str({page.imported("pathlib", "Path")}(__file__).with_name("{NLTK_FOLDER}"))'
        offer = f"{page.imported('nltk')}.data.path.insert(0, {folder})"
        download = f'nltk.download("{path.stem}")'
        for index, block in enumerate(page.blocks):
            if block.startswith(offer):
                page.blocks[index] += f", {download}"
                return
        page.write(f"{offer}  # or {download}")

    def _copy(self, excerpt: Excerpt, plugin: str) -> None:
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
                self._attached(each.names[0], each.path, self.remedy)
            else:
                text = _without_details(each.text) if self.page.is_question else each.text
                self.page.blocks.append(text)

    def _load(self, module: ModuleType) -> str:
        """A constant for the module, which the program loads from the plugin's own files."""
        if module.__name__ in self._loaded:
            return self._loaded[module.__name__]
        found = beside.PluginFiles(module, self.packages)
        for place, path in found.files.items():
            attachment = Attachment(f"{beside.FOLDER}/{place}", str(path))
            if attachment not in self.page.attachments:
                self.page.attachments.append(attachment)
        offered = {}
        for each in found.imports:
            if each.package == "tutor" and each.name == "*":
                raise NotExportableError("it imports * from the tutor. Name what it needs")
            if each.module == "tutor" and each.name in PORTABLE_API:
                home = import_module(PORTABLE_API[each.name])
                offered[each.name] = self.helper(each.name, home)
            elif each.package != "tutor" and each.package not in self.packages:
                self.page.libraries.add(each.package)
        path, place = Path(str(module.__file__)), beside.place_of(module)
        if module.__spec__ is None:
            root, name = path.parent, path.name if self.copies else place
        else:
            root, name = path.parents[len(Path(place).parts) - 1], module.__name__
        folder = self.page.claim("folder")
        self.find(folder, beside.FOLDER, self.remedy, root)
        loaded = call(self.helper("load_plugin"), folder, literal(name), **offered)
        wanted = _as_identifier(path.stem.strip("_"))
        self._loaded[module.__name__] = self.page.assign(f"{wanted}_module", loaded)
        return self._loaded[module.__name__]
