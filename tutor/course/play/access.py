"""Which files a lesson names, and which of them it may read without asking.

A lesson may come from a stranger, and what it shows goes into a file that the learner hands in.
Nothing here opens a file that a lesson names: it looks only at names and links.
"""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
from msgspec import Struct

from tutor import files
from tutor.course.format.catalogue import BUILT_IN
from tutor.course.format.lesson import Block
from tutor.course.play.lint import jobs_of
from tutor.course.progress.logfile import make_private_folders
from tutor.data.library import kept as library
from tutor.data.reading.names import is_hidden
from tutor.engine.digest import digest
from tutor.engine.inputs import named_arguments
from tutor.engine.locate import locate
from tutor.engine.model.experiment import arm_experiment, vary
from tutor.engine.model.manifest import STEP_KINDS, Manifest, PluginInfo
from tutor.engine.model.records import Data, Experiment, Job
from tutor.engine.model.syntax import ProbeCall, Step, parse_pipeline, parse_probe, strings_in
from tutor.engine.pretrained import is_own_path
from tutor.errors import TutorError
from tutor.settings import data_dir

_GENERAL_FOLDERS = ("downloads", "desktop", "documents")


class NamedFile(Struct, frozen=True):
    """A file or a folder that a lesson would read."""

    path: Path
    dataset: str = ""
    """Its name, if it is a dataset that the learner or the teacher has added."""

    @property
    def real(self) -> Path:
        return _real(self.path)

    def __str__(self) -> str:
        return f"your dataset '{self.dataset}'" if self.dataset else str(self.real)


class Reads(Struct, frozen=True):
    """The files of one block. The site's datasets and those of plugins are in neither list."""

    free: list[str]
    """The names of those that it may read without asking."""
    private: list[NamedFile]


def reads(block: Block, manifest: Manifest, allowed: Collection[Path] = ()) -> Reads:
    """`allowed` holds the real paths of files that the learner has agreed to."""
    found, lesson = Reads([], []), block.source.path
    if lesson is None:
        # The tutor made this block itself, from what the learner chose.
        return found
    for file in named_files(jobs_of(block, manifest), manifest):
        if _is_for_the_course(file, lesson, manifest):
            continue
        if _is_own(file, lesson.parent):
            found.free.append(str(file.real.relative_to(_real(lesson.parent))))
        elif file.real in allowed or _permit(lesson, file).exists():
            found.free.append(str(file))
        else:
            found.private.append(file)
    return found


def refusal(private: Iterable[NamedFile]) -> str:
    """For where there is no learner to ask."""
    return (
        f"This would read {', '.join(map(str, private))}, which is not the lesson's own. "
        "Give the lesson a folder of its own (not Downloads or your home folder), and copy its "
        "files there. They must not be hidden, or link to another place."
    )


def permit(lesson: Path, named: Iterable[NamedFile]) -> None:
    """Remembers that this user put these files into this lesson, so that it need not ask."""
    for file in named:
        if not _is_own(file, lesson.parent):
            marker = _permit(lesson, file)
            # If there is no folder, the write says why.
            with suppress(OSError):
                make_private_folders(marker.parent)
            files.write(marker, [os.fsencode(f"{lesson}\n{file.real}\n")], replace=True)


def named_files(jobs: Iterable[Job], manifest: Manifest) -> list[NamedFile]:
    """Every file that the jobs could read because of something that is written in them."""
    found: list[NamedFile] = []
    seen: list[Experiment] = []
    jobs = list(jobs)
    for experiment in (each for job in jobs for each in _experiments(job)):
        if experiment in seen:
            continue
        seen.append(experiment)
        for data in filter(None, (experiment.data, experiment.test_data)):
            found += _data_files(data, manifest)
        for text in (experiment.model, *(arm.pipeline for arm in experiment.arms)):
            found += _option_files(text, manifest)
    for text in dict.fromkeys(text for job in jobs for text in job.probes):
        found += _argument_files(text, manifest)
    return list(dict.fromkeys(found))


def _experiments(job: Job) -> Iterator[Experiment]:
    """All that the job may run. One that cannot be built here cannot be run either."""
    experiments = [job.experiment]
    for text in job.probes:
        with suppress(TutorError):
            probe = parse_probe(text)
            varied = vary(job.experiment, probe.changes)
            for changes in ({}, *_curve_points(probe)):
                with suppress(TutorError):
                    if (point := vary(varied, changes)) not in experiments:
                        experiments.append(point)
    for experiment in experiments:
        yield experiment
        for index in range(len(experiment.arms)):
            with suppress(TutorError):
                yield arm_experiment(experiment, index)


