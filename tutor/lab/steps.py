"""Edits a pipeline a step at a time. Every edit keeps the steps in an order that can run."""

from typing import Any

from msgspec.structs import replace

from tutor.engine.model.manifest import Manifest, Option, PluginInfo
from tutor.engine.model.pipeline import PHASES, SINGLE, check_pipeline, leave_out, phase
from tutor.engine.model.syntax import Step, format_pipeline, parse_literal, parse_pipeline
from tutor.errors import TutorError, UnknownNameError

USUAL_VECTORIZER = "count"


def entry_of(step: Step, manifest: Manifest) -> PluginInfo:
    return manifest.step(step.name)


def option_of(step: Step, name: str, manifest: Manifest) -> Option:
    options = {each.name: each for each in entry_of(step, manifest).options}
    if name.strip() not in options:
        raise UnknownNameError("option", name, options, f"for {step.name}")
    return options[name.strip()]


def _phases(steps: tuple[Step, ...], manifest: Manifest) -> list[str]:
    return [phase(entry_of(step, manifest)) for step in steps]


def added(pipeline: str, step: Step, manifest: Manifest) -> str:
    """With the step after the others of its kind, or in place of one where only one may be.

    A step that is `joined` replaces nothing: it becomes the last part of a union.
    """
    steps, own = parse_pipeline(pipeline), phase(entry_of(step, manifest))
    pairs = [*zip(_phases(steps, manifest), steps, strict=True)]
    if step.joined and own != "vectorizer":
        raise TutorError(f"Only vectorizers can be joined, and {step.name} is a {own}.")
    if own in SINGLE and not step.joined:
        pairs = [pair for pair in pairs if pair[0] != own]
    pairs.append((own, step))
    return format_pipeline(each for _, each in sorted(pairs, key=lambda p: PHASES.index(p[0])))


def with_vectorizer(pipeline: str, manifest: Manifest) -> str:
    """A lesson may ask only what becomes of a word, but an experiment needs features."""
    if "vectorizer" in _phases(parse_pipeline(pipeline), manifest):
        return pipeline
    return added(pipeline, Step(USUAL_VECTORIZER), manifest)


def check_whole(pipeline: str, manifest: Manifest) -> None:
    check_pipeline(pipeline, manifest)
    if (whole := with_vectorizer(pipeline, manifest)) != pipeline:
        raise TutorError(f"A pipeline needs a vectorizer to make features, as in: {whole}")


def removed(pipeline: str, index: int, manifest: Manifest) -> str:
    if (rest := leave_out(parse_pipeline(pipeline), index, manifest)) is None:
        raise TutorError(
            "A pipeline needs a vectorizer. Add another, and it takes this one's place."
        )
    return format_pipeline(rest)


def moved(pipeline: str, index: int, by: int, manifest: Manifest) -> str:
    steps = [*parse_pipeline(pipeline)]
    if not 0 <= index + by < len(steps):
        raise TutorError(f"{steps[index].name} is {'first' if by < 0 else 'last'} already.")
    # Each + stays where it is, so that two parts of a union can change places.
    joins = [step.joined for step in steps]
    steps.insert(index + by, steps.pop(index))
    steps = [replace(step, joined=join) for step, join in zip(steps, joins, strict=True)]
    check_pipeline(text := format_pipeline(steps), manifest)
    return text


def read_value(text: str) -> Any:
    """A value as pipelines write it, though a plain word or a path needs no quotes."""
    try:
        return parse_literal(text)
    except TutorError:
        word = text.strip()
        if not word or word[0] in "\"'(":
            raise
        return {"true": True, "false": False, "none": None}.get(word.lower(), word)


def with_option(pipeline: str, index: int, name: str, text: str) -> str:
    """Empty text brings back the default."""
    steps = [*parse_pipeline(pipeline)]
    options = dict(steps[index].options)
    if text.strip():
        options[name] = read_value(text)
    else:
        options.pop(name, None)
    steps[index] = replace(steps[index], options=options)
    return format_pipeline(steps)
