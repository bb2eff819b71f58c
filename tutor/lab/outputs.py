"""The three things that the lab writes. Each blocks, and says in words what it wrote."""

import shlex
from collections.abc import Callable
from pathlib import Path

from tutor.engine.client.scheduler import Engine
from tutor.engine.export import program, results
from tutor.engine.model.studies import Study
from tutor.lab.lesson_file import save_questions

StudyWriter = Callable[[Engine, Study, Path, bool], str]
"""The flag allows overwriting. Without it, a file that is in the way raises ExistsError."""


def save_code(engine: Engine, study: Study, path: Path, replace: bool) -> str:
    script, *others = program.save(engine, study, path, replace)
    beside = f", with {', '.join(each.name for each in others)} beside it" if others else ""
    return f"Saved {script}{beside}. Run it with: python {shlex.quote(str(script))}"


def save_results(engine: Engine, study: Study, path: Path, replace: bool) -> str:
    results.save(engine, study, path, replace)
    return f"Saved the results as {path}."


def save_lesson(engine: Engine, study: Study, path: Path, replace: bool) -> str:
    """It only ever adds to a file, so there is nothing to replace."""
    names = save_questions(engine, study, path)
    quoted = ", ".join(f"'{name}'" for name in names)
    return f"Added {quoted} to {path}. Play it with: text-tutor learn {shlex.quote(str(path))}"
