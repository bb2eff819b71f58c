"""`text-tutor exercise`."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from support import ROOT
from support.exercises import DOUBLE, exercise_block
from support.lessons import write_lesson
from support.plugins import write_step
from support.terminal import COMMAND
from tutor import files
from tutor.cli import main
from tutor.course.format.reader import read_lesson
from tutor.course.judging.payoff import keep
from tutor.settings import kept_plugins_dir

RIGHT = "def double(n):\r\n    return 2 * n\r\n"
STARTER = 'starter = "def double(n): return ___"\nhints = ["Think.", "Multiply."]'


@pytest.fixture
def exercise(engine, tmp_path, monkeypatch, capsys):
    """Runs the command on a stranger's lesson, and gives what it printed."""
    engine.manifest()
    monkeypatch.chdir(tmp_path)
    write_lesson(tmp_path, exercise_block(DOUBLE + STARTER))

    def run(*arguments, status=0):
        assert main(["exercise", "--lesson", "trial.md", *arguments]) == status
        return "".join(capsys.readouterr())

    return run


def test_the_starter_is_written_then_checked_and_progress_is_kept(exercise, tmp_path):
    def listed():
        (row,) = json.loads(exercise("--json"))
        return row["name"], row["lesson"], row["done"]

    assert "Do it." in exercise("try-it", "mine.py", "--run-code")
    assert (tmp_path / "mine.py").read_text() == "def double(n): return ___"
    assert "blank" in exercise("try-it", "mine.py", "--run-code", status=1)
    assert listed() == ("try-it", "trial", False)
    (tmp_path / "mine.py").write_bytes(RIGHT.encode("utf-8-sig"))
    assert json.loads(exercise("try-it", "mine.py", "--run-code", "--json"))["passed"]
    assert listed() == ("try-it", "trial", True)


@pytest.mark.parametrize("other, status", [("def double(n): return ___", 0), ("my work", 2)])
def test_a_file_that_appears_meanwhile_is_kept(exercise, tmp_path, monkeypatch, other, status):
    """Two commands may both find the file absent."""
    write = files.write

    def write_second(path, parts, **how):
        if path.name == "mine.py":
            path.write_text(other)
        write(path, parts, **how)

    monkeypatch.setattr(files, "write", write_second)
    printed = exercise("try-it", "mine.py", "--run-code", status=status)
    assert "--replace" not in printed and ("left as it is" in printed) == bool(status)
    assert (tmp_path / "mine.py").read_text() == other


def test_a_strangers_code_is_shown_and_not_run(exercise, tmp_path):
    printed = exercise("try-it", "mine.py", status=2)
    assert "def double(n): return 2 * n" in printed
    assert "--run-code" in printed
    assert not (tmp_path / "mine.py").exists()


def test_hints_come_one_at_a_time_and_the_solution_is_a_skip(exercise):
    assert "Multiply." not in exercise("try-it", "--hint")
    assert "Multiply." in exercise("try-it", "--hint")
    assert "return 2 * n" in exercise("try-it", "--solution")
    assert json.loads(exercise("--json"))[0]["status"] == "skipped"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["try-if"], "Did you mean 'try-it'?"),
        (["--watch"], "needs an exercise's name"),
        (["try-it", ".", "--run-code"], "is not a file"),
        (["try-it", "--keep"], "makes no step"),
        (["try-it", "--data", "imdb"], "for a whole script"),
        (["try-it", "--classes", "a,b"], "give it with --data"),
    ],
)
def test_bad_arguments_are_refused(exercise, arguments, words):
    assert words in exercise(*arguments, status=2)


def test_a_script_gets_its_data_file_and_runs_on_the_learners_data(exercise, tmp_path):
    fields = """solution = "print(len(open('notes.csv').readlines()))"
    script = { data = { texts = ["a b", "c"], labels = ["x", "y"] }, checks = ["same_numbers"], file = "notes.csv" }"""  # noqa: E501
    write_lesson(tmp_path, exercise_block(fields))
    exercise("try-it", "mine.py", "--run-code")
    assert (tmp_path / "notes.csv").read_text() == "text,label\na b,x\nc,y\n"
    assert "other data" not in exercise("try-it", "again.py", "--run-code")
    (tmp_path / "notes.csv").write_text("mine")
    assert "notes.csv holds other data" in exercise("try-it", "third.py", "--run-code")
    assert (tmp_path / "notes.csv").read_text() == "mine"
    own = "".join(f"my own note number {n},{'ab'[n % 2]}\n" for n in range(30))
    (tmp_path / "own.csv").write_text(f"text,label\n{own}")
    (tmp_path / "mine.py").write_text("print(open('notes.csv').read().count(','))")
    printed = exercise("try-it", "mine.py", "--run-code", "--data", "own.csv", "--json")
    assert json.loads(printed)["printed"] == "31"
    options = ["--data", "own.csv", "--text-column", "1", "--classes", "a,b", "--run-code"]
    assert f"{' '.join(options)} --watch" in exercise("try-it", "fourth.py", *options)


def test_keeping_a_step_again_loses_no_earlier_version():
    lessons = map(read_lesson, sorted((ROOT / "lessons").glob("[0-9]*.md")))
    exercise = next(each for lesson in lessons for each in lesson.exercises if each.payoff)
    for version in (1, 2, 3):
        path = keep(exercise, f"version = {version}")
    path.with_name(f"{path.name}.1").unlink()
    keep(exercise, "version = 4")
    kept = re.findall(r"version = (\d)", "".join(map(Path.read_text, path.parent.iterdir())))
    assert sorted(kept) == ["2", "3", "4"]


def test_mistakes_has_the_kept_steps(tmp_path, capsys):
    kept_plugins_dir().mkdir(parents=True)
    write_step(kept_plugins_dir(), "my_step")
    (path := tmp_path / "own.csv").write_text(
        "text,label\n" + "".join(f"note {n + 10} {'ab'[n % 2] * 2},{n % 2}\n" for n in range(20))
    )
    assert main(["mistakes", "my_step | count", "--data", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["tested"] == 20


@pytest.mark.slow
def test_watching_checks_every_save_until_it_passes(tmp_path):
    path = tmp_path / "mine.py"
    command = [*COMMAND, "exercise", "tokenize", path, "--watch", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watching:
        try:
            assert b"Waiting" in watching.stderr.readline()
            assert "tokenize(text)" in json.loads(watching.stdout.readline())["task"]
            starter = path.read_text().replace('"___"', r'"\w\w+"')
            for blank, passed in (("text", False), ("text.lower()", True)):
                path.write_text(starter.replace("___", blank))
                assert json.loads(watching.stdout.readline())["passed"] is passed
            assert watching.wait() == 0
        finally:
            watching.kill()
