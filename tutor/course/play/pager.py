"""Turns a block into its page: runs the block's job, and gives the result to the block.

A reveal's result is read here, and only once there is a prediction.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from tutor.course.format.lesson import Passage
from tutor.course.pages import Page, Reading, Trouble, Waiting
from tutor.course.play.notes import NoteChooser
from tutor.course.play.prepared import (
    NO_RESULT,
    PreparedBlock,
    PreparedQuestion,
    jobs_ahead,
    passage_job,
    reading,
)
from tutor.course.play.submissions import Submissions
from tutor.course.template import escape
from tutor.engine.client.task import Task
from tutor.engine.model.records import Job, Result
from tutor.errors import TutorError, WorkerDiedError

if TYPE_CHECKING:
    from tutor.engine.client.scheduler import Engine


class Pager:
    """Each job is submitted once, early if it can be, and is kept until it is retried."""

    def __init__(self, engine: "Engine", notes: NoteChooser) -> None:
        self._engine, self._notes = engine, notes
        self._tasks: dict[bytes, Task[Result]] = {}

    def page(self, block: PreparedBlock, submissions: Submissions) -> Page:
        try:
            if isinstance(block, Passage):
                return self._once_run(
                    passage_job(block), partial(reading, block, chooser=self._notes)
                )
            return self._question_page(block, submissions)
        except CancelledError:
            return Trouble("Stopped. Nothing is lost.", cancelled=True)
        except TutorError as error:
            died = isinstance(error, WorkerDiedError)
            if isinstance(block, PreparedQuestion) and block.question.optional and not died:
                return Reading(f"This question is passed over. {escape(str(error))}")
            return Trouble(str(error))

    def _question_page(self, prepared: PreparedQuestion, submissions: Submissions) -> Page:
        prediction = submissions.prediction(prepared)
        if prediction is None:
            if prepared.question.optional:
                self._raise_known_failure(prepared.reveal_job())
            hints, trials = submissions.hints(prepared), submissions.trials(prepared)
            asking = partial(prepared.asking, hints=hints, trials=trials)
            return self._once_run(prepared.asking_job(), asking)

        def reveal(result: Result) -> Page:
            page = prepared.reveal(prediction, result, self._notes)
            submissions.add_reveal(prepared, page)
            return page

        said = prediction.answer.words if prediction.answer else ""
        return self._once_run(prepared.reveal_job(prediction.pipeline), reveal, said)

    def _once_run(self, job: Job, page: Callable[[Result], Page], said: str = "") -> Page:
        if not job.probes:
            return page(NO_RESULT)
        task = self.task(job)
        if task.done:
            return page(task.result())
        # A face may wait for the task and cancel it, but gets no result from it.
        return Waiting(task.then(lambda _: None), said)

    def _raise_known_failure(self, job: Job) -> None:
        task = self.task(job, background=True)
        if task.failed and not task.cancelled:
            task.result()

    def task(self, job: Job, *, background: bool = False) -> Task[Result]:
        key = msgspec.json.encode(job)
        if key not in self._tasks:
            self._tasks[key] = self._engine.submit(job, background=background)
        if not background:
            self._engine.hurry(self._tasks[key])
        return self._tasks[key]

    def prefetch(self, blocks: Iterable[PreparedBlock]) -> None:
        for job in jobs_ahead(blocks):
            if job.probes:
                self.task(job, background=True)

    def recompute(self, job: Job) -> None:
        self._tasks[msgspec.json.encode(job)] = self._engine.submit(job, fresh=True)

    def forget_failures(self) -> None:
        """Let what failed or was cancelled be submitted again."""
        self._tasks = {key: task for key, task in self._tasks.items() if not task.failed}

    def cancel(self) -> None:
        # The last first, so that stopping the running job does not start a queued one.
        for task in reversed(self._tasks.values()):
            task.cancel()

    def clear(self) -> None:
        self.cancel()
        self._tasks = {}
