"""A session's jobs: each is submitted once, early if it can be, and kept until it is retried."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import msgspec

from tutor.engine.model.records import Job, Result

if TYPE_CHECKING:
    from tutor.engine.client.scheduler import Engine
    from tutor.engine.client.task import Task


class Work:
    def __init__(self, engine: "Engine") -> None:
        self._engine = engine
        self._tasks: dict[bytes, Task[Result]] = {}

    def task(self, job: Job, *, background: bool = False) -> "Task[Result]":
        key = msgspec.json.encode(job)
        if key not in self._tasks:
            self._tasks[key] = self._engine.submit(job, background=background)
        if not background and not self._tasks[key].done:
            self._engine.hurry(self._tasks[key])
        return self._tasks[key]

    def prefetch(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            if job.probes:
                self.task(job, background=True)

    def raise_failure(self, job: Job) -> None:
        """Raise the job's error, if it is already known to have one."""
        task = self.task(job, background=True)
        if task.failed and not task.cancelled:
            task.result()

    def recompute(self, job: Job) -> None:
        self._tasks[msgspec.json.encode(job)] = self._engine.submit(job, fresh=True)

    def forget_failures(self) -> None:
        """Let what failed or was cancelled be submitted again."""
        self._tasks = {key: task for key, task in self._tasks.items() if not task.failed}

    def cancel(self) -> None:
        # The last first, so that stopping the running job does not start a queued one.
        for task in reversed(self._tasks.values()):
            if not task.done:
                task.cancel()

    def clear(self) -> None:
        self.cancel()
        self._tasks = {}
