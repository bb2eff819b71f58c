"""What `new` writes works as it stands, and nothing is overwritten."""

import json
import shutil
import subprocess
import sys

import pytest

from support import ROOT
from support.jobs import answer
from support.plugins import write_step
from tutor.authoring.scaffold import SHAPES, new_lesson, new_plugin
from tutor.course.format.catalogue import Catalogue
from tutor.course.format.reader import read_lesson
from tutor.engine.client.scheduler import Engine
from tutor.errors import TutorError


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "shape"), [(k, s) for k, each in SHAPES.items() for s in each])
def test_every_scaffold_passes_its_own_tests_and_so_the_kit(cli, tmp_path, kind, shape):
    cli("new", "plugin", "My-Step2", "--kind", kind, "--shape", shape, cwd=tmp_path)
    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd=tmp_path / "My-Step2", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_plugin_may_have_a_name_that_starts_as_a_test_does(engine, tmp_path):
    new_plugin(tmp_path / "test-step", "technique", "", engine.manifest())
    command = [sys.executable, "-m", "pytest", "-q", "-k", "not conformance"]
    done = subprocess.run(command, cwd=tmp_path / "test-step", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_lesson_may_have_spaces_in_its_name(engine, tmp_path):
    [exercise] = read_lesson(new_lesson(tmp_path / "My topic", engine.manifest())).exercises
    assert exercise.id == "My-topic-code"


def test_a_package_works_from_its_folder_and_an_edit_shows(engine, tmp_path):
    assert new_plugin(tmp_path / "my-step", "technique", "", engine.manifest()) == "my_step"
    new_plugin(tmp_path / "json.py", "technique", "text", engine.manifest())
    code = tmp_path / "my-step" / "src" / "text_tutor_my_step" / "plugin.py"
    with Engine([tmp_path / "my-step", tmp_path / "json.py"]) as own:
        assert answer(own, ["x"], "json | my_step", 'a.becomes("goooodness")') == "goodn"
        code.write_text(code.read_text().replace("= 5", "= 4"))
        assert answer(own, ["x"], "json | my_step", 'a.becomes("goooodness")') == "good"


@pytest.mark.slow
def test_a_new_lesson_passes_check_and_its_folder_is_a_pack(cli, tmp_path):
    cli("new", "lesson", "pack/30-my-topic", cwd=tmp_path)
    cli("check", "pack/30-my-topic.md", "--seeds", 1, "--variants", 0, cwd=tmp_path)
    last = json.loads(cli("lessons", "--json", "--plugin", "pack", cwd=tmp_path).stdout)[-1]
    assert (last["name"], last["title"], last["pack"]) == ("30-my-topic", "My topic", "pack")


def test_a_pack_may_hold_only_lessons_in_folders_of_their_own(engine, tmp_path):
    new_lesson(tmp_path / "pack" / "survey" / "survey", engine.manifest())
    with Engine([tmp_path / "pack"]) as own:
        assert Catalogue(own.manifest()).items[-1].header.id == "survey"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("class", "Python keyword"),
        ("stem", "already, from text-tutor"),
        ("logreg.py", "already, from text-tutor"),
        ("3d", "Start with a letter"),
        ("two words", "cannot name a plugin"),
        ("x" * 300, "cannot name a plugin"),
        ("list", "own code needs the name"),
        ("hookimpl", "own code needs the name"),
    ],
)
def test_an_unusable_name_is_refused(engine, tmp_path, name, words):
    with pytest.raises(TutorError, match=words):
        new_plugin(tmp_path / name, "technique", "", engine.manifest())
    assert not list(tmp_path.iterdir())


def test_nothing_is_overwritten(engine, tmp_path):
    for name in ("mine", "mine.py", "mine.md"):
        (tmp_path / name).write_text("kept")
    for name in ("mine", "mine.py"):
        with pytest.raises(TutorError, match="there already"):
            new_plugin(tmp_path / name, "model", "", engine.manifest())
    with pytest.raises(TutorError, match="there already"):
        new_lesson(tmp_path / "mine", engine.manifest())
    with pytest.raises(TutorError, match="Cannot write"):
        new_lesson(tmp_path / "mine" / "inside", engine.manifest())
    with pytest.raises(TutorError, match="share their progress"):
        new_lesson(tmp_path / "01-bag-of-words", engine.manifest())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"] * 3


@pytest.mark.slow
def test_a_scaffold_and_the_example_work_installed_in_a_fresh_environment(cli, tmp_path):
    def run(*command, stdin=""):
        done = subprocess.run(command, cwd=tmp_path, input=stdin, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    # Copies, since building leaves files behind.
    for name in ("tutor", "plugins", "lessons"):
        shutil.copytree(ROOT / name, tmp_path / "source" / name)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path / "source")
    shutil.copytree(ROOT / "docs" / "examples" / "word-vectors", tmp_path / "vectors")
    uv, command = (sys.executable, "-m", "uv"), tmp_path / "env" / "bin" / "text-tutor"
    run(*uv, "venv", "--python", sys.executable, "env")
    run(*uv, "pip", "install", "--python", "env", "./source")
    run(command, "new", "plugin", "my-step")
    assert "my_step" not in run(command, "plugins")
    run(*uv, "pip", "install", "--python", "env", "./my-step", "./vectors")

    listed = {each["name"]: each for each in json.loads(run(command, "plugins", "--json"))}
    about = [listed["my_step"][key] for key in ("kind", "origin", "version")]
    assert about == ["technique", "text-tutor-my-step", "0.1.0"]
    arms = ("lowercase | count", "lowercase | my_step(letters=4) | count")
    compared = json.loads(run(command, "compare", *arms, "--data", "questions", "--json"))
    assert compared["features"] == "fewer"
    assert "Checked 5: no flaws" in run(command, "check", "my_step", "./my-step", "word_vectors")
    for lesson in ("my_step", "my-step-lesson", "90"):
        assert "Finished:" in run(command, "learn", lesson, "--plain", stdin="1\n" * 60)


def test_a_third_party_word_step_runs_once_for_each_distinct_word(tmp_path):
    log = tmp_path / "calls"
    body = f"print(word, file=open({str(log)!r}, 'a')); return word"
    with Engine([write_step(tmp_path, "logged", body)]) as own:
        assert answer(own, ["aa bb aa", "bb aa cc"] * 50, "logged", "a.tokens") == 300
    assert log.read_text().split() == ["aa", "bb", "cc"]
