"""No command overwrites a file unasked, or gives private data more readers."""

import os
from pathlib import Path

import pytest

from support.lab import reviews, write_csv
from support.study import Student, install_course
from tutor.cli import main

STUDY = ("score", "count", "--data", "mine")
WRITERS = {
    "marks.csv": ("report", "me.jsonl", "--csv"),
    "notes.md": ("progress", "--recap", "--output"),
    "copy.jsonl": ("datasets", "export", "mine"),
    "results.json": (*STUDY, "--output"),
    "program.py": (*STUDY, "--save"),
}


@pytest.fixture(autouse=True)
def _learner_with_private_data(engine, tmp_path, monkeypatch):
    install_course(tmp_path / "site", monkeypatch)
    monkeypatch.chdir(tmp_path)
    Student(engine).learn("81")
    write_csv(tmp_path / "source.csv", reviews())
    assert main(["progress", "--export", "me.jsonl"]) == 0
    assert main(["datasets", "add", "source.csv", "--name", "mine"]) == 0
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return path.stat().st_mode & 0o777


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_is_private_is_replaced_only_when_asked_and_gains_no_rights(name, capsys):
    command, path = [*WRITERS[name], name], Path(name)
    assert main(command) == 0
    assert mode(path) == 0o600
    path.write_text("my work")
    path.chmod(0o400)
    assert main(command) == 2
    assert "exists already. Give another path, or add --replace." in capsys.readouterr().err
    assert path.read_text() == "my work"
    assert main([*command, "--replace"]) == 0
    assert path.read_text() != "my work"
    assert mode(path) == 0o400


def test_a_link_to_nowhere_is_not_written_through():
    Path("copy.csv").symlink_to("elsewhere.csv")
    assert main(["datasets", "export", "mine", "copy.csv"]) == 2
    assert not Path("elsewhere.csv").exists()


@pytest.mark.slow
def test_the_data_beside_a_program_and_in_the_cache_is_private(empty_cache):
    empty_cache.mkdir(mode=0o755)
    assert main([*STUDY, "--save", "saved"]) == main([*STUDY, "--script"]) == 0
    written = [*Path("saved").iterdir(), *empty_cache.iterdir()]
    assert sum(path.suffix == ".jsonl" for path in written) == 2
    assert {mode(path) for path in written} == {0o600}
