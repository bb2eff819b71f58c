"""Tells questions apart by what they run and ask, whatever their words.

Progress stores the fingerprints, so they must never change. A new field of `Data`, `Arm` or
`Experiment` changes none of them, because a field at its default is left out.
"""

from contextlib import suppress
from hashlib import blake2b

import msgspec
from msgspec.structs import replace

from tutor.course.format.lesson import Question
from tutor.course.play.prepared import PreparedQuestion
from tutor.data.reading.names import shown
from tutor.engine.model.dependence import seed_matters
from tutor.engine.model.experiment import arm_experiment
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.pipeline import check_model, check_pipeline, check_step
from tutor.engine.model.records import Arm, Experiment
from tutor.engine.model.split import parse_split
from tutor.engine.model.syntax import format_pipeline, parse_literal, parse_pipeline, parse_probe
from tutor.errors import TutorError


def fingerprint(question: Question, manifest: Manifest) -> str:
    """The same for two questions that are written alike but for their words. Reviews store it."""
    prepared = PreparedQuestion(question, manifest)
    asked = prepared.kind.asked(prepared.experiment)
    arms = [msgspec.json.encode(replace(arm, label="")) for arm in prepared.experiment.arms]
    return _hashed(msgspec.json.encode((_without_arms(prepared, asked), (asked, arms))))


def gist(question: Question, manifest: Manifest) -> str:
    """The same for two questions that ask the same of the same run. It is never stored.

    It does not matter which side is which, or whether a default is written out.
    """
    prepared = PreparedQuestion(question, manifest)
    experiment, asked = prepared.experiment, prepared.kind.asked(prepared.experiment)
    experiment = replace(experiment, seed=_without_arms(prepared, asked).seed)
    try:
        arms = [_spelt_out(experiment, index, manifest) for index in range(len(experiment.arms))]
        probes = [repr(parse_probe(probe)) for probe in asked]
    except TutorError:  # It is reported when the question is run.
        return fingerprint(question, manifest)
    if prepared.kind.can_swap and not prepared.kind.swapped():
        arms.sort()
    return _hashed(msgspec.json.encode((sorted(probes), arms)))


def _spelt_out(experiment: Experiment, index: int, manifest: Manifest) -> bytes:
    """All that one arm runs, with every default filled in."""
    own = arm_experiment(experiment, index)
    pipeline = check_pipeline(own.arms[index].pipeline, manifest)
    steps = []
    for step in (*pipeline.steps, pipeline.model or check_model(own.model, manifest)):
        options: dict[str, object] = {}
        for option in check_step(step, manifest).options:
            with suppress(TutorError):  # A plugin's default may be no plain value.
                options[option.name] = parse_literal(option.default or "None")
        values = {name: _plain(value) for name, value in (options | step.options).items()}
        steps.append((step.name, step.joined, sorted(values.items())))
    settings = replace(own, arms=(), model="", split=str(parse_split(own.split)))
    return msgspec.json.encode((settings, steps))


def _plain(value: object) -> str:
    """C=1 is C=1.0."""
    return repr(int(value) if isinstance(value, float) and value.is_integer() else value)


def portable_fingerprint(prepared: PreparedQuestion) -> str:
    """The same wherever the lesson's folder is, as each learner may have a copy of their own."""
    kind, experiment = prepared.kind, prepared.experiment
    if (key := kind.answer_key()) is not None:
        return _hashed(msgspec.json.encode(key))
    asked = kind.asked(experiment)
    arms = [Arm(_tidied(arm.pipeline), changes=arm.changes) for arm in experiment.arms]
    content = msgspec.json.encode((kind.name, _without_arms(prepared, asked), asked, arms))
    if path := prepared.question.source.path:
        folder = msgspec.json.encode(shown(f"{path.parent}/")).strip(b'"')
        content = content.replace(folder, b"$here/")
    return _hashed(content)


def _without_arms(prepared: PreparedQuestion, asked: tuple[str, ...]) -> Experiment:
    experiment, matters = prepared.experiment, False
    # A probe that cannot be read is reported when it is run.
    with suppress(TutorError):
        matters = any(seed_matters(experiment, probe, prepared.manifest) for probe in asked)
    return replace(experiment, arms=(), seed=experiment.seed if matters else 0)


def _tidied(pipeline: str) -> str:
    try:
        return format_pipeline(parse_pipeline(pipeline))
    except TutorError:
        return pipeline


def _hashed(content: bytes) -> str:
    return blake2b(content, digest_size=6).hexdigest()
