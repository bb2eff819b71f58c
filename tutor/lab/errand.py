"""Runs a function that blocks on the engine in a thread, with progress and a way to stop it."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from threading import Thread
from typing import TypeVar

from tutor.course.pending import Pending
from tutor.engine.client.scheduler import Engine
from tutor.engine.client.task import OnProgress, Task
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Job, Progress, Result
from tutor.errors import system_errors_explained

T = TypeVar("T")


class _Watched(Engine):
    """Passes every job on to the real engine, and remembers the latest."""

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine.plugins, engine.cache)
        self._real, self.stopped = engine, False
        self.task: Task | None = None

    def manifest(self, fresh: bool = False) -> Manifest:
        return self._real.manifest(fresh)

    def run(
        self, job: Job, on_progress: OnProgress | None = None, *, fresh: bool = False
    ) -> Result:
        self.task = self._real.submit(job, on_progress, fresh=fresh)
        if self.stopped:
            self.task.cancel()
        return self.task.future.result()


class Errand(Pending[T]):
    def __init__(self, engine: Engine, call: Callable[[Engine], T]) -> None:
        self._engine = _Watched(engine)
        self._outcome: Future[T] = Future()
        self.ready = Future()
        self.ready.set_running_or_notify_cancel()
        Thread(target=self._work, args=[call], daemon=True).start()

    def _work(self, call: Callable[[Engine], T]) -> None:
        try:
            with system_errors_explained():
                self._outcome.set_result(call(self._engine))
        except (Exception, CancelledError) as error:
            self._outcome.set_exception(error)
        self.ready.set_result(None)

    @property
    def progress(self) -> Progress | None:
        return self._engine.task.progress if self._engine.task else None

    def result(self) -> T:
        return self._outcome.result()

    def cancel(self) -> None:
        self._engine.stopped = True
        if self._engine.task:
            self._engine.task.cancel()
