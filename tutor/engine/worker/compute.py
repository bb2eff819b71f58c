"""Answers one job."""

import inspect
import os
import time
from contextlib import suppress
from importlib import import_module

import msgspec

from tutor.engine.inputs import check_probe, job_files, job_plugins
from tutor.engine.model.protocol import Compute, Computed, Outdated
from tutor.engine.model.records import ProbeResult, Result
from tutor.engine.model.syntax import parse_probe
from tutor.engine.worker.caveats import caveats
from tutor.engine.worker.head_start import head_start
from tutor.engine.worker.plugins.origins import import_from
from tutor.engine.worker.plugins.probe_index import probe_index
from tutor.engine.worker.run import Run
from tutor.engine.worker.runtime import channel, watch
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.runtime.usage import usage
from tutor.errors import TutorError
from tutor.files import user_path


def compute(request: Compute) -> Computed | Outdated:
    start = time.perf_counter()
    _adopt(request)
    if usage.is_outdated():
        return Outdated()
    job, manifest = request.job, request.manifest
    usage.sources = frozenset(entry.source for entry in job_plugins(job, manifest))
    watch.in_key = {os.path.realpath(user_path(name)) for name in job_files(job, manifest)}
    run = Run(job.experiment, manifest)
    try:
        head_start(run)
        answers = {text: ask(run, text) for text in job.probes}
        notes = caveats(run)
        return Computed(Result(answers, notes, time.perf_counter() - start, used=usage.of_job()))
    finally:
        store.shrink()


def ask(run: Run, text: str) -> ProbeResult:
    probe = parse_probe(text)
    info = check_probe(probe, len(run.arms), run.manifest)
    function = getattr(import_module(probe_index()[info.name][1]), info.name)
    run = run.vary(probe.changes)
    subject = next((arm for arm in run.arms if arm.name == probe.arm), run)
    signature = inspect.signature(function, eval_str=True)
    try:
        given = signature.bind(subject, *probe.call.arguments, **probe.call.options).arguments
        for name in list(given)[1:]:
            given[name] = msgspec.convert(given[name], signature.parameters[name].annotation)
    except (TypeError, msgspec.ValidationError) as error:
        raise TutorError(f"{text}: {error}. It takes ({info.signature}).") from None
    answer: ProbeResult = function(**given)
    return answer


def _adopt(request: Compute) -> None:
    # A folder that is closed to this user cannot be entered, but the worker started inside it.
    with suppress(OSError):
        os.chdir(request.folder)
    import_from(request.manifest.roots)
    channel.noted.clear()
    for name in [name for name in os.environ if name.startswith("TEXT_TUTOR_")]:
        del os.environ[name]
    os.environ.update(request.environment)
    store.salt, store.trust_disk = request.manifest.digest, not request.fresh
    if request.fresh:
        store.memory.clear()
