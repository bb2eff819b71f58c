"""A job that has been submitted to an engine."""

from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress

from tutor.engine.model.records import Job, Progress, Result
from tutor.errors import explained

OnProgress = Callable[[Progress], None]


class Task:
    """A submitted job. `future` gives its result, or raises why there is none."""

    def __init__(
        self,
        job: Job,
        on_progress: OnProgress | None,
        fresh: bool,
        urgency: int,
        on_hurry: Callable[["Task"], None],
    ) -> None:
        self.job, self.fresh, self.urgency = job, fresh, urgency
        self.on_progress = on_progress
        self.future: Future[Result] = Future()
        self.progress: Progress | None = None
        self._on_hurry = on_hurry

    def hurry(self) -> None:
        """Moves the task to the front of the queue."""
        self._on_hurry(self)

    def cancel(self) -> None:
        self.future.cancel()

    def report(self, progress: Progress) -> None:
        self.progress = progress
        if self.on_progress:
            self.on_progress(progress)

    def settle(self, outcome: Result | Exception) -> None:
        with suppress(InvalidStateError):  # Cancelled in the meantime.
            if isinstance(outcome, Result):
                self.future.set_result(outcome)
            elif isinstance(outcome, OSError):
                self.future.set_exception(explained(outcome))
            else:
                self.future.set_exception(outcome)
