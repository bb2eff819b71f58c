"""Finds where plugins come from, and their modules, without importing any of them."""

import re
import sys
import tomllib
from collections.abc import Iterator, Sequence
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

import msgspec
from msgspec import Struct, field

from tutor.engine.digest import walk

GROUP = "text_tutor"
GENERAL_PROBES = "tutor.engine.worker.probes"


class PluginOrigin(Struct, frozen=True):
    """An entry point, or a path given with --plugin: its modules, and the files it is made of."""

    name: str
    version: str = ""
    sources: list[str] = []
    paths: list[Path] = []
    root: str = ""
    """For a package that is not installed, the folder that its modules are imported from."""
    error: str = ""
    """Why its modules cannot be found."""
    is_given: bool = False
    """Whether it was given with --plugin."""


class _Project(Struct, frozen=True):
    name: str
    version: str = ""
    entry_points: dict[str, dict[str, str]] = field(name="entry-points", default_factory=dict)


def origins(given: Sequence[str]) -> list[PluginOrigin]:
    """The installed plugins, then those given. A package's folder replaces its installed copy."""
    replaced: set[str] = set()
    asked = [
        msgspec.structs.replace(origin, is_given=True)
        for path in map(Path, given)
        for origin in _given(path, replaced)
    ]
    installed = [
        _package(point.dist.name, point.dist.version, point.module, find_spec(_top(point.module)))
        for point in sorted(metadata.entry_points(group=GROUP), key=lambda point: point.value)
        if point.dist and _canonical(point.dist.name) not in replaced
    ]
    # A file that is loaded anyway would only clash with itself.
    known = {path.resolve() for origin in installed for path in origin.paths if path.is_file()}
    return [
        _general_probes(),
        *installed,
        *(origin for origin in asked if Path(origin.name) not in known),
    ]


def _general_probes() -> PluginOrigin:
    folder = Path(__file__).parents[1] / "probes"
    sources = [*_modules(folder, GENERAL_PROBES)]
    return PluginOrigin("text-tutor", metadata.version("text-tutor"), sources, [folder])


def import_from(roots: Sequence[str]) -> None:
    sys.path[:0] = [root for root in roots if root not in sys.path]


def _given(path: Path, replaced: set[str]) -> Iterator[PluginOrigin]:
    settings = path / "pyproject.toml"
    if not settings.exists():
        yield PluginOrigin(str(path), sources=[str(path)], paths=[path])
        return
    try:
        table = tomllib.loads(settings.read_text(encoding="utf-8")).get("project", {})
        project = msgspec.convert(table, _Project)
    except (OSError, ValueError) as error:
        yield PluginOrigin(
            str(path), paths=[settings], error=f"its pyproject.toml is wrong: {error}"
        )
        return
    points = project.entry_points.get(GROUP, {})
    if not points:
        error_text = f"its pyproject.toml has nothing under [project.entry-points.{GROUP}]"
        yield PluginOrigin(str(path), paths=[settings], error=error_text)
    replaced.add(_canonical(project.name))
    for module in (value.partition(":")[0].strip() for value in points.values()):
        root = path / "src" if PathFinder.find_spec(_top(module), [str(path / "src")]) else path
        spec = PathFinder.find_spec(_top(module), [str(root)])
        found = _package(str(path), project.version, module, spec)
        paths = [*(found.paths or [root]), settings]
        yield msgspec.structs.replace(found, paths=paths, root=str(root))


def _package(name: str, version: str, module: str, spec: ModuleSpec | None) -> PluginOrigin:
    if spec is None:
        return PluginOrigin(name, version, error=f"there is no module {_top(module)}")
    folder = Path(next(iter(spec.submodule_search_locations or [spec.origin or ""])))
    # Lessons are read afresh each time, so editing one need not empty the cache.
    paths = [path for path in walk(folder) if path.suffix != ".md"]
    inner = folder.joinpath(*module.split(".")[1:])
    return PluginOrigin(name, version, [module, *_modules(inner, module)], paths)


def _modules(folder: Path, package: str) -> Iterator[str]:
    """The public modules under a package."""
    for path in sorted(folder.glob("[!_.]*")) if folder.is_dir() else []:
        if path.stem.startswith(("test_", "conftest")) or path.name == "tests":
            continue
        if path.suffix == ".py" or (path / "__init__.py").exists():
            yield f"{package}.{path.stem}"
            yield from _modules(path, f"{package}.{path.stem}")


def _top(module: str) -> str:
    return module.partition(".")[0]


def _canonical(distribution: str) -> str:
    return re.sub(r"[-_.]+", "-", distribution).lower()
