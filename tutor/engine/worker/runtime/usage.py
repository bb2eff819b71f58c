"""Works out, from the notes of `watch`, which files and libraries each plugin has used."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from msgspec.structs import replace

from tutor.engine.digest import digest, is_hidden, stamp
from tutor.engine.used import Used, UsedFile, are_unchanged, content_of, find_importable
from tutor.engine.worker.runtime import watch
from tutor.files import user_path

IMPORT_PATH = tuple(sys.path)
"""As it is before any plugin has added to it."""
_CHANGED = "changed while in use"
"""A content that no file matches."""


def module_name(source: str) -> str:
    """The name under which a plugin is imported. Its source is a module's name, or a full path."""
    return f"text_tutor_plugin_{digest(source)}" if Path(source).is_absolute() else source


class Usage:
    def __init__(self) -> None:
        self.sources: frozenset[str] = frozenset()
        """The plugins of the current job."""
        self._known: dict[str, set[UsedFile]] = defaultdict(set)
        self._counted: dict[str, int] = {}

    def of_job(self) -> Used:
        noted = watch.noted
        for source in self.sources:
            if self._counted.get(source) != noted:
                self._counted[source] = noted
                self._known[source].update(_files_of(source))
        return {source: frozenset(self._known[source]) for source in self.sources}

    def adopt(self, used: Used) -> None:
        """Records the files that another process used, since this one will keep its result."""
        for source, files in used.items():
            self._known[source] |= files

    def adopt_if_unchanged(self, used: Used) -> bool:
        """Adopts the files that a stored entry used, unless they have changed since.

        The entry's key ensures that it depends only on plugins that this job uses.
        """
        relevant = {source: used[source] for source in self.sources & used.keys()}
        if unchanged := all(are_unchanged(files, IMPORT_PATH) for files in relevant.values()):
            self.adopt(relevant)
        return unchanged

    def is_outdated(self) -> bool:
        """Whether this process may hold an older copy of something that a plugin uses."""
        self.of_job()  # The last job may have failed before it was asked.
        return not all(are_unchanged(files, IMPORT_PATH) for files in self._known.values())


def paths_of(source: str) -> list[str]:
    """All that the plugin has used so far, except its own files, which are in its digest."""
    start = module_name(source)
    modules, absent = _reached(start)
    readers = (*modules, *absent, watch.THREAD)
    paths = {path for name in readers for path in watch.reads.get(name, ())}
    for name in modules:
        if _top(name) not in (_top(start), *watch.CORE):
            paths.update(_named_files(name))
    own_folders = getattr(sys.modules.get(_top(start)), "__path__", ())
    return [path for path in paths if not _is_own(Path(path), own_folders)]


def _files_of(source: str) -> Iterator[UsedFile]:
    """Its paths, its libraries, and the places where it looked for a module in vain."""
    start = module_name(source)
    modules, absent = _reached(start)
    yield from map(_used, paths_of(source))
    yield from filter(None, map(_library, {*map(_top, modules)} - {_top(start), *watch.CORE}))
    for name in absent:
        for path in (name, f"{name}.py"):
            # One that is there failed to load, or was refused, and says nothing about a result.
            if not stamp(find_importable(path, IMPORT_PATH)):
                yield UsedFile(path, (), "", importable=True)


def _top(module: str) -> str:
    return module.partition(".")[0]


def _reached(start: str) -> tuple[set[str], set[str]]:
    """The modules that `start` imports, even through others, and those that it did not find."""
    reached, absent, waiting = set(), set(), [start]
    while waiting:
        name = waiting.pop()
        top = _top(name)
        if name in reached or top in ("", "tutor") or top in sys.stdlib_module_names:
            continue
        if top not in sys.modules:
            if top != _top(start):
                absent.add(top)
        elif top in watch.CORE:
            reached.add(top)
        elif name in sys.modules:
            reached.add(name)
            waiting += [name.rpartition(".")[0], *_imported_by(name)]
            if name == top != _top(start):
                # A library counts whole, since it may load its parts in ways that leave no note.
                waiting += [each for each in sys.modules if each.startswith(f"{top}.")]
        else:
            waiting.append(name.rpartition(".")[0])
    return reached, absent


def _imported_by(module: str) -> Iterator[str]:
    package = _attributes(module).get("__package__")
    for written, members in [*watch.imports.get(module, ())]:
        with suppress(ImportError):
            name = resolve_name(written, str(package or ""))
            yield from (name, *(f"{name}.{member}" for member in members))


def _attributes(module: str) -> dict[str, object]:
    return dict(getattr(sys.modules[module], "__dict__", {}))


def _named_files(module: str) -> Iterator[str]:
    """Its code, and the files that it names in constants: compiled code can read those unseen."""
    attributes = _attributes(module)
    if isinstance(file := attributes.get("__file__"), str):
        yield file
    for value in attributes.values():
        if issubclass(type(value), Path) and not os.path.isdir(str(value)):  # noqa: PTH112
            yield str(value)


def _is_own(path: Path, folders: Iterable[str]) -> bool:
    """Whether the digest of the plugin's package covers it. That leaves out lessons."""
    for folder in folders:
        if path.is_relative_to(folder):
            return path.suffix != ".md" and not any(map(is_hidden, path.relative_to(folder).parts))
    return False


def _used(name: str) -> UsedFile:
    path = Path(name)
    content, then = content_of(path), watch.first_stamps.setdefault(name, stamp(path))
    # A folder's stamp also changes for what does not count, such as bytecode.
    if stamp(path) != then and not os.path.isdir(path):  # noqa: PTH112
        return UsedFile(name, (0,), _CHANGED)
    for folder in IMPORT_PATH:
        inner = name.removeprefix(f"{folder}/")
        if inner != name and find_importable(inner, IMPORT_PATH) == path:
            return UsedFile(inner, then, content, importable=True)
    places = {"~/": user_path("~")}
    with suppress(OSError):  # The working folder may have been deleted.
        places["./"] = Path.cwd()
    twins = tuple(
        f"{prefix}{path.relative_to(place)}"
        for prefix, place in places.items()
        if path.is_relative_to(place)
    )
    return UsedFile(name, then, content, twins=twins)


@cache
def _library(top: str) -> UsedFile | None:
    """The file that describes the installed library with this module, if there is one."""
    records = [record for folder in IMPORT_PATH for record in Path(folder).glob("*.*-info")]
    for record in records:
        if record.name.lower().partition("-")[0] == top.lower():
            return _described(record)
    for record in records:
        for listing in ("top_level.txt", "RECORD"):
            with suppress(OSError):
                lines = "\n" + (record / listing).read_text(errors="replace") + "\n"
                if any(f"\n{top}{ending}" in lines for ending in ("\n", "/", ".")):
                    return _described(record)
    return None


def _described(record: Path) -> UsedFile | None:
    from importlib.metadata import Distribution

    file = record / ("METADATA" if record.suffix == ".dist-info" else "PKG-INFO")
    if not file.is_file():
        return None
    found = Distribution.at(record).metadata
    return replace(_used(str(file)), library=(found["Name"], found["Version"]))


usage = Usage()
