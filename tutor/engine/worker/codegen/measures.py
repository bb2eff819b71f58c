"""The lines of a snippet that print what a question asked for, such as a word's weight."""

import ast
import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from textwrap import dedent
from types import ModuleType
from typing import Any

from tutor.engine.inputs import check_probe
from tutor.engine.model.syntax import literal, parse_probe
from tutor.engine.worker.codegen.pipelines import trains_only_tokenizer
from tutor.engine.worker.codegen.prepared import other_test
from tutor.engine.worker.plugins import host
from tutor.engine.worker.plugins.signature import parameters
from tutor.engine.worker.probing.asking import usual_code
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.text import chain, counting
from tutor.probe_api import Probe

# A name that follows a dot, or is the keyword of an argument, is no variable.
_STRING_OR_NAME = re.compile(r"""r?"(?:\\.|[^"\\])*"|r?'(?:\\.|[^'\\])*'|(?<!\.)\b\w+\b(?!=[^=])""")
_PLAIN = re.compile(r"(?:[\w ,]|\.(?=\d))+")
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef)
_SECOND_TEST = """\
second_test = model.fit(texts_2, labels_2).score(test_texts_2, test_labels_2)
second_test"""
LONGEST_TITLE = 30
FEW_DOCUMENTS = 200
"""On this many documents, a snippet of any pipeline is quick to try."""


@dataclass(frozen=True)
class Measure:
    title: str
    definitions: tuple[str, ...]
    """The imports and functions with which its code starts."""
    statements: tuple[str, ...]
    value: str
    """The expression that is printed."""
    needs_model: bool
    module: ModuleType = field(compare=False)
    probe: str = field(compare=False)
    must_be_tried: bool = field(compare=False)

    def uses(self, *names: str) -> bool:
        code = "\n".join([*self.statements, self.value])
        return not set(names).isdisjoint(_STRING_OR_NAME.findall(code))

    @property
    def fits_vectorizer(self) -> bool:
        return any("vectorizer.fit" in each for each in self.statements)

    @property
    def variables(self) -> list[str]:
        """Those that its statements assign to."""
        nodes = ast.walk(ast.parse("\n".join(self.statements)))
        targets = [each for node in nodes if isinstance(node, ast.Assign) for each in node.targets]
        return [n.id for each in targets for n in ast.walk(each) if isinstance(n, ast.Name)]


def renamed(code: str, names: dict[str, str]) -> str:
    return _STRING_OR_NAME.sub(lambda found: names.get(found[0], found[0]), code)


def plain_counting(arm: ArmRun) -> counting.Counting | None:
    """The arm's vectorizer, if it starts by counting words and no other stage stands beside it."""
    recipe = arm.points[0].recipe
    is_fitted = chain.is_fitted(recipe.techniques) and not trains_only_tokenizer(recipe)
    has_stages = recipe.is_union or recipe.matrix_steps or is_fitted
    if len(arm.points) > 1 or has_stages or recipe.vectorizer.shape != "text":
        return None
    return counting.take_apart(recipe.vectorizer.estimator(0))


def measures_of(
    arm: ArmRun, probes: Sequence[str], scored: bool, can_try: bool, is_prepared: bool
) -> list[Measure]:
    """Those of the probes that ask this arm, and whose usual spelling can stand in its snippet."""
    if scored:
        found = _measures(arm, probes, can_try=False)
        return [each for each in found if _suits_scores(arm, each, is_prepared)]
    has_corpus = any(step.corpus for step in arm.points[0].recipe.vectorizers)
    is_quick = bool(plain_counting(arm)) or (len(arm.documents) <= FEW_DOCUMENTS and not has_corpus)
    found = _measures(arm, probes, can_try and is_quick)
    return [each for each in found if not each.uses("splits", "scores", "texts_2")]


