"""Answers that follow the keys: a worker of their own, nothing on disk, and no backlog."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError

from msgspec import Struct

from tutor.course.pending import Pending
from tutor.engine.cache import Cache
from tutor.engine.client.scheduler import Engine
from tutor.engine.client.task import Task
from tutor.engine.inputs import is_tiny
from tutor.engine.machine import memory
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Experiment, Job, Result
from tutor.errors import TutorError

LATE = 0.2


class _NoCache(Cache):
    def copies(self, key: str) -> Iterator[memoryview]:
        return iter(())

    def put(self, key: str, *parts: bytes | memoryview) -> bool:
        return False


class _QuickEngine(Engine):
    """Does not look for changed plugins before each job, which would cost more than the job."""

    def __init__(self, engine: Engine, manifest: Manifest) -> None:
        super().__init__(engine.plugins, _NoCache(engine.cache.folder))
        self.known = manifest
        self._warm: list[tuple[object, Experiment]] = []

    def manifest(self, fresh: bool = False) -> Manifest:
        return self.known

    def _waited(self, task: Task, key: str) -> bool:
        """Only reading and vectorizing data is heavy, and a worker does that once."""
        warm = (self._worker, task.job.experiment) in self._warm
        return not (warm or is_tiny(task.job, self.known)) and super()._waited(task, key)

    def _compute(self, task: Task, key: str, manifest: Manifest) -> Result:
        result = super()._compute(task, key, manifest)
        if not is_tiny(task.job, manifest):
            self._warm = [*self._warm[-7:], (self._worker, task.job.experiment)]
        return result

    def _gives_way(self) -> bool:
        """A pause between two keys is no reason to start a new worker."""
        return memory.is_scarce()


class LiveReply(Struct, frozen=True):
    job: Job | None = None
    result: Result | None = None
    problem: str = ""


class Live:
    """Each topic has at most one job under way. What was asked in the meantime is never run."""

    def __init__(self, engine: Engine, manifest: Manifest) -> None:
        self._engine = _QuickEngine(engine, manifest)
        self._running: dict[str, tuple[Job, Pending[Result]]] = {}
        self._replies: dict[str, LiveReply] = {}
        self._asked: dict[str, float] = {}

    def use(self, manifest: Manifest) -> None:
        if manifest is not self._engine.known:
            self._engine.known, self._replies = manifest, {}

    def ask(self, topic: str, job: Job) -> LiveReply:
        """The latest reply, at once. If it is to an earlier job, ask again when `work` is ready."""
        if topic in self._running and self._running[topic][1].ready.done():
            asked, work = self._running.pop(topic)
            try:
                self._replies[topic] = LiveReply(asked, work.result())
            except TutorError as error:
                self._replies[topic] = LiveReply(asked, problem=str(error))
            except CancelledError:
                pass
        reply = self._replies.get(topic, LiveReply())
        if reply.job != job and topic not in self._running:
            self._running[topic] = job, self.start(job)
            self._asked[topic] = time.monotonic()
        return reply

    def is_late(self, topic: str) -> bool:
        """Whether the latest reply has been out of date for long enough to mislead."""
        return topic in self._running and time.monotonic() - self._asked[topic] > LATE

    def start(self, job: Job) -> Pending[Result]:
        return Pending(self._engine.submit(job), lambda result: result)

    @property
    def work(self) -> dict[str, Pending[Result]]:
        """The jobs whose replies have not been collected, by topic."""
        return {topic: work for topic, (_, work) in self._running.items()}

    def close(self) -> None:
        self._engine.close()
