"""Exercises in the class report and the live view."""

import json

import pytest

from support.files import csv_rows
from support.room import answer, put
from support.writing import ADVICE, practice
from tutor.cli import main
from tutor.course.classroom.collecting import Collector
from tutor.course.classroom.live import Room
from tutor.course.classroom.selection import RecordFilter
from tutor.course.classroom.site import set_up
from tutor.course.progress.journal import Journal
from tutor.ui.render.class_report import poll_lines
from tutor.ui.render.text import unstyled

CLASS = {
    "unaided": "fail pass fail",
    "hinted": "mistake mistake hint pass",
    "copied": "skip pass",
    "gone": "mistake skip",
    "busy": "fail",
}


@pytest.fixture
def site(tmp_path, monkeypatch):
    set_up(tmp_path / "site")
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(tmp_path / "site"))
    for name, events in CLASS.items():
        work = practice(journal := Journal())
        for event in events.split():
            if event == "hint":
                work.add_hint()
            elif event == "skip":
                work.add_skip()
            else:
                work.add_check(event == "pass", ADVICE if event == "mistake" else "")
        put(tmp_path / "site", name, [*answer(40, lesson="91-writing"), *journal.records()])
    return tmp_path / "site"


def test_the_report_counts_each_learner_once_and_up_to_their_first_pass(site, capfd, tmp_path):
    table = tmp_path / "class.csv"
    assert main(["report", "--json", "--csv", str(table), "--rows", "exercises"]) == 0
    report = json.loads(capfd.readouterr().out)
    [row] = report["exercises"]
    counts = {"passed": 3, "unaided": 1, "skipped": 1, "trying": 1, "checks": 8, "hints": 1}
    assert row["tally"] == counts and row["mistakes"] == [{"message": ADVICE, "learners": 2}]
    assert sum(each["exercises"] for each in report["learners"]) == 3
    rows = csv_rows(table)
    found = {r["learner"].partition("/")[2]: (r["status"], r["saw_solution"]) for r in rows}
    assert found["copied"] == ("passed", "1") and found["busy"] == ("tried", "0")
    assert main(["report"]) == 0
    printed = capfd.readouterr().out
    assert "Passed: 3 of 5 (60%), 1 of them unaided" in printed and ADVICE in printed


def test_the_room_follows_to_an_exercise_and_hides_its_mistakes_until_asked(site):
    room = Room(Collector(site / "submissions"), RecordFilter())
    room.refresh()
    hidden = unstyled(poll_lines(room.poll(), 80))
    assert room.poll().where == "exercise 1 of 1 so far"
    assert "3 of 5 passed" in hidden and ADVICE not in hidden and "unaided" not in hidden
    room.toggle_result()
    assert f"2: {ADVICE}" in unstyled(poll_lines(room.poll(), 80))
    room.move(-1)
    assert room.poll().where == "question 1 of 1 so far"
