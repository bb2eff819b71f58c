"""The way in which a step is usually written, where its plugin supplies one."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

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
    with channel.inside(step.name):
        if step.options:
            # Only the function itself refuses options that make no sense.
            step.call(["word"] if step.shape == "tokens" else "word")
        source = step.plugin.usual(**options)
    if not isinstance(source, str | None):
        raise step.wrong_type(source, "Python code in a string, or None, from `usual`")
    return (source or "").strip()


def usual_estimator(step: Bound, seed: int) -> Any:
    """A vectorizer's or model's plain object for its options, or None."""
    if step.plugin.usual is None:
        return None
    with channel.inside(step.name):
        made = step.plugin.usual(**_all_options(step))
    if made is None:
        return None
    return replace(step, function=lambda: made, options={}).estimator(seed)


def _all_options(step: Bound) -> dict[str, Any]:
    return {each.name: step.option(each.name) for each in parameters(step.plugin)}
