"""Writes a plugin or a lesson that works as it stands, for its author to change."""

import keyword
import os
import re
import shutil
import symtable
from collections.abc import Iterator, Mapping
from pathlib import Path

from tutor.api import Corpus
from tutor.course.format.catalogue import Catalogue
from tutor.course.play.examples import Specimen
from tutor.data.library.export import json_lines
from tutor.engine.model.manifest import STEP_KINDS, Manifest, PluginInfo, PluginKind
from tutor.errors import TutorError, UnknownNameError
from tutor.files import ExistsError, write

SHAPES: dict[PluginKind, tuple[str, ...]] = {
    "technique": (
        "word",
        "text",
        "tokenizer",
        "tokens",
        "fitted",
        "trained-tokenizer",
        "trained-tokens",
    ),
    "vectorizer": ("text", "tokens", "matrix", "columns", "stateless"),
    "model": ("",),
    "dataset": ("",),
    "lessons": ("",),
    "probe": ("",),
}
"""The shapes that each kind has a template for, the default first."""
LONGEST_NAME = 40
_TEMPLATES = Path(__file__).parent / "templates"
_SCORING_FOLLOWS = "\n# With labels:\n"
_TEST_FOLLOWS = "\n# Its test:\n"


def new_lesson(path: Path, manifest: Manifest) -> Path:
    path = path if path.suffix == ".md" else Path(f"{path}.md")
    _check_lesson_name(path, manifest)
    values = {"TITLE": _title(path.stem), "LESSON": path.stem.replace(" ", "-")}
    _write(path, {Path(): _filled("lesson.md", values)})
    return path


def new_data_lesson(folder: Path, corpus: Corpus, manifest: Manifest, *, scored: bool) -> Path:
    """A folder with the lesson and its data. Other columns stay behind, as they may name people."""
    folder = folder.with_suffix("") if folder.suffix == ".md" else folder
    lesson = Path(f"{folder.name}.md")
    _check_lesson_name(lesson, manifest)
    values = {"TITLE": _title(folder.name), "LABEL": "none" if corpus.labels is None else "label"}
    text, _, scoring = _filled("data-lesson.md", values).partition(_SCORING_FOLLOWS)
    data = b"".join(json_lines(Corpus(corpus.texts, corpus.labels))).decode()
    _write(folder, {lesson: f"{text}\n{scoring}" if scored else text, Path("data.jsonl"): data})
    return folder


def _check_lesson_name(path: Path, manifest: Manifest) -> None:
    if not re.fullmatch(r"[^\W_][\w .-]{0,79}", path.stem) or path.stem.upper() == "README":
        raise TutorError(f"'{path.stem}' cannot name a lesson. Use one such as 30-my-topic.")
    for item in Catalogue(manifest).items:
        if item.header.id == path.stem:
            raise TutorError(
                f"There is a lesson {path.stem} already, in {item.path}, and the two would share "
                "their progress. Choose another name."
            )


def new_plugin(path: Path, kind: PluginKind, shape: str, manifest: Manifest) -> str:
    """Writes a package or, for a path that ends in .py, one file. Gives the plugin's name."""
    single = path.suffix == ".py"
    name = _step_name(path.stem if single else path.name, kind, manifest)
    if shape and not SHAPES[kind][0]:
        raise TutorError(f"--shape is for techniques and vectorizers, not for --kind {kind}.")
    if (shape := shape or SHAPES[kind][0]) not in SHAPES[kind]:
        raise UnknownNameError("shape", shape, SHAPES[kind], f"for a {kind}")
    if single and kind == "lessons":
        raise TutorError(f"A lesson pack is a folder. Leave out the .py: new plugin {path.stem}")
    slug = name.lower().replace("_", "-").strip("-")
    values = {
        "NAME": name,
        "MODULE": f"text_tutor_{name.lower()}",
        "DISTRIBUTION": f"text-tutor-{slug}",
        "TITLE": _title(name),
        "PACK": name if kind == "lessons" else f"{name}_lessons",
        "LESSON": f"{slug}-lesson",
        "IMPORT": "",
        "TEST": "",
    }
    package, files = Path("src", values["MODULE"]), {}
    if kind != "lessons":
        template = f"{kind}-{shape}.py" if shape else f"{kind}.py"
        if name in _global_names(template):
            raise TutorError(f"The plugin's own code needs the name {name}. Choose another.")
        code, _, test = _filled(template, values).partition(_TEST_FOLLOWS)
        if single:
            _write(path, {Path(): code})
            return name
        files[package / "plugin.py"] = code
        values["IMPORT"] = f"from {values['MODULE']}.plugin import {name}\n"
        values["TEST"] = f"\n\n{test}"
        if name.startswith("test"):
            values["TEST"] += f"\n\n{name}.__test__ = False  # pytest would take it for a test.\n"
    files |= {
        Path("pyproject.toml"): _filled("pyproject.toml", values),
        Path("README.md"): _filled("README.md", values),
        package / "__init__.py": _filled("pack.py", values),
        package / "lessons" / f"{values['LESSON']}.md": _lesson(kind, shape, values),
        Path("tests", f"test_{name.lower()}.py"): _filled("test.py", values).rstrip() + "\n",
    }
    _write(path, files)
    return name


