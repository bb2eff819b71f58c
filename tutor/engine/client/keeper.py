"""An engine's one worker: started when it is needed, and replaced when it is out of date."""

import os
from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tutor.engine.client.task import Promise
from tutor.engine.inputs import is_tiny, worker_needs
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.protocol import Compute, Computed, Outdated
from tutor.engine.model.records import Experiment, Job, Progress, Result
from tutor.files import current_folder

if TYPE_CHECKING:
    from tutor.engine.client.process import WorkerProcess

_REMEMBERED = 8
"""How many experiments a worker is trusted to have kept in its memory."""


class WorkerKeeper:
    """Any thread may call `kill`. All else is for the engine's own thread."""

    def __init__(self, site: str = "", apart: Path | None = None) -> None:
        """`site` is the folder of the shared cache, for an engine that warms it."""
        self._site = site
        self._own_environment = {"XDG_CACHE_HOME": str(apart)} if apart else {}
        self._worker: WorkerProcess | None = None
        self._versions: dict[str, str] = {}
        """The version of each plugin and file that the worker has loaded."""
        self._manifest: Manifest | None = None
        """The one that the worker is known to have."""
        self._recent: deque[Experiment] = deque(maxlen=_REMEMBERED)

    @property
    def started(self) -> bool:
        return self._worker is not None

    def remembers(self, experiment: Experiment) -> bool:
        """Whether the worker has read and vectorized this experiment's data lately."""
        return experiment in self._recent

    def start(self, *, is_early: bool = False) -> "WorkerProcess":
        # Imported here, since a command whose result is cached needs no subprocess.
        from tutor.engine.client.process import WorkerProcess

        self._worker = self._worker or WorkerProcess(is_early=is_early)
        return self._worker

    def compute(
        self, job: Job, manifest: Manifest, fresh: bool, promise: Promise, sources: dict[str, str]
    ) -> Result:
        worker = self.start()
        self._versions |= worker_needs(job, manifest)
        promise.report(Progress("Starting"))
        if promise.outcome.cancelled():
            worker.kill()
        environment = {k: v for k, v in os.environ.items() if k.startswith(("XDG_", "TEXT_TUTOR_"))}
        environment |= self._own_environment
        news = None if manifest is self._manifest else replace(manifest, stamps={})
        request = Compute(job, news, str(current_folder()), environment, fresh, self._site, sources)
        if news:
            self._manifest = None  # If the job fails, the worker may have either.
        reply, notes = worker.ask(request, promise.report)
        self._manifest = manifest
        if isinstance(reply, Outdated):
            self.stop()
            return self.compute(job, manifest, fresh, promise, sources)
        assert isinstance(reply, Computed)
        if self.remembers(job.experiment) or not is_tiny(job, manifest):
            self._recent.append(job.experiment)
        return replace(reply.result, caveats=tuple(dict.fromkeys([*reply.result.caveats, *notes])))

    def stop_if_unfit(self, job: Job, manifest: Manifest) -> None:
        """A worker must hold no older copy of any code or file that the job uses."""
        if worker := self._worker:
            needs = worker_needs(job, manifest).items()
            stale = any(self._versions.get(name, new) != new for name, new in needs)
            if stale or not worker.alive or worker.bloated:
                self.stop()

    def kill(self) -> bool:
        """Breaks off the job that is being computed. Says whether there was a worker to kill."""
        if worker := self._worker:
            worker.kill()
        return worker is not None

    def stop(self) -> None:
        worker, self._worker, self._versions = self._worker, None, {}
        self._manifest = None
        self._recent.clear()
        if worker:
            worker.close()
