"""Experiments derived from other experiments, and the names of their arms."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from tutor.engine.model.records import Data, Experiment
from tutor.engine.model.split import Split, parse_split
from tutor.engine.model.syntax import abridged, format_pipeline, parse_pipeline, stages, step_names
from tutor.errors import TutorError, UnknownNameError

PLAIN_FIELDS = ("model", "split", "metric", "fit_on", "seed", "duplicates", "positive")
"""The fields of an experiment that hold one plain value."""
TEST_SETTINGS = ("train", "sample", "data", "test_data", "split", "metric", "seed", "duplicates")
"""Arms that differ in one of these may be tested differently, and then have no verdict."""
_KEYS = ("train", "sample", "data", "test_data", *PLAIN_FIELDS)


def vary(experiment: Experiment, changes: Mapping[str, Any]) -> Experiment:
    """The experiment with some of its settings changed.

    A key is a field, `train` (the size of the training part), `sample`, or `STEP__OPTION`.
    Where a union has a step twice, `tfidf` means both parts, and `tfidf_2` only the second.
    """
    for key, value in changes.items():
        try:
            experiment = _vary_one(experiment, key, value)
        except msgspec.ValidationError as error:
            raise TutorError(f"Cannot set {key} to {value!r}: {error}.") from None
    return experiment


def _vary_one(experiment: Experiment, key: str, value: Any) -> Experiment:
    if key == "test_data" and value is None:
        return replace(experiment, test_data=None)
    if key in ("data", "test_data"):
        data = Data(value) if isinstance(value, str) else msgspec.convert(value, Data)
        return replace(experiment, **{key: data})
    if key == "sample":
        size = None if value is None else msgspec.convert(value, int)
        return replace(experiment, data=replace(experiment.data, sample=size))
    if key == "train":
        if experiment.test_data is not None:
            raise TutorError("With a fixed test set there is no split to vary. Vary the sample.")
        return replace(experiment, split=str(Split(parse_split(experiment.split).count, value)))
    if key in PLAIN_FIELDS:
        return msgspec.convert(msgspec.to_builtins(experiment) | {key: value}, Experiment)
    if "__" not in key:
        raise UnknownNameError("setting", key, _KEYS, "(a step's option is STEP__OPTION)")
    name, _, option = key.partition("__")
    texts = [experiment.model, *(arm.pipeline for arm in experiment.arms)]
    pipelines = [*map(parse_pipeline, texts)]
    names = {step.name for steps in pipelines for step in steps}
    names.update(*map(step_names, pipelines))
    if name not in names:
        raise UnknownNameError("step", name, names, "in this experiment")

    def change(text: str) -> str:
        steps = [*parse_pipeline(text)]
        for index, (step, own) in enumerate(zip(steps, step_names(steps), strict=True)):
            if name in (step.name, own):
                steps[index] = replace(step, options=step.options | {option: value})
        return format_pipeline(steps)

    arms = tuple(replace(arm, pipeline=change(arm.pipeline)) for arm in experiment.arms)
    return replace(experiment, arms=arms, model=change(experiment.model))


def arm_experiment(experiment: Experiment, index: int) -> Experiment:
    """The experiment as that arm runs it."""
    # A change is one value, never a grid: JSON and TOML have no tuples to say so with.
    changes = experiment.arms[index].changes.items()
    return vary(experiment, {k: tuple(v) if isinstance(v, list) else v for k, v in changes})


def arm_labels(experiment: Experiment) -> list[str]:
    """Each arm's own label or, failing that, the steps that set it apart from the others."""
    texts = abridged([arm.pipeline for arm in experiment.arms])
    pipelines = [[*map(format_pipeline, stages(parse_pipeline(text)))] for text in texts]
    own = [
        [step for step in steps if not all(step in other for other in pipelines)]
        for steps in pipelines
    ]
    labels = []
    for arm, steps, apart in zip(experiment.arms, pipelines, own, strict=True):
        others = dict.fromkeys(step.partition("(")[0] for each in own for step in each)
        apart += [f"{key}={value}" for key, value in arm.changes.items()]
        without = f"no {', '.join(others)}" if others and len(own) == 2 else " | ".join(steps)
        labels.append(arm.label or " | ".join(apart) or without)
    return labels
