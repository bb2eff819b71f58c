"""The lines of a snippet that print what a question asked for, such as a word's weight."""

import inspect
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tutor.engine.inputs import check_probe
from tutor.engine.model.syntax import literal, parse_probe
from tutor.engine.worker.codegen.pipelines import trains_only_tokenizer
from tutor.engine.worker.plugins import host
from tutor.engine.worker.plugins.signature import parameters
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.text import chain, counting

_STRING_OR_NAME = re.compile(r"""r?"(?:\\.|[^"\\])*"|r?'(?:\\.|[^'\\])*'|(?<!\.)\b\w+""")
LONGEST_TITLE = 30


@dataclass(frozen=True)
class Measure:
    title: str
    code: str
    """An expression of `vectorizer`, `matrix`, `model` and `labels`."""
    probe: str = field(compare=False)

    def uses(self, name: str) -> bool:
        return name in _STRING_OR_NAME.findall(self.code)

    def written(self, names: dict[str, str]) -> str:
        return _STRING_OR_NAME.sub(lambda found: names.get(found[0], found[0]), self.code)


def plain_counting(arm: ArmRun) -> counting.Counting | None:
    """The arm's vectorizer, if it starts by counting words and no other stage stands beside it."""
    recipe = arm.points[0].recipe
    is_fitted = chain.is_fitted(recipe.techniques) and not trains_only_tokenizer(recipe)
    has_stages = recipe.is_union or recipe.matrix_steps or is_fitted
    if len(arm.points) > 1 or has_stages or recipe.vectorizer.shape != "text":
        return None
    return counting.take_apart(recipe.vectorizer.estimator(0))


def measures_of(arm: ArmRun, probes: Sequence[str]) -> list[Measure]:
    """Those of the probes that ask this arm, and that have a usual spelling."""
    found = []
    # A spelling is tried by running it, which for other pipelines is quick only on a few texts.
    has_corpus = any(step.corpus for step in arm.points[0].recipe.vectorizers)
    is_quick = not arm.experiment.data.name and not has_corpus
    for text in probes if plain_counting(arm) or is_quick else ():
        asked = parse_probe(text)
        probe = host.probe_for(check_probe(asked, len(arm.run.arms), arm.run.manifest))
        if asked.arm != arm.name or asked.changes or not probe.usual:
            continue
        signature = inspect.Signature(parameters(probe))
        given = signature.bind(*asked.call.arguments, **asked.call.options)
        title = f"{asked.call.name} of {', '.join(map(str, given.arguments.values()))}"
        if not given.arguments or len(title) > LONGEST_TITLE or re.search(r"[^\w ,]", title):
            title = asked.call.name
        given.apply_defaults()
        code = {
            name: _argument(arm, signature.parameters[name], value)
            for name, value in given.arguments.items()
        }
        found.append(Measure(title.replace("_", " "), probe.usual.format(**code), text))
    return found


def _argument(arm: ArmRun, parameter: inspect.Parameter, value: Any) -> str:
    if parameter.annotation == int | str:
        if isinstance(value, int):
            return f"matrix[[{value - 1}]]"
        return f"vectorizer.transform([{literal(value)}])"
    if parameter.name == "label":
        classes = arm.data.facts.classes
        return str(classes.index(value)) if value in classes[:-1] else "-1"
    return literal(value)
