"""Everything that a job's result depends on. Collecting it also validates the job."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tutor.data.reading.formats.folders import files_under
from tutor.engine.digest import digest, path_digest, record_digest
from tutor.engine.locate import locate, source_digest, step_corpus
from tutor.engine.model.experiment import arm_experiment, vary
from tutor.engine.model.manifest import Manifest, Option, PluginInfo, ProbeInfo
from tutor.engine.model.pipeline import check_model, check_pipeline, grid_points
from tutor.engine.model.records import Data, Experiment, Job, arm_name
from tutor.engine.model.split import parse_split
from tutor.engine.model.syntax import ProbeCall, Step, parse_literal, parse_probe
from tutor.engine.pretrained import model_path, model_version
from tutor.errors import TutorError, UnknownNameError
from tutor.files import user_path

MAX_ARMS = 100
TINY_CHARACTERS = 20_000


class Inputs(Struct, frozen=True):
    steps: list[Step]
    data: list[Data]


def check_probe(probe: ProbeCall, arms: int, manifest: Manifest) -> ProbeInfo:
    if (info := manifest.probe(probe.call.name)) is None:
        known = (each.name for each in manifest.probes)
        raise manifest.missing(UnknownNameError("probe", probe.call.name, known))
    if info.per_arm and probe.arm is None:
        raise TutorError(f"{info.name} is measured on one arm: write a.{probe.call}.")
    if not info.per_arm and probe.arm is not None:
        raise TutorError(f"{info.name} belongs to the whole experiment: write {probe.call}.")
    names = [*map(arm_name, range(arms))]
    if probe.arm is not None and probe.arm not in names:
        raise UnknownNameError("arm", probe.arm, names)
    return info


def job_inputs(job: Job, manifest: Manifest) -> Inputs:
    """The steps and data that the job uses. Raises `TutorError` for a job that cannot run."""
    experiments = [job.experiment]
    for probe in map(parse_probe, job.probes):
        check_probe(probe, len(job.experiment.arms), manifest)
        if (varied := vary(job.experiment, probe.changes)) not in experiments:
            experiments.append(varied)
    inputs = Inputs([], [])
    for experiment in experiments:
        if len(experiment.arms) > MAX_ARMS:
            raise TutorError(f"An experiment has at most {MAX_ARMS} pipelines.")
        _add(inputs, experiment, None, manifest)
        for index in range(len(experiment.arms)):
            _add(inputs, arm_experiment(experiment, index), index, manifest)
    return inputs


def _add(inputs: Inputs, experiment: Experiment, arm: int | None, manifest: Manifest) -> None:
    if arm is not None:
        pipeline = check_pipeline(experiment.arms[arm].pipeline, manifest)
        model = check_model(experiment.model, manifest)
        for _, steps in grid_points([*pipeline.steps, pipeline.model or model]):
            inputs.steps.extend(step for step in steps if step not in inputs.steps)
    parse_split(experiment.split)
    if not 0 <= experiment.seed < 2**32:
        raise TutorError(f"The seed must be from 0 to {2**32 - 1:,}, not {experiment.seed}.")
    corpora = [step_corpus(step, manifest.step(step.name)) for step in inputs.steps]
    for data in (experiment.data, experiment.test_data, *corpora):
        if data is not None and data not in inputs.data:
            locate(data, manifest)
            inputs.data.append(data)


def step_models(step: Step, entry: PluginInfo) -> dict[str, Path]:
    """Where each pretrained model of the step is, by its option. Raises if one is not there."""
    return {
        option.name: model_path(step.name, text, option.model_files, is_default=is_default)
        for option, text, is_default in _model_options(step, entry)
    }


def _model_options(step: Step, entry: PluginInfo) -> Iterator[tuple[Option, str, bool]]:
    for option in entry.options:
        text = step.options.get(option.name, _default(option)) if option.model_files else None
        if isinstance(text, str):
            yield option, text, text == _default(option)


def option_files(step: Step, entry: PluginInfo) -> dict[str, str]:
    """The digest of each file that the step's options name, however they are annotated."""
    models = step_models(step, entry)
    files = {
        text: model_version(models[option.name]) for option, text, _ in _model_options(step, entry)
    }
    # One of a few listed words is no file's name, whatever lies in the working folder.
    for option in (each for each in entry.options if not (each.choices or each.model_files)):
        given = option.name in step.options
        value = step.options[option.name] if given else _default(option)
        values = value if isinstance(value, tuple) else [value]
        for each in [each for each in values if isinstance(each, str)]:
            path = user_path(each)
            if (given and option.is_file) or os.path.isfile(path):  # noqa: PTH113
                files[each] = path_digest(path)
    return files


