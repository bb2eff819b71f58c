"""The reference pages say what the code does. UPDATE_DOCS=1 rewrites the generated tables."""

import dataclasses
import inspect
import os
import re
from typing import get_args

import pytest
from msgspec.structs import replace

import tutor
from support import ROOT
from tutor import api, hooks, probe_api
from tutor.authoring.conformance import PluginChecker
from tutor.course.format import reader
from tutor.course.format.fields import EXPERIMENT_FIELDS
from tutor.course.format.lesson import Part
from tutor.course.kinds import KINDS, QuestionKind
from tutor.course.play.examples import specimen_of
from tutor.engine.model.manifest import STEP_KINDS
from tutor.engine.model.records import Arm, Data
from tutor.ui.render.plugins import in_order, role

DOCS = ROOT / "docs"


def table(header, rows):
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in [header, *rows]]
    lines.insert(1, " | ".join(["---"] * len(header)))
    return "\n".join(f"| {line} |" for line in lines)


def prose(text):
    return re.sub(r"(`[^`]*`)|<", lambda found: found[1] or r"\<", text)


def type_text(annotation):
    return re.sub(r"\b(\w+\.)+", "", inspect.formatannotation(annotation))


def hooks_table(_):
    found = [each for name, each in vars(hooks).items() if name.startswith("register_")]
    returned = (get_args(get_args(each.__annotations__["return"])[0])[0] for each in found)
    rows = [
        (f"`{hook.__name__}`", f"`{record.__name__}`", hook.__doc__)
        for hook, record in zip(found, returned, strict=True)
    ]
    return table(("Hook", "Returns a list of", "Use"), rows)


def default_text(field):
    if field.default_factory is not dataclasses.MISSING:
        return f"`{field.default_factory()!r}`"
    return "required" if field.default is dataclasses.MISSING else f"`{field.default!r}`"


def records(_):
    parts = []
    for record in filter(
        dataclasses.is_dataclass, map((vars(api) | vars(probe_api)).get, tutor.__all__)
    ):
        text = re.sub(r"(?m)^(\w+):", r"- `\1`:", inspect.getdoc(record)).replace("\n    ", "\n  ")
        fields = dataclasses.fields(record)
        rows = [(f"`{f.name}`", f"`{type_text(f.type)}`", default_text(f)) for f in fields]
        parts += [f"### {record.__name__}", text, table(("Field", "Type", "Default"), rows)]
    return "\n\n".join(parts)


def built_in_steps(manifest):
    return in_order([e for e in manifest.of_kind(*STEP_KINDS) if e.origin == "text-tutor"])


def option_row(option):
    default = "required" if option.default is None else f"`{option.default}`"
    return f"`{option.name}`", f"`{option.type}`", default, prose(option.help)


def steps(manifest):
    parts = []
    for entry in built_in_steps(manifest):
        parts += [f"### {entry.name}", f"A {role(entry)}. {prose(entry.summary)}"]
        rows = [option_row(option) for option in entry.options]
        parts += [table(("Option", "Type", "Default", "Meaning"), rows)] * bool(rows)
    return "\n\n".join(parts)


def probes(manifest, gives):
    rows = [
        (
            f"`{'a.' * each.per_arm}{each.name}{f'({each.signature})' * bool(each.signature)}`",
            prose(each.summary),
            each.needs,
        )
        for each in sorted(manifest.probes, key=lambda each: each.name)
        if each.gives == gives
    ]
    return table(("Probe", "Gives", "Needs"), rows)


def views(_):
    parts = []
    for view in (tutor.RunView, tutor.ArmView, tutor.DocumentsView):
        rows = []
        for name, member in vars(view).items():
            if not name.startswith("_"):
                given = list(inspect.signature(member).parameters)[1:] if callable(member) else None
                call = name if given is None else f"{name}({', '.join(given)})"
                rows.append((f"`{call}`", member.__doc__))
        parts += [f"### {view.__name__}", view.__doc__, table(("Member", "Gives"), rows)]
    return "\n\n".join(parts)


