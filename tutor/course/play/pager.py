"""Makes a step's page. A reveal's result is read here, and only once there is a prediction."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError

from tutor.course.format.lesson import Passage
from tutor.course.pages import Page, Reading, Trouble, Waiting
from tutor.course.play.notes import NoteChooser
from tutor.course.play.prepared import NO_RESULT, PreparedQuestion, passage_job, reading
from tutor.course.play.submissions import Submissions
from tutor.course.play.work import Work
from tutor.course.template import escape
from tutor.engine.model.records import Job, Result
from tutor.errors import TutorError, WorkerDiedError


def page_of(
    step: Passage | PreparedQuestion, answers: Submissions, work: Work, notes: NoteChooser
) -> Page:
    try:
        if isinstance(step, Passage):
            return _once_run(work, passage_job(step), lambda result: reading(step, result, notes))
        return _question_page(step, answers, work, notes)
    except CancelledError:
        return Trouble("Stopped. Nothing is lost.", cancelled=True)
    except TutorError as error:
        died = isinstance(error, WorkerDiedError)
        if isinstance(step, PreparedQuestion) and step.question.optional and not died:
            return Reading(f"This question is passed over. {escape(str(error))}")
        return Trouble(str(error))


def jobs_ahead(steps: Iterable[Passage | PreparedQuestion]) -> Iterator[Job]:
    """What these steps will need, in the order in which they will need it."""
    for step in steps:
        if isinstance(step, Passage):
            yield passage_job(step)
            continue
        yield step.asking_job()
        yield from step.inspection_jobs().values()
        # A test set is not touched until the learner has given something to test.
        if not step.kind.open_ended:
            yield step.reveal_job()


def _question_page(
    prepared: PreparedQuestion, answers: Submissions, work: Work, notes: NoteChooser
) -> Page:
    prediction = answers.prediction(prepared)
    if prediction is None:
        if prepared.question.optional:
            work.raise_failure(prepared.reveal_job())
        hints, trials = answers.hints(prepared), answers.trials(prepared)
        return _once_run(work, prepared.asking_job(), lambda r: prepared.asking(r, hints, trials))

    def reveal(result: Result) -> Page:
        page = prepared.reveal(prediction, result, notes)
        answers.add_reveal(prepared, page)
        return page

    said = prediction.answer.words if prediction.answer else ""
    return _once_run(work, prepared.reveal_job(prediction.pipeline), reveal, said)


def _once_run(work: Work, job: Job, page: Callable[[Result], Page], said: str = "") -> Page:
    if not job.probes:
        return page(NO_RESULT)
    task = work.task(job)
    if task.done:
        return page(task.result())
    return Waiting(task.then(lambda _: None), said)