def _step_name(given: str, kind: PluginKind, manifest: Manifest) -> str:
    name = given.replace("-", "_")
    if not re.fullmatch(rf"[A-Za-z][A-Za-z0-9_]{{0,{LONGEST_NAME - 1}}}", name):
        raise TutorError(
            f"'{given}' cannot name a plugin. Start with a letter, and use up to {LONGEST_NAME} "
            "letters, digits, hyphens and underscores, as in my-step."
        )
    if keyword.iskeyword(name):
        raise TutorError(f"{name} is a Python keyword, so no function can have that name.")
    for rival in manifest.of_kind(*(STEP_KINDS if kind in STEP_KINDS else [kind])):
        if rival.name == name:
            raise TutorError(
                f"There is a plugin {name} already, from {rival.origin}, and with two of one name "
                f"neither is used. Choose another, such as my_{name}."
            )
    return name


def _global_names(template: str) -> set[str]:
    """The names that a function of the same name would hide from the template's code."""

    def names(table: symtable.SymbolTable) -> Iterator[str]:
        yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())
        for child in table.get_children():
            yield from names(child)

    source = _filled("test.py", {"IMPORT": "", "TEST": ""}) + _filled(template, {})
    return set(names(symtable.symtable(source, template, "exec")))


def _lesson(kind: PluginKind, shape: str, values: Mapping[str, str]) -> str:
    if kind == "lessons":
        return _filled("lesson.md", values)
    if kind in STEP_KINDS:
        shape = "text" if shape == "stateless" else shape.removeprefix("trained-")
        entry = PluginInfo(
            name=values["NAME"], kind=kind, shape=shape, origin="", source="", digest=""
        )
        specimen = Specimen(entry)
        arms = {"A": specimen.baseline(), "B": specimen.pipeline(), "MODEL": specimen.model}
        arms["DATA"] = f'{{ name = "{specimen.dataset}", sample = 1000 }}'
        return _filled("step-lesson.md", {**values, **arms})
    return _filled(f"{kind}-lesson.md", values)


def _title(name: str) -> str:
    words = re.sub(r"[-_ ]+", " ", re.sub(r"^\d+[-_ ]+(?=.)", "", name)).strip()
    return words[:1].upper() + words[1:]


def _filled(template: str, values: Mapping[str, str]) -> str:
    text = (_TEMPLATES / f"{template}.tmpl").read_text(encoding="utf-8")
    return re.sub(r"__([A-Z]+)__", lambda match: values.get(match[1], match[0]), text)


def _write(top: Path, files: Mapping[Path, str]) -> None:
    """Makes the new file or folder `top`. If that fails, nothing is left behind."""
    is_folder = Path() not in files
    try:
        if os.path.lexists(top):
            raise ExistsError(
                top, f"{top} is there already, and is left as it is. Choose another name."
            )
        top.parent.mkdir(parents=True, exist_ok=True)
        if is_folder:
            top.mkdir()
        try:
            for path, text in files.items():
                (top / path).parent.mkdir(parents=True, exist_ok=True)
                write(top / path, [text.encode()], access="usual")
        except (OSError, TutorError):
            if is_folder:
                shutil.rmtree(top)
            raise
    except OSError as error:
        raise TutorError(f"Cannot write {top}: {error.strerror}.") from None
