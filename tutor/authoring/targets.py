"""Works out which plugins and lessons a name or a path asks to have checked."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tutor.authoring.check import LessonChecker, Report
from tutor.authoring.conformance import OnChecked, PluginChecker
from tutor.course.format.catalogue import BUILT_IN, Catalogue, Item, items_in
from tutor.course.format.source import Flaw
from tutor.course.play.examples import Specimen, specimen_of, specimens, step_name
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.manifest import PluginInfo, Problem
from tutor.errors import TutorError
from tutor.files import user_path


class Target(NamedTuple):
    """A name, and the function that checks what it names."""

    name: str
    check: Callable[[OnChecked], Report]
    plugin_kind: str = ""
    """Empty for a lesson, and for a plugin that cannot be used."""


def plugin_path(name: str) -> Path | None:
    """The Python file or the package's folder that the name is a path to."""
    path = user_path(name)
    is_package = name and os.path.isfile(path / "pyproject.toml")  # noqa: PTH113
    return path if is_package or (name.endswith(".py") and "(" not in name) else None


def _is_built_in_probe(entry: PluginInfo) -> bool:
    """Many have no example, so one is checked only by its name, if nothing else has that name."""
    return entry.kind == "probe" and entry.origin == BUILT_IN


class Targets:
    """The engine must have been given the `plugin_path` of each name."""

    def __init__(self, engine: Engine, lessons: LessonChecker, only: str = "") -> None:
        self._engine, self._lessons, self._only = engine, lessons, only
        self._manifest = engine.manifest()
        self.catalogue = Catalogue(self._manifest)

    def everything(self) -> list[Target]:
        entries = [entry for entry in self._manifest.entries if entry.kind != "lessons"]
        entries += [
            each for each in self._manifest.of_kind("probe") if not _is_built_in_probe(each)
        ]
        return [
            *self._problems(self._manifest.problems),
            *(self._plugin(specimen_of(entry, self._manifest)) for entry in entries),
            *map(self._lesson, self.catalogue.items),
        ]

    def named(self, name: str) -> list[Target]:
        """A name that is both a lesson's and a plugin's means both."""
        if path := plugin_path(name):
            return self._at(path.resolve())
        problems = self._manifest.problems
        entries = [each for each in self._manifest.registered if not _is_built_in_probe(each)]
        item = self.catalogue.named(name)
        found = [self._lesson(item)] if item else []
        if item and self._only:
            return found
        if any(entry.name in (name, step_name(name)) for entry in entries):
            found += [t for each in specimens(name, self._manifest) for t in self._whole(each)]
        else:
            found += self._entries([entry for entry in entries if entry.origin == name])
            found += self._problems([each for each in problems if name in (each.name, each.origin)])
        if not found and self._manifest.probe(step_name(name)):
            found = [self._plugin(each) for each in specimens(name, self._manifest)]
        return found or [*map(self._lesson, self.catalogue.find(name))]

    def faults_at(self, path: Path) -> list[Target]:
        """Whatever kept a plugin at this absolute path from being used."""
        return self._problems([p for p in self._manifest.problems if str(path) in p.origins])

    def _at(self, path: Path) -> list[Target]:
        origin = str(path)
        entries = [
            entry
            for entry in self._manifest.registered
            if entry.origin == origin or Path(entry.file).resolve() == path
        ]
        if found := self.faults_at(path) + self._entries(entries):
            return found
        raise TutorError(f"{path} registers no plugin.{self._manifest.load_failures()}")

    def _entries(self, entries: Sequence[PluginInfo]) -> list[Target]:
        return [
            target
            for entry in entries
            for target in self._whole(specimen_of(entry, self._manifest))
        ]

    def _whole(self, specimen: Specimen) -> list[Target]:
        """The plugin and, for a pack, its lessons."""
        entry = specimen.entry
        items = items_in(Path(entry.folder)) if entry.kind == "lessons" else []
        return [self._plugin(specimen), *map(self._lesson, items)]

    def _plugin(self, specimen: Specimen) -> Target:
        entry = specimen.entry
        return Target(entry.name, PluginChecker(self._engine, specimen).report, entry.kind)

    def _lesson(self, item: Item) -> Target:
        return Target(item.header.id, partial(self._lessons.check, item.path, self._only))

    def _problems(self, problems: Sequence[Problem]) -> list[Target]:
        """The faults in loading plugins. One that only prints is reported by its own check."""

        def report(problem: Problem, _: OnChecked) -> Report:
            flaw = Flaw(problem.origins[-1], 1, problem.message)
            return Report(name=problem.name, kind="plugin", path=flaw.path, flaws=(flaw,))

        return [
            Target(each.name, partial(report, each)) for each in problems if each.kind != "prints"
        ]
