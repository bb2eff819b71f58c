"""Which files a plugin needs beside a program, when its code cannot be copied into it."""

import os
from collections.abc import Collection, Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType

from tutor.engine.worker.codegen.copied.excerpts import (
    has_source,
    holds_module,
    imports_in,
    parsed,
    paths_in,
)
from tutor.engine.worker.codegen.page import Import

FOLDER = "plugin_code"


class PluginFiles:
    """A module, the modules of plugins that it imports, and the data files that they name."""

    def __init__(self, module: ModuleType, packages: Collection[str]) -> None:
        self.packages = packages
        self.files: dict[str, Path] = {}
        """By their places in the folder, which keep them as near to each other as they are now."""
        self.imports: list[Import] = []
        self._add(module)

    def _add(self, module: ModuleType) -> None:
        path, place = Path(str(module.__file__)), place_of(module)
        if place in self.files:
            return
        self.files[place] = path
        for name in _with_parents(module.__name__):
            self._add_named(name)
        for statement in parsed(module)[1] if has_source(module) else ():
            for each in imports_in(statement, module):
                self.imports.append(each)
                if each.package in self.packages:
                    for name in _with_parents(f"{each.module}.{each.name}".rstrip(".")):
                        self._add_named(name)
            for data in paths_in(statement, module):
                relative = os.path.normpath(Path(place).parent / os.path.relpath(data, path.parent))
                is_near = not relative.startswith("..")
                if is_near and data.exists() and not holds_module(data, module):
                    self.files.setdefault(relative, data)

    def _add_named(self, name: str) -> None:
        try:
            module = import_module(name)
        except ImportError:  # It names a function, or a module that cannot be used here.
            return
        if getattr(module, "__file__", None):
            self._add(module)


def place_of(module: ModuleType) -> str:
    """Where its file lies in the folder. A plugin that is one file gets a folder of its own."""
    path = Path(str(module.__file__))
    if module.__spec__ is None:
        return f"{path.stem}-file/{path.name}"
    packages = (module.__package__ or "").split(".")
    return str(Path(*packages, path.name))


def _with_parents(name: str) -> Iterator[str]:
    parts = name.split(".")
    for length in range(1, len(parts) + 1):
        yield ".".join(parts[:length])
