"""`progress` and `review`, as commands."""

import json
import random
import re
import resource
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import pytest

from support.lessons import predict_block, write_lesson
from support.study import DAY, Student, asked_word, install_course
from support.terminal import COMMAND
from tutor.cli import main
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Predicted

SAMPLE = Path(__file__).parents[1] / "course" / "fixtures" / "progress-v1.jsonl"


@pytest.fixture(autouse=True)
def student(engine, tmp_path, monkeypatch):
    install_course(tmp_path / "site", monkeypatch)
    monkeypatch.chdir(tmp_path)
    student = Student(engine, now=time.time() - 1.5 * DAY)
    student.learn("81", ant="hint guess", bee="skip", cat="wrong certain")
    student.now -= DAY
    return student


@pytest.fixture
def progress(capsys):
    def run(*arguments, status=0):
        assert main(["progress", *map(str, arguments)]) == status
        printed = capsys.readouterr()
        run.errors = printed.err
        return json.loads(printed.out) if "--json" in arguments else printed.out

    return run


def stored():
    return {path: path.read_bytes() for path in Journal.open().folder.parent.rglob("*.jsonl")}


def test_progress_shows_lessons_mastery_accuracy_calibration_and_surprises(cli):
    found = json.loads(cli("progress", "--json").stdout)
    assert (found["lessons_done"], found["due"][0]) == (1, "cat")
    assert found["first_tries"] == {
        "held": 1,
        "predictions": 2,
        "hinted": 1,
        "skipped": 1,
    } | dict.fromkeys(("ties", "confident_ties", "tasks", "tasks_done"), 0)
    calibration = {k: (v["held"], v["predictions"]) for k, v in found["calibration"].items()}
    assert calibration == {"guess": (1, 1), "fairly_sure": (0, 0), "certain": (0, 1)}
    mastery = {each["concept"]: each["mastery"] for each in found["concepts"]}
    assert mastery == {"ant": "learning", "bee": "shaky", "cat": "shaky"}
    assert [each["headline"] for each in found["surprises"]] == ["You said 99. It is 1."]
    text = cli("progress").stdout
    assert "1 of 2 done" in text and "You said 99." in text and "\x1b" not in text
    assert re.search(r"a guess +■+  1 of 1", text) and re.search(r"certain +·+  0 of 1", text)


def test_a_replay_and_a_reset_keep_the_first_attempt(student, progress):
    before = progress("--json")
    student.now = time.time() - 60
    student.learn("81", replay=True, cat="right certain")
    progress("--reset", "81")
    after = progress("--json")
    assert (after["lessons_done"], after["lessons"][0]["status"]) == (0, "new")
    for kept in ("first_tries", "calibration", "surprises"):
        assert after[kept] == before[kept]
    recap = progress("--recap", "81")
    assert "**You said 99. It is 1.** A surprise; you were certain." in recap
    assert "On replay: It is 1. Right; you were certain." in recap


def test_a_recap_is_markdown_and_outlives_its_lesson(progress, tmp_path):
    (tmp_path / "site" / "lessons" / "81-first.md").unlink()
    progress("--recap", "81-first", "--output", "recap.md")
    recap = Path("recap.md").read_text()
    assert recap == progress("--recap") and recap.startswith("# Trial\n")
    for part in (
        "hold *bee1*?",
        "- Steps: count",
        "You skipped this one.",
        "1 hint",
        "It is in 1.",
    ):
        assert part in recap
    progress("--recap", "82", status=2)
    assert "no recap of 82-second yet" in progress.errors


def test_progress_moves_to_another_machine_and_importing_twice_changes_nothing(
    progress, monkeypatch, tmp_path
):
    here = progress("--json")
    count = progress("--export", "mine.jsonl", "--json")["exported"]
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "elsewhere"))
    assert progress("--import", "mine.jsonl", "--json") == {"imported": count}
    files = stored()
    assert progress("--import", "mine.jsonl", "--json") == {"imported": 0}
    assert (stored(), progress("--json")) == (files, here)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (*files, Path("mine.jsonl"))} == {0o600}


def test_profiles_are_apart_and_the_sample_of_version_1_imports(progress):
    progress("--profile", "Second", "--import", SAMPLE)
    assert progress("--profiles", "--json") == ["Second", "default"]
    assert "You said MORE. It is FEWER." in progress("--profile", "Second", "--recap")
    assert "MORE" not in progress("--recap")
    progress("--profile", "Third", "--export", "none.jsonl", status=2)
    progress("--profile", "../default", status=2)


def test_no_output_replaces_what_would_be_lost(progress):
    Path("essay.txt").write_text("An essay")
    Path("other.jsonl").write_bytes(SAMPLE.read_bytes())
    Path("newer.jsonl").write_bytes(SAMPLE.read_bytes().replace(b'"version":1', b'"version":2'))
    files = {path: path.read_bytes() for path in Path().glob("*.*")} | stored()
    for path in files:
        progress("--export", path, status=2)
        if path.suffix == ".jsonl":
            progress("--recap", "--output", path, status=2)
    assert {path: path.read_bytes() for path in files} == files
    progress("--export", "mine.jsonl")
    progress("--export", "mine.jsonl")  # One's own earlier export loses nothing.


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"format":"text-tutor-progress","version":2}\n', "newer text-tutor"),
        (b'{"format":"another","version":9}\n', "not exported progress"),
        (b"", "not exported progress"),
        (bytes(range(256)), "not exported progress"),
        (None, "Cannot read"),
    ],
)
def test_a_file_that_cannot_be_imported_is_named_and_changes_nothing(progress, content, message):
    before = stored()
    if content is not None:
        Path("in.jsonl").write_bytes(content)
    progress("--import", "in.jsonl", status=2)
    assert message in progress.errors and "in.jsonl" in progress.errors
    assert stored() == before


