"""Makes a plugin of a learner's code: to run beside the library's, and to keep for the lab."""

import ast
import re
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from tutor import files
from tutor.course.format.lesson import Exercise, Lesson
from tutor.course.progress.logfile import make_private_folders
from tutor.engine.cache import Cache
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.syntax import parse_python
from tutor.errors import system_errors_explained
from tutor.settings import kept_plugins_dir

_NLTK_OFFLINE = """\
from tutor_plugins.techniques._nltk_data import offer_data_to_nltk

offer_data_to_nltk()"""


class PayoffRun:
    """An engine that has the learner's step. All that it computes is thrown away with it."""

    def __init__(self, engine: Engine, exercise: Exercise, code: str) -> None:
        assert exercise.payoff
        self._folder = TemporaryDirectory(prefix="text-tutor-", ignore_cleanup_errors=True)
        folder, kept = Path(self._folder.name), kept_path(exercise)
        plugin = folder / kept.name
        plugin.write_bytes(plugin_source(exercise, code).encode(errors="replace"))
        others = [path for path in engine.plugins if path != kept]
        self.engine = Engine([*others, plugin], Cache(folder / "results"), apart=folder)
        self.lesson = Lesson(
            id=exercise.payoff.question.id,
            title=exercise.title,
            blocks=(exercise.payoff.question,),
            path=exercise.source.path,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.close()
        self._folder.cleanup()


def kept_path(exercise: Exercise) -> Path:
    assert exercise.payoff
    return kept_plugins_dir() / f"{exercise.payoff.step}.py"


def keep(exercise: Exercise, code: str, engine: Engine | None = None) -> Path:
    """Saves the step where the lab and the commands find it. A running `engine` gets it at once."""
    path, source = kept_path(exercise), plugin_source(exercise, code).encode(errors="replace")
    with system_errors_explained():
        make_private_folders(path.parent)
        # The learner may have worked on the step that they kept before.
        if path.exists() and (earlier := path.read_bytes()) != source:
            copies = (path.with_name(f"{path.name}.{number}") for number in count(1))
            files.write(next(copy for copy in copies if not copy.exists()), [earlier])
    files.write(path, [source], replace=True)
    if engine:
        engine.add_plugin(path)
    return path


def plugin_source(exercise: Exercise, code: str) -> str:
    """The code has passed, so it can be parsed."""
    assert exercise.payoff
    statements = parse_python(code).body
    lines, futures = re.split(r"\r\n?|\n", code), []
    starts = [statement.lineno for statement in statements]
    for statement in statements:
        match statement:
            case ast.ImportFrom(module="__future__"):
                futures.append(ast.unparse(statement))
            case ast.Expr(ast.Call(ast.Name("print"))) if starts.count(statement.lineno) == 1:
                pass  # It tried the function out. A plugin that prints as it loads is reported.
            case _:
                continue
        for index in range(statement.lineno - 1, statement.end_lineno or statement.lineno):
            lines[index] = f"# {lines[index]}"
    body = [exercise.rubric.provided, "\n".join(lines), exercise.payoff.plugin]
    offline = _NLTK_OFFLINE if any("nltk" in part for part in body) else ""
    return "\n\n\n".join(part.rstrip() for part in (*futures, offline, *body) if part) + "\n"
