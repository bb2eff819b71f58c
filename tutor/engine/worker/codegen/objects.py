"""Writes values, and the estimators that plugins build, as the expressions that make them."""

import ast
import inspect
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen.copying import Copier
from tutor.engine.worker.codegen.expressions import Brackets, Expression, call, dict_of, list_of
from tutor.engine.worker.codegen.page import NotExportableError
from tutor.engine.worker.codegen.usual import shipped_for_nltk, usual_object, usual_source
from tutor.engine.worker.plugins import host
from tutor.engine.worker.plugins.steps import Bound

_LONGEST_LITERAL = 400
"""Past this, the code that builds a value is easier to read than the value."""


def is_plain(value: object) -> bool:
    """Whether its `repr` makes it again."""
    if type(value) in (tuple, list):
        return all(map(is_plain, value))  # type: ignore[call-overload]
    if type(value) is float:
        return math.isfinite(value)
    return value is None or type(value) in (bool, int, str, bytes)


def _defaults(estimator: Any) -> dict[str, Any]:
    return {n: each.default for n, each in inspect.signature(type(estimator)).parameters.items()}


def _settings(estimator: Any) -> dict[str, Any]:
    """Its parameters that are not at their defaults, in the order of its signature."""
    given, defaults = estimator.get_params(deep=False), _defaults(estimator)
    names = [*(name for name in defaults if name in given), *sorted(given.keys() - defaults)]
    return {n: given[n] for n in names if n not in defaults or repr(given[n]) != repr(defaults[n])}


def can_write(copier: Copier, value: Any) -> bool:
    if is_plain(value):
        return len(repr(value)) <= _LONGEST_LITERAL
    if isinstance(value, BaseEstimator):
        rebuilt = type(value)(**value.get_params(deep=False))
        same = vars(rebuilt).keys() == vars(value).keys()
        return same and all(can_write(copier, v) for v in [type(value), *_settings(value).values()])
    if type(value) in (tuple, list, dict):
        parts = [*value.items()] if isinstance(value, dict) else value
        return len(parts) <= 20 and all(can_write(copier, each) for each in parts)
    return isinstance(value, Path) or (callable(value) and copier.home(value) is not None)


def write(copier: Copier, value: Any, overrides: Mapping[str, Expression] = {}) -> Expression:
    """For an estimator, an override replaces a parameter; an empty one leaves its default."""
    if is_plain(value):
        return literal(value)
    if isinstance(value, float):
        return f'float("{value}")'
    if isinstance(value, Path):
        return copier.file(value)
    if isinstance(value, dict):
        return dict_of((str(write(copier, k)), write(copier, v)) for k, v in value.items())
    if isinstance(value, list | set | tuple):
        items = [write(copier, each) for each in value]
        if isinstance(value, tuple):
            return replace(call("", *items), closing=",)" if len(items) == 1 else ")")
        return (
            list_of(items)
            if isinstance(value, list)
            else call("set", list_of(sorted(map(str, items))))
        )
    if isinstance(value, BaseEstimator):
        settings = {name: write(copier, each) for name, each in _settings(value).items()}
        if (swept := copier.spelled_out) in _defaults(value) and is_plain(getattr(value, swept)):
            given = settings | {swept: literal(getattr(value, swept))}
            settings = {name: given[name] for name in [*_defaults(value), *given] if name in given}
        kept = {name: each for name, each in {**settings, **overrides}.items() if each}
        defaults = {f"{n}=": literal(v) for n, v in _defaults(value).items() if is_plain(v)}
        return replace(call(str(write(copier, type(value))), **kept), defaults=defaults)
    home = copier.home(value)
    return copier.name(*home) if home else repr(value)


def function_name(copier: Copier, step: Bound) -> str:
    """What the program calls the step's own function."""
    home = copier.home(step.function, host.load_module(step.entry.source))
    if home:
        return copier.name(*home)
    owner = getattr(step.function, "__objclass__", None)
    if owner and owner.__module__ == "builtins":
        return step.function.__qualname__
    raise NotExportableError("its function is not at the top level of a module. Move it there")


def spelling(copier: Copier, step: Bound, texts: Sequence[str] = ()) -> str:
    """The expression by which a step is usually written, or "" if it offers none."""
    module = host.load_module(step.entry.source)
    if module.__name__ in copier.apart:
        return ""
    source = usual_source(step, copier.file, texts)
    return copier.spelling(module, source, shipped_for_nltk(step)) if source else ""


def options(copier: Copier, step: Bound) -> dict[str, Expression]:
    return {name: write(copier, value) for name, value in step.options.items()}


def _parts(estimator: Any) -> list[Any]:
    parts = [each for _, each in estimator.steps] if type(estimator) is Pipeline else [estimator]
    return [each for each in parts if each not in (None, "passthrough")]


def _spelled_stages(expression: str) -> list[Expression]:
    """A pipeline is taken apart, since only its first stage is fitted on a separate corpus."""
    match ast.parse(expression, mode="eval").body:
        case ast.Call(ast.Name(id="make_pipeline"), parts, keywords=[]):
            if not any(isinstance(each, ast.Starred) for each in parts):
                return [str(ast.get_source_segment(expression, each)) for each in parts]
    return [expression]


def stages(
    copier: Copier,
    step: Bound,
    seed: int,
    overrides: Mapping[str, Expression] = {},
    texts: Sequence[str] = (),
) -> list[Expression]:
    """The step as stages of a pipeline. The overrides are parameters of the first."""
    if not overrides and (spelled := spelling(copier, step, texts)):
        return _spelled_stages(spelled.replace("random_state=None", f"random_state={seed}"))
    made = step.estimator(seed)
    for version in (usual_object(step, seed), made):
        parts = _parts(version)
        if parts and all(isinstance(e, BaseEstimator) and can_write(copier, e) for e in parts):
            return [write(copier, parts[0], overrides), *(write(copier, e) for e in parts[1:])]
    built: Brackets = call(function_name(copier, step), **options(copier, step))
    unseeded = step.call().get_params() if hasattr(made, "get_params") else {}
    settings: dict[str, Expression] = {
        name: str(seed)
        for name, value in unseeded.items()
        if name.endswith("random_state") and value is None
    }
    for name, value in overrides.items():
        key = f"{made.steps[0][0]}__{name}" if type(made) is Pipeline else name
        settings[key] = value or literal(_defaults(parts[0])[name])
    if settings:
        built = call(f"{built}.set_params", **settings)
    return [built if isinstance(made, BaseEstimator) else call(copier.helper("Adapter"), built)]
