"""Loads plugins through pluggy, one module at a time, so that a bad one spoils no other."""

import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pluggy

from tutor import hooks
from tutor.api import Dataset, Download, LessonPack, Model, Technique, Vectorizer
from tutor.engine.model.manifest import PluginInfo, PluginKind, ProbeInfo
from tutor.engine.worker.runtime.usage import module_name
from tutor.errors import UnknownNameError
from tutor.probe_api import Probe

Plugin = Technique | Vectorizer | Model | Dataset | LessonPack | Probe | Download

HOOKS: dict[PluginKind, tuple[str, type[Plugin]]] = {
    "technique": ("register_techniques", Technique),
    "vectorizer": ("register_vectorizers", Vectorizer),
    "model": ("register_models", Model),
    "dataset": ("register_datasets", Dataset),
    "lessons": ("register_lessons", LessonPack),
    "probe": ("register_probes", Probe),
    "download": ("register_downloads", Download),
}


def is_file(source: str) -> bool:
    return Path(source).is_absolute()


@cache
def load_module(source: str) -> ModuleType:
    """Imports a module by its name, or runs a file as one."""
    if not is_file(source):
        return import_module(source)
    module = ModuleType(module_name(source))
    module.__file__ = source
    sys.modules[module.__name__] = module
    # Compiled here, so that no bytecode is left beside the file to go stale.
    exec(compile(Path(source).read_bytes(), source, "exec"), module.__dict__)
    return module


def plugin_name(plugin: Plugin) -> str:
    if isinstance(plugin, LessonPack | Download):
        return plugin.name
    return str(getattr(plugin, "name", "") or getattr(plugin.function, "__name__", plugin.function))


def _registered(module: ModuleType) -> Iterator[tuple[PluginKind, Plugin]]:
    manager = pluggy.PluginManager("text_tutor")
    manager.add_hookspecs(hooks)
    manager.register(module)
    known = [hook for hook, _ in HOOKS.values()]
    for caller in manager.get_hookcallers(module) or ():
        if caller.name not in known:
            raise UnknownNameError("hook", caller.name, known)
    for kind, (hook, expected) in HOOKS.items():
        for returned in getattr(manager.hook, hook)():
            plugins = [returned] if isinstance(returned, expected) else returned
            if isinstance(plugins, str) or not isinstance(plugins, Iterable):
                raise TypeError(
                    f"{hook} must return a list of tutor.{expected.__name__}, "
                    f"not a {type(plugins).__name__}"
                )
            for plugin in plugins:
                if not isinstance(plugin, expected):
                    raise TypeError(
                        f"{hook} must return a list of tutor.{expected.__name__}, "
                        f"but the list holds a {type(plugin).__name__}"
                    )
                yield kind, plugin


@cache
def registered(source: str) -> list[tuple[PluginKind, Plugin]]:
    if is_file(source) and (folder := Path(source)).is_dir():
        return [("lessons", LessonPack(folder.name, folder))]
    return list(_registered(load_module(source)))


def plugin_for(entry: PluginInfo) -> Plugin:
    return next(
        plugin
        for kind, plugin in registered(entry.source)
        if (kind, plugin_name(plugin)) == (entry.kind, entry.name)
    )


def probe_for(info: ProbeInfo) -> Probe:
    probe = plugin_for(info.entry)
    assert isinstance(probe, Probe)
    return probe
