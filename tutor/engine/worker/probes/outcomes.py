"""All of an experiment's figures at once, the facts needed to cite them, and its program."""

import ast
import hashlib
from functools import partial
from operator import methodcaller

import msgspec

from tutor.api import hookimpl
from tutor.engine.export import whole_data
from tutor.engine.model.figures import Table
from tutor.engine.model.records import Experiment, Value
from tutor.engine.model.studies import ArmOutcome, Outcome, Verdict
from tutor.engine.model.values import change, change_range
from tutor.engine.worker.probes.corpora import corpus
from tutor.engine.worker.probes.mistakes import per_class
from tutor.engine.worker.probing.asking import ask
from tutor.engine.worker.run import ArmRun, Run, are_paired, compare, score_arms
from tutor.engine.worker.text.documents import load_documents
from tutor.errors import TutorError
from tutor.probe_api import Probe
from tutor.wording import counted


def arm_outcome(arm: ArmRun, scored: bool) -> ArmOutcome:
    known = arm.name, arm.label, arm.pipeline, arm.width
    if not scored:
        return ArmOutcome(*known)
    scores = arm.evaluation.mean, tuple(arm.evaluation.scores)
    return ArmOutcome(*known, *scores, arm.point.params, per_class(arm), arm.scorer.name)


def _verdict(first: ArmRun, other: ArmRun) -> Verdict:
    found = compare(first, other)
    winner = {"a": first.name, "b": other.name}.get(found.verdict, found.verdict)
    return Verdict(other.name, found.gap, found.interval, found.test, winner)


def _outcome(run: Run, scored: bool) -> Outcome:
    if scored:
        score_arms(run.arms)
    paired = [arm for arm in run.arms[1:] if scored and are_paired(run.arms[0], arm)]
    return Outcome(
        tuple(arm_outcome(arm, scored) for arm in run.arms),
        tuple(_verdict(run.arms[0], arm) for arm in paired),
    )


def outcome(run: Run, scored: bool = True) -> Value:
    """Each arm's features and scores, and each later arm's verdict against the first."""
    found = _outcome(run, scored)
    text = "; ".join(
        f"{arm.name.upper()} has {counted(arm.features, 'feature')}"
        + ("" if arm.score is None else f" and scores {arm.score:.3f}")
        for arm in found.arms
    )
    return Value(msgspec.to_builtins(found), text)


def against_first(run: Run, scored: bool = True) -> Table:
    """A row for each arm, with its gap and verdict against the first."""
    found = _outcome(run, scored)
    verdicts = {
        each.arm: (
            change(each.gap).text,
            change_range(*each.interval),
            each.effect.replace("_", " "),
        )
        for each in found.verdicts
    }
    rows = [(arm.label, f"{arm.features:,}") for arm in found.arms]
    if not scored:
        return Table(("", "features"), tuple(rows), title="Features")
    return Table(
        ("", "features", "score", "gap", "95% interval", "verdict"),
        tuple(
            (*row, f"{arm.score:.3f}", *verdicts.get(arm.name, ("", "", "")))
            for row, arm in zip(rows, found.arms, strict=True)
        ),
        title=f"{run.metric_name}, each against '{found.arms[0].label}'",
    )


def fingerprint(run: Run, test: bool = False) -> Value:
    """The size of the data or the test data, and the SHA-256 of what `datasets export` writes."""
    from tutor.data.library.export import corpus_from_probe, json_lines

    data = run.experiment.data
    if test:
        data = run.experiment.test_with_classes or data
    source = whole_data(data)
    whole = corpus_from_probe(corpus(Run(Experiment(source), run.manifest)).value)
    hashed = hashlib.sha256()
    for line in json_lines(whole):
        hashed.update(line)
    used = len(load_documents(data, run.experiment.seed, run.manifest, is_test=test))
    record = {"documents": len(whole.texts), "used": used, "sha256": hashed.hexdigest()}
    return Value(record, hashed.hexdigest())


def program(
    run: Run,
    scored: bool = True,
    group: int = 26,
    copies: str = "",
    place: str = "",
    ranked: bool = False,
    per_class: bool = False,
) -> Value:
    """The source of a program that prints the experiment's figures, and the files that it needs.

    The answer holds paths, which a job's key ignores, so the caller sums them up in `place`.
    """
    from tutor.engine.worker.codegen.writer import written

    found = written(run, copies, False, methodcaller("program", scored, group, ranked, per_class))
    return Value(msgspec.to_builtins(found), f"{len(found.source.splitlines())} lines")


def snippet(
    run: Run,
    scored: bool = True,
    over: str = "",
    values: str = "[]",
    probes: str = "[]",
    question: bool = False,
    copies: str = "",
    place: str = "",
) -> Value:
    """As `program`, but the few lines that a person would write, given the texts and labels.

    For a sweep, `values` is the text of a list of the values that `over` takes.
    `probes` is the text of a list of probes. Those that have a usual spelling are printed too.
    For a lesson's `question`, it holds only what was asked.
    """
    from tutor.engine.worker.codegen.snippets import write_snippet, write_sweep

    asked = ast.literal_eval(probes)
    if over:
        found = write_sweep(run, copies, scored, asked, over, ast.literal_eval(values), question)
    else:
        found = write_snippet(run, copies, scored, asked, partial(ask, run), question)
    return Value(msgspec.to_builtins(found), found.source)


def building(run: Run, scored: bool = True) -> Value:
    """For each arm, the few lines of its program that build it. Empty if one cannot be exported.

    An arm's lines are any functions of its steps, an empty line, and then its objects.
    """
    from tutor.engine.worker.codegen.writer import written

    try:
        sources = [written(run, "", True, methodcaller("summary", arm, scored)) for arm in run.arms]
    except TutorError:
        sources = []
    return Value(sources, "\n".join(sources))


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(outcome, "splits"),
        Probe(against_first, "splits"),
        Probe(fingerprint, "nothing"),
        Probe(building, "features"),
        Probe(program, "splits"),
        Probe(snippet, "splits"),
    ]
