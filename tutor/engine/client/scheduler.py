"""The engine as the faces see it: submit a job, get a result from the cache or from the worker.

Submitted jobs wait in a list. One thread, the dispatcher, takes the most urgent of them and:

1. looks for its result in the cache;
2. waits for a turn in the machine's queue, if the job is heavy;
3. has the worker compute it, and stores the result.

A job that someone is waiting for need not wait for a less urgent one: see `_overtake`.
"""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar

import msgspec
from msgspec.structs import replace

from tutor.engine.cache import Cache
from tutor.engine.client.discovery import OnMiss, is_current, load_manifest
from tutor.engine.client.keeper import WorkerKeeper
from tutor.engine.client.task import OnProgress, Promise, Task
from tutor.engine.inputs import is_tiny, job_inputs, job_key, source_digests
from tutor.engine.machine import memory
from tutor.engine.machine.queue import MachineQueue, should_give_way
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Job, Progress, Result
from tutor.engine.used import all_files, are_unchanged
from tutor.settings import settings

T = TypeVar("T")

DISPLACE_SECONDS = 2
"""How long a job may keep a more urgent one waiting, before it is stopped and queued again."""
_BACKGROUND, _WANTED = 0, 1
"""The two lowest urgencies. Each call of `hurry` makes a higher one."""


def stored_result(key: str, cache: Cache, manifest: Manifest) -> Result | None:
    for stored in cache.copies(key):
        with suppress(msgspec.DecodeError):
            result = msgspec.json.decode(stored, type=Result)
            if are_unchanged(all_files(result.used), manifest.import_path):
                return replace(result, cached=True)
    return None


class _Queued:
    """A submitted job, and the task through which its result is given."""

    def __init__(self, job: Job, fresh: bool, urgency: int, promise: Promise) -> None:
        self.job, self.fresh, self.urgency, self.promise = job, fresh, urgency, promise
        self.task: Task[Result] = Task(promise)
        self.displaced = False
        """Whether its worker was killed to make way for a more urgent job."""


