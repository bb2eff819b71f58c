"""Work in progress. Every face waits for work, shows its progress and cancels it through a Task."""

from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from contextvars import ContextVar
from threading import Thread
from typing import Any, Generic, TypeVar

from tutor.engine.model.records import Progress
from tutor.errors import explained

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
OnProgress = Callable[[Progress], None]


class Promise:
    """The other side of a task. Whoever does the work reports to it, and settles it."""

    def __init__(self, on_progress: OnProgress | None = None) -> None:
        self.outcome: Future[Any] = Future()
        self.ready: Future[None] = Future()
        # A running future cannot be cancelled, so a face that stops waiting breaks nothing.
        self.ready.set_running_or_notify_cancel()
        self.outcome.add_done_callback(lambda _: self.ready.set_result(None))
        self._on_progress = on_progress
        self._progress: Progress | None = None
        self._awaited: Promise | None = None
        self._cancelling = False

    @property
    def progress(self) -> Progress | None:
        return self._awaited.progress if self._awaited else self._progress

    def report(self, progress: Progress) -> None:
        self._progress = progress
        if self._on_progress:
            self._on_progress(progress)

    def settle(self, outcome: object) -> None:
        """Ends the work with a value, or with an error."""
        with suppress(InvalidStateError):  # It was cancelled in the meantime.
            if isinstance(outcome, OSError):
                self.outcome.set_exception(explained(outcome))
            elif isinstance(outcome, BaseException):
                self.outcome.set_exception(outcome)
            else:
                self.outcome.set_result(outcome)

    def cancel(self) -> None:
        self._cancelling = True
        self.outcome.cancel()
        if self._awaited:
            self._awaited.cancel()

    def depend_on(self, other: "Promise") -> None:
        """From now on, shows the other's progress, and passes a cancellation on to it."""
        self._awaited = other
        if self._cancelling:
            other.cancel()


_of_this_thread: ContextVar[Promise | None] = ContextVar("promise", default=None)


class Task(Generic[T_co]):
    """A value that is on its way. It suits a face that blocks and an asynchronous one alike."""

    def __init__(
        self, promise: Promise, finish: Callable[[Any], T_co] = lambda value: value
    ) -> None:
        self._promise, self._finish = promise, finish

    @staticmethod
    def in_thread(call: Callable[[], T]) -> "Task[T]":
        """Runs a function that blocks.

        While the function waits for another task, that task's progress is this one's. Cancelling
        this task cancels that one, which stops the function with a CancelledError.
        """
        promise = Promise()
        # A thread cannot be stopped from outside, so the task ends only when the function does.
        promise.outcome.set_running_or_notify_cancel()

        def work() -> None:
            _of_this_thread.set(promise)
            try:
                promise.settle(call())
            except BaseException as error:
                promise.settle(error)

        # A daemon, so that quitting never waits for it.
        Thread(target=work, daemon=True).start()
        return Task(promise)

    @property
    def ready(self) -> Future[None]:
        """Done once the work has ended in any way. It never raises, and asyncio can wrap it."""
        return self._promise.ready

    @property
    def done(self) -> bool:
        return self._promise.outcome.done()

    @property
    def cancelled(self) -> bool:
        """Whether it ended at once because of `cancel`. Work in a thread never does."""
        return self._promise.outcome.cancelled()

    @property
    def failed(self) -> bool:
        """Whether it has ended without a value, by an error or by `cancel`."""
        return self.cancelled or (self.done and self._promise.outcome.exception() is not None)

    @property
    def progress(self) -> Progress | None:
        """The latest stage. Poll it a few times a second."""
        return self._promise.progress

    def result(self, timeout: float | None = None) -> T_co:
        """Blocks until the work has ended. Raises its error, or CancelledError after `cancel`."""
        if waiter := _of_this_thread.get():
            waiter.depend_on(self._promise)
        return self._finish(self._promise.outcome.result(timeout))

    def then(self, finish: Callable[[T_co], T]) -> "Task[T]":
        """The same work, with `finish` applied to its value by each call of `result`."""
        return Task(self._promise, lambda value: finish(self._finish(value)))

    def cancel(self) -> None:
        self._promise.cancel()
