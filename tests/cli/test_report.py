import json
import os
import shutil
from pathlib import Path

import pytest

from support.files import csv_rows
from support.study import DAY, Student, install_course
from tutor.cli import main
from tutor.course.progress.transfer import export_progress

HABITS = {
    "one": {"ant": "wrong guess", "cat": "wrong certain"},
    "two": {"ant": "wrong", "bee": "skip", "cat": "wrong fairly_sure"},
    "three": {"ant": "wrong guess", "bee": "hint certain", "cat": "right certain"},
}


@pytest.fixture(autouse=True)
def students(engine, tmp_path, monkeypatch):
    install_course(tmp_path / "site", monkeypatch)
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()
    students = {name: Student(engine, name) for name in HABITS}
    for name, student in students.items():
        student.learn("81", **HABITS[name])
        hand_in(student, name)
    return students


def hand_in(student, file, name=""):
    export_progress(student.course.journal, Path("class", f"{file}.jsonl"), name)


@pytest.fixture
def report(capsys):
    def run(*arguments, status=0):
        assert main(["report", *map(str, arguments), "--json"]) == status
        printed = capsys.readouterr()
        run.errors = printed.err
        return json.loads(printed.out or "null")

    return run


def names(found):
    return [learner["name"] for learner in found["learners"]]


def test_confident_errors_come_first_and_skips_and_hints_are_counted_apart(report, students, cli):
    students["one"].course.open("82").wait()
    hand_in(students["one"], "one")
    found = report("class")
    lessons = [(each["lesson"], each["started"], each["completed"]) for each in found["lessons"]]
    assert lessons == [("81-first", 3, 3), ("82-second", 1, 0)]
    assert [*found["questions"][0]["tally"]] == [
        *("right", "wrong", "confident_errors", "hinted", "hinted_right", "skipped"),
        *("ties", "confident_ties"),
    ]
    assert [(each["id"], *each["tally"].values()) for each in found["questions"]] == [
        ("cat", 1, 2, 2, 0, 0, 0, 0, 0),
        ("ant", 0, 3, 0, 0, 0, 0, 0, 0),
        ("bee", 1, 0, 0, 1, 1, 1, 0, 0),
    ]
    assert found["questions"][0]["predictions"] == [
        {"said": "99", "right": False, "learners": 2, "confident": 2, "tie": False},
        {"said": "1", "right": True, "learners": 1, "confident": 1, "tie": False},
    ]
    text = " ".join(cli("report", "class").stdout.split())
    assert text.index("cat: 2 confident errors") < text.index("ant: 0 confident errors")
    assert "With hints: 1 (1 right). Skipped: 1." in text and "not fit for grading" in text


def test_a_learner_counts_once_and_only_first_tries_count(report, students):
    before, one = report("class")["questions"], students["one"]
    one.now += DAY
    one.learn("81", replay=True)
    one.review(count=2)
    hand_in(one, "later", "One in full")
    shutil.copy("class/two.jsonl", "class/two (1).jsonl")
    found = report("class", "class/three.jsonl", students["three"].course.journal.folder)
    assert (names(found), found["questions"]) == (["One in full", "three", "two"], before)
    assert [learner["reviews"] for learner in found["learners"]] == [2, 0, 0]
    assert len(found["problems"]) == 1 and "different names" in report.errors


def test_one_name_on_two_machines_is_one_learner_and_the_teacher_is_told(report, engine):
    elsewhere = Student(engine, "laptop")
    elsewhere.learn("82")
    hand_in(elsewhere, "laptop", " ONE")
    found = report("class")
    assert (names(found), found["learners"][0]["completed"]) == (
        ["one", "three", "two"],
        ["81-first", "82-second"],
    )
    assert "counted as one learner" in report.errors


def test_files_without_names_are_told_apart_by_their_paths(report, students):
    for name in HABITS:
        content = Path("class", f"{name}.jsonl").read_text().replace(f'"{name}"', '""', 1)
        Path("in", name).mkdir(parents=True)
        Path("in", name, "progress.jsonl" if name != "one" else "mine.txt").write_text(content)
    assert names(report("in")) == ["in/three/progress.jsonl", "in/two/progress.jsonl", "mine"]


def test_each_bad_file_is_named_and_the_others_are_read(report):
    before, good = report("class"), Path("class/one.jsonl").read_bytes()
    bad = {
        "empty.jsonl": b"",
        "picture.png": bytes(range(256)) * 9,
        "deep.json": b"[" * 99_999,
        "newer.jsonl": good.replace(b'"version":1', b'"version":2'),
        "torn.jsonl": good[:-20],
    }
    for name, content in bad.items():
        Path("class", name).write_bytes(content)
    os.mkfifo("class/pipe")
    Path("class/loop").symlink_to("loop")
    with Path("class/huge.jsonl").open("wb") as file:
        file.truncate(10**9)
    Path("class/one.jsonl").write_bytes(b"\xef\xbb\xbf" + good.replace(b"\n", b"\r\n"))
    found = report("class", "gone.jsonl", "x" * 300)
    assert (names(found), found["questions"]) == (names(before), before["questions"])
    named = [*bad, "pipe", "loop", "huge.jsonl", "gone.jsonl", "x" * 300]
    assert [name for name in named if name not in report.errors] == []
    assert len(found["problems"]) == len(named)
    report("class/empty.jsonl", status=2)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=A1", "007", "3-4"])
def test_names_stay_text_in_a_spreadsheet(report, students, name):
    hand_in(students["one"], "one", name)
    for table in ("answers", "learners"):
        report("class", "--csv", "out.csv", "--replace", "--rows", table)
        learners = {row["learner"] for row in csv_rows("out.csv")}
        assert learners == {f"'{name.strip()}", "two", "three"}


def test_nothing_in_a_file_acts_on_the_terminal_or_the_spreadsheet(cli):
    path = Path("class/one.jsonl")
    content = path.read_text().replace('"said":"99"', r'"said":"=A1\u001b[2J"')
    path.write_text(content.replace('"one"', r'"Zoë;=A1,\"\u001b[2J"', 1))
    assert "\x1b" not in cli("report", "class", "--csv", "out.csv", "--replace").stdout
    last = csv_rows("out.csv")[-1]
    assert (last["learner"], last["said"]) == (r'Zoë;=A1,"\x1b[2J', r"'=A1\x1b[2J")


def test_the_tables_hold_the_answers_the_questions_and_the_learners(report):
    report("class", "--csv", "out.csv")
    bee = [(r["learner"], r["mark"], r["hints"]) for r in csv_rows("out.csv") if r["id"] == "bee"]
    assert bee == [("one", "right", "0"), ("three", "right", "1"), ("two", "skipped", "0")]
    report("class", "--csv", "out.csv", "--replace", "--rows", "questions")
    first = csv_rows("out.csv")[0]
    assert (first["confident_errors"], first["predictions"]) == ("2", "99: 2; 1: 1")
    report("class", "--csv", "out.csv", "--replace", "--rows", "learners")
    assert [row["81-first"] for row in csv_rows("out.csv")] == ["done"] * 3
    before = Path("class/one.jsonl").read_bytes()
    report("--csv", "class/one.jsonl", "class/two.jsonl", status=2)
    assert Path("class/one.jsonl").read_bytes() == before
    report("class", "--csv", "nowhere/out.csv", status=2)
