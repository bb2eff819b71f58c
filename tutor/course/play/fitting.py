"""Fits a question to data that its author did not choose for it, before it is asked.

It takes words and classes from the data, and drops a question that the data cannot answer.
"""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from tutor.course.format.holds import probes_in, untrue
from tutor.course.format.lesson import Passage, Question
from tutor.course.format.variants import keeping_figures, swapped, words_in
from tutor.course.play.prepared import PreparedBlock, PreparedQuestion, job_of, passage_job
from tutor.course.play.reasons import RunJob, awaited_account, reason_jobs
from tutor.course.template import substitute, substitute_in_placeholders, value_of
from tutor.engine.model.records import Experiment, Job
from tutor.engine.model.syntax import literal, parse_probe
from tutor.errors import TutorError, WorkerDiedError

_ALWAYS_DEFINED = {"score_verdict", "leader", "features_verdict", "curve_shape"}


class UnfitQuestionError(TutorError):
    """The question is not for this data. The message says no more, as that could be a hint."""

    def __init__(self) -> None:
        super().__init__("It does not fit this data.")


def fitted(
    prepared: PreparedQuestion, run: RunJob, may_read: Callable[[Question], bool]
) -> PreparedQuestion:
    """The question as it can be asked of its data, or a TutorError."""
    question = prepared.unfilled
    if question.pick:
        result = run(_pick_job(prepared))
        probes = prepared.question.pick
        question = _with_picks(question, {k: value_of(probes[k], result).value for k in probes})
        # A label could name a file, and a variable can stand where a file is named.
        if not may_read(question):
            raise UnfitQuestionError
    if question.optional:
        question = _without_idle_sample(question, run)
    question = replace(question, needs_fitting=False)
    prepared = PreparedQuestion(question, prepared.manifest)
    if not _fits(prepared, run):
        raise UnfitQuestionError
    asked = prepared.kind.asked(prepared.experiment)
    if not question.optional and all(parse_probe(p).call.name in _ALWAYS_DEFINED for p in asked):
        return prepared
    try:
        run(prepared.asking_job())
        result = run(prepared.reveal_job())
    except WorkerDiedError:
        raise
    except TutorError:
        # Perhaps only one of the author's figures cannot be drawn.
        prepared = PreparedQuestion(keeping_figures(question, lambda _: False), prepared.manifest)
        run(prepared.asking_job())
        result = run(prepared.reveal_job())
    try:
        if any(value_of(probe, result).value is None for probe in asked):
            raise UnfitQuestionError
        prepared.kind.outcome(prepared.experiment, result)
    except TutorError:
        raise UnfitQuestionError from None
    return prepared


def fitting_jobs(prepared: PreparedQuestion) -> Iterator[Job]:
    """The jobs that fitting starts, with the lesson's own values where the data will give some."""
    yield _pick_job(prepared)
    yield _fits_job(prepared)


def jobs_ahead(blocks: Iterable[PreparedBlock]) -> Iterator[Job]:
    """What these blocks will need, in the order in which they will need it."""
    for block in blocks:
        if isinstance(block, Passage):
            yield passage_job(block)
            continue
        if block.question.needs_fitting:
            yield _pick_job(block) if block.question.pick else _fits_job(block)
        if _awaits_picks(block):
            continue
        yield block.asking_job()
        yield from block.inspection_jobs().values()
        # A test set is not touched until the learner has given something to test.
        if not block.kind.open_ended:
            yield block.reveal_job()
            yield from awaited_account(block)


def reasons_ahead(blocks: Iterable[PreparedBlock]) -> Iterator[Job]:
    """What the reasons of questions on other data may need. Only the outcome tells which."""
    for block in blocks:
        if not (isinstance(block, Passage) or block.question.explain or _awaits_picks(block)):
            yield from reason_jobs(block)


def _without_idle_sample(question: Question, run: RunJob) -> Question:
    """A sample that would hold all of the learner's data must not be called a sample."""
    data = question.experiment.data
    if not data.sample:
        return question
    whole = replace(data, sample=None)
    if run(Job(Experiment(whole), ("size",))).value("size") > data.sample:
        return question
    return replace(question, experiment=replace(question.experiment, data=whole))


def _awaits_picks(prepared: PreparedQuestion) -> bool:
    return prepared.question.needs_fitting and bool(prepared.question.pick)


def _fits(prepared: PreparedQuestion, run: RunJob) -> bool:
    try:
        return not untrue(_conditions(prepared), run(_fits_job(prepared)))
    except WorkerDiedError:
        raise
    except TutorError:  # Such as a word that has no column.
        return False


def _pick_job(prepared: PreparedQuestion) -> Job:
    return _job(prepared, *prepared.question.pick.values())


def _fits_job(prepared: PreparedQuestion) -> Job:
    return _job(prepared, *probes_in(_conditions(prepared)))


def _job(prepared: PreparedQuestion, *probes: str) -> Job:
    """`pick` and `fits` are written for the author's order of the arms."""
    question = swapped(prepared.question) if prepared.question.is_swapped else prepared.question
    return job_of(question.experiment, probes)


def _conditions(prepared: PreparedQuestion) -> list[str]:
    """The author's `fits`. On a learner's data, each word asked about must be there too."""
    asked = prepared.kind.asked(prepared.experiment) if prepared.question.optional else ()
    present = [f"occurs({literal(word)}) == True" for probe in asked for word in words_in(probe)]
    return [*prepared.question.fits, *present]


def _with_picks(question: Question, values: dict[str, object]) -> Question:
    question = substitute(
        replace(question, let={}, pick={}),
        {name: value for name, value in question.let.items() if name not in values},
    )
    filled = substitute(question, values, quoting=True)
    reason = {
        key: tuple(
            replace(new, text=substitute_in_placeholders(old.text, values))
            for old, new in zip(olds, news, strict=True)
        )
        for (key, olds), news in zip(question.reason.items(), filled.reason.values(), strict=True)
    }
    return replace(
        filled,
        question=substitute_in_placeholders(question.question, values),
        principle=question.principle,
        reason=reason,
        picked={name: str(value) for name, value in values.items()},
    )