def _curve_points(probe: ProbeCall) -> list[dict[str, Any]]:
    """A probe that takes a setting and its values, as `curve` does, varies the experiment too."""
    given = dict(zip(("over", "values"), probe.call.arguments, strict=False)) | probe.call.options
    over, values = given.get("over"), given.get("values")
    if isinstance(over, str) and isinstance(values, list | tuple | set):
        return [{over: value} for value in values]
    return []


def _data_files(data: Data, manifest: Manifest) -> list[NamedFile]:
    path = files.user_path(data.name)
    if path.name != data.name and data.name:
        # Asking whether or not it exists keeps a lesson from finding out what is there.
        return [NamedFile(path)]
    try:
        found = locate(Data(data.name), manifest).path
    except TutorError:
        return []
    if found is None:
        return []
    return [NamedFile(path) if found == path else NamedFile(found, data.name)]


def _option_files(pipeline: str, manifest: Manifest) -> Iterator[NamedFile]:
    try:
        steps = parse_pipeline(pipeline)
    except TutorError:
        return
    entries = {entry.name: entry for entry in manifest.of_kind(*STEP_KINDS)}
    for step in (step for step in steps if step.name in entries):
        yield from _given_files(step, entries[step.name])
        for name in strings_in(step.options.get(entries[step.name].corpus_option)):
            yield from _data_files(Data(name), manifest)


def _argument_files(text: str, manifest: Manifest) -> Iterator[NamedFile]:
    """The files that a plugin's probe is given. The general probes read none."""
    try:
        probe = parse_probe(text)
    except TutorError:
        return
    if (info := manifest.probe(probe.call.name)) and not info.is_general:
        yield from _given_files(named_arguments(probe, info), info.entry)


def _given_files(step: Step, entry: PluginInfo) -> Iterator[NamedFile]:
    for option in entry.options:
        for text in strings_in(step.options.get(option.name)):
            if option.model_files and not is_own_path(text, option.model_files):
                continue
            if option.is_file or (not option.choices and _names_a_file(text)):
                yield NamedFile(files.user_path(text))


def _names_a_file(text: str) -> bool:
    """Whether an option that takes any text is given a path, and not a word or a separator."""
    path = files.user_path(text)
    is_spelt_as_path = "/" in text and bool(text.strip("/"))
    return os.path.isfile(path) or (is_spelt_as_path and os.path.exists(path))  # noqa: PTH110, PTH113


def _is_for_the_course(file: NamedFile, lesson: Path, manifest: Manifest) -> bool:
    """The site's datasets are for every lesson, and the learner's for the built-in ones."""
    site = library.site_folder()
    if site and (file.path.parent == site if file.dataset else _is_inside(file.path, site)):
        return True
    packs = [pack for pack in manifest.of_kind("lessons") if pack.origin == BUILT_IN]
    return bool(file.dataset) and _real(lesson.parent) in [_real(Path(p.folder)) for p in packs]


def _is_own(file: NamedFile, folder: Path) -> bool:
    if file.dataset or file.real.is_relative_to(_real(data_dir())) or _is_general(_real(folder)):
        return False
    return _is_inside(file.path, folder)


def _is_general(folder: Path) -> bool:
    """Whether the folder holds all sorts of files, which did not come with a lesson."""
    # These three have other names in other languages.
    usual = (
        platformdirs.user_downloads_path(),
        platformdirs.user_desktop_path(),
        platformdirs.user_documents_path(),
        *(files.user_path(f"~/{name.title()}") for name in _GENERAL_FOLDERS),
        Path(os.environ.get("TMPDIR", "/tmp")),
    )
    return (
        _real(files.user_path("~")).is_relative_to(folder)
        or folder.name.casefold() in _GENERAL_FOLDERS
        or folder in map(_real, usual)
    )


def _is_inside(path: Path, folder: Path, entered: frozenset[Path] = frozenset()) -> bool:
    """Whether it is under the folder and not hidden, and so is all that its links lead to."""
    real, root = _real(path), _real(folder)
    if not real.is_relative_to(root) or any(map(is_hidden, real.relative_to(root).parts)):
        return False
    if real in entered:
        return True
    return all(_is_inside(link, folder, entered | {real}) for link in _links_under(real))


def _links_under(folder: Path) -> Iterator[Path]:
    """None for a file. Hidden ones are left out, as they are when a folder is read."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if entry.is_symlink():
                yield Path(entry.path)
            elif entry.is_dir():
                yield from _links_under(Path(entry.path))


def _permit(lesson: Path, file: NamedFile) -> Path:
    return data_dir() / "permits" / digest(str(_real(lesson)), str(file.real))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