SECTIONS = {
    "views": views,
    "hooks": hooks_table,
    "records": records,
    "steps": steps,
    "values": lambda manifest: probes(manifest, "value"),
    "figures": lambda manifest: probes(manifest, "figure"),
}


@pytest.mark.parametrize("name", SECTIONS)
def test_the_reference_is_what_the_code_says(engine, name):
    path = DOCS / "reference.md"
    before, opening, rest = path.read_text().partition(f"<!-- {name} -->\n")
    written, closing, after = rest.partition("<!-- end -->")
    expected = f"\n{SECTIONS[name](engine.manifest())}\n\n"
    if os.environ.get("UPDATE_DOCS"):
        path.write_text(before + opening + expected + closing + after)
    else:
        assert written == expected, "run: UPDATE_DOCS=1 pytest tests/docs"


def test_every_built_in_option_and_probe_has_help(engine):
    manifest = engine.manifest()
    options = [(e.name, o) for e in built_in_steps(manifest) for o in e.options]
    assert not [(name, option.name) for name, option in options if not option.help]
    assert not [each.name for each in manifest.probes if not each.summary]


def section(page, heading):
    return re.search(rf"(?ms)^#+ {heading}\n(.*?)(?=^#+ |\Z)", (DOCS / page).read_text())[1]


def cells(text):
    rows = (re.split(r"(?<!\\)\|", line)[1:-1] for line in text.split("\n") if line.startswith("|"))
    return list(rows)[2:]


def named(text):
    """The names at the start of code spans, so that `explain.OUTCOME` is explain."""
    return set(re.findall(r"`([a-z][\w-]*)[^`]*`", text))


def first_column(page, heading):
    return named(" ".join(row[0] for row in cells(section(page, heading))))


def test_the_lesson_format_lists_the_fields_that_the_reader_takes():
    page = "lesson-format.md"
    assert first_column(page, "The header") == set(reader.HEADER_FIELDS)
    # The arms from d to g stand between "c..." and "h".
    assert first_column(page, "The experiment") | set("defg") == {*EXPERIMENT_FIELDS, "like"}
    explained_in_prose = {"let": "Prose", "unstable": "Results that depend on the seed"}
    assert first_column(page, "Asking") | {*explained_in_prose} == {
        *reader.QUESTION_FIELDS,
        *QuestionKind.__struct_fields__,
        "ask",
    }
    for field, heading in explained_in_prose.items():
        assert field in named(section(page, heading))
    assert set(reader.SHOW_FIELDS) - {"let"} <= named(section(page, "Showing"))
    for field in (*Data.__struct_fields__, *Arm.__struct_fields__):
        assert re.search(rf"`{field}`|{field} =", section(page, "The experiment")), field
    for field in Part.__struct_fields__:
        assert f"{field} =" in section(page, "Optional parts")


def test_the_lesson_format_lists_each_kind_with_its_fields():
    rows = cells(section("lesson-format.md", "Kinds"))
    listed = {row[0].strip(" `"): named(row[2]) - set(EXPERIMENT_FIELDS) for row in rows}
    common = set(QuestionKind.__struct_fields__)
    assert listed == {name: set(kind.__struct_fields__) - common for name, kind in KINDS.items()}


def test_the_tutorial_lists_the_shapes_and_the_checks_of_the_kit(engine):
    assert first_column("plugins.md", "A technique in one file") == set(get_args(api.Shape))
    manifest = engine.manifest()
    # No built-in step is stateless, so one stands in for that kind.
    stateless = replace(manifest.of_kind("vectorizer")[0], stateless=True)
    plugins = (*manifest.registered, stateless)
    checkers = (PluginChecker(engine, specimen_of(each, manifest)) for each in plugins)
    checks = {name for checker in checkers for name in checker.checks()}
    assert first_column("plugins.md", "The conformance kit") == checks