class Engine:
    """Runs one job at a time in a worker, which starts when needed and goes when idle."""

    def __init__(
        self,
        plugins: Sequence[Path] = (),
        cache: Cache | None = None,
        recompute: bool = False,
        *,
        interactive: bool = False,
        apart: Path | None = None,
    ) -> None:
        """With `recompute`, it trusts nothing that was stored before it started.

        An `interactive` engine answers as the learner types. It keeps its worker between keys,
        takes no turn for an experiment that the worker has in memory, and stores no results.
        With `apart`, the worker caches in that folder, and adds nothing to the user's own cache.
        """
        self.plugins = tuple(plugins)
        self.cache = cache or Cache.personal()
        self.recompute = recompute
        self.pinned: Manifest | None = None
        """If set, it is used as it is, with no look for changed plugins before each job."""
        self._interactive = interactive
        self._computed: set[str] = set()
        self._manifest: Manifest | None = None
        self._manifest_lock = threading.Lock()
        self._worker = WorkerKeeper(str(self.cache.folder) if self.cache.public else "", apart)
        self._machine = MachineQueue()
        self._changed = threading.Condition()
        """Guards the fields below, and wakes the dispatcher."""
        self._waiting: list[_Queued] = []
        self._running: _Queued | None = None
        self._dispatcher: threading.Thread | None = None
        self._top_urgency = _WANTED
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def manifest(self, fresh: bool = False, on_miss: OnMiss = lambda: None) -> Manifest:
        if self.pinned is not None:
            return self.pinned
        with self._manifest_lock:
            fresh = fresh or (self.recompute and self._manifest is None)
            if fresh or self._manifest is None or not is_current(self._manifest):
                self._manifest = load_manifest(self.plugins, self.cache, fresh, on_miss)
            return self._manifest

    def add_plugin(self, path: Path) -> None:
        with self._manifest_lock:
            self.plugins = tuple(dict.fromkeys([*self.plugins, path]))
            self._manifest = None

    def validate(self, job: Job) -> None:
        job_inputs(job, self.manifest())

    def submit(
        self,
        job: Job,
        on_progress: OnProgress | None = None,
        *,
        fresh: bool = False,
        background: bool = False,
    ) -> Task[Result]:
        """`fresh` ignores the cache. A `background` job is one that nobody is waiting for yet."""
        queued = _Queued(job, fresh, _BACKGROUND if background else _WANTED, Promise(on_progress))
        queued.task.ready.add_done_callback(lambda _: self._forget(queued))
        with self._changed:
            if self._closed:
                queued.task.cancel()
                return queued.task
            self._waiting.append(queued)
            if self._dispatcher is None:
                self._dispatcher = threading.Thread(target=self._dispatch, daemon=True)
                self._dispatcher.start()
            if not background:
                self._start_overtaking(queued)
            self._changed.notify()
        return queued.task

    def run(self, job: Job, on_progress: OnProgress | None = None) -> Result:
        return self.submit(job, on_progress).result()

    def start(self, call: Callable[["Engine"], T]) -> Task[T]:
        """Makes one task of a function that blocks on this engine, perhaps for several jobs."""
        return Task.in_thread(lambda: call(self))

    def hurry(self, task: Task[Result]) -> None:
        """Puts a task that `submit` gave ahead of all others."""
        with self._changed:
            queued = next((each for each in self._unfinished() if each.task is task), None)
            if queued is None:
                return
            hurried_last = queued.urgency > _WANTED and queued.urgency == self._top_urgency
            if not hurried_last:
                self._top_urgency += 1
                queued.urgency = self._top_urgency
                self._start_overtaking(queued)
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for queued in self._unfinished():
                queued.task.cancel()
            self._changed.notify()
        if self._dispatcher:
            self._dispatcher.join(timeout=2)

    def _unfinished(self) -> list[_Queued]:
        return [*self._waiting, self._running] if self._running else list(self._waiting)

    def _forget(self, queued: _Queued) -> None:
        """Called when a task ends in any way. Cancelling the running job kills its worker."""
        with self._changed:
            if queued in self._waiting:
                self._waiting.remove(queued)
            if queued.task.cancelled and queued is self._running:
                self._worker.kill()

    # The dispatcher's thread.

    def _dispatch(self) -> None:
        while queued := self._next():
            outcome: Result | Exception | None
            try:
                outcome = self._attempt(queued)
            except Exception as error:
                outcome = error
            with self._changed:
                self._running = None
                displaced, queued.displaced = queued.displaced, False
                if displaced and isinstance(outcome, Exception):
                    outcome = None  # Its worker was killed on purpose, so it is tried again.
                if outcome is None and not queued.task.done:
                    self._waiting.insert(0, queued)
                if not self._waiting:
                    self._machine.leave()
            if displaced or (queued.task.cancelled and queued.task.progress):
                self._worker.stop()
            if outcome is not None:
                queued.promise.settle(outcome)
        self._worker.stop()
        self._machine.leave()

    def _next(self) -> _Queued | None:
        """Waits for a job, and stops the worker if that takes long. None once the engine closes."""
        idle_until = time.monotonic() + settings().idle_seconds if self._worker.started else 0
        with self._changed:
            while not (self._waiting or self._closed):
                self._machine.leave()
                pause = min(1, idle_until - time.monotonic()) if self._worker.started else None
                woken = self._changed.wait(pause)
                if not woken and (time.monotonic() >= idle_until or self._memory_is_wanted()):
                    self._worker.stop()
            if self._closed:
                return None
            self._running = max(self._waiting, key=lambda queued: queued.urgency)
            self._waiting.remove(self._running)
            return self._running

    def _memory_is_wanted(self) -> bool:
        # A pause between two keys is no reason to start a new worker, even if others are waiting.
        return memory.is_scarce() if self._interactive else should_give_way()

    def _attempt(self, queued: _Queued) -> Result | None:
        """Returns None if it had to wait. The caller must then choose the most urgent job again."""
        # With no stored manifest, a stored result is unlikely too. So the worker starts at once.
        job = queued.job
        manifest = self.manifest(on_miss=lambda: self._worker.start(is_early=True))
        key, sources = self._key(job, manifest)
        if result := self._cached(queued, key, manifest):
            return result
        self._worker.stop_if_unfit(job, manifest)
        if self._is_heavy(job, manifest) and self._wait_for_turn(queued, key):
            return None
        fresh = self._is_fresh(queued, key)
        result = self._worker.compute(job, manifest, fresh, queued.promise, sources)
        # An input that changed in mid-job may have been read in either state.
        if key and job_key(job, self.manifest()) == key:
            self.cache.put(key, msgspec.json.encode(result))
            self._computed.add(key)
        return result

    def _key(self, job: Job, manifest: Manifest) -> tuple[str, dict[str, str]]:
        """The key and its data's digests. Empty for a result that is not stored, or looked for."""
        if self._interactive:
            return "", {}
        sources = source_digests(job, manifest)
        return job_key(job, manifest, sources), sources

    def _is_heavy(self, job: Job, manifest: Manifest) -> bool:
        if self._interactive:
            return not (self._worker.remembers(job.experiment) or is_tiny(job, manifest))
        # Starting a worker is heavy work in itself.
        return not (self._worker.started and is_tiny(job, manifest))

    def _wait_for_turn(self, queued: _Queued, key: str) -> bool:
        """Returns False if a turn was free at once, and True after a wait.

        The wait also ends when the result appears in a cache, or a more urgent job arrives.
        """
        ahead = self._machine.ask(urgent=queued.urgency > _BACKGROUND)
        if not ahead:
            return False
        self._worker.stop()
        while ahead and not self._cached(queued, key, self.manifest()):
            progress = Progress(f"Waiting for a turn: {ahead} ahead")
            if progress != queued.task.progress:
                queued.promise.report(progress)
            with self._changed:
                overtaken = any(other.urgency > queued.urgency for other in self._waiting)
                if queued.task.done or overtaken:
                    break
                self._changed.wait(min(0.05 * ahead, 0.5))
            ahead = self._machine.ask(urgent=queued.urgency > _BACKGROUND)
        return True

    def _is_fresh(self, queued: _Queued, key: str) -> bool:
        return queued.fresh or (self.recompute and key not in self._computed)

    def _cached(self, queued: _Queued, key: str, manifest: Manifest) -> Result | None:
        if not key or self._is_fresh(queued, key):
            return None
        return stored_result(key, self.cache, manifest)

    # A short-lived thread, for each wanted job that finds the dispatcher busy.

    def _start_overtaking(self, queued: _Queued) -> None:
        if self._running not in (None, queued):
            arguments = queued, self._running
            threading.Thread(target=self._overtake, args=arguments, daemon=True).start()

    def _overtake(self, queued: _Queued, running: _Queued) -> None:
        """Serves an urgent job from the cache, or soon stops a less urgent job to make way."""
        # What is wrong with a job is reported when its turn comes.
        with suppress(Exception):
            manifest = self.manifest()
            key, _ = self._key(queued.job, manifest)
            if result := self._cached(queued, key, manifest):
                queued.promise.settle(result)
        wait([queued.task.ready], DISPLACE_SECONDS)
        with self._changed:
            blocked = running is self._running and queued in self._waiting
            if blocked and running.urgency < queued.urgency and self._worker.kill():
                running.displaced = True
