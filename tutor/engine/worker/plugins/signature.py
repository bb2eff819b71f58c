"""Reads a step's options and help off its function, and checks the values given for them."""

import inspect
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import msgspec

from tutor.api import Technique
from tutor.engine.model.manifest import Option
from tutor.engine.model.syntax import Step, literal
from tutor.engine.worker.plugins.host import Plugin
from tutor.errors import TutorError, UnknownNameError
from tutor.files import user_path
from tutor.probe_api import Probe

_WORDS: dict[object, str] = {
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    bool: "True or False",
    Path: "a file's path in quotes",
    NoneType: "None",
}


def parameters(plugin: Plugin) -> list[inspect.Parameter]:
    """The function's parameters after its inputs, with their annotations resolved."""
    inputs = (2 if plugin.shape == "fitted" else 1) if isinstance(plugin, Technique) else 0
    if isinstance(plugin, Probe):
        inputs = 1
    function = getattr(plugin, "function", None)
    found = _parameters(function) if function else []
    if len(found) < inputs:
        raise TypeError(f"its function needs {inputs} parameter(s) for its input")
    return found[inputs:]


@cache
def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    found = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        annotation = parameter.annotation
        if isinstance(annotation, str):
            try:
                annotation = eval(annotation, vars(inspect.getmodule(inspect.unwrap(function))))
            except NameError:  # Imported for the type checker alone.
                annotation = Any
        found.append(
            parameter.replace(annotation=Any if annotation is parameter.empty else annotation)
        )
    return found


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _choices(annotation: Any) -> tuple[object, ...]:
    """Every value that the annotation allows, when it lists them."""
    choices: list[object] = []
    for each in _alternatives(annotation):
        if get_origin(each) is Literal:
            choices += get_args(each)
        elif each in (bool, NoneType):
            choices += [True, False] if each is bool else [None]
        else:
            return ()
    return tuple(choices)


def _type_text(annotation: Any) -> str:
    if choices := _choices(annotation):
        return " | ".join(map(literal, choices))
    if len(alternatives := _alternatives(annotation)) > 1:
        return " | ".join(map(_type_text, alternatives))
    if get_origin(annotation) is tuple and (items := get_args(annotation)):
        return f"tuple[{', '.join('...' if each is ... else _type_text(each) for each in items)}]"
    return re.sub(r"\b(\w+\.)+", "", inspect.formatannotation(annotation))


def option_literal(value: object) -> str:
    """The value as a pipeline would give it."""
    return literal(str(value) if isinstance(value, Path) else value)


def read_docstring(plugin: Plugin) -> tuple[str, str, tuple[Option, ...]]:
    """The summary, the rest of the help, and the options."""
    known = parameters(plugin)
    text = inspect.getdoc(plugin.function) if hasattr(plugin, "function") else ""
    summary, _, body = (text or "").partition("\n")
    options = []
    for parameter in known:
        # The option's line, and the indented lines that continue it.
        pattern = rf"^( *){parameter.name} ?:(.*(?:\n\1 +\S.*)*)\n?"
        line = re.search(pattern, body, re.MULTILINE) if parameter.name in body else None
        body = body.replace(line[0], "", 1) if line else body
        options.append(
            Option(
                parameter.name,
                _type_text(parameter.annotation),
                None if parameter.default is parameter.empty else option_literal(parameter.default),
                " ".join(line[2].split()) if line else "",
                tuple(map(literal, _choices(parameter.annotation))),
                Path in _alternatives(parameter.annotation),
                tuple(getattr(plugin, "pretrained", {}).get(parameter.name, ())),
            )
        )
    return summary.strip(), body.strip(), tuple(options)


def checked_options(step: Step, plugin: Plugin) -> dict[str, Any]:
    """The step's options as its function takes them."""
    annotations = {parameter.name: parameter.annotation for parameter in parameters(plugin)}
    options = dict(step.options)
    for name, value in options.items():
        alternatives = _alternatives(annotations[name])
        if Path in alternatives and isinstance(value, str):
            options[name] = user_path(value)
        elif not any(_accepts(each, value) for each in alternatives):
            raise _refusal(step, name, annotations[name])
    return options


def _accepts(annotation: Any, value: object) -> bool:
    try:
        msgspec.convert(value, annotation)
    except msgspec.ValidationError:
        return False
    except TypeError:  # An annotation that no literal could be checked against.
        pass
    return True


def _refusal(step: Step, name: str, annotation: Any) -> TutorError:
    value, choices = step.options[name], _choices(annotation)
    words = [choice for choice in choices if isinstance(choice, str)]
    if words and isinstance(value, str):
        return UnknownNameError(name, value, words, f"for {step.name}")
    alternatives = _alternatives(annotation)
    wanted = " or ".join(_WORDS.get(each) or _type_text(each) for each in alternatives)
    message = f"The option {name} of {step.name} must be {wanted}, not {literal(value)}."
    if any(get_origin(each) is tuple for each in alternatives):
        message += ' Write a tuple in round brackets, as (1, 2) or ("word",): a list is a grid.'
    return TutorError(message)