def _suits_scores(arm: ArmRun, measure: Measure, is_prepared: bool) -> bool:
    """Whether a snippet that scores the arm has all that the measure's code takes for granted."""
    experiment = arm.experiment
    eligible: list[int] = arm.eligible.rows.tolist()
    if measure.uses("texts_2"):
        is_alike = experiment.fit_on != "all" and (measure.uses("grid") or len(arm.points) == 1)
        return is_prepared and is_alike and other_test(arm, [measure.probe]) is not None
    is_one_pipeline = experiment.fit_on != "all" and not arm.points[0].params
    if experiment.test_data or not is_one_pipeline or arm.data.groups is not None:
        return False
    uses_all = len(eligible) == len(arm.documents)
    if not uses_all and (measure.needs_model or not is_prepared):
        return False
    if measure.uses("cross_val_predict"):
        return sorted(row for _, test in arm.splits for row in test.tolist()) == eligible
    return not measure.uses("vectorizer")


def _measures(arm: ArmRun, probes: Sequence[str], can_try: bool) -> Iterator[Measure]:
    for text in probes:
        asked = parse_probe(text)
        info = check_probe(asked, len(arm.run.arms), arm.run.manifest)
        probe = host.probe_for(info)
        given = inspect.Signature(parameters(probe)).bind(
            *asked.call.arguments, **asked.call.options
        )
        title = f"{asked.call.name} of {', '.join(map(str, given.arguments.values()))}"
        if not given.arguments or len(title) > LONGEST_TITLE or not _PLAIN.fullmatch(title):
            title = asked.call.name
        given.apply_defaults()
        if asked.changes.keys() - {"test_data"} or asked.arm not in (arm.name, None):
            continue
        if asked.changes:
            if asked.call.name == "score" and arm.experiment.metric == "accuracy":
                yield _measure("", _SECOND_TEST, probe, host.load_module(info.entry.source), text)
        elif not probe.usual and not asked.arm and (size := _compared_size(arm, given.arguments)):
            yield from _measures(arm, [size], can_try)
        elif can_try or callable(probe.usual):
            code = usual_code(arm, text).format(**_arguments(arm, given))
            if code:
                module = host.load_module(info.entry.source)
                yield _measure(title, dedent(code).strip(), probe, module, text)


def _compared_size(arm: ArmRun, arguments: dict[str, Any]) -> str:
    """A probe such as `feature_change(of="tokens")` is answered by each arm's own `tokens`."""
    names = {each.name for each in arm.run.manifest.probes if each.per_arm}
    return f"{arm.name}.{arguments['of']}" if arguments.get("of") in names else ""


def _measure(title: str, code: str, probe: Probe, module: ModuleType, text: str) -> Measure:
    def source(node: ast.AST) -> str:
        return str(ast.get_source_segment(code, node))

    *body, last = ast.parse(code).body
    definitions = [*takewhile(lambda each: isinstance(each, _DEFINITIONS), body)]
    return Measure(
        (source(last) if source(last).isidentifier() else title).replace("_", " "),
        tuple(map(source, definitions)),
        tuple(map(source, body[len(definitions) :])),
        source(last),
        probe.needs == "model" and "model.fit(" not in code,
        module,
        text,
        not callable(probe.usual),
    )


def _arguments(arm: ArmRun, given: inspect.BoundArguments) -> dict[str, str]:
    """The code for each name that may stand in braces."""
    code, classes = {}, arm.data.facts.classes
    for name, value in given.arguments.items():
        if given.signature.parameters[name].annotation != int | str:
            code[name] = literal(value)
        elif isinstance(value, int):
            code[name] = f"matrix[[{value - 1}]]"
        else:
            code[name] = f"vectorizer.transform([{literal(value)}])"
    if "label" in code:
        label = given.arguments["label"]
        code["label"] = str(classes.index(label)) if label in classes[:-1] else "-1"
        code["class_name"] = literal(classes[-1] if classes and label is None else label)
    return code
