"""Work in progress, in a form that suits a blocking face and an asynchronous one alike."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Generic, TypeVar

from tutor.engine.model.records import Progress, Result

if TYPE_CHECKING:
    from tutor.engine.client.task import Task

T_co = TypeVar("T_co", covariant=True)


class Pending(Generic[T_co]):
    """A task, and what to make of its result. The result itself is not on offer."""

    def __init__(self, task: "Task", finish: Callable[[Result], T_co]) -> None:
        self._task, self._finish = task, finish
        self.ready: Future[None] = Future()
        """Done once the work has ended in any way. It never raises; `wrap_future` takes it."""
        # A running future cannot be cancelled, so a face that stops waiting breaks nothing.
        self.ready.set_running_or_notify_cancel()
        task.future.add_done_callback(lambda _: self.ready.set_result(None))

    @property
    def progress(self) -> Progress | None:
        """The latest stage. Poll it a few times a second."""
        return self._task.progress

    def result(self) -> T_co:
        """Blocks until `ready`. Raises TutorError, or CancelledError after `cancel`."""
        return self._finish(self._task.future.result())

    def cancel(self) -> None:
        self._task.cancel()
