"""A plugin's probe, from its scaffold to its exported values, and when it goes wrong."""

import json

import pytest
from sklearn.feature_extraction.text import CountVectorizer

from support.files import csv_rows
from support.jobs import answer, corpus, job
from tutor.authoring.conformance import PluginChecker
from tutor.course.play.access import named_files
from tutor.course.play.examples import specimen_of
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Data
from tutor.errors import TutorError

HEAD = "import os, time\nfrom pathlib import Path\nimport tutor\nfrom tutor import *\n"


def plugin(path, body, declared='"nothing"', name="mine", arguments="", returns="Value"):
    path.write_text(
        f"{HEAD}def {name}(arm{arguments}) -> {returns}:\n    {body}\n"
        f"@hookimpl\ndef register_probes():\n    return [Probe({name}, {declared})]\n"
    )
    return path


@pytest.mark.slow
def test_the_scaffold_passes_check_and_exports_scikit_learns_figure(cli, engine, tmp_path):
    cli("new", "plugin", "short", "--kind", "probe", cwd=tmp_path)
    assert "no flaws" in cli("check", "short/", cwd=tmp_path).stdout
    assert "short" in cli("plugins", "--plugin", "short", cwd=tmp_path).stdout
    texts, _ = corpus(engine, Data("pros_cons", sample=100))
    expected = 100 * (CountVectorizer().fit_transform(texts).getnnz(axis=1) <= 3).mean()
    given = ("--data", "pros_cons", "--sample", 100, "--plugin", "short", "--probe", "a.short")
    study = ("compare", "lowercase | count", "count", *given)
    assert "a.short: " in cli(*study, "--output", "out.csv", cwd=tmp_path).stdout
    found = json.loads(cli(*study, "--json", cwd=tmp_path).stdout)
    assert found["probes"] == {"a.short": pytest.approx(expected)}
    row, _ = csv_rows(tmp_path / "out.csv")
    assert float(row["probe a.short"]) == pytest.approx(expected)
    assert "- `a.short`: " in cli(*study, "--format", "markdown", cwd=tmp_path).stdout


def test_a_sweep_asks_at_each_value(cli):
    sweep = ("sweep", "count", "--data", "pros_cons", "--over", "sample", "--values", "50,80")
    points = json.loads(cli(*sweep, "--probe", "size", "--json").stdout)["points"]
    assert [point["probes"] for point in points] == [{"size": 50}, {"size": 80}]


@pytest.mark.parametrize(
    ("body", "declared", "flaw"),
    [
        ("return decimal(arm.scores[0])", '"features"', 'Declare "splits"'),
        ("return whole(arm.seed)", '"nothing", seed=False', "Remove seed=False"),
        ("return whole(7)", '"nothing", unit="fraction"', 'declares unit="fraction"'),
        ("return whole(time.time_ns())", '"nothing"', "two answers"),
        ("return whole(1)", '"modle"', "Did you mean 'model'"),
    ],
)
@pytest.mark.slow
def test_check_catches_a_false_declaration(cli, tmp_path, body, declared, flaw):
    done = cli("check", plugin(tmp_path / "mine.py", body, declared), status=1)
    assert flaw in " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize(
    ("body", "returns", "message"),
    [
        ("return 1 / 0", "Value", "mine failed: ZeroDivisionError"),
        ("arm.tokens; os._exit(3)", "Value", "mine crashed"),
        ("return 3", "Value", "mine returned int"),
        ("return Bars((Bar(1, 2, 3),))", "Bars", "mine returned a faulty Bars"),
        ("return Table(('a',), (('b', 'c'),))", "Table", "mine returned a faulty Table"),
    ],
)
def test_a_fault_names_the_plugin(tmp_path, body, returns, message):
    path = plugin(tmp_path / "mine.py", body, returns=returns)
    with Engine([path]) as engine, pytest.raises(TutorError, match=message):
        answer(engine, ["a dog"], "count", "a.mine")


@pytest.mark.slow
def test_a_hang_names_the_plugin(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_PATIENCE_SECONDS", "2")
    path = plugin(tmp_path / "mine.py", "arm.tokens; time.sleep(60)")
    with Engine([path]) as engine, pytest.raises(TutorError, match="mine hung"):
        answer(engine, ["a dog"], "count", "a.mine")


def test_printing_and_clashes_are_reported(tmp_path):
    files = [
        plugin(tmp_path / "mine.py", "print('hello'); return whole(1)"),
        plugin(tmp_path / "rival.py", "return whole(1)", name="density"),
    ]
    with Engine(files) as engine:
        assert "mine printed 'hello'" in engine.run(job(["a dog"], "count", "a.mine")).notes[0]
        with pytest.raises(TutorError, match="Two plugins are named density"):
            answer(engine, ["a dog"], "count", "a.density")


@pytest.mark.slow
def test_its_code_and_its_file_are_in_the_key_and_a_lesson_must_ask(tmp_path):
    file, path = tmp_path / "number.txt", tmp_path / "mine.py"
    probe = f'a.mine("{file}")'
    for content, added in (("1", 0), ("20", 0), ("20", 300)):
        file.write_text(content)
        body = f"return whole(arm.remember(0, lambda: int(path.read_text()) + {added}, True))"
        with Engine([plugin(path, body, arguments=", path: Path")]) as engine:
            assert answer(engine, ["a dog"], "count", probe) == int(content) + added
            named = named_files([job(["a dog"], "count", probe)], engine.manifest())
            assert [each.path for each in named] == [file]


def test_listing_probes_and_tracing_load_no_slow_library(tmp_path):
    loaded = "listed([name for name in ('sklearn', 'scipy', 'nltk') if name in os.sys.modules])"
    path = plugin(tmp_path / "mine.py", f"return {loaded}")
    # This file is loaded after the built-in ones, while the manifest is made.
    path.write_text(path.read_text() + f"assert not {loaded}.value\n")
    with Engine([path]) as engine:
        engine.manifest()  # A worker that waits for it would load SciPy in that time.
        assert engine.run(job(["a dog"], "lowercase", "a.trace", "a.mine")).value("a.mine") == []


@pytest.mark.slow
def test_each_built_in_probe_with_an_example_declares_what_it_needs(engine):
    manifest, checked = engine.manifest(), set()
    for probe in manifest.probes:
        checks = PluginChecker(engine, specimen_of(probe.entry, manifest)).checks()
        try:
            checks["example"]()
        except TutorError:
            continue
        checks["needs"]()
        checked.add(probe.name)
    assert {"label_share", "posterior", "bucket", "gap"} <= checked
