"""Submitting, and the report of a site. tests/machine/test_submissions.py has real accounts."""

import getpass
import json
import os
import threading
from datetime import datetime
from pathlib import Path

import pytest
from msgspec.structs import replace

from support.processes import until
from support.room import answer, put
from support.study import Student, install_course
from tutor import files
from tutor.cli import main
from tutor.course.classroom.collecting import MOST_FILES, Collector
from tutor.course.classroom.live import Room
from tutor.course.classroom.selection import RecordFilter
from tutor.course.progress import logfile

ME = getpass.getuser()


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch, capsys):
    install_course(tmp_path / "site", monkeypatch)
    monkeypatch.chdir(tmp_path)
    assert main(["site", "site"]) == 0
    capsys.readouterr()
    return tmp_path / "site"


@pytest.fixture
def say(capsys):
    def run(*arguments, status=0):
        assert main([*map(str, arguments)]) == status
        return " ".join("".join(capsys.readouterr()).split())

    return run


@pytest.fixture
def report(capsys):
    def run(*arguments):
        assert main(["report", "--json", *map(str, arguments)]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def completed(found):
    return {each["name"]: each["completed"] for each in found["learners"]}


def test_nothing_is_shared_until_asked_and_submitting_again_updates(engine, site, say, report):
    student = Student(engine, "ann")
    student.course.submitter.follow()
    student.learn("81")
    student.course.submitter.close()
    assert f"account {ME} can read" in say("submit", "--status", "--profile", "ann")
    assert not [*(site / "submissions").iterdir()]
    assert f"under the name {ME}/ann" in say("submit", "--profile", "ann")
    student.learn("82")
    assert completed(report()) == {f"{ME}/ann": ["81-first"]}
    say("submit", "--profile", "ann")
    assert completed(report()) == completed(report(site / "submissions"))
    assert completed(report()) == {f"{ME}/ann": ["81-first", "82-second"]}
    assert len([*(site / "submissions").iterdir()]) == 1


def test_plain_mode_shows_that_it_submits_and_can_stop(cli, say):
    say("submit", "--keep")
    done = cli("learn", "81", "--plain", stdin="1\n\n\nsubmit stop\nquit\n")
    before, _, after = " ".join(done.stdout.split()).partition("not being submitted")
    assert "[submitting;" in before and after and "[submitting" not in after
    assert "not shared until" in say("submit", "--status")


def test_a_failure_is_told_once_and_loses_nothing(engine, site, say, report):
    say("submit", "--keep")
    (site / "submissions").chmod(0o777)
    student = Student(engine)
    submitter = student.course.submitter
    submitter.follow()
    student.learn("81")
    until(lambda: submitter.failure)
    assert submitter.badge == "submitting failed"
    [notice] = student.course.take_notices()
    assert "was not submitted" in notice and "mode 777" in notice
    student.learn("81", replay=True)
    say("site", site)
    student.learn("82")
    submitter.close()
    assert (student.course.take_notices(), submitter.badge) == ([], "submitting")
    assert completed(report()) == {ME: ["81-first", "82-second"]}


def test_answers_do_not_wait_for_a_stuck_disk(engine, say, report, monkeypatch):
    say("submit", "--keep")
    freed, write = threading.Event(), files.put_in_place

    def stuck(*arguments, **options):
        freed.wait()
        write(*arguments, **options)

    monkeypatch.setattr(files, "put_in_place", stuck)
    student = Student(engine)
    student.course.submitter.follow()
    student.learn("81")
    assert completed(report()) == {ME: []}
    freed.set()
    student.course.submitter.close()
    assert completed(report()) == {ME: ["81-first"]}


def test_consent_is_for_one_site(engine, say, tmp_path, monkeypatch):
    say("submit", "--keep")
    install_course(tmp_path / "other", monkeypatch)
    say("site", "other")
    student = Student(engine)
    student.course.submitter.follow()
    student.learn("81")
    student.course.submitter.close()
    assert not [*Path("other/submissions").iterdir()]
    assert "has changed" in student.course.submitter.failure


def test_the_roster_and_the_filters(site, report, say):
    march = [datetime(2027, 3, day, 23).timestamp() for day in (1, 2, 3)]
    put(site, "ann", answer(1, at=march[0]) + answer(40, at=march[2], attempt=1))
    put(site, "bob", answer(2, at=march[1], lesson="82-second"))
    Path("class.txt").write_text(f"{ME}/Ann\n{ME}/bob  # late\nbob\n")

    def missing(*filters):
        return report("--roster", "class.txt", *filters)["missing"]

    assert missing() == ["bob"]
    assert missing("--lesson", "81") == missing("--until", "2027-03-01") == [f"{ME}/bob", "bob"]
    assert missing("--lesson", "second") == [f"{ME}/Ann", "bob"]
    assert report("--since", "2027-03-03")["questions"] == []
    assert "Missing (1): bob." in say("report", "--roster", "class.txt")
    over_it = ["--roster", "class.txt", "--csv", "class.txt", "--replace"]
    assert "an input, which would be lost" in say("report", *over_it, status=2)
    assert "not a date" in say("report", "--since", "3/1", status=2)


def test_numbers_are_grouped(site, report):
    for index, number in enumerate((5, 12, 20, 40, 40, 55, 90, 300)):
        put(site, f"p{index}", answer(number))
    found = [(each["said"], each["learners"]) for each in report()["questions"][0]["predictions"]]
    assert found == [("5 to 20", 3), ("40", 2), ("55 to 300", 3)]


def test_the_hidden_view_is_the_same_whatever_the_result(site):
    def poll(actual, answers):
        for index, said in enumerate(answers):
            put(site, f"p{index}", answer(said, actual=actual, setup=f"gives {actual}"))
        room = Room(Collector(site / "submissions"), RecordFilter())
        room.refresh()
        return room.poll()

    numbers, words = ["5", "12", "20", "40", "41", "55", "300"], ["B", "A", "B"] * 3
    for answers in (numbers, words):
        assert poll(answers[0], answers) == poll(answers[1], answers)
    assert [(each.label, each.learners) for each in poll("A", words).votes] == [("A", 3), ("B", 6)]


def test_the_view_never_shows_a_learners_own_sentence(site, cli):
    sentence = "Ann loves it"
    put(site, "p", answer(sentence, actual=sentence, is_task=True, setup=sentence))
    printed = cli("report", "--watch", stdin="\n").stdout
    assert "1 reached the goal" in printed and "Ann" not in printed


def test_the_plain_view_hides_the_result_until_enter(site, cli):
    put(site, "ann", answer(7))
    hidden, shown = cli("report", "--watch", stdin="\nquit\n").stdout.split("Lowercasing")[1:]
    assert "40" not in hidden and "Result: 40" in shown and "ann" not in hidden + shown


def test_what_is_no_submission_is_named_and_passed_over(site, report):
    inbox = site / "submissions"
    put(site, "ann", answer(1))
    os.mkfifo(inbox / "pipe")
    (inbox / "endless").symlink_to("/dev/zero")
    (inbox / "folder").mkdir()
    (inbox / "lines").write_bytes(b"x\n" * 100_000)
    (inbox / "huge").touch()
    os.truncate(inbox / "huge", 10**11)
    os.link(put(site, "linked", answer(1)), "elsewhere")
    found = report()
    assert [*completed(found)] == [f"{ME}/ann"]
    assert len(found["problems"]) == 4
    for number in range(MOST_FILES):
        (inbox / str(number)).touch()
    put(site, "ann", answer(1))
    assert "past the limit" in " ".join(report()["problems"])


def test_site_writes_the_playlist_and_warm_and_doctor_follow_it(site, say, cli):
    assert "Did you mean" in say("site", site, "--playlist", "secnd", status=2)
    say("site", site, "--playlist", "82")
    assert [each["name"] for each in json.loads(cli("warm", "--json").stdout)["lessons"]] == [
        "82-second"
    ]
    (site / "submissions").chmod(0o1777)
    found = {each["name"]: each for each in json.loads(cli("doctor", "--json", status=1).stdout)}
    assert found["warmth"]["status"] == "ok"
    assert found["submit"]["status"] == "problem" and "text-tutor site" in found["submit"]["fix"]


def test_site_says_which_folder_stays_in_use(site, say):
    other = site.parent / ("a-long-name-" * 12)
    said = say("site", other, "--playlist", "1")
    assert f"another folder, {site}." in said and "text-tutor warm" not in said
    assert f"The site {other} is ready" in said and "playlist now has 1 lesson: " in said


def test_site_gives_no_setup_advice_if_everyone_has_it(site, say, tmp_path, monkeypatch):
    assert "~/.profile" in say("site", site)
    paths = [tmp_path / f"{name}.toml" for name in ("machine", "install", "user")]
    paths[1].write_text(f'site = "{site}"')
    monkeypatch.setattr("tutor.settings.settings_files", lambda: paths)
    said = say("site", site)
    assert "~/.profile" not in said and "for everyone" not in said and "text-tutor warm" in said


def test_a_file_counts_apart_only_if_it_adds_to_the_submission(site, report):
    first, name = answer(1), f"{ME}/ann"
    put(site, "ann", first)
    Path("class.txt").write_text(name)

    def with_file(records, *options):
        Path("ann.jsonl").write_bytes(logfile.header_line(name) + logfile.encode(records))
        return report(site / "submissions", "ann.jsonl", *options)

    alone = report()
    assert with_file(first) == with_file(first[:1]) == alone
    later = first + answer(2, lesson="82-second")
    for records in (later, [first[0], replace(first[1], mark="right")]):
        found = with_file(records)
        assert found["learners"][0] == alone["learners"][0]
        assert [*completed(found)] == [name, f"{name} (file)"]
        assert "counted apart" in found["problems"][0]
    assert with_file(later, "--roster", "class.txt", "--lesson", "82")["missing"] == []


def test_the_report_says_how_many_the_filters_leave(site, say):
    put(site, "ann", answer(1))
    assert "1 learner in all, 0 with work" in say("report", "--until", "2000-01-01")
    assert "1 learner in all, 1 with work" in say("report", "--lesson", "81")
    assert "any work on lesson '6'" in say("report", "--lesson", "6")


@pytest.mark.parametrize("is_task", [False, True])
def test_the_hidden_view_has_the_setup_as_it_was_asked(site, is_task):
    put(site, "ann", answer(1, asked_setup="A: (not shown)", is_task=is_task))
    room = Room(Collector(site / "submissions"), RecordFilter())
    room.refresh()
    assert room.poll().setup == "A: (not shown)"
    room.toggle_result()
    assert room.poll().setup == ("A: (not shown)" if is_task else "A: count")


def test_a_played_question_brings_its_setup_to_the_hidden_view(engine, site, say):
    Student(engine).learn("81")
    say("submit")
    room = Room(Collector(site / "submissions"), RecordFilter())
    room.refresh()
    assert room.poll().setup and not room.poll().result


def test_a_submission_is_never_read_under_the_name_inside_it(site, say):
    path = put(site, "someone else", answer(40))
    assert f"Give the whole folder: {path.parent}" in say("report", path, status=2)


def test_a_file_is_no_place_for_a_site(say):
    Path("survey.csv").write_text("text")
    assert "is a file, and a site needs a folder" in say("site", "survey.csv", status=2)
