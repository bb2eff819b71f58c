"""Lesson 22: the learner's script runs on their own data, and then without the tutor."""

import csv
import subprocess
import sys

import pytest

from support.jobs import corpus
from support.lessons import play
from support.writing import checked
from tutor.cli import main
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.model.exercises import script_file
from tutor.engine.model.records import Data

pytestmark = pytest.mark.slow


def test_a_script_for_the_learners_data_is_kept_and_runs_alone(engine, tmp_path, monkeypatch):
    texts, labels = corpus(engine, Data("pros_cons", sample=200))
    # Labels that no model can learn, so the lesson's own lowest score must not be asked for.
    labels = [f"team {number % 3}" for number in range(len(labels))]
    mine = tmp_path / "mine.csv"
    mine.write_bytes(script_file(texts, labels))
    course = Course(engine, Journal.open())
    with course.open("22", data=Data(str(mine))) as session:
        assert "You passed 0 of 3 exercises" in play(session)[1].summary
    with course.open("22", data=Data(str(mine)), at="own-classifier") as session:
        assert session.desk.code == ""
        code = f"# Mine.\n{session.desk.exercise.solution}"
        ruling = checked(session, code).ruling
    assert ruling.passed and "team" in ruling.printed, ruling
    (listing,) = [each for each in course.listings() if each.name.startswith("22")]
    assert (listing.status, listing.answered, listing.exercises_passed) == ("new", 0, 1)

    monkeypatch.chdir(tmp_path)
    assert main(["exercise", "own-classifier", "classifier.py", "--data", str(mine)]) == 0
    assert (tmp_path / "classifier.py").read_text() == code
    with (tmp_path / "documents.csv").open(encoding="utf-8", newline="") as file:
        assert {row["label"] for row in csv.DictReader(file)} == set(labels)
    command = [sys.executable, "-W", "ignore:'C' was deprecated", "classifier.py"]
    alone = subprocess.run(command, capture_output=True, text=True)
    assert alone.stdout.strip() == ruling.printed, alone.stderr
