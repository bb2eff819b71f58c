"""Checks a pipeline against the manifest: names, options and order. Expands its grids."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tutor.engine.model.manifest import Manifest, PluginInfo
from tutor.engine.model.syntax import Step, literal, parse_pipeline, step_names, without_step
from tutor.errors import TutorError, UnknownNameError

MAX_GRID_POINTS = 500
MAX_PARTS = 20

PHASES = ("text step", "tokenizer", "word step", "vectorizer", "matrix step", "model")
SINGLE = ("tokenizer", "vectorizer", "model")


class Pipeline(Struct, frozen=True):
    """The steps that make the features, and the model if the pipeline names its own."""

    steps: tuple[Step, ...]
    model: Step | None = None


def phase(entry: PluginInfo) -> str:
    """Where in a pipeline a step belongs: one of `PHASES`."""
    if entry.kind == "model":
        return "model"
    if entry.kind == "vectorizer":
        return "matrix step" if entry.shape == "matrix" else "vectorizer"
    return {"text": "text step", "tokenizer": "tokenizer"}.get(entry.shape, "word step")


def check_step(step: Step, manifest: Manifest) -> PluginInfo:
    entry = manifest.step(step.name)
    names = [option.name for option in entry.options]
    if not names and (step.arguments or step.options):
        raise TutorError(f"{step.name} takes no options. Write just {step.name}.")
    if step.arguments:
        raise TutorError(
            f"Name the options of {step}, as in {step.name}(OPTION={literal(step.arguments[0])}).",
            f"Choose from: {', '.join(names)}.",
        )
    for name, value in step.options.items():
        if name not in names:
            raise UnknownNameError("option", name, names, f"for {step.name}")
        if value == []:
            raise TutorError(f"The grid {name}=[] of {step.name} is empty. Give it some values.")
    for option in entry.options:
        if option.default is None and option.name not in step.options:
            raise TutorError(f"{step.name} needs its option {option.name}. {option.help}".strip())
    return entry


def check_pipeline(text: str, manifest: Manifest) -> Pipeline:
    """The parsed pipeline. It may stop before the vectorizer, as one being typed does."""
    steps = parse_pipeline(text)
    phases = [phase(check_step(step, manifest)) for step in steps]
    for before, step, earlier, later in zip(steps, steps[1:], phases, phases[1:], strict=False):
        if step.joined:
            _check_part(before, earlier)
            _check_part(step, later)
        elif earlier == later and later in SINGLE:
            join = f", or join them: {before.name} + {step.name}" if later == "vectorizer" else ""
            raise TutorError(
                f"A pipeline has one {later}, but this has {before.name} and {step.name}. "
                f"Remove one{join}."
            )
        if PHASES.index(later) < PHASES.index(earlier):
            raise TutorError(
                f"{step.name} is a {later}, so it must come before the {earlier} {before.name}. "
                f"The order is: {', '.join(PHASES)}."
            )
    if (parts := phases.count("vectorizer")) > MAX_PARTS:
        raise TutorError(f"+ joins at most {MAX_PARTS} vectorizers, and this has {parts:,}.")
    if phases[-1] == "model":
        return Pipeline(steps[:-1], steps[-1])
    return Pipeline(steps)


def _check_part(step: Step, its_phase: str) -> None:
    if its_phase != "vectorizer":
        raise TutorError(
            f"+ joins only vectorizers, and {step.name} is a {its_phase}. Put | between other "
            "steps, as in: lowercase | count + tfidf | select"
        )


def leave_out(steps: Sequence[Step], index: int, manifest: Manifest) -> list[Step] | None:
    """The pipeline without that step; None if it is the only vectorizer.

    The techniques go with the last vectorizer that reads text, as nothing else reads their work.
    """
    rest = without_step(steps, index)
    if phase(manifest.step(steps[index].name)) != "vectorizer":
        return rest
    entries = [manifest.step(step.name) for step in rest]
    reads = {entry.shape for entry in entries if phase(entry) == "vectorizer"}
    if reads == {"columns"}:
        pairs = zip(rest, entries, strict=True)
        return [step for step, entry in pairs if entry.kind != "technique"]
    return rest if reads else None


def check_model(text: str, manifest: Manifest) -> Step:
    step, *more = parse_pipeline(text)
    if more:
        raise TutorError(f"The model is one step, such as logreg(C=1), not '{text}'.")
    manifest.find(step.name, "model", "model")
    check_step(step, manifest)
    return step


def grid_axes(steps: Sequence[Step]) -> dict[str, tuple[int, str]]:
    """Each option that is a grid, as (step number, option), under the name that results use."""
    axes = [
        (index, name)
        for index, step in enumerate(steps)
        for name, value in step.options.items()
        if isinstance(value, list)
    ]
    owners = step_names(steps)
    named: dict[str, tuple[int, str]] = {}
    for index, name in axes:
        clash = sum(other == name for _, other in axes) > 1
        label = f"{owners[index]}__{name}" if clash else name
        named[f"{label}__{index + 1}" if label in named else label] = index, name
    return named


def grid_points(steps: Sequence[Step]) -> Iterator[tuple[dict[str, Any], tuple[Step, ...]]]:
    """Each point's parameters and steps. The grid written last varies fastest."""
    axes = grid_axes(steps)
    grids = [steps[index].options[name] for index, name in axes.values()]
    if (size := prod(map(len, grids))) > MAX_GRID_POINTS:
        raise TutorError(
            f"The grids make {size:,} combinations; the limit is {MAX_GRID_POINTS}. "
            "Try fewer values."
        )
    for values in product(*grids):
        options = [dict(step.options) for step in steps]
        for (index, name), value in zip(axes.values(), values, strict=True):
            options[index][name] = value
        point = tuple(
            replace(step, options=each) for step, each in zip(steps, options, strict=True)
        )
        yield dict(zip(axes, values, strict=True)), point
