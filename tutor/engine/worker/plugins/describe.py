"""Builds the manifest by loading every plugin."""

import keyword
import platform
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import get_args

import msgspec

from tutor.api import Dataset, Download, LessonPack, Reads, Shape, Technique, Vectorizer
from tutor.engine.digest import digest, path_digest, stamp, walk
from tutor.engine.model.manifest import (
    STEP_KINDS,
    Manifest,
    Option,
    PluginInfo,
    PluginKind,
    ProbeInfo,
    Problem,
)
from tutor.engine.model.protocol import Describe
from tutor.engine.worker.plugins import host
from tutor.engine.worker.plugins.declarations import download_info, probe_info
from tutor.engine.worker.plugins.origins import PluginOrigin, import_from, origins
from tutor.engine.worker.plugins.signature import option_literal, read_docstring
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.usage import IMPORT_PATH, paths_of
from tutor.errors import UnknownNameError
from tutor.files import PACKAGE_FOLDER
from tutor.probe_api import Probe

LIBRARIES = ("text-tutor", "scikit-learn", "nltk", "numpy", "scipy")
IMPORT_PATIENCE = 0.5
SMALLEST_LESSON_SAMPLE = 100
"""A generated lesson trains on a tenth of its sample, which must hold every class."""


def describe(request: Describe) -> Manifest:
    entries: list[PluginInfo] = []
    problems: list[Problem] = []
    own = _own_files()
    watched = [*map(Path, sys.path), *own]
    found = origins(request.files)
    roots = tuple(dict.fromkeys(origin.root for origin in found if origin.root))
    import_from(roots)
    for origin in found:
        entries += _load(origin, request.broken, problems, watched)
    reported = {each.origin for each in entries} | {
        p.origin for p in problems if p.kind == "broken"
    }
    for name in dict.fromkeys(origin.name for origin in found if origin.name not in reported):
        message = (
            f"The plugin {name} registers nothing. It needs a function such as "
            "register_techniques, marked @hookimpl, that returns a list."
        )
        problems.append(Problem(Path(name).stem, name, message))
    stamps = {str(path): stamp(path) for path in watched}
    versions = {"python": platform.python_version()}
    versions |= {name: metadata.version(name) for name in LIBRARIES}
    unique, clashes = _without_clashes(entries)
    return Manifest(
        entries=tuple(entry for entry in unique if entry.kind not in ("probe", "download")),
        problems=(*clashes, *problems),
        probes=tuple(_probe(entry) for entry in unique if entry.kind == "probe"),
        versions=versions,
        digest=digest(versions, _requirements(), [*map(path_digest, own)]),
        stamps=stamps,
        roots=roots,
        given=tuple(origin.name for origin in found if origin.is_given),
        import_path=IMPORT_PATH,
        downloads=tuple(
            download_info(host.plugin_for(entry)) for entry in unique if entry.kind == "download"
        ),
    )


def _load(
    origin: PluginOrigin, broken: dict[str, str], problems: list[Problem], watched: list[Path]
) -> Iterator[PluginInfo]:
    """What the origin registers. Adds to `problems`, and to the files that are `watched`."""

    def cannot_load(name: str, why: str) -> None:
        message = f"The plugin {name} ({origin.name}) cannot be loaded: {why}"
        problems.append(Problem(name, origin.name, message))

    watched += origin.paths
    if origin.error:
        cannot_load(Path(origin.name).name, f"{origin.error}.")
    code = cache(lambda: [path_digest(path) for path in origin.paths if path.is_file()])
    failed: list[str] = []
    for source in origin.sources:
        name = Path(source).stem if host.is_file(source) else source.rpartition(".")[2]
        # The modules of a package that failed would each fail, or hang, in the same way.
        if source.startswith(tuple(failed)):
            continue
        if source in broken:
            failed.append(f"{source}.")
            cannot_load(name, f"it {broken[source]}.")
            continue
        with channel.watched(source, IMPORT_PATIENCE) as printed:
            try:
                plugins = host.registered(source)
                data = _data_files(source, origin)
                watched += [path for top in data for path in walk(top)]
                # Two copies of one plugin may each have other files beside them.
                content = digest(
                    origin.name,
                    origin.version,
                    code(),
                    [path_digest(p) for p in data if p.exists()],
                )
                entries = [_entry(*each, origin, source, content) for each in plugins]
            except BaseException as error:
                failed.append(f"{source}.")
                fault = channel.explain(error, outside=PACKAGE_FOLDER)
                cannot_load(name, str(error) if isinstance(error, UnknownNameError) else fault)
                entries = []
        # A helper or a data file may decide what the plugin registers, or whether it loads.
        watched += map(Path, paths_of(source))
        yield from entries
        if printed.getvalue().strip():
            note = channel.printing_note(name, printed.getvalue())
            problems.append(Problem(name, origin.name, note, "prints", _file(source)))


def _probe(entry: PluginInfo) -> ProbeInfo:
    probe = host.plugin_for(entry)
    assert isinstance(probe, Probe)
    return probe_info(probe, entry)


def _file(source: str) -> str:
    return (
        source if host.is_file(source) else getattr(sys.modules.get(source), "__file__", "") or ""
    )


def _own_files() -> list[Path]:
    """All the tutor's code, so that a key holds whichever part of it the worker comes to use."""
    return [path for path in walk(PACKAGE_FOLDER) if path.is_file()]


def _requirements() -> dict[str, str]:
    """The versions of all that the tutor needs. Some of them read the data, or split it."""
    versions = {}
    for requirement in metadata.requires("text-tutor") or ():
        if "extra ==" not in requirement:
            name = re.split(r"[^\w.-]", requirement)[0]
            with suppress(metadata.PackageNotFoundError):
                versions[name] = metadata.version(name)
    return versions


