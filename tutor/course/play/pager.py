"""Turns a block into its page: runs the block's job, and gives the result to the block.

A reveal's result is read here, and only once there is a prediction.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from typing import TYPE_CHECKING

import msgspec

from tutor.course.format.lesson import Passage, Question
from tutor.course.pages import STOPPED, Page, Reading, Trouble, Waiting
from tutor.course.play.fitting import UnfitQuestionError, fitted, jobs_ahead, reasons_ahead
from tutor.course.play.notes import NoteChooser
from tutor.course.play.prepared import (
    NO_RESULT,
    PreparedBlock,
    PreparedQuestion,
    passage_job,
    reading,
)
from tutor.course.play.reasons import with_reason
from tutor.course.play.submissions import Submissions
from tutor.course.template import escape
from tutor.engine.client.task import Task
from tutor.engine.model.records import Job, Result
from tutor.errors import TutorError, WorkerDiedError

if TYPE_CHECKING:
    from tutor.engine.client.scheduler import Engine


class _PendingError(Exception):
    def __init__(self, task: Task[Result]) -> None:
        # A face may wait for the task and cancel it, but gets no result from it.
        self.work: Task[object] = task.then(lambda _: None)


class Pager:
    """Each job is submitted once, early if it can be, and is kept until it is retried."""

    def __init__(
        self, engine: "Engine", notes: NoteChooser, explain: Callable[[TutorError], str]
    ) -> None:
        self._engine, self._notes, self._explain = engine, notes, explain
        self._tasks: dict[bytes, Task[Result]] = {}

    def page(self, block: PreparedBlock, submissions: Submissions) -> Page:
        try:
            if isinstance(block, Passage):
                return reading(block, self._result(passage_job(block)), self._notes)
            return self._question_page(block, submissions)
        except (_PendingError, CancelledError, TutorError) as error:
            return self._interruption(block, error)

    def fit(
        self, prepared: PreparedQuestion, may_read: Callable[[Question], bool]
    ) -> PreparedQuestion | Page:
        """The question as it can be asked of its data, or else the page to show in its place."""
        try:
            return fitted(prepared, self._result, may_read)
        except (_PendingError, CancelledError, TutorError) as error:
            return self._interruption(prepared, error)

    def _question_page(self, prepared: PreparedQuestion, submissions: Submissions) -> Page:
        prediction = submissions.prediction(prepared)
        if prediction is None:
            hints, trials = submissions.hints(prepared), submissions.trials(prepared)
            return prepared.asking(self._result(prepared.asking_job()), hints, trials)
        try:
            result = self._result(prepared.reveal_job(prediction.pipeline))
            page = prepared.reveal(prediction, result, self._notes)
            page = with_reason(page, prepared, prediction.pipeline, result, self._result)
            page = self._notes.with_warnings(page, result.caveats)
        except _PendingError as pending:
            return Waiting(pending.work, prediction.answer.words if prediction.answer else "")
        submissions.add_reveal(prepared, page)
        return page

    def _interruption(
        self, block: PreparedBlock, error: _PendingError | CancelledError | TutorError
    ) -> Page:
        if isinstance(error, _PendingError):
            return Waiting(error.work)
        if isinstance(error, CancelledError):
            return Trouble(STOPPED, cancelled=True)
        message = self._explain(error)
        is_optional = isinstance(block, PreparedQuestion) and block.question.optional
        if isinstance(error, UnfitQuestionError) or (
            is_optional and not isinstance(error, WorkerDiedError)
        ):
            return Reading(f"This question is passed over. {escape(message)}")
        return Trouble(message)

    def _result(self, job: Job) -> Result:
        """It never blocks. While the job runs, it raises, and the page is made again later."""
        if not job.probes:
            return NO_RESULT
        task = self.task(job)
        if not task.done:
            raise _PendingError(task)
        return task.result()

    def task(self, job: Job, *, background: bool = False) -> Task[Result]:
        key = msgspec.json.encode(job)
        if key not in self._tasks:
            self._tasks[key] = self._engine.submit(job, background=background)
        if not background:
            self._engine.hurry(self._tasks[key])
        return self._tasks[key]

    def prefetch(self, blocks: Iterable[PreparedBlock]) -> None:
        blocks = list(blocks)
        for job in (*jobs_ahead(blocks), *reasons_ahead(blocks)):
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
