"""The things that the lab writes. Each blocks, and says in words what it wrote."""

import os
import re
import shlex
from collections.abc import Callable, Collection, Iterator
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from tutor import files
from tutor.authoring.check import LessonChecker
from tutor.course.format.fields import LETTERS
from tutor.course.format.lesson import Question
from tutor.course.format.reader import FORMAT, read_lesson
from tutor.course.format.source import read_source, table
from tutor.course.play.access import named_files, permit
from tutor.course.play.lint import jobs_of
from tutor.engine.client.scheduler import Engine
from tutor.engine.export import documents, program, report, results
from tutor.engine.model.records import Data, Job
from tutor.engine.model.studies import Study
from tutor.errors import TutorError
from tutor.lab.bench import anchored
from tutor.lab.run import questions
from tutor.wording import counted

_ESCAPED = re.compile('["\\\\\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]')
StudyWriter = Callable[[Engine, Study, Path, bool], str]
"""The flag allows overwriting. Without it, a file that is in the way raises ExistsError."""


def save_code(engine: Engine, study: Study, path: Path, replace: bool) -> str:
    saved = program.save(engine, study, path, replace)
    command = f"python {shlex.quote(str(saved.path))}"
    return f"Saved {saved}. It needs {', '.join(saved.needs)}. Run it with: {command}"


def save_results(engine: Engine, study: Study, path: Path, replace: bool) -> str:
    """A name with no ending is a folder, for a whole report."""
    if not path.suffix:
        return save_report(engine, study, path, replace)
    results.save(engine, study, path, replace)
    return f"Saved the results as {path}."


def save_report(engine: Engine, study: Study, path: Path, replace: bool) -> str:
    report.check_target(engine, study, path, replace)
    return report.write(engine, study, engine.run(report.job(study)), path, replace)


def save_mistakes(query: str, engine: Engine, study: Study, path: Path, replace: bool) -> str:
    """Those of the study's first pipeline that fit the query."""
    probe = documents.mistakes_probe(query)
    job = Job(study.experiment, (probe,))
    documents.check_target(engine, job, path, replace)
    page = documents.mistakes_in(engine.run(job), probe)
    if query and not page.found:
        why = page.problem or f"No mistake fits the search '{query}'."
        raise TutorError(f"Nothing was saved. {why}")
    documents.write(path, documents.mistake_rows(page), replace)
    return f"Saved {counted(page.found, 'mistake')} as {path}."


def save_labels(new: Data, engine: Engine, study: Study, path: Path, replace: bool) -> str:
    """Trains the study's first pipeline on all its data, and labels the new documents."""
    job = documents.labelling_job(engine, study.experiment, new)
    documents.check_target(engine, job, path, replace)
    found = documents.labels_in(engine.run(job))
    documents.write(path, documents.label_rows(found), replace)
    return f"{found} Saved as {path}."


def save_lesson(engine: Engine, study: Study, path: Path, replace: bool) -> str:
    """It only ever adds to a file, so there is nothing to replace."""
    names = save_questions(engine, study, path)
    quoted = ", ".join(f"'{name}'" for name in names)
    return f"Added {quoted} to {path}. Play it with: text-tutor learn {shlex.quote(str(path))}"


def save_questions(engine: Engine, study: Study, path: Path) -> list[str]:
    """Starts a lesson, or adds to one, if it passes its check. Gives the new questions' ids."""
    if path.suffix != ".md":
        raise TutorError(f"A lesson's name ends in .md, as in {path.stem or 'lesson'}.md.")
    if len(study.experiment.arms) > len(LETTERS):
        raise TutorError(f"A lesson's question has at most {len(LETTERS)} pipelines.")
    text, inherited, taken = _opening(path)
    experiment = anchored(study.experiment, engine.manifest(), path.parent.absolute())
    new, asked = [], questions(replace(study, experiment=experiment))
    for question in asked:
        names = (f"{question.id}-{n}" if n > 1 else question.id for n in count(1))
        new.append(next(name for name in names if name not in taken))
        text += _as_text(replace(question, id=new[-1]), inherited)
    manifest = engine.manifest()
    chosen = named_files((job for each in asked for job in jobs_of(each, manifest)), manifest)
    checker = LessonChecker(engine, seeds=1, variants=0, allowed=[file.real for file in chosen])
    # Beside the lesson, where the files that it names are found.
    trial = path.with_name(f".{os.urandom(6).hex()}.md")
    try:
        files.put_in_place(trial, [text.encode()], files.PRIVATE_MODE, replace=False)
    except OSError as error:
        raise TutorError(f"Cannot write {path}: {error.strerror}.") from None
    try:
        for name in new:
            for flaw in checker.check(trial, name).flaws:
                raise TutorError(f"Not saved, as {path.name} would fail its check. {flaw.message}")
    finally:
        trial.unlink()
    # A lesson is written to be shared. It names its data, and holds none of a file's documents.
    files.write(path, [text.encode()], replace=bool(taken), access="usual")
    permit(path.absolute(), chosen)
    return new


def _toml(value: Any) -> str:
    if isinstance(value, str):
        if '"' in value and "'" not in value and value.isprintable():
            return f"'{value}'"
        return '"' + _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", value) + '"'
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if value is None:
        raise TutorError("A lesson file has no way to write None. Leave that value out.")
    return str(value).lower()


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _toml(name)


def _short(record: msgspec.Struct, main: str) -> Any:
    fields = msgspec.to_builtins(record)
    return fields[main] if list(fields) == [main] else fields


def _fields(question: Question, inherited: Collection[str]) -> Iterator[tuple[str, Any]]:
    """Every setting is spelt out, so that the lesson's defaults change nothing."""
    experiment = question.experiment
    yield "id", question.id
    yield from msgspec.to_builtins(question.kind).items()
    yield "data", _short(experiment.data, "name")
    if experiment.test_data or "test_data" in inherited:
        yield "test_data", _short(experiment.test_data, "name") if experiment.test_data else False
    yield from zip(LETTERS, (_short(arm, "pipeline") for arm in experiment.arms), strict=False)
    yield from ((name, False) for name in LETTERS[len(experiment.arms) :] if name in inherited)
    for name in ("model", "split", "metric", "fit_on", "seed", "duplicates"):
        yield name, getattr(experiment, name)
    if experiment.positive:
        yield "positive", experiment.positive
    for name in ("question", "show", "details", "unstable"):
        if value := getattr(question, name):
            yield name, value
    yield from ((f"explain.{key}", text) for key, text in question.explain.items())


def _as_text(question: Question, inherited: Collection[str]) -> str:
    lines = "".join(f"{name} = {_toml(value)}\n" for name, value in _fields(question, inherited))
    return f"\n```predict\n{lines}```\n"


def _opening(path: Path) -> tuple[str, Collection[str], list[str]]:
    """What comes before the new blocks, the defaults that they would inherit, and the ids taken."""
    if not os.path.lexists(path):
        title = re.sub(r"[-_]+", " ", path.stem).strip().capitalize() or "From the lab"
        return f"+++\nformat = {FORMAT}\ntitle = {_toml(title)}\nminutes = 2\n+++\n", (), []
    blocks = read_lesson(path).blocks
    text = path.read_bytes().decode()
    if not text.endswith("\n"):
        text += "\n"
    if blocks[-1].part:
        text += "\n```part\n```\n"  # Ends the part, so that the new blocks do not need its data.
    return text, table(read_source(path)[0]).get("defaults", {}), [block.id for block in blocks]
