"""A study as code: a snippet, or a program to print or to save with the files that it needs."""

import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace as changed

from tutor import files
from tutor.data.library.export import corpus_from_probe, json_lines
from tutor.data.library.kept import kept
from tutor.engine.client.scheduler import Engine
from tutor.engine.digest import digest, walk
from tutor.engine.export import (
    NLTK_FOLDER,
    SCRIPT_NAME,
    Attachment,
    Program,
    copy_name,
    make_nltk_folders,
    offer_to_nltk,
)
from tutor.engine.inputs import MAX_ARMS, input_paths
from tutor.engine.locate import locate
from tutor.engine.model.records import Data, Experiment, Job
from tutor.engine.model.studies import Study, as_study
from tutor.engine.model.syntax import Step, literal
from tutor.engine.used import Used, used_digest
from tutor.errors import TutorError
from tutor.files import current_folder, user_path
from tutor.safe import printable

_LIBRARIES = ("sklearn", "nltk", "numpy", "scipy", "joblib", "regex")


class SavedProgram(NamedTuple):
    path: Path
    beside: list[Path]
    """The files and folders that were saved with it."""
    needs: tuple[str, ...]

    def __str__(self) -> str:
        names = ", ".join(each.name for each in self.beside)
        return f"{self.path}, with {names} beside it" if names else str(self.path)


def _program(engine: Engine, study: Study | Experiment, copies: str) -> tuple[Program, Used]:
    study = as_study(study)
    arms = study.experiment.arms
    # Each point of a sweep becomes arms of its own.
    every = [changed(arm, changes=arm.changes | each) for each in study.changes for arm in arms]
    if not 1 <= len(every) <= MAX_ARMS:
        raise TutorError(
            f"A program holds from 1 to {MAX_ARMS} pipelines, and this would have {len(every)}."
        )
    options = {"scored": study.scored, "group": len(arms), "copies": copies}
    options["per_class"] = study.per_class
    options["ranked"] = study.kind == "rank"
    return _ask(engine, changed(study.experiment, arms=tuple(every)), "program", options)


def _ask(
    engine: Engine, experiment: Experiment, name: str, options: dict[str, Any]
) -> tuple[Program, Used]:
    place = digest(current_folder(), user_path("~"), sorted(engine.manifest().stamps), kept())
    probe = str(Step(name, options | {"place": place}))
    result = engine.run(Job(experiment, (probe,)))
    return msgspec.convert(result.value(probe), Program), result.used


def _data_lines(engine: Engine, data: Data) -> Iterator[bytes]:
    return json_lines(
        corpus_from_probe(engine.run(Job(Experiment(data), ("corpus",))).value("corpus"))
    )


def snippet(engine: Engine, study: Study | Experiment) -> Program:
    """The few lines that a person would write. Given the data, they print the figures."""
    study, folder = as_study(study), engine.cache.folder.absolute()
    options: dict[str, Any] = {"scored": study.scored, "copies": str(folder)}
    options["question"] = study.is_question
    if study.values:
        options |= {"over": study.over, "values": literal(list(study.values))}
    if study.probes:
        options["probes"] = literal(list(study.probes))
    found, _ = _ask(engine, study.experiment, "snippet", options)
    offer_to_nltk(found, folder)
    if found.variables:
        # If the cache cannot be written, the full program still shows how they are chosen.
        with suppress(OSError, TutorError):
            path = _keep_variables(found, folder)
            found = changed(found, given=f"{found.given} They are in {printable(str(path))}")
    return found


def _keep_variables(snippet: Program, folder: Path) -> Path:
    contents = msgspec.json.encode(snippet.variables)
    path = folder / f"data-{digest(contents.decode())[:16]}.json"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    files.write(path, [contents], replace=True)
    return path


def script(engine: Engine, study: Study | Experiment) -> str:
    return printed(engine, study).source


def printed(engine: Engine, study: Study | Experiment) -> Program:
    """A program that runs as it is on this machine.

    Data that plain Python cannot read is copied into the cache for it.
    """
    folder = engine.cache.folder.absolute()
    program, used = _program(engine, study, str(folder))
    offer_to_nltk(program, folder)
    for data in filter(None, (each.data for each in program.attachments)):
        copy = folder / copy_name(data, engine.manifest())
        # A plugin's dataset also depends on the files that the plugin reads.
        entry = locate(data, engine.manifest()).entry
        own = {source: used[source] for source in used if entry and source == entry.source}
        key, version = digest("copy", copy.name), memoryview(used_digest(own).encode())
        if engine.recompute or not copy.exists() or engine.cache.get(key) != version:
            lines = _data_lines(engine, data)
            # Without the copy, the program says which command writes the data.
            with suppress(OSError, TutorError):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                files.write(copy, lines, replace=True)
                engine.cache.put(key, version)
        engine.cache.touch(copy.name)
    return program


def _contents(engine: Engine, attachment: Attachment) -> Iterator[tuple[Path, bytes]]:
    if attachment.data:
        yield Path(attachment.name), b"".join(_data_lines(engine, attachment.data))
        return
    top = Path(attachment.path)
    for path in walk(top):
        if path.is_file():
            yield Path(attachment.name) / path.relative_to(top), path.read_bytes()


def save(
    engine: Engine,
    study: Study | Experiment,
    target: Path,
    replace: bool = False,
    reserved: Collection[str] = (),
) -> SavedProgram:
    """Writes the program and its files into a folder, or as NAME.py with the files beside it.

    If one of them would be overwritten, none is written. `reserved` are the names, in lower case,
    of other files that the caller will write beside them.
    """
    target = user_path(target)
    path = target if target.suffix == ".py" else target / SCRIPT_NAME
    program, _ = _program(engine, study, "")
    if path.stem in (*sys.stdlib_module_names, *_LIBRARIES, *program.needs):
        raise TutorError(
            f"A program called {path.name} would hide the module {path.stem}. Use another name."
        )
    for attachment in program.attachments:
        if attachment.name.casefold() in reserved:
            raise TutorError(
                f"The program needs a copy of your file {attachment.name}, but another file in "
                f"{path.parent} will have that name. Rename yours."
            )
    inputs = input_paths(as_study(study).job(), engine.manifest())
    try:
        contents = {path: program.source.encode()}
        for attachment in program.attachments:
            contents |= {path.parent / name: data for name, data in _contents(engine, attachment)}
        new = {
            each: data
            for each, data in contents.items()
            if not (each.is_file() and each.read_bytes() == data)
        }
        for each in new:
            files.check_free(each, replace=replace, inputs=inputs)
        if any(each.name.startswith(f"{NLTK_FOLDER}/") for each in program.attachments):
            make_nltk_folders(path.parent)
        # The program goes last, so that it never stands without its files.
        for each, data in reversed(new.items()):
            each.parent.mkdir(parents=True, exist_ok=True)
            files.write(each, [data], replace=replace)
    except OSError as error:
        raise TutorError(f"Cannot save to {target}: {error.filename}: {error.strerror}.") from None
    beside = dict.fromkeys(path.parent / Path(each.name).parts[0] for each in program.attachments)
    return SavedProgram(path, list(beside), program.needs)
