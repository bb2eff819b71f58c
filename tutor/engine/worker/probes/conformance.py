"""What the conformance kit asks of a plugin."""

import ast
from collections.abc import Iterator
from typing import Any, Literal, get_args

from tutor.api import hookimpl
from tutor.engine.digest import digest
from tutor.engine.inputs import check_probe
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Value
from tutor.engine.model.syntax import Step, parse_probe
from tutor.engine.worker.codegen.usual import check_options
from tutor.engine.worker.plugins.steps import Bound, bind
from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.text.documents import read_data
from tutor.errors import TutorError, UnknownNameError
from tutor.probe_api import Probe
from tutor.probe_terms import ProbeNeeds
from tutor.wording import counted

Check = Literal[
    "empty",
    "unicode",
    "deterministic",
    "unchanged",
    "word_level",
    "no_leak",
    "stateless",
    "speed",
    "usual",
]


def conforms(arm: ArmRun, step: str, check: Check) -> Value:
    """A remark, if that step of the arm passes a check of the conformance kit; else an error."""
    from tutor.engine.worker.conformance import subject_for

    steps = [*arm.points[0].recipe.steps, arm.points[0].model]
    places = {each.name: index for index, each in enumerate(steps)}
    if step not in places:
        raise UnknownNameError("step", step, places, "in this pipeline")
    bound, before = steps[places[step]], steps[: places[step]]
    if bound.entry.kind == "vectorizer" and bound.shape != "matrix":
        part = next(
            each for each in arm.points[0].recipe.parts.values() if each.vectorizer.key == bound.key
        )
        *before, bound = part.steps
    kind = subject_for(bound)
    if not hasattr(kind, check):
        raise TutorError(f"The check {check} is not for a {bound.entry.kind}.")
    if check == "usual":
        remark = _usual(arm, bound, before)
    else:
        remark = getattr(kind(bound, before, arm.data), check)()
    return Value(remark, remark)


def _usual(arm: ArmRun, step: Bound, before: list[Bound]) -> str:
    """Tries the usual spelling with the step's options, and with each choice of each option."""
    from tutor.engine.worker.conformance import apart, subject_for

    if step.plugin.usual is None:
        return "it has no usual spelling"

    def count() -> int:
        settings = [step, *_other_settings(step, arm.run.manifest)]
        subjects: list[Any] = [subject_for(each)(each, before, arm.data) for each in settings]
        return len([subject for subject in subjects if subject.usual()])

    return f"the same results with {counted(apart(count), 'setting')}"


def _other_settings(step: Bound, manifest: Manifest) -> Iterator[Bound]:
    """The step with one option changed, wherever its function accepts that."""
    for option in step.entry.options:
        for value in map(ast.literal_eval, option.choices):
            if value == step.option(option.name):
                continue
            other = bind(Step(step.name, step.step.options | {option.name: value}), manifest)
            try:
                check_options(other)
            except TutorError:
                continue
            yield other


def reads_alike(run: Run) -> Value:
    """Whether reading the data twice gives the same documents: true or false."""
    from tutor.engine.worker.conformance import apart

    def content() -> str:
        corpus = read_data(run.experiment.data, run.manifest)
        labels = () if corpus.labels is None else corpus.labels
        return digest(*map(list, (corpus.texts, labels, *corpus.columns.values())))

    alike = apart(content) == apart(content)
    return Value(alike, "yes" if alike else "no")


def probe_conforms(run: Run, probe: str, check: Literal["deterministic", "needs"]) -> Value:
    """A remark, if a probe passes a check of the conformance kit; else an error."""
    from tutor.engine.worker.probing.asking import watched_answer

    info = check_probe(parse_probe(probe), len(run.arms), run.manifest)
    answer, watch = watched_answer(run, probe, remembers=False)
    if check == "deterministic":
        if watched_answer(run, probe, remembers=False)[0] != answer:
            raise TutorError(
                f"{info.name} gave two answers on the same run. Seed any randomness with arm.seed, "
                "and do not change what the probe is given."
            )
        return Value("", "")
    levels = get_args(ProbeNeeds)
    most = max(watch.needed, key=levels.index, default="nothing")
    if levels.index(most) > levels.index(info.needs):
        raise TutorError(
            f'{info.name} declares that it needs "{info.needs}", but it asked for the {most}. '
            f'Declare "{most}".'
        )
    return Value(most, f"it asked for {most}")


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(conforms, "splits"),
        Probe(probe_conforms, "splits"),
        Probe(reads_alike, "nothing"),
    ]
