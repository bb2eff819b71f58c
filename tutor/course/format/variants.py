"""Fresh variants of a question, for review: the same concept on another experiment."""

import math
import random
import re
from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from tutor.course.format.lesson import Question
from tutor.course.template import placeholders, substitute, variables
from tutor.engine.model.experiment import vary
from tutor.engine.model.syntax import parse_probe, strings_in

MAX_VARIANTS = 100
_MATRIX = re.compile(r"\b[a-h]\.matrix\b")
_ARM = re.compile(r"^((?:vary\(.*?\)\.)?)([ab])(?=\.)")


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
        needs_fitting=True,
    )


def all_variants(question: Question) -> list[Question]:
    """The different variants, or a random hundred. None is the lesson's own experiment."""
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
    new_words = [v for name, v in let.items() if isinstance(v, str) and v != question.let[name]]
    has_new_data = "data" in changes and (
        vary(question.experiment, {"data": changes["data"]}).data.name
        != question.experiment.data.name
    )
    pick = {k: v for k, v in question.pick.items() if has_new_data and k not in changes}
    question = standing_alone(question)
    if new_words:
        question = keeping_figures(question, lambda probe: _shows(probe, new_words, let))
    # The variables that the data fills stay as they are until the question is fitted to it.
    later = {name: let[name] for name in pick}
    now = {name: value for name, value in let.items() if name not in pick}
    question = substitute(replace(question, let=later, pick=pick), now)
    # New data drops the old sample, so it must be set before a new one.
    keys = sorted(changes.keys() - {*let, "swap"}, key=lambda key: (key != "data", key))
    experiment = vary(question.experiment, {key: changes[key] for key in keys})
    if experiment.data.name and not question.experiment.data.name:
        # A matrix can be read for a few typed texts, but not for a corpus.
        question = keeping_figures(question, lambda probe: not _MATRIX.search(probe))
    question = replace(question, experiment=experiment)
    return swapped(question) if changes.get("swap") and _may_swap(question) else question


def keeping_figures(question: Question, suits: Callable[[str], bool]) -> Question:
    """The question with only the figures that suit. If none is left, it shows its kind's own."""
    show = question.show
    if show:
        show = tuple(filter(suits, show)) or None
    given, details = (tuple(filter(suits, each)) for each in (question.given, question.details))
    return replace(question, given=given, show=show, details=details)


def words_in(probe: str) -> list[str]:
    """The words, texts, classes and columns that a probe is asked about."""
    parsed = parse_probe(probe)
    first = parsed.call.arguments[:1]
    # A probe of all the arms takes words in a tuple. A single string may name an arm or a setting.
    is_words = parsed.arm or any(isinstance(each, tuple) for each in first)
    return list(strings_in(first)) if is_words else []


def _shows(probe: str, words: list[str], let: Mapping[str, Any]) -> bool:
    """Whether a figure is about the words that are asked about, or about no word at all."""
    if any(variables(probe)):
        return True
    named = words_in(substitute(probe, let))
    return not named or set(words) <= set(named)


def _may_swap(question: Question) -> bool:
    """A reason that quotes a value of both arms, such as the gap, would give the wrong sign."""
    texts = (reason.text for reasons in question.reason.values() for reason in reasons)
    probes = (substitute(probe, question.let) for probe in placeholders(*texts))
    return bool(question.kind.swapped()) or all(parse_probe(probe).arm for probe in probes)


def swapped(question: Question) -> Question:
    """The question with its two sides exchanged. Doing it twice changes nothing."""
    question = replace(question, is_swapped=not question.is_swapped)
    if kind := question.kind.swapped():
        return replace(question, kind=kind)
    first, second, *rest = question.experiment.arms
    return replace(
        question,
        experiment=replace(question.experiment, arms=(second, first, *rest)),
        show=question.show and tuple(map(_other_arm, question.show)),
        details=tuple(map(_other_arm, question.details)),
    )


def _other_arm(probe: str) -> str:
    """A figure may name a word that only one pipeline has a column for, so it follows its arm."""
    return _ARM.sub(lambda match: match[1] + {"a": "b", "b": "a"}[match[2]], probe)
