"""Whose records they are, in what order they stand, and which version of a question they answer."""

import json
import os
import pty
import subprocess
import unicodedata
from pathlib import Path

import pytest

from support.files import csv_rows
from support.lessons import EVERY_KIND, TOY, predict_block, write_lesson
from support.study import DAY, Student, install_course
from support.terminal import COMMAND
from tutor.cli import main
from tutor.course.format.reader import read_lesson
from tutor.course.pages import Asking, Reveal
from tutor.course.play.course import Course
from tutor.course.play.fingerprint import fingerprint
from tutor.course.progress.journal import Journal

EDITED = TOY.replace("lowercase | count", "count(ngram_range=(1, 2))")


@pytest.fixture(autouse=True)
def _course(tmp_path, monkeypatch):
    install_course(tmp_path / "site", monkeypatch)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capsys):
    def run(*arguments, status=0):
        assert main([*map(str, arguments)]) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in arguments else printed.out + printed.err

    return run


@pytest.fixture
def sitting(engine, tmp_path):
    """Writes the one-question lesson, and answers if it asks. Gives the page that it opened on."""

    def sit(fields, answer="fewer", profile="", folder="pack", **options):
        path = write_lesson(tmp_path / folder, predict_block(fields))
        (path.parent / "pets.txt").write_text("Cats nap\ncats purr\n")
        with Course(engine, Journal.open(profile)).open(str(path), at="toy", **options) as session:
            if isinstance(opening := session.wait(), Asking):
                session.predict(answer)
            assert isinstance(session.wait(), Reveal) and session.forward()
            session.wait()
        return opening

    return sit


def as_released(profile=""):
    """Takes the fingerprints out of a profile's records."""
    for path in Journal.open(profile).folder.glob("*.jsonl"):
        records = [json.loads(line) for line in path.read_text().splitlines()]
        for record in records:
            record.pop("fingerprint", None)
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records))


def class_rows(command, *profiles):
    for profile in profiles:
        command("progress", "--profile", profile, "--export", f"{profile}.jsonl")
    rows = command("report", *(f"{name}.jsonl" for name in profiles), "--json")["questions"]
    return sorted((row["actual"], row["tally"]["right"], row["tally"]["wrong"]) for row in rows)


def test_a_second_learner_is_not_sent_to_import_the_first_one_s_file(engine, command):
    Student(engine, "first").learn(ant="wrong", bee="wrong")
    Student(engine, "second", now=2e9).learn()
    command("progress", "--profile", "first", "--export", "me.jsonl")
    before, own = Path("me.jsonl").read_bytes(), Journal.open("second").records()
    refusal = command("progress", "--profile", "second", "--export", "me.jsonl", status=2)
    assert "Choose another name" in refusal and "import" not in refusal.lower()
    refusal = command("progress", "--profile", "second", "--import", "me.jsonl", status=2)
    assert "'first'" in refusal and "replace 3 of your first tries" in refusal
    assert Path("me.jsonl").read_bytes() == before and Journal.open("second").records() == own
    assert "Imported" in command("progress", "--profile", "second", "--import", "me.jsonl", "--yes")


@pytest.mark.parametrize(("typed", "status"), [("yes\n", 0), ("\n", 2), ("no\n", 2)])
def test_on_a_terminal_an_import_asks(typed, status, engine, command):
    Student(engine).learn("81")
    Student(engine, "other").learn("82")
    command("progress", "--export", "me.jsonl")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed.encode())
    importing = [*COMMAND, "progress", "--profile", "other", "--import", "me.jsonl"]
    done = subprocess.run(importing, stdin=terminal, capture_output=True, text=True)
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == status and "Is it yours?" in done.stderr
    assert bool(Journal.open("other").records("81-first")) == (status == 0)


def test_one_s_own_file_goes_to_and_fro_unasked_until_it_would_cost_a_first_try(engine, command):
    Student(engine, "desk").learn("81")
    command("progress", "--profile", "desk", "--export", "me.jsonl")
    command("progress", "--profile", "laptop", "--import", "me.jsonl")
    Student(engine, "laptop").review("ant", 1)
    command("progress", "--profile", "laptop", "--export", "me.jsonl")
    assert "Imported" in command("progress", "--profile", "desk", "--import", "me.jsonl")
    Student(engine, "laptop").learn("82", dog="wrong")
    Student(engine, "desk", now=2e9).learn("82")
    command("progress", "--profile", "laptop", "--export", "me.jsonl")
    assert "replace 1" in command("progress", "--profile", "desk", "--import", "me.jsonl", status=2)


@pytest.mark.parametrize("back", [1, 3 * DAY, 3000 * DAY])
def test_a_replay_under_a_clock_that_went_back_changes_no_first_try(back, engine, command):
    student = Student(engine, "me")
    student.learn("82", dog="wrong certain")
    student.now -= back
    student.learn("82", replay=True)
    assert command("progress", "--profile", "me", "--json")["first_tries"]["held"] == 0
    recap = command("progress", "--profile", "me", "--recap", 82)
    assert "**You said 99." in recap and "On replay: It is 1." in recap
    assert class_rows(command, "me") == [("1", 0, 1)]


