"""Answers that follow the keys: a worker of their own, nothing on disk, and no backlog."""

import time
from concurrent.futures import CancelledError

from msgspec import Struct

from tutor.engine.client.scheduler import Engine
from tutor.engine.client.task import Task
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Job, Result
from tutor.errors import TutorError, Wording

LATE = 0.2
"""The seconds after which a reply that is out of date could mislead."""


class LiveReply(Struct, frozen=True):
    job: Job | None = None
    result: Result | None = None
    problem: str = ""


class Live:
    """Each topic has at most one job under way. What was asked in the meantime is never run."""

    def __init__(self, engine: Engine, manifest: Manifest, wording: Wording) -> None:
        self._wording = wording
        self._engine = Engine(engine.plugins, engine.cache, interactive=True)
        # Looking for changed plugins before each job would cost more than the job.
        self._engine.pinned = manifest
        self._running: dict[str, tuple[Job, Task[Result]]] = {}
        self._replies: dict[str, LiveReply] = {}
        self._asked: dict[str, float] = {}

    def use(self, manifest: Manifest) -> None:
        if manifest is not self._engine.pinned:
            self._engine.pinned, self._replies = manifest, {}

    def ask(self, topic: str, job: Job) -> LiveReply:
        """The latest reply, at once. If it is to an earlier job, ask again when `work` is ready."""
        if topic in self._running and self._running[topic][1].done:
            asked, work = self._running.pop(topic)
            try:
                self._replies[topic] = LiveReply(asked, work.result())
            except TutorError as error:
                self._replies[topic] = LiveReply(asked, problem=self._wording.error(error))
            except CancelledError:
                pass
        reply = self._replies.get(topic, LiveReply())
        if reply.job != job and topic not in self._running:
            self._running[topic] = job, self.start(job)
            self._asked[topic] = time.monotonic()
        return reply

    def forget(self, topic: str) -> None:
        """So that nobody who asks later is shown an old reply meanwhile."""
        self._running.pop(topic, None)
        self._replies.pop(topic, None)

    def is_late(self, topic: str) -> bool:
        """Whether the latest reply has been out of date for long enough to mislead."""
        return topic in self._running and time.monotonic() - self._asked[topic] > LATE

    def start(self, job: Job) -> Task[Result]:
        return self._engine.submit(job)

    @property
    def work(self) -> dict[str, Task[Result]]:
        """The jobs whose replies have not been collected, by topic."""
        return {topic: work for topic, (_, work) in self._running.items()}

    def close(self) -> None:
        self._engine.close()
