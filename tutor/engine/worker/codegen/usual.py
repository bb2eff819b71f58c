"""The way in which a step is usually written, where its plugin supplies one."""

import ast
import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import dedent
from typing import Any

from tutor.engine.cache import Cache
from tutor.engine.export import copy_for_nltk
from tutor.engine.worker.codegen.copied.excerpts import used_names
from tutor.engine.worker.plugins import host
from tutor.engine.worker.plugins.signature import parameters
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.runtime import channel


def usual_source(
    step: Bound, name_file: Callable[[Path], str] = lambda _: "FILE", texts: Sequence[str] = ()
) -> str:
    """A step's code for its options, or "". `name_file` gives the variable for a file.

    `texts` are all that the code will be trained on, if that is known.
    """
    if step.plugin.usual is None:
        return ""
    if step.entry.kind != "technique" and not isinstance(_usual(step), str):
        return ""
    options = {
        name: name_file(value) if isinstance(value, Path) else value
        for name, value in _all_options(step).items()
    }
    if texts and "texts" in inspect.signature(step.plugin.usual).parameters:
        options["texts"] = texts
    if step.options:
        check_options(step)
    with channel.inside(step.name):
        source = step.plugin.usual(**options)
    if not isinstance(source, str | None):
        raise step.wrong_type(source, "Python code in a string, or None, from `usual`")
    with channel.inside(step.name):
        statements = ast.parse(source := dedent(source or "").strip()).body
    if statements and not isinstance(statements[-1], ast.Expr):
        raise step.wrong_type(source, "code that ends in an expression from `usual`")
    # The statements run once, where `texts` would be all the documents and not a training part.
    if step.trained and any(input_name(step) in used_names(each) for each in statements[:-1]):
        raise step.wrong_type(source, f"code that uses `{input_name(step)}` only in its last line")
    return source


def usual_object(step: Bound, seed: int) -> Any:
    """A vectorizer's or model's plain object for its options. None if it gives none, or code."""
    made = _usual(step)
    return None if made is None or isinstance(made, str) else _seeded(step, made, seed)


def usual_estimator(step: Bound, seed: int) -> Any:
    """The same, but code is run to make the object."""
    if not isinstance(_usual(step), str):
        return usual_object(step, seed)
    expression, names = _run_statements(step)
    with channel.inside(step.name):
        return _seeded(step, eval(expression, names), seed)


def without_downloads(source: str, nltk_data: Sequence[Path]) -> tuple[str, list[Path]]:
    """Takes out each line that downloads what the plugin ships. Gives those files too."""
    downloads = {f'nltk.download("{path.stem}")': path for path in nltk_data}
    lines = source.splitlines()
    shipped = [downloads[each] for each in lines if each in downloads]
    return "\n".join(each for each in lines if each not in downloads), shipped


def shipped_for_nltk(step: Bound) -> Sequence[Path]:
    return getattr(step.plugin, "nltk_data", ())


def check_options(step: Bound) -> None:
    """Calls the function once, since only it can refuse options that make no sense."""
    with channel.inside(step.name):
        if step.entry.kind != "technique":
            step.call()
        elif step.shape != "fitted" and not step.trained:
            step.call(["word"] if step.shape == "tokens" else "word")


def can_drop(expression: str) -> bool:
    """Whether a word step's expression may drop a word. One that may has None in it."""
    nodes = ast.walk(ast.parse(expression, mode="eval"))
    return any(isinstance(node, ast.Constant) and node.value is None for node in nodes)


def usual_function(step: Bound) -> Callable[..., Any] | None:
    """A technique's code as a function that can be tried against the plugin's own, or None."""
    expression, names = _run_statements(step)
    if not expression:
        return None
    with channel.inside(step.name):
        if step.shape in ("word", "fitted") and can_drop(expression):
            expression = f"({expression}) or None"
        function: Callable[..., Any] = eval(f"lambda {input_name(step)}: {expression}", names)
    return function


def input_name(step: Bound) -> str:
    if step.trained:
        return "texts" if step.shape == "tokenizer" else "documents"
    return {"tokenizer": "text", "fitted": "word, counts"}.get(step.shape, step.shape)


def _run_statements(step: Bound) -> tuple[str, dict[str, Any]]:
    """Gives the expression that ends the step's code, or "", and the names that it may use."""
    names: dict[str, Any] = {"__package__": host.load_module(step.entry.source).__package__}

    def name_file(path: Path) -> str:
        names[name := f"FILE_{len(names)}"] = path
        return name

    source, shipped = without_downloads(usual_source(step, name_file), shipped_for_nltk(step))
    if not source:
        return "", names
    for path in shipped:
        import nltk

        nltk.data.path.insert(0, str(copy_for_nltk(path, Cache.personal().folder)))
    with channel.inside(step.name):
        *statements, last = map(ast.unparse, ast.parse(source).body)
        exec("\n".join(statements), names)
    return last, names


def _usual(step: Bound) -> Any:
    if step.plugin.usual is None:
        return None
    with channel.inside(step.name):
        return step.plugin.usual(**_all_options(step))


def _seeded(step: Bound, made: Any, seed: int) -> Any:
    return replace(step, function=lambda: made, options={}).estimator(seed)


def _all_options(step: Bound) -> dict[str, Any]:
    return {each.name: step.option(each.name) for each in parameters(step.plugin)}
