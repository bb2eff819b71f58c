"""Fresh variants of a question, for review: the same concept on another experiment."""

import math
import random
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from tutor.course.format.lesson import Question
from tutor.course.template import substitute
from tutor.engine.model.experiment import vary
from tutor.errors import TutorError

MAX_VARIANTS = 100


def standing_alone(question: Question) -> Question:
    """The question without the words that are true only of its own experiment."""
    has_standard_words = bool(question.kind.wording(question.experiment))
    wording = question.review or ("" if has_standard_words else question.question)
    return replace(
        question,
        question=wording,
        hints=(),
        explain={},
        holds={},
        feedback={},
        vary={},
        unstable=False,
    )


def variant(question: Question, number: int) -> Question:
    """The variant with this number, from 0. It is never the lesson's own experiment.

    The order is shuffled, but fixed. The id is the question's, then `#` and the number.
    """
    fresh = all_variants(question)
    if not fresh:
        raise TutorError(f"The question '{question.id}' has nothing new in its `vary`.")
    return replace(fresh[number % len(fresh)], id=f"{question.id}#{number}")


def all_variants(question: Question) -> list[Question]:
    """The different variants, in order, or a random hundred of them."""
    axes = [_axis(key, values) for key, values in question.vary.items()]
    total = math.prod(map(len, axes))
    found = [_apply(question, {})]
    for index in random.Random(question.id).sample(range(total), min(total, MAX_VARIANTS)):
        changes: dict[str, Any] = {}
        for axis in axes:
            index, position = divmod(index, len(axis))
            changes |= axis[position]
        if (candidate := _apply(question, changes)) not in found:
            found.append(candidate)
    return found[1:]


def _axis(key: str, values: Any) -> list[dict[str, Any]]:
    if key == "swap":
        return [{}, {"swap": True}] if values else [{}]
    return list(values) if key == "cases" else [{key: value} for value in values]


def _apply(question: Question, changes: Mapping[str, Any]) -> Question:
    let = {name: changes.get(name, value) for name, value in question.let.items()}
    question = substitute(replace(standing_alone(question), let={}), let)
    # New data drops the old sample, so it must be set before a new one.
    keys = sorted(changes.keys() - {*let, "swap"}, key=lambda key: (key != "data", key))
    experiment, kind = vary(question.experiment, {k: changes[k] for k in keys}), question.kind
    if changes.get("swap") and (swapped := kind.swapped()):
        kind = swapped
    elif changes.get("swap"):
        first, second, *rest = experiment.arms
        experiment = replace(experiment, arms=(second, first, *rest))
        question = replace(question, details=tuple(map(_other_arm, question.details)))
    return replace(question, experiment=experiment, kind=kind)


def _other_arm(probe: str) -> str:
    """A detail may name a word that only one pipeline has a column for, so it follows its arm."""
    if probe.startswith("a."):
        return "b." + probe.removeprefix("a.")
    if probe.startswith("b."):
        return "a." + probe.removeprefix("b.")
    return probe