def test_a_miss_in_a_replay_is_the_latest_word_whatever_the_clock_said(engine):
    student = Student(engine)
    student.learn("82")
    student.now -= 30 * DAY
    student.learn("82", replay=True, dog="wrong")
    student.now += 31 * DAY
    assert student.standings["dog"].mastery == "shaky"


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(
    "edited",
    [EDITED, TOY.replace("Cats nap", "cats nap"), TOY.replace('a = "count"', 'a = "hashing"')],
)
def test_an_edited_experiment_is_asked_again_and_the_lesson_stays_done(
    edited, released, sitting, engine, command
):
    sitting(TOY, folder="site/lessons")
    if released:
        as_released()
    path = write_lesson(Path("site/lessons"), predict_block(edited))
    with Course(engine, Journal.open()).open(str(path), at="toy") as session:
        assert isinstance(session.wait(), Asking)
    Path("site/playlist.txt").write_text("trial\n")
    found = command("progress", "--json")
    assert (found["lessons_done"], found["first_tries"]["held"]) == (1, 1)


def test_a_prediction_is_not_graded_against_what_was_edited_before_its_reveal(engine, tmp_path):
    path = write_lesson(tmp_path, predict_block(f'{TOY}hints = ["Think."]'))
    with Course(engine, Journal.open()).open(str(path)) as session:
        assert session.hint()
        session.predict("fewer")
        write_lesson(tmp_path, predict_block(f'{TOY}hints = ["Think."]\nof = "tokens"'))
        assert session.reload() and (session.wait().hints, session.wait().hints_left) == ((), 1)


@pytest.mark.parametrize("released", [False, True])
def test_new_words_and_spacing_keep_the_prediction_and_the_first_try(released, sitting, command):
    sitting(TOY, "more", "me")
    if released:
        as_released("me")
    reworded = TOY.replace("More or fewer?", "Well?")
    assert sitting(reworded, profile="me").said == "MORE"
    if not released:
        assert sitting(reworded.replace(" | ", "|"), profile="me").said == "MORE"
    sitting(reworded, profile="me", replay=True)
    assert class_rows(command, "me") == [("FEWER", 0, 1)]


def test_the_report_keeps_versions_apart_and_counts_the_release_s_records(sitting, command):
    for profile in ("old", "both", "early"):
        sitting(TOY, profile=profile)
    sitting(EDITED, profile="late")
    sitting(EDITED, "more", profile="both")
    as_released("old")
    assert class_rows(command, "old", "both", "early", "late") == [("FEWER", 3, 0), ("MORE", 1, 1)]
    assert command("report", "old.jsonl", "late.jsonl").count("toy (version ") == 2
    for rows in ("answers", "questions"):
        command("report", "both.jsonl", "--csv", f"{rows}.csv", "--rows", rows)
        assert len({row["version"] for row in csv_rows(f"{rows}.csv")}) == 2
    assert "On replay" not in command("progress", "--profile", "both", "--recap", "trial")


def test_copies_of_a_lesson_in_different_folders_are_one_version(sitting, command):
    fields = TOY.replace('texts = ["Cats nap", "cats purr"]', 'data = "pets.txt"')
    fields = fields.replace('"count"', '\'stopwords(file="$here/pets.txt", list="none")|count\'')
    sitting(fields, profile="one", folder="one")
    sitting(fields, profile="two", folder="zwölf/two")
    [(_, right, wrong)] = class_rows(command, "one", "two")
    assert right + wrong == 2


def test_stored_fingerprints_keep_their_values(sitting, engine):
    """Those of reviews were computed by 0.1.0."""
    found = {
        question.id: fingerprint(question, engine.manifest())
        for question in read_lesson(EVERY_KIND).questions
    }
    assert [found[name] for name in ("toy", "score", "fault", "challenge")] == [
        *("0c29d32f97de", "9fce173d1368", "833a168049d6", "f06ee995fa25")
    ]
    sitting(TOY)
    assert {record.fingerprint for record in Journal.open().records()} == {"", "e8afc587f126"}


@pytest.mark.parametrize("name", ["राहुल", "José", "สมศักดิ์", "Nguyễn Văn", "علی\u200cرضا", "민준"])
def test_a_name_in_any_script_and_spelling_is_one_profile(name, engine, command):
    composed, decomposed = (unicodedata.normalize(form, name) for form in ("NFC", "NFD"))
    Student(engine, decomposed).learn("82")
    for spelling in (composed, decomposed):
        assert command("progress", "--profile", spelling, "--json")["lessons_done"] == 1
    assert command("progress", "--profiles", "--json") == [composed]


def test_a_profile_that_was_stored_decomposed_is_still_found(engine, command):
    Student(engine, "민준").learn("82")
    folder = Journal.open("민준").folder
    folder.rename(folder.with_name(unicodedata.normalize("NFD", "민준")))
    assert command("progress", "--profile", "민준", "--json")["lessons_done"] == 1


@pytest.mark.parametrize("name", ["../up", "a/b", ".hidden", "\u0301a", "a\nb", "a" * 61])
def test_what_cannot_name_a_folder_is_still_refused(name, command):
    assert "cannot name a profile" in command("progress", "--profile", name, status=2)
