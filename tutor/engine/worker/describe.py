"""Builds the manifest by loading every plugin."""

import platform
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from importlib.util import cache_from_source, find_spec
from pathlib import Path
from typing import get_args

from msgspec import Struct

import tutor
from tutor.api import Dataset, LessonPack, Reads, Shape, Technique, Vectorizer
from tutor.engine.digest import digest, path_digest, stamp, walk
from tutor.engine.manifest import STEP_KINDS, Entry, Kind, Manifest, Problem
from tutor.engine.protocol import Describe
from tutor.engine.worker import channel, host
from tutor.engine.worker.probe_index import probe_index
from tutor.engine.worker.signature import read_docstring

LIBRARIES = ("text-tutor", "scikit-learn", "nltk", "numpy", "scipy")


class Origin(Struct, frozen=True):
    """An entry point or a --plugin file: its modules, and all the files that it is made of."""

    name: str
    version: str
    sources: list[str]
    paths: list[Path]


def describe(request: Describe) -> Manifest:
    entries: list[Entry] = []
    problems: list[Problem] = []
    package = Path(tutor.__file__).parent
    engine = [package / "api.py", package / "engine"]
    watched = [*map(Path, sys.path), *(path for top in engine for path in walk(top))]
    for origin in _origins(request.files, problems):
        _drop_stale_bytecode(origin.paths)
        code = digest(origin.version, [path_digest(p) for p in origin.paths if p.is_file()])
        watched += origin.paths
        for source in origin.sources:
            name = Path(source).stem if host.is_file(source) else source.rpartition(".")[2]
            what = f"The plugin {name} ({origin.name})"
            if source in request.broken:
                message = f"{what} cannot be loaded: it {request.broken[source]}."
                problems.append(Problem(name, origin.name, message))
                continue
            with channel.watched(source) as printed:
                try:
                    data = _data_files(source, origin)
                    watched += [path for top in data for path in walk(top)]
                    content = digest(code, [path_digest(p) for p in data if p.exists()])
                    entries += [
                        _entry(kind, plugin, origin, source, content)
                        for kind, plugin in host.registered(source)
                    ]
                except BaseException as error:
                    message = f"{what} cannot be loaded: {channel.explain(error)}"
                    problems.append(Problem(name, origin.name, message))
            if printed.getvalue().strip():
                note = channel.printing_note(name, printed.getvalue())
                problems.append(Problem(name, origin.name, note))
    stamps = {str(path): stamp(path) for path in watched}
    versions = {"python": platform.python_version()}
    versions |= {name: metadata.version(name) for name in LIBRARIES}
    unique, clashes = _without_clashes(entries)
    return Manifest(
        entries=unique,
        problems=(*clashes, *problems),
        probes=tuple(info for info, _ in probe_index().values()),
        versions=versions,
        digest=digest(versions, [*map(path_digest, engine)]),
        stamps=stamps,
    )


def _origins(files: tuple[str, ...], problems: list[Problem]) -> Iterator[Origin]:
    for point in sorted(metadata.entry_points(group="text_tutor"), key=lambda point: point.value):
        assert point.dist
        top, *inner = point.module.split(".")
        spec = find_spec(top)
        if spec is None:
            message = (
                f"The plugin {point.name} ({point.dist.name}) cannot be loaded: "
                f"there is no module {top}. Install it again."
            )
            problems.append(Problem(point.name, point.dist.name, message))
            continue
        root = Path(next(iter(spec.submodule_search_locations or [spec.origin or ""])))
        # Lessons are read afresh each time, so editing one need not empty the cache.
        paths = [path for path in walk(root) if path.suffix != ".md"]
        sources = [point.module, *_modules(root.joinpath(*inner), point.module)]
        yield Origin(point.dist.name, point.dist.version, sources, paths)
    for file in files:
        yield Origin(file, "", [file], [Path(file)])


def _modules(folder: Path, package: str) -> Iterator[str]:
    """The public modules under a package, found without importing it."""
    for path in sorted(folder.glob("[!_.]*")) if folder.is_dir() else []:
        if path.stem.startswith(("test_", "conftest")) or path.name == "tests":
            continue
        if path.suffix == ".py" or (path / "__init__.py").exists():
            yield f"{package}.{path.stem}"
            yield from _modules(path, f"{package}.{path.stem}")


def _drop_stale_bytecode(paths: list[Path]) -> None:
    # Python judges bytecode by whole seconds and size, so it can miss a quick edit.
    for path in paths:
        if path.suffix == ".py":
            bytecode = Path(cache_from_source(str(path)))
            with suppress(OSError):
                if 0 < path.stat().st_mtime - bytecode.stat().st_mtime < 2:
                    bytecode.unlink()


def _data_files(source: str, origin: Origin) -> list[Path]:
    """The files that the module names in constants, where they are not in its package."""
    values = vars(host.load_module(source)).values()
    paths = [value.absolute() for value in values if isinstance(value, Path)]
    # A folder that holds the plugin itself only says where its files are.
    return [
        path
        for path in paths
        if path not in origin.paths and not origin.paths[0].is_relative_to(path)
    ]


def _entry(kind: Kind, plugin: host.Plugin, origin: Origin, source: str, content: str) -> Entry:
    name, shape, credit = host.plugin_name(plugin), "", {}
    if kind in STEP_KINDS and not name.isidentifier():
        raise ValueError(f"'{name}' cannot be written in a pipeline; use a named function")
    if isinstance(plugin, Technique | Vectorizer):
        shape = plugin.shape if isinstance(plugin, Technique) else plugin.reads
        allowed = get_args(Shape if isinstance(plugin, Technique) else Reads)
        if shape not in allowed:
            raise ValueError(f"{name} says {shape!r}, which is not one of {', '.join(allowed)}")
    if isinstance(plugin, Dataset):
        credit = {"authors": plugin.authors, "citation": plugin.citation, "terms": plugin.terms}
    summary, help, options = read_docstring(plugin)
    return Entry(
        name=name,
        kind=kind,
        shape=shape,
        summary=summary,
        help=help,
        example=getattr(plugin, "example", ""),
        options=options,
        credit=credit,
        folder=str(plugin.folder) if isinstance(plugin, LessonPack) else "",
        origin=origin.name,
        version=origin.version,
        source=source,
        digest=content,
    )


def _without_clashes(entries: list[Entry]) -> tuple[tuple[Entry, ...], list[Problem]]:
    """Where two plugins claim one name, neither is used."""
    claims: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        rivals = claims["step" if entry.kind in STEP_KINDS else entry.kind, entry.name]
        # A package that re-exports its module's hook registers the same thing twice.
        if not any(
            rival.source != entry.source and host.plugin_for(rival) == host.plugin_for(entry)
            for rival in rivals
        ):
            rivals.append(entry)
    clashes = []
    for (_, name), rivals in claims.items():
        if len(rivals) > 1:
            origins = " and ".join(rival.origin for rival in rivals)
            message = (
                f"Two plugins are named {name}, from {origins}, so neither is used. "
                "Rename or remove one."
            )
            clashes.append(Problem(name, origins, message))
    return tuple(rivals[0] for rivals in claims.values() if len(rivals) == 1), clashes