def _data_files(source: str, origin: PluginOrigin) -> list[Path]:
    """The files that the module names in constants, where they are not in its package."""
    if Path(_file(source)).is_dir():
        return []
    values = vars(host.load_module(source)).values()
    paths = [value for value in values if isinstance(value, Path)]
    # A folder that holds the plugin itself only says where its files are.
    return [
        path
        for path in paths
        if path not in origin.paths and not origin.paths[0].is_relative_to(path.absolute())
    ]


def _check_corpus_option(plugin: host.Plugin, name: str, options: Iterable[Option]) -> None:
    if not any(each.name == name and each.default == "None" for each in options):
        raise ValueError(f"corpus_option names {name}, which must be an option with default None")
    if not isinstance(plugin, Vectorizer) or plugin.reads != "tokens" or plugin.stateless:
        raise ValueError("corpus_option is for a vectorizer that reads tokens and learns from them")


def _entry(
    kind: PluginKind, plugin: host.Plugin, origin: PluginOrigin, source: str, content: str
) -> PluginInfo:
    name, shape, credit = host.plugin_name(plugin), "", {}
    if kind in STEP_KINDS and (not name.isidentifier() or keyword.iskeyword(name)):
        raise ValueError(f"'{name}' cannot be written in a pipeline; use a named function")
    if isinstance(plugin, Technique | Vectorizer):
        shape = plugin.shape if isinstance(plugin, Technique) else plugin.reads
        allowed = get_args(Shape if isinstance(plugin, Technique) else Reads)
        if shape not in allowed:
            raise UnknownNameError("shape", str(shape), allowed, f"for {name}")
    if isinstance(plugin, Technique) and plugin.trained:
        _check_trainable(plugin, name)
    sample = getattr(plugin, "lesson_sample", None)
    if sample is not None and sample < SMALLEST_LESSON_SAMPLE:
        raise ValueError(f"lesson_sample of {name} must be {SMALLEST_LESSON_SAMPLE} or more")
    if isinstance(plugin, Dataset):
        credit = {"authors": plugin.authors, "citation": plugin.citation, "terms": plugin.terms}
    if isinstance(plugin, LessonPack) and not _holds_lessons(Path(plugin.folder)):
        raise ValueError(f"there are no lessons, which are .md files, in {plugin.folder}")
    summary, help, options = read_docstring(plugin)
    shown = getattr(plugin, "example_options", {})
    for unknown in shown.keys() - {option.name for option in options}:
        raise ValueError(f"example_options names {unknown}, which is no option of {name}")
    if corpus_option := getattr(plugin, "corpus_option", ""):
        _check_corpus_option(plugin, corpus_option, options)
    code = getattr(getattr(plugin, "function", None), "__code__", None)
    entry = PluginInfo(
        name=name,
        kind=kind,
        shape=shape,
        trained=getattr(plugin, "trained", False),
        stateless=getattr(plugin, "stateless", False),
        corpus_option=corpus_option,
        summary=summary,
        help=help,
        example=getattr(plugin, "example", ""),
        example_options={key: option_literal(value) for key, value in shown.items()},
        lesson_data=getattr(plugin, "lesson_data", ""),
        lesson_sample=sample,
        options=options,
        credit=credit,
        folder=str(plugin.folder) if isinstance(plugin, LessonPack) else "",
        origin=origin.name,
        is_given=origin.is_given,
        version=origin.version,
        source=source,
        file=_file(source),
        line=code.co_firstlineno if code and code.co_filename == _file(source) else 1,
        digest=_with_version(content, plugin),
    )
    if isinstance(plugin, Probe):
        probe_info(plugin, entry)  # A faulty declaration keeps the plugin from loading.
    if isinstance(plugin, Download):
        download_info(plugin)
    # One field of the wrong type would make the whole manifest unreadable.
    return msgspec.json.decode(msgspec.json.encode(entry), type=PluginInfo)


def _holds_lessons(folder: Path) -> bool:
    """A lesson that has files of its own may lie in a folder of the same name."""
    nested = (path.stem == path.parent.name for path in folder.glob("*/*.md"))
    return any(folder.glob("*.md")) or any(nested)


def _with_version(content: str, plugin: host.Plugin) -> str:
    """A version that is a function needs the options, so it is asked when the step is used."""
    if isinstance(plugin, Vectorizer) and plugin.version and not callable(plugin.version):
        return digest(content, plugin.version)
    return content


def _check_trainable(plugin: Technique, name: str) -> None:
    variant = plugin.variant or plugin
    for shape in (plugin.shape, variant.shape):
        if shape not in ("tokenizer", "tokens"):
            raise ValueError(
                f'{name} has trained=True, so its shape must be "tokenizer" or "tokens", not '
                f'"{shape}". A step that only needs the counts of words has the shape "fitted"'
            )


def _without_clashes(entries: list[PluginInfo]) -> tuple[tuple[PluginInfo, ...], list[Problem]]:
    """Where several plugins claim one name, none is used."""
    claims: dict[tuple[str, str], list[PluginInfo]] = defaultdict(list)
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
            *others, last = (rival.origin for rival in rivals)
            named = f"plugins are named {name}, from {', '.join(others)} and {last}"
            message = f"Two {named}, so neither is used. Rename or remove one."
            if len(rivals) > 2:
                message = f"{len(rivals)} {named}, so none is used. Let only one keep the name."
            clashes.append(Problem(name, last, message, "clash", rivals=tuple(others)))
    return tuple(rivals[0] for rivals in claims.values() if len(rivals) == 1), clashes