def _default(option: Option) -> str | None:
    """The default, if it is a string."""
    text = option.default or ""
    return parse_literal(text) if text.startswith(("'", '"')) else None


def named_arguments(probe: ProbeCall, info: ProbeInfo) -> Step:
    """The probe's call, with every argument under its name."""
    names = (option.name for option in info.entry.options)
    given = dict(zip(names, probe.call.arguments, strict=False))
    return Step(info.name, given | probe.call.options)


def probe_files(probe: ProbeCall, info: ProbeInfo) -> dict[str, str]:
    """As `option_files`. The general probes take texts, and read no file that one may name."""
    return {} if info.is_general else option_files(named_arguments(probe, info), info.entry)


def _plugin_probes(job: Job, manifest: Manifest) -> list[tuple[ProbeCall, ProbeInfo]]:
    """The job's probes, except the general ones, which the manifest's own digest covers."""
    arms = len(job.experiment.arms)
    found = [(each, check_probe(each, arms, manifest)) for each in map(parse_probe, job.probes)]
    return [(probe, info) for probe, info in found if not info.is_general]


def step_digest(step: Step, manifest: Manifest) -> str:
    entry = manifest.step(step.name)
    files = option_files(step, entry)
    if corpus := step_corpus(step, entry):
        files[corpus.name] = source_digest(corpus, manifest)
    return digest(step.name, sorted(step.options.items()), entry.digest, files)


def source_digests(job: Job, manifest: Manifest) -> dict[str, str]:
    """The digest of the documents behind each `Data` of the job, by that record's own digest."""
    every = job_inputs(job, manifest).data
    return {record_digest(data): source_digest(data, manifest) for data in every}


def job_key(job: Job, manifest: Manifest, sources: dict[str, str] | None = None) -> str:
    """`sources` are the job's `source_digests`, if they were taken just now."""
    inputs = job_inputs(job, manifest)
    return digest(
        record_digest(job),
        manifest.digest,
        [step_digest(step, manifest) for step in inputs.steps],
        sources or source_digests(job, manifest),
        [
            (info.entry.digest, probe_files(probe, info))
            for probe, info in _plugin_probes(job, manifest)
        ],
    )


def job_files(job: Job, manifest: Manifest) -> dict[str, str]:
    files: dict[str, str] = {}
    for probe, info in _plugin_probes(job, manifest):
        files |= probe_files(probe, info)
    for step in job_inputs(job, manifest).steps:
        files |= option_files(step, manifest.step(step.name))
    return files


def input_paths(job: Job, manifest: Manifest) -> list[Path]:
    """The files that an output of the job must not replace: data, options' files and plugins."""
    paths = [*map(user_path, job_files(job, manifest))]
    paths += {Path(entry.source) for entry in manifest.registered}
    for data in job_inputs(job, manifest).data:
        path = locate(data, manifest).path
        if path and path.is_dir():
            # The job itself refuses a folder that cannot be read, and says why.
            with suppress(OSError, TutorError):
                paths += [path / name for name in files_under(path)]
        elif path:
            paths.append(path)
    return paths


def job_plugins(job: Job, manifest: Manifest) -> list[PluginInfo]:
    """The job's steps and probes, and those of its datasets that come with a plugin."""
    inputs = job_inputs(job, manifest)
    steps = [manifest.step(step.name) for step in inputs.steps]
    probes = [info.entry for _, info in _plugin_probes(job, manifest)]
    return [*steps, *probes, *filter(None, (locate(data, manifest).entry for data in inputs.data))]


def is_tiny(job: Job, manifest: Manifest) -> bool:
    """Whether all the job's data is a few texts that are written out in it."""
    data = job_inputs(job, manifest).data
    size = sum(len(text) for each in data for text in each.texts)
    return size <= TINY_CHARACTERS and not any(each.name for each in data)


def worker_needs(job: Job, manifest: Manifest) -> dict[str, str]:
    """The digest of each piece of code and each file that a worker would keep after the job."""
    plugins = {entry.source: entry.digest for entry in manifest.registered}
    return plugins | job_files(job, manifest) | {"": manifest.digest}
