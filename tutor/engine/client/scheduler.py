"""The engine as the faces see it: submit a job, get a result from the cache or from the worker."""

import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

import msgspec
from msgspec.structs import replace

from tutor.engine.cache import Cache
from tutor.engine.client.discovery import is_current, load_manifest
from tutor.engine.client.task import OnProgress, Task
from tutor.engine.inputs import is_tiny, job_inputs, job_key, worker_needs
from tutor.engine.machine.queue import Turn, should_give_way
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.protocol import Compute, Computed, Outdated
from tutor.engine.model.records import Job, Progress, Result
from tutor.engine.used import all_files, are_unchanged
from tutor.files import current_folder
from tutor.settings import settings

if TYPE_CHECKING:
    from tutor.engine.client.process import WorkerProcess

DISPLACE_SECONDS = 2
"""How long a job may keep a more urgent one waiting, before it is stopped and queued again."""


def stored_result(key: str, cache: Cache, manifest: Manifest) -> Result | None:
    for stored in cache.copies(key):
        with suppress(msgspec.DecodeError):
            result = msgspec.json.decode(stored, type=Result)
            if are_unchanged(all_files(result.used), manifest.import_path):
                return replace(result, cached=True)
    return None


class Engine:
    """Runs one job at a time in a worker, which starts when needed and goes when idle."""

    def __init__(
        self, plugins: Sequence[Path] = (), cache: Cache | None = None, recompute: bool = False
    ) -> None:
        """With `recompute`, it trusts nothing that was stored before it started."""
        self.recompute = recompute
        self._computed: set[str] = set()
        self.plugins = tuple(plugins)
        self.cache = cache or Cache.personal()
        self._manifest: Manifest | None = None
        self._manifest_lock = threading.Lock()
        self._changed = threading.Condition()
        self._queue: list[Task] = []
        self._running: Task | None = None
        self._dispatcher: threading.Thread | None = None
        self._worker: WorkerProcess | None = None
        self._worker_knows: dict[str, str] = {}
        self._turn = Turn()
        self._urgency = 1
        self._displaced = self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def manifest(self, fresh: bool = False) -> Manifest:
        with self._manifest_lock:
            fresh = fresh or (self.recompute and self._manifest is None)
            if fresh or self._manifest is None or not is_current(self._manifest):
                self._manifest = load_manifest(self.plugins, self.cache, fresh)
            return self._manifest

    def validate(self, job: Job) -> None:
        job_inputs(job, self.manifest())

    def submit(
        self,
        job: Job,
        on_progress: OnProgress | None = None,
        *,
        fresh: bool = False,
        background: bool = False,
    ) -> Task:
        task = Task(job, on_progress, fresh, 0 if background else 1, self._hurry)
        task.future.add_done_callback(lambda _: self._abandon(task))
        with self._changed:
            if self._closed:
                task.cancel()
                return task
            self._queue.append(task)
            if self._dispatcher is None:
                self._dispatcher = threading.Thread(target=self._dispatch, daemon=True)
                self._dispatcher.start()
            if not background:
                self._overtake(task)
            self._changed.notify()
        return task

    def run(
        self, job: Job, on_progress: OnProgress | None = None, *, fresh: bool = False
    ) -> Result:
        return self.submit(job, on_progress, fresh=fresh).future.result()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for task in [*self._queue, *filter(None, [self._running])]:
                task.cancel()
            self._changed.notify()
        if self._dispatcher:
            self._dispatcher.join(timeout=2)

    def _hurry(self, task: Task) -> None:
        with self._changed:
            if task.urgency <= 1 or task.urgency < self._urgency:
                task.urgency = self._urgency = self._urgency + 1
                self._overtake(task)
                self._changed.notify()

    def _abandon(self, task: Task) -> None:
        with self._changed:
            if task in self._queue:
                self._queue.remove(task)
            if task.future.cancelled() and task is self._running and self._worker:
                self._worker.kill()

    def _dispatch(self) -> None:
        while task := self._next_task():
            outcome: Result | Exception | None
            try:
                outcome = self._attempt(task)
            except Exception as error:
                outcome = error
            with self._changed:
                self._running, displaced, self._displaced = None, self._displaced, False
                outcome = None if displaced and not isinstance(outcome, Result) else outcome
                if outcome is None and not task.future.done():
                    self._queue.insert(0, task)
                if not self._queue:
                    self._turn.leave()
            if displaced or (task.future.cancelled() and task.progress):
                self._stop_worker()
            if outcome is not None:
                task.settle(outcome)
        self._stop_worker()
        self._turn.leave()

    def _next_task(self) -> Task | None:
        idle_until = time.monotonic() + settings().idle_seconds if self._worker else 0
        with self._changed:
            while not (self._queue or self._closed):
                self._turn.leave()
                pause = min(1, idle_until - time.monotonic()) if self._worker else None
                woken = self._changed.wait(pause)
                if not woken and (time.monotonic() >= idle_until or self._gives_way()):
                    self._stop_worker()
            if self._closed:
                return None
            self._running = max(self._queue, key=lambda task: task.urgency)
            self._queue.remove(self._running)
            return self._running

    def _gives_way(self) -> bool:
        return should_give_way()

    def _attempt(self, task: Task) -> Result | None:
        """None after a wait, since by then the caches and the most urgent task may be others."""
        manifest = self.manifest()
        key = job_key(task.job, manifest)
        if result := self._cached(task, key, manifest):
            return result
        self._stop_unfit_worker(task.job, manifest)
        if not (self._worker and is_tiny(task.job, manifest)) and self._waited(task, key):
            return None
        return self._compute(task, key, manifest)

    def _waited(self, task: Task, key: str) -> bool:
        """Asks for a turn. If none is free, waits until one is, or there is other work to do."""
        if not (ahead := self._turn.ask(urgent=task.urgency > 0)):
            return False
        self._stop_worker()
        while ahead and not self._cached(task, key, self.manifest()):
            if (waiting := Progress(f"Waiting for a turn: {ahead} ahead")) != task.progress:
                task.report(waiting)
            with self._changed:
                if task.future.done() or any(t.urgency > task.urgency for t in self._queue):
                    break
                self._changed.wait(min(0.05 * ahead, 0.5))
            ahead = self._turn.ask(urgent=task.urgency > 0)
        return True

    def _overtake(self, task: Task) -> None:
        if self._running not in (None, task):
            threading.Thread(target=self._pass, args=[task, self._running], daemon=True).start()

    def _pass(self, task: Task, running: Task) -> None:
        """A cached result does not wait for the running job, and an urgent one not for long."""
        # What is wrong with a job is reported when its turn comes.
        with suppress(Exception):
            manifest = self.manifest()
            if result := self._cached(task, job_key(task.job, manifest), manifest):
                task.settle(result)
        wait([task.future], DISPLACE_SECONDS)
        with self._changed:
            blocked = running is self._running and task in self._queue
            if blocked and running.urgency < task.urgency and (worker := self._worker):
                self._displaced = True
                worker.kill()

    def _is_fresh(self, task: Task, key: str) -> bool:
        return task.fresh or (self.recompute and key not in self._computed)

    def _cached(self, task: Task, key: str, manifest: Manifest) -> Result | None:
        return None if self._is_fresh(task, key) else stored_result(key, self.cache, manifest)

    def _compute(self, task: Task, key: str, manifest: Manifest) -> Result:
        from tutor.engine.client.process import WorkerProcess

        worker = self._worker = self._worker or WorkerProcess()
        self._worker_knows |= worker_needs(task.job, manifest)
        task.report(Progress("Starting"))
        if task.future.cancelled():
            worker.kill()
        environment = {k: v for k, v in os.environ.items() if k.startswith(("XDG_", "TEXT_TUTOR_"))}
        fresh = self._is_fresh(task, key)
        request = Compute(
            task.job, replace(manifest, stamps={}), str(current_folder()), environment, fresh
        )
        reply, notes = worker.ask(request, task.report)
        if isinstance(reply, Outdated):
            self._stop_worker()
            return self._compute(task, key, manifest)
        assert isinstance(reply, Computed)
        result = replace(reply.result, notes=tuple(dict.fromkeys([*reply.result.notes, *notes])))
        # An input that changed in mid-job may have been read in either state.
        if job_key(task.job, self.manifest()) == key:
            self.cache.put(key, msgspec.json.encode(result))
            self._computed.add(key)
        return result

    def _stop_unfit_worker(self, job: Job, manifest: Manifest) -> None:
        """A worker must hold no older copy of any code or file that the job uses."""
        if worker := self._worker:
            needs = worker_needs(job, manifest).items()
            stale = any(self._worker_knows.get(name, new) != new for name, new in needs)
            if stale or not worker.alive or worker.bloated:
                self._stop_worker()

    def _stop_worker(self) -> None:
        worker, self._worker, self._worker_knows = self._worker, None, {}
        if worker:
            worker.close()
