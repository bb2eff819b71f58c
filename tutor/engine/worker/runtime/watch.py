"""Notes what each module imports and reads, from the moment that the worker starts.

Notes are kept by module, and not by the plugin that is running. A helper may read its file only
once, for the first plugin that calls it, and the second plugin depends on that file too.
"""

import builtins
import functools
import importlib
import os
import re
import sys
import threading
from collections import defaultdict
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from tutor.engine.digest import stamp

CORE = ("sklearn", "nltk", "numpy", "scipy")
"""The libraries whose versions are in every key, so that their code needs no watching."""
THREAD = "<thread>"
"""Stands for the module when a thread reads a file, and no plugin's code is on its stack."""

_READING_EVENTS = frozenset({"open", "os.listdir", "os.scandir", "os.mkdir", "sqlite3.connect"})
_IGNORED = re.compile(rf"^/(proc|sys|dev)/|-packages/({'|'.join(CORE)})/|^:memory:$")
_LOADERS = ("importlib._bootstrap", "zipimport")
_WORKER = "tutor.engine.worker"
_BYTECODE_SECONDS = 2

Import = tuple[str, tuple[str, ...]]
"""A module's name, with any leading dots, and the names that were taken from it."""

imports: dict[str, set[Import]] = defaultdict(set)
reads: dict[str, set[str]] = defaultdict(set)
first_stamps: dict[str, tuple[int, ...]] = {}
"""Each file as it was when this process first opened it."""
in_key: set[str] = set()
"""The real paths that the job's options name. They are in its key already."""
noted = 0
"""Grows whenever a new import or file is noted."""
_written: set[str] = set()


def start() -> None:
    # Python has no audit event for importing a module that is loaded already.
    plain_import, plain_import_module = builtins.__import__, importlib.import_module

    @functools.wraps(plain_import)
    def noting_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        importer = (globals or sys._getframe(1).f_globals).get("__name__", "")
        _add(imports[importer], ("." * level + name, tuple(fromlist or ())))
        return plain_import(name, globals, locals, fromlist, level)

    @functools.wraps(plain_import_module)
    def noting_import_module(name: str, package: str | None = None) -> ModuleType:
        module = plain_import_module(name, package)
        _add(imports[sys._getframe(1).f_globals.get("__name__", "")], (module.__name__, ()))
        return module

    builtins.__import__, importlib.import_module = noting_import, noting_import_module
    sys.addaudithook(_on_event)


def _add(notes: set[Any], note: object) -> None:
    global noted
    if note not in notes:
        notes.add(note)
        noted += 1


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _READING_EVENTS and not isinstance(arguments[0], int):
        # What is wrong with a path is for the call itself to report.
        with suppress(OSError, TypeError, ValueError):
            _note(event, arguments, sys._getframe(1))


def _note(event: str, arguments: tuple[Any, ...], caller: FrameType) -> None:
    path = os.fsdecode(arguments[0] or ".")
    if event == "sqlite3.connect" and path.startswith("file:"):
        path = path.removeprefix("file:").partition("?")[0]
    if _IGNORED.search(path):
        return
    if caller.f_globals.get("__name__", "").startswith(_LOADERS):
        if event != "open" or _writes(arguments[2]):
            return
        if path.endswith(".pyc"):
            bytecode, path = path, source_from_cache(path)
            _drop_if_stale(Path(bytecode), Path(path))
        first_stamps.setdefault(path, stamp(Path(path)))
        if importer := _module_being_imported(caller):
            # If the import fails, nothing else tells that a change to this file may cure it.
            _add(reads[importer], path)
            return
    if not (modules := _readers(caller)):
        return
    if event == "os.mkdir" or (event == "open" and _writes(arguments[2])):
        # What a plugin has made itself is no input. To ask for a folder that exists makes nothing.
        if not Path(path).is_dir():
            _written.add(os.path.realpath(path))
        return
    real = Path(os.path.realpath(path))
    if str(real) in _written or not in_key.isdisjoint(map(str, (real, *real.parents))):
        return
    first_stamps.setdefault(path, stamp(Path(path)))
    for module in modules:
        _add(reads[module], path)


def _module_being_imported(frame: FrameType | None) -> str:
    while frame and frame.f_globals.get("__name__", "").startswith(_LOADERS):
        if frame.f_code.co_name == "_find_and_load":
            return str(frame.f_locals["name"])
        frame = frame.f_back
    return ""


def _writes(flags: int) -> bool:
    return bool(flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL))


def _readers(frame: FrameType | None) -> set[str]:
    """The modules that may remember the file: those that lie between the worker and the call."""
    found: set[str] = set()
    while frame:
        module = frame.f_globals.get("__name__") or ""
        top = module.partition(".")[0]
        if module.startswith(_WORKER):
            return found
        if top in CORE and frame.f_code.co_name == "<module>":
            return set()
        if top == "nltk":  # It keeps the corpora that it has loaded. The others keep no file.
            found.add(top)
        elif top not in (*CORE, "tutor") and top not in sys.stdlib_module_names:
            found.add(module)
        frame = frame.f_back
    if not found and threading.current_thread() is not threading.main_thread():
        return {THREAD}
    return found


def _drop_if_stale(bytecode: Path, source: Path) -> None:
    # Python judges bytecode by whole seconds and size, so it can miss a quick edit.
    with suppress(OSError):
        if 0 < source.stat().st_mtime - bytecode.stat().st_mtime < _BYTECODE_SECONDS:
            bytecode.unlink()
