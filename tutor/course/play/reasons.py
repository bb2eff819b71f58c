"""Says why a question came out as it did, where no explanation of its own holds.

The first of these is taken: a `reason` for the outcome whose facts are true, or the computed
account. Each is a job of its own, so one that this data cannot answer costs only itself.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain

from msgspec.structs import replace

from tutor.course.format.holds import probes_in, untrue
from tutor.course.format.lesson import Reason
from tutor.course.format.variants import swapped
from tutor.course.pages import Reveal
from tutor.course.play.prepared import NO_RESULT, PreparedQuestion, figures_of, job_of
from tutor.course.template import fill, placeholders
from tutor.engine.model.records import Experiment, Job, Result, arm_name
from tutor.engine.model.syntax import parse_probe
from tutor.errors import TutorError, WorkerDiedError

RunJob = Callable[[Job], Result]

_OF_SCORES = {"score_verdict", "gap", "gap_size"}
_OF_SIZES = {"features_verdict", "feature_change", "features"}
_DETAILS = "account_details"
_UNUSUAL = "This run does not show the usual pattern. The usual pattern:"
_UNSETTLED = "This run does not settle it. The usual pattern:"
_TIES = ("too_close", "equal", "flat")
_GENERAL = "A general rule, which this run does not test:"


def with_reason(
    reveal: Reveal, prepared: PreparedQuestion, pipeline: str, result: Result, run: RunJob
) -> Reveal:
    """The reveal with its reason, and with the computed account among its details."""
    question, kind = prepared.question, prepared.kind
    is_explained = prepared.is_explained(reveal.outcome, result)
    reason, principle = "", ""
    if not is_explained:
        reason, principle = _written_reason(prepared, pipeline, reveal.outcome, run)
    job = account_job(prepared, pipeline)
    if not job.probes:
        job = _ranking_account(job.experiment, result)
    needs_account = question.with_account or kind.open_ended or not (is_explained or reason)
    values = kind.account(job.experiment, "")
    texts, details = [reason or reveal.explanation], reveal.details
    if job.probes and (needs_account or _DETAILS in job.probes):
        with suppress(TutorError):
            found = run(job)
            details += figures_of(job.probes[1:], found)
            if needs_account and job.probes[0] not in placeholders(values):
                if not (is_explained or kind.open_ended):
                    # The values alone, as the account says itself whether a gap could be chance.
                    texts = [fill(values, prepared.names(pipeline), result)]
                texts.append(fill(f"{{{job.probes[0]}}}", {}, found))
    explanation = "\n\n".join(filter(None, (*texts, principle)))
    return replace(reveal, explanation=explanation, details=details)


def _written_reason(
    prepared: PreparedQuestion, pipeline: str, outcome: str, run: RunJob
) -> tuple[str, str]:
    """The reason that holds, and what is to be said of the principle. Either may be empty."""
    question, written, names = prepared.question, _as_written(prepared), _names(prepared)
    experiment = written.kind.committed(written.experiment, pipeline)
    if question.is_swapped and (question.reason or question.usual):
        asked = run(job_of(experiment, written.kind.asked(experiment)))
        outcome = written.kind.outcome(experiment, asked).key
    principle = _principle(written, outcome) if question.principle else ""
    return _true_reason(written, experiment, outcome, names, run), fill(principle, names, NO_RESULT)


def check_reasons(prepared: PreparedQuestion, run: RunJob) -> None:
    """Raises for a reason that could never be shown, such as one that quotes a figure."""
    experiment = prepared.kind.committed(prepared.experiment, "")
    for reason in chain.from_iterable(prepared.question.reason.values()):
        try:
            result = run(_job(reason, experiment))
        except WorkerDiedError:
            raise
        except TutorError:  # It may be meant for other data.
            continue
        if not untrue(reason.holds, result):
            fill(reason.text, prepared.names(), result)


def account_job(prepared: PreparedQuestion, pipeline: str = "") -> Job:
    """The computed account, then its details. It has no probes unless two arms are compared."""
    experiment = prepared.kind.committed(prepared.experiment, pipeline)
    probes: tuple[str, ...] = ()
    # A probe that cannot be read is reported when it is run.
    with suppress(TutorError):
        asked = map(parse_probe, prepared.kind.asked(experiment))
        names = {each.call.name for each in asked if not each.changes}
        if len(experiment.arms) == 2 and names & _OF_SCORES:
            is_shown = _DETAILS in prepared.reveal_job(pipeline).probes
            probes = ("account",) if is_shown else ("account", _DETAILS)
        elif len(experiment.arms) == 2 and names & _OF_SIZES:
            probes = ("features_account",)
    return Job(experiment, probes)


def _ranking_account(experiment: Experiment, result: Result) -> Job:
    """Where more than two arms were scored, the account of the best of the others against A."""
    scores = {arm_name(i): f"{arm_name(i)}.score" for i in range(1, len(experiment.arms))}
    if len(scores) < 2 or not set(scores.values()) <= result.answers.keys():
        return Job(experiment, ())
    best = max(scores, key=lambda arm: result.value(scores[arm]))
    return Job(experiment, (f'account("{best}")',))


def awaited_account(prepared: PreparedQuestion) -> Iterator[Job]:
    """The account's job, unless the reveal is unlikely to need it."""
    question, job = prepared.question, account_job(prepared)
    if _DETAILS in job.probes or question.with_account or not question.explain:
        yield job


def reason_jobs(prepared: PreparedQuestion) -> Iterator[Job]:
    """Every job that choosing a written reason may start, whatever the outcome."""
    written = _as_written(prepared)
    experiment = written.kind.committed(written.experiment, "")
    if prepared.question.is_swapped and (written.question.reason or written.question.usual):
        yield job_of(experiment, written.kind.asked(experiment))
    for reasons in written.question.reason.values():
        yield from (_job(reason, experiment) for reason in reasons)


def _as_written(prepared: PreparedQuestion) -> PreparedQuestion:
    """The question with its sides in the order that its reasons are written for."""
    if not prepared.question.is_swapped:
        return prepared
    return PreparedQuestion(swapped(prepared.question), prepared.manifest)


def _names(prepared: PreparedQuestion) -> dict[str, str]:
    """In a reason, `$a` is the author's first arm, under the name that the learner saw."""
    names = prepared.names("")
    if prepared.question.is_swapped and not prepared.kind.swapped():
        names |= {"a": names["b"], "b": names["a"]}
    return names


def _job(reason: Reason, experiment: Experiment) -> Job:
    return job_of(experiment, (*probes_in(reason.holds), *placeholders(reason.text)))


def _true_reason(
    written: PreparedQuestion,
    experiment: Experiment,
    outcome: str,
    names: dict[str, str],
    run: RunJob,
) -> str:
    for key, reasons in written.question.reason.items():
        for reason in reasons if written.kind.explains(key, outcome) else ():
            with suppress(TutorError):
                result = run(_job(reason, experiment))
                if not untrue(reason.holds, result):
                    return fill(reason.text, names, result)
    return ""


def _principle(written: PreparedQuestion, outcome: str) -> str:
    """No run checks the principle, so it is never put as the cause of this result."""
    question = written.question
    if question.usual and not written.kind.explains(question.usual, outcome):
        return f"{_UNSETTLED if outcome in _TIES else _UNUSUAL} {question.principle}"
    if question.reason or question.holds:
        return ""
    return f"{_GENERAL} {question.principle}"
