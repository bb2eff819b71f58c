"""Says why a question came out as it did, where no explanation of its own holds.

The first of these is taken: a `reason` for the outcome whose facts are true, or the computed
account. Each is a job of its own, so one that this data cannot answer costs only itself.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from tutor.course.format.holds import probes_in, untrue
from tutor.course.format.lesson import Reason
from tutor.course.format.variants import swapped
from tutor.course.pages import Reveal
from tutor.course.play.prepared import PreparedQuestion, figures_of, job_of
from tutor.course.template import fill, placeholders
from tutor.engine.model.records import Experiment, Job, Result, arm_name
from tutor.engine.model.syntax import parse_probe
from tutor.errors import TutorError

RunJob = Callable[[Job], Result]

_OF_SCORES = {"score_verdict", "gap", "gap_size"}
_OF_SIZES = {"features_verdict", "feature_change", "features"}
_DETAILS = "account_details"
_UNUSUAL = "This run does not follow the usual pattern, which is this:"
_GENERAL = "A general rule, which this run does not test:"


def with_reason(
    reveal: Reveal, prepared: PreparedQuestion, pipeline: str, result: Result, run: RunJob
) -> Reveal:
    """The reveal with its reason, and with the computed account among its details."""
    question, texts = prepared.question, [reveal.explanation]
    account = account_job(prepared, pipeline)
    if not account.probes:
        account = _ranking_account(account.experiment, result)
    is_explained = prepared.is_explained(reveal.outcome, result)
    needs_account = question.with_account or prepared.kind.open_ended or not is_explained
    principle = ""
    if not is_explained:
        written = _as_written(prepared)
        outcome = reveal.outcome
        if question.is_swapped and (question.reason or question.usual):
            asked = job_of(written.experiment, written.kind.asked(written.experiment))
            outcome = written.kind.outcome(written.experiment, run(asked)).key
        experiment = written.kind.committed(written.experiment, pipeline)
        if reason := _true_reason(written, experiment, outcome, _names(prepared), run):
            texts, needs_account = [reason], False
        if question.principle:
            principle = fill(_principle(written, outcome), _names(prepared), result)
    details = reveal.details
    if account.probes and (needs_account or _DETAILS in account.probes):
        with suppress(TutorError):
            found = run(account)
            details += figures_of(account.probes[1:], found)
            told = placeholders(prepared.kind.account(account.experiment, reveal.outcome))
            if needs_account and account.probes[0] not in told:
                texts.append(fill(f"{{{account.probes[0]}}}", {}, found))
    explanation = "\n\n".join(filter(None, (*texts, principle)))
    return replace(reveal, explanation=explanation, details=details)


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
        return f"{_UNUSUAL} {question.principle}"
    if question.reason or question.holds:
        return ""
    return f"{_GENERAL} {question.principle}"
