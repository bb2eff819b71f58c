"""The way in which a step is usually written, where its plugin supplies one."""

import ast
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from textwrap import dedent
from typing import Any

from tutor.engine.worker.plugins import host
from tutor.engine.worker.plugins.signature import parameters
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.runtime import channel


def usual_source(step: Bound, name_file: Callable[[Path], str]) -> str:
    """A technique's code for its options, or "". `name_file` gives the variable for a file."""
    if step.plugin.usual is None or step.shape == "fitted" or step.trained:
        return ""
    options = {
        name: name_file(value) if isinstance(value, Path) else value
        for name, value in _all_options(step).items()
    }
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
    return source


def usual_estimator(step: Bound, seed: int) -> Any:
    """A vectorizer's or model's plain object for its options, or None."""
    if step.plugin.usual is None:
        return None
    with channel.inside(step.name):
        made = step.plugin.usual(**_all_options(step))
    if made is None:
        return None
    return replace(step, function=lambda: made, options={}).estimator(seed)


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


def usual_function(step: Bound) -> Callable[[Any], Any] | None:
    """A technique's code as a function that can be tried against the plugin's own, or None."""
    names: dict[str, Any] = {"__package__": host.load_module(step.entry.source).__package__}

    def name_file(path: Path) -> str:
        names[name := f"FILE_{len(names)}"] = path
        return name

    if not (source := usual_source(step, name_file)):
        return None
    with channel.inside(step.name):
        *statements, last = map(ast.unparse, ast.parse(source).body)
        if step.shape == "word" and can_drop(last):
            last = f"({last}) or None"
        exec("\n".join(statements), names)
        function: Callable[[Any], Any] = eval(f"lambda {input_name(step)}: {last}", names)
    return function


def input_name(step: Bound) -> str:
    return "text" if step.shape == "tokenizer" else step.shape


def _all_options(step: Bound) -> dict[str, Any]:
    return {each.name: step.option(each.name) for each in parameters(step.plugin)}
