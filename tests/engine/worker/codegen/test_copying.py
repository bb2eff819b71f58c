"""A plugin's function is copied as it stands, or else its files are saved beside the program."""

import pytest

from support import ROOT
from support.plugins import write_plugin, write_step
from support.programs import assert_prints_figures, exported_output
from tutor.engine.client.scheduler import Engine
from tutor.engine.export.program import save, script
from tutor.engine.model.records import Arm, Data, Experiment

EXAMPLE = ROOT / "docs" / "examples" / "word-vectors"
SLOW_VECTORIZER = """
import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from tutor import cores, report_progress

class Sizes(TransformerMixin, BaseEstimator):
    def fit(self, texts, labels=None):
        return self

    def transform(self, texts):
        report_progress(cores(), cores())
        return np.array([[len(text), text.count("!")] for text in texts])

def sizes():
    return Sizes()
"""


def experiment(*pipelines):
    arms = tuple(map(Arm, pipelines))
    return Experiment(Data("sentences", sample=100), arms, split="kfold(3)", model="naive_bayes")


@pytest.mark.slow
def test_a_function_is_copied_unless_its_names_are_taken(tmp_path):
    plugins = [
        write_step(tmp_path, "first", "return word[:SIZE]  # As it stands.", "SIZE = 3\nSPARE = 1"),
        write_step(tmp_path, "last", "return word[-SIZE:]", "SIZE = 2"),
        # The verdict's helpers, which are written later, need this name.
        write_step(tmp_path, "middle", "return word[1:RISK]", "RISK = 4"),
        write_plugin(tmp_path / "s.py", SLOW_VECTORIZER, "Vectorizer(sizes, stateless=True)"),
    ]
    study = experiment("first | count", "last | count", "middle | count", "sizes", "count + sizes")
    with Engine(plugins) as engine:
        exported_output(engine, study, out := tmp_path / "out")
        (path := tmp_path / "printed.py").write_text(script(engine, study))
        assert_prints_figures(engine, study, path)
    source = (out / "experiment.py").read_text()
    assert "    return word[:SIZE]  # As it stands.\n" in source
    assert "SPARE" not in source and "class Sizes" in source
    beside = {each.name: each.read_text() for each in (out / "plugin_code").rglob("*.py")}
    assert beside == {each.name: each.read_text() for each in plugins[1:3]}


@pytest.mark.slow
def test_a_package_travels_with_its_modules_and_data(tmp_path):
    (package := tmp_path / "mine" / "src" / "cutter").mkdir(parents=True)
    (tmp_path / "mine" / "pyproject.toml").write_text(
        '[project]\nname = "cutter"\nversion = "1"\n'
        '[project.entry-points.text_tutor]\ncutter = "cutter"\n'
    )
    (package / "_size.txt").write_text("3")
    (package / "_size.py").write_text(
        "from pathlib import Path\nfrom tutor import read_text\n"
        'SIZE = int(read_text(Path(__file__).with_name("_size.txt")))\n'
    )
    write_step(package, "cut", "from . import _size; return word[: _size.SIZE]", file="__init__")
    with Engine([tmp_path / "mine"]) as engine:
        study = experiment("cut | count")
        saved = save(engine, study, tmp_path / "out")
        assert "chardet" in saved.needs
        assert {each.name for each in saved.beside} == {"sentences.jsonl", "plugin_code"}
        assert_prints_figures(engine, study, saved.path)


@pytest.mark.slow
def test_the_example_of_the_manual_is_one_script(tmp_path):
    [vectors] = EXAMPLE.glob("src/*/lessons/tiny-vectors.txt")
    study = experiment(f"lowercase | word_vectors(path={str(vectors)!r}) | logreg")
    with Engine([EXAMPLE]) as engine:
        exported_output(engine, study, tmp_path)
    assert not (tmp_path / "plugin_code").exists()


def test_a_plugin_that_imports_everything_from_the_tutor_gets_no_broken_program(cli, tmp_path):
    (path := tmp_path / "starry.py").write_text(
        "from tutor import *\n"
        "def starry(text):\n    report_progress(1, 2)\n    return text\n"
        "@hookimpl\ndef register_techniques():\n    return [Technique(starry, 'text')]\n"
    )
    data = ("--data", "pros_cons", "--sample", 60, "--plugin", path)
    assert (
        "imports * from the tutor"
        in cli("score", "starry | count", *data, "--script", status=2).stderr
    )
