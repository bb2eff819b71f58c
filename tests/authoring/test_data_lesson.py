"""`new lesson --data FILE`, and the words of a lesson's errors."""

import shutil
from pathlib import Path

import pytest

from support.jobs import corpus
from support.lab import write_csv
from support.lessons import play, predict_block, write_lesson
from tutor.cli import main
from tutor.course.pages import Trouble
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Revealed
from tutor.engine.model.records import Data


@pytest.fixture(autouse=True)
def survey(engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts, labels = corpus(engine, Data("pros_cons", sample=200))
    rows = [(n + 7_000_000, *row) for n, row in enumerate(zip(texts, labels, strict=True))]
    write_csv(Path("survey.csv"), rows, ("student", "remark", "mood"))


def results(engine, lesson):
    journal = Journal()
    with Course(engine, journal).open(lesson) as session:
        play(session)
    shown = [each for each in journal.records() if isinstance(each, Revealed)]
    return [(r.lesson, r.step, r.fingerprint, r.actual, r.explanation) for r in shown]


@pytest.mark.slow
def test_it_passes_check_and_plays_the_same_in_a_site_and_at_home(engine, monkeypatch):
    assert main(["new", "lesson", "home/moods", "--data", "survey.csv"]) == 0
    Path("survey.csv").unlink()
    assert "7000001" not in Path("home/moods/data.jsonl").read_text()
    assert main(["check", "home/moods"]) == 0
    at_home = results(engine, "home/moods")
    Path("site").mkdir()
    Path("home").rename("site/lessons")
    monkeypatch.setenv("TEXT_TUTOR_SITE", "site")
    assert results(engine, "moods") == at_home and len(at_home) == 3


@pytest.mark.parametrize("labels", ["none", "mood"])
def test_data_that_cannot_be_scored_gets_the_other_questions(engine, labels):
    Path("few.csv").write_text("remark,mood\nGood food here,glad\nbad food there,sad\n")
    columns = ["--text-column", "remark", "--label-column", labels]
    assert main(["new", "lesson", "few", "--data", "few.csv", *columns]) == 0
    assert [step for _, step, *_ in results(engine, "few")] == ["lowercasing", "short-words"]


def test_email_addresses_are_not_offered_as_text(capsys):
    rows = [f"pupil{n}@example.org,The food on day {n} was good to eat\n" for n in range(30)]
    Path("mail.csv").write_text("".join(["email,text\n", *rows]))
    assert main(["new", "lesson", "mail", "--data", "mail.csv"]) == 0
    said = capsys.readouterr().err
    assert "Left out the text" not in said and "Every student can read" in said
    assert "@" not in Path("mail/data.jsonl").read_text()


def test_a_bad_file_leaves_nothing():
    assert main(["new", "lesson", "x", "--data", "survey.csv", "--text-column", "no"]) == 2
    assert not Path("x").exists()


def test_an_error_in_a_lesson_names_its_fields(engine):
    block = 'id = "q"\nask = "score"\nquestion = "?"\na = "count"\nb = "tfidf"\n'
    block += 'data = { name = "survey.csv", label_column = "none" }'
    shutil.copy("survey.csv", (path := write_lesson(Path("own"), predict_block(block))).parent)
    with Course(engine, Journal()).open(str(path)) as session:
        session.wait()
        session.skip()
        assert isinstance(page := session.wait(), Trouble)
    assert "label_column" in page.message and "--" not in page.message


@pytest.mark.slow
def test_a_note_names_a_field_in_a_lesson_and_an_option_in_a_command(engine, capsys):
    block = 'id = "q"\nask = "features"\nquestion = "?"\ndata = "old.txt"\na = "count"\nb = "tfidf"'
    path = write_lesson(Path("own"), predict_block(block))
    Path("own/old.txt").write_bytes("le café était très bon\nun thé à côté\n".encode("cp1252"))
    with Course(engine, Journal()).open(str(path)) as session:
        session.wait()
        session.skip()
        [note] = [each for each in session.wait().notes if "UTF-8" in each]
    assert note.endswith("name the encoding with encoding.")
    assert main(["matrix", "count", "--data", "own/old.txt"]) == 0
    assert "--encoding" in capsys.readouterr().err


def test_with_data_from_the_command_line_an_error_still_names_the_option(engine):
    block = 'id = "q"\nask = "score"\nquestion = "?"\na = "count"\nb = "tfidf"\ndata = "pros_cons"'
    path = write_lesson(Path("own"), predict_block(block))
    data = Data("survey.csv", label_column="missing")
    with Course(engine, Journal()).open(str(path), data=data) as session:
        assert "--label-column" in session.wait().message
