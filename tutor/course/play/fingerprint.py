"""Tells questions apart by what they run and ask, whatever their words.

Progress stores these values, so they must never change. A new field of `Data`, `Arm` or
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
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Arm, Experiment
from tutor.engine.model.syntax import format_pipeline, parse_pipeline
from tutor.errors import TutorError


def fingerprint(question: Question, manifest: Manifest, *, either_way: bool = False) -> str:
    """The same for two questions that ask the same of the same run. Reviews store it.

    With `either_way`, also for two that differ only in which side is which.
    """
    prepared = PreparedQuestion(question, manifest)
    asked = prepared.kind.asked(prepared.experiment)
    arms = [msgspec.json.encode(replace(arm, label="")) for arm in prepared.experiment.arms]
    sides = (sorted(asked), sorted(arms)) if either_way else (asked, arms)
    return _hashed(msgspec.json.encode((_without_arms(prepared, asked), sides)))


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
