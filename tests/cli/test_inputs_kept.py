"""No output replaces a file that the same command reads, even with --replace."""

from pathlib import Path

import pytest

from support.jobs import job
from support.lab import reviews, write_csv
from support.study import Student, install_course
from tutor.cli import main
from tutor.engine.model.studies import as_study
from tutor.errors import TutorError
from tutor.lab import outputs

SCORE = "score", "count", "--data", "mine.csv"


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path / "mine.csv", reviews())
    write_csv(tmp_path / "test.csv", reviews())
    Path("soft.csv").symlink_to("mine.csv")
    Path("soft.py").symlink_to("mine.csv")
    Path("hard.csv").hardlink_to("mine.csv")
    Path("words.csv").write_text("the\n")
    Path("folder/pos").mkdir(parents=True)
    Path("folder/pos/one.md").write_text("a good film")


def assert_refused(capsys, command):
    target = Path(command[-1])
    before = target.read_bytes()
    assert main([*command, "--replace"]) != 0
    assert "an input" in " ".join(capsys.readouterr().err.split())
    assert target.read_bytes() == before


@pytest.mark.parametrize(
    "command",
    [
        (*SCORE, "--output", "mine.csv"),
        (*SCORE, "--output", "soft.csv"),
        (*SCORE, "--output", "hard.csv"),
        (*SCORE, "--save", "soft.py"),
        (*SCORE, "--test-data", "test.csv", "--output", "test.csv"),
        ("score", 'stopwords(file="words.csv") | count', *SCORE[2:], "--output", "words.csv"),
        ("score", "count", "--data", "folder", "--output", "folder/pos/one.md"),
        ("datasets", "export", "mine.csv", "mine.csv"),
        ("datasets", "export", "soft.csv", "mine.csv"),
    ],
)
def test_a_command_keeps_its_inputs(capsys, command):
    assert_refused(capsys, command)


def test_the_refusal_does_not_advise_replace(capsys):
    assert main([*SCORE, "--output", "mine.csv"]) != 0
    assert "--replace" not in capsys.readouterr().err


def test_a_report_keeps_a_file_that_it_was_given(engine, tmp_path, monkeypatch, capsys):
    install_course(tmp_path / "site", monkeypatch)
    Student(engine).learn("81")
    assert main(["progress", "--export", "me.jsonl"]) == 0
    assert_refused(capsys, ("report", "me.jsonl", "mine.csv", "--csv", "mine.csv"))


def test_the_lab_refuses_and_does_not_offer_to_replace(engine, tmp_path):
    study = as_study(job(tmp_path / "mine.csv", "count").experiment)
    for replace in (False, True):
        with pytest.raises(TutorError, match="an input") as caught:
            outputs.save_results(engine, study, tmp_path / "mine.csv", replace)
        assert caught.type is TutorError
