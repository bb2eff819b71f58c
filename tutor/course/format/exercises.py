"""Reads the fields of an `exercise` block. Its code is parsed here, and never run."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from tutor.course.format.fields import Scope
from tutor.course.format.lesson import Exercise, LessonHeader, Payoff, Question
from tutor.course.format.rules import check_concept
from tutor.course.format.source import FieldError, convert, refuse_unknown
from tutor.engine.model.exercises import Rubric, ScriptRules
from tutor.engine.model.syntax import parse_python

_OWN_FIELDS = ("id", "title", "task", "starter", "solution", "hints", "explain", "concept")
EXERCISE_FIELDS = (*_OWN_FIELDS, *Rubric.__struct_fields__, "payoff")


def payoff_id(exercise: str) -> str:
    """The id of the question that follows this exercise."""
    return f"{exercise}.payoff"


def read_exercise(
    fields: dict[str, Any],
    header: LessonHeader,
    scope: Scope,
    read_question: Callable[[dict[str, Any]], Question],
) -> Exercise:
    refuse_unknown(fields, EXERCISE_FIELDS, "in an exercise")
    for required in ("title", "task", "solution"):
        if not fields.get(required):
            raise FieldError(f"An exercise needs `{required}`.")
    own = {key: fields[key] for key in _OWN_FIELDS if key in fields}
    exercise = convert({**own, "rubric": {"reference": ""}}, Exercise)
    check_concept(exercise.concept, header)
    _parse(exercise.solution, "solution")
    exercise = replace(exercise, rubric=_rubric(fields, scope))
    if "payoff" not in fields:
        return exercise
    question = dict(convert(fields["payoff"], dict, "payoff"))
    own = {key: question.pop(key) for key in ("step", "plugin") if key in question}
    if len(own) < 2:
        raise FieldError("A payoff needs `step` and `plugin`.", "payoff")
    step, plugin = (convert(own[key], str, key) for key in ("step", "plugin"))
    if not step.isidentifier():
        raise FieldError("`step` is the name of a step, such as my_tokenize.", "step")
    _parse(plugin, "plugin")
    asked = read_question(question | {"id": payoff_id(exercise.id)})
    return replace(exercise, payoff=Payoff(step, plugin, asked))


def _rubric(fields: dict[str, Any], scope: Scope) -> Rubric:
    own = {key: fields[key] for key in Rubric.__struct_fields__ if key in fields}
    own.setdefault("reference", fields["solution"])
    if isinstance(own.get("call"), str):
        own["call"] = [own["call"]]
    if "script" in own:
        script = own["script"] = dict(convert(own["script"], dict, "script"))
        refuse_unknown(script, ScriptRules.__struct_fields__, "in `script`")
        if "data" in script:
            script["data"] = msgspec.to_builtins(scope.data(script["data"], "script.data"))
    rubric = convert(own, Rubric)
    if bool(rubric.call) == bool(rubric.script):
        raise FieldError("An exercise needs either `call` or `script`.", "call", "script")
    if rubric.script and (rubric.inputs or rubric.generate):
        raise FieldError("A script is given its data, and no inputs.", "inputs", "generate")
    if rubric.script and rubric.script.at_least and "true_score" not in rubric.script.checks:
        raise FieldError("`at_least` needs the check `true_score`.", "at_least")
    names = [sorted(each) for each in (*rubric.inputs, rubric.generate) if each]
    for each in names:
        if each != names[0]:
            raise FieldError(
                f"One input has {', '.join(names[0])}, and another has {', '.join(each)}. "
                "Give the same names in each of `inputs`, and in `generate`.",
                "inputs",
            )
    _parse(rubric.reference, "reference")
    _parse(rubric.provided, "provided")
    for mistake in rubric.wrong:
        _parse(mistake.code, "wrong")
    for call in rubric.call:
        _parse(call, "call", "eval")
    for expression in rubric.generate.values():
        _parse(expression, "generate", "eval")
    _parse(rubric.valid or "True", "valid", "eval")
    return rubric


def _parse(code: str, field: str, mode: str = "exec") -> None:
    try:
        parse_python(code, mode)
    except SyntaxError as error:
        message = f"`{field}` is not valid Python, on its line {error.lineno}: {error.msg}."
        raise FieldError(message, field) from None
    except (ValueError, RecursionError, MemoryError):
        raise FieldError(f"`{field}` is not valid Python.", field) from None
