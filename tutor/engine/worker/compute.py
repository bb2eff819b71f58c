"""Answers one job."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tutor import working
from tutor.engine.cache import Cache
from tutor.engine.inputs import job_files, job_plugins
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.protocol import Compute, Computed, Outdated
from tutor.engine.model.records import Result
from tutor.engine.worker.caveats import caveats
from tutor.engine.worker.head_start import head_start, mark_fitted
from tutor.engine.worker.plugins.origins import import_from
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.probing.asking import ask
from tutor.engine.worker.run import Run
from tutor.engine.worker.runtime import channel, watch
from tutor.engine.worker.runtime.parallel import process_count
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.runtime.usage import usage
from tutor.engine.worker.text import documents
from tutor.files import user_path


def compute(request: Compute, manifest: Manifest) -> Computed | Outdated:
    start = time.perf_counter()
    _adopt(request, manifest)
    if usage.is_outdated():
        return Outdated()
    job = request.job
    plugins = job_plugins(job, manifest)
    usage.sources = frozenset(entry.source for entry in plugins)
    watch.in_key = {os.path.realpath(user_path(name)) for name in job_files(job, manifest)}
    if store.site and any(entry.stateless for entry in plugins):
        # Scores from the teacher's own cache would leave the site without the rows behind them.
        store.trust_disk = False
    run = Run(job.experiment, manifest)
    try:
        head_start(run)
        answers = {text: ask(run, text) for text in job.probes}
        notes = caveats(run)
        mark_fitted(run)
        seconds = time.perf_counter() - start
        return Computed(Result(answers, notes, seconds, used=usage.of_job(), models=_models(run)))
    finally:
        store.shrink()


def _models(run: Run) -> dict[str, str]:
    """What the steps that were used say of their models. One step may have had several."""
    versions: dict[str, dict[str, None]] = {}
    for step in _steps_used(run):
        if step.version:
            versions.setdefault(step.name, {})[step.version] = None
    return {name: "; ".join(found) for name, found in versions.items()}


def _steps_used(run: Run) -> Iterator[Bound]:
    for arm in run.arms:
        if arm.scored or arm.vectorized:
            yield from (step for point in arm.points for step in point.recipe.steps)
    for variation in run.variations.values():
        yield from _steps_used(variation)


def _adopt(request: Compute, manifest: Manifest) -> None:
    # A folder that is closed to this user cannot be entered, but the worker started inside it.
    with suppress(OSError):
        os.chdir(request.folder)
    import_from(manifest.roots)
    channel.noted.clear()
    documents.job_sources = request.sources
    for name in [name for name in os.environ if name.startswith("TEXT_TUTOR_")]:
        del os.environ[name]
    os.environ.update(request.environment)
    store.salt, store.trust_disk = manifest.digest, not request.fresh
    store.fresh = request.fresh
    store.site = Cache(Path(request.site), public=True) if request.site else None
    working.JOB.update(report_progress=channel.plugin_progress, cores=process_count)
    if request.fresh:
        store.memory.clear()