@pytest.mark.parametrize("damage", [(b'"mark":"wrong"', b'"mark":"wr'), (b'"at":', b'"at":9999')])
def test_a_damaged_record_costs_only_itself(progress, damage):
    ((path, content),) = stored().items()
    lines = [n.replace(*damage) if b'"mark":"wrong"' in n else n for n in content.split(b"\n")]
    path.write_bytes(b"\n".join(lines) + b'{"type":"torn')
    found = progress("--json")
    assert (found["lessons_done"], len(found["concepts"]), found["surprises"]) == (1, 2, [])
    assert "1 damaged line" in progress.errors
    progress("--profile", "other", "--import", path)
    assert "2 damaged lines" in progress.errors
    assert len(progress("--profile", "other", "--json")["concepts"]) == 2


def test_a_newer_file_is_named_and_left_untouched_by_every_command(cli):
    path = Journal.open().folder / "newer.jsonl"
    path.write_bytes(content := SAMPLE.read_bytes().replace(b'"version":1', b'"version":2'))
    for command in (("review", "--list"), ("review",), ("progress", "--export", "mine.jsonl")):
        done = cli(*command)
        assert "Upgrade text-tutor" in " ".join((done.stdout + done.stderr).split())
    assert path.read_bytes() == content


def test_review_in_plain_mode_starts_with_the_confident_error(cli, student):
    text = cli("review", "--plain", "--count", 1, stdin="\n99\n3\n\n").stdout
    concept, answer = asked_word(text)
    assert (concept, answer != "1") == ("cat", True)
    assert f"It is {answer}." in text and "A document counts once." in text and "Finished" in text
    assert re.search(r"cat +shaky, due tomorrow\ndog +not met yet", cli("review", "--list").stdout)
    cli("review", "--count", 0, status=2)


def test_the_plain_course_offers_review_progress_recap_and_reset(cli):
    text = cli("--plain", stdin="progress\nrecap 81\nrecap 82\nreset 81\nreview bee\n").stdout
    expected = ("Due for review: 3", "First tries", "Question 3", "no recap", "as new", "Practice")
    assert [part for part in expected if part not in text] == []


def test_a_full_disk_is_reported_at_once_and_the_review_goes_on(cli, student):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    Student(student.course.engine, "another").review("cat", 1)
    before = Journal.open().records()
    text = cli("review", "cat", "--count", 1, stdin="\n99\n3\n\n", preexec_fn=fill_disk).stdout
    assert text.index("not being saved") < text.index("Question 1") < text.index("Finished")
    for action in (("--import", SAMPLE, "--yes"), ("--reset", 81), ("--export", "mine.jsonl")):
        assert "too large" in cli("progress", *action, status=2, preexec_fn=fill_disk).stderr
    assert Journal.open().records() == before and not Path("mine.jsonl").exists()


def test_a_home_that_cannot_be_written_is_reported_and_the_lesson_goes_on(
    cli, monkeypatch, tmp_path
):
    (tmp_path / "home").touch()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    text = cli("learn", 81, stdin="1\n3\n\n" * 3).stdout
    assert text.index("not being saved") < text.index("Question 1") < text.index("Finished")
    assert "Cannot save" in cli("progress", "--import", SAMPLE, status=2).stderr


@pytest.mark.slow
def test_200_kills_of_two_terminals_at_once_lose_no_answer_whose_result_was_shown(tmp_path):
    fields = 'ask = "judge"\nquestion = "Q{0}?"\noptions = {{ y = "Yes", n = "No" }}\nanswer = "y"'
    fields += '\nid = "q{0}"\nfeedback.n = "No."\nexplain = "Shown q{0}."'
    body = "".join(predict_block(fields.format(n)) for n in range(60))
    (tmp_path / "keys").write_text("1\n3\n\n" * 60)
    chance, shown, killed = random.Random(0), set(), 0

    def answer_until_killed(lesson, lines, delay):
        command = [*COMMAND, "learn", lesson, "--plain"]
        with (
            (tmp_path / "keys").open() as keys,
            subprocess.Popen(command, stdin=keys, stdout=subprocess.PIPE, text=True) as process,
        ):
            # Counted in lines, so that a slow machine is not always killed while it starts.
            text = "".join(islice(process.stdout, lines))
            time.sleep(delay)
            process.kill()
            text += process.stdout.read()
        return process.returncode == -9, re.findall(r"Shown (q\d+)\.", text)

    with ThreadPoolExecutor(2) as terminals:
        for turn in range(1000):
            lesson = write_lesson(tmp_path, body, name=f"kill{turn}")
            moments = [(chance.randrange(1, 150), chance.random() / 200) for _ in range(2)]
            for run in [terminals.submit(answer_until_killed, lesson, *at) for at in moments]:
                killed += run.result()[0]
                shown |= {(lesson.stem, step) for step in run.result()[1]}
            if killed >= 200:
                break
    journal = Journal.open()
    assert killed >= 200 and len(shown) > 200 and not journal.take_notices()
    assert shown <= {(r.lesson, r.step) for r in journal.records() if isinstance(r, Predicted)}
