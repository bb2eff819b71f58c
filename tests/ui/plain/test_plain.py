"""The dialogue, through the real command."""

import os
import subprocess

import pytest

from support.lessons import EVERY_KIND, predict_block, write_lesson
from support.play import verdicts
from support.terminal import COMMAND, Terminal
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Predicted


def lines(*replies):
    return "".join(f"{reply}\n" for reply in replies)


def test_a_pipe_gets_the_dialogue_and_the_end_of_input_is_a_clean_exit(cli):
    first = cli(stdin=lines("", "", "2")).stdout
    assert "71. Pets (core path" in first and "*Cats*" in first
    assert "How sure are you?" in first and "It is" not in first
    again = cli(stdin=lines("2", "3")).stdout
    assert "*Cats*" not in again and "Right. It is FEWER." in again
    assert "In words: Features. A as written: " in again


def test_commands_work_at_every_prompt(cli):
    replies = ["glossary", "pictures", "", "help", "hint", "hint", "hint", "7", "1", "back", "skip"]
    replies += ["details", "", "answer back", "", "quit", "unread"]
    said = cli("learn", "71", stdin=lines(*replies)).stdout
    for words in ("capitals and all", "Hint 2", "no more hints", "skip: see the result", "purr 1"):
        assert words in said
    assert "█" not in said and "unread" not in said
    assert [verdict[3] for verdict in verdicts("")] == ["skipped", "right"]


def test_the_terms_of_a_page_leave_out_those_of_later_lessons(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(tmp_path))
    write_lesson(tmp_path / "lessons", "A zebra met a yak.", 'glossary.zebra = "Striped."', "81-a")
    write_lesson(tmp_path / "lessons", "A yak.", 'glossary.yak = "Hairy."', "82-b")
    said = cli("learn", "81", stdin=lines("glossary", "glossary yak")).stdout
    page, _, named = said.partition("glossary yak")
    assert "Striped." in page and "Hairy." not in page and "Hairy." in named


def test_a_fault_can_be_inspected(cli):
    said = cli("learn", EVERY_KIND, "--at", "fault", stdin=lines("inspect 1")).stdout
    assert "Features" in said.partition("> inspect 1")[2]


@pytest.mark.parametrize("locale", [{"LC_ALL": "C"}, {"LANG": "C"}, {}])
def test_the_c_locale_gets_ascii_and_stray_bytes_do_no_harm(locale):
    env = {k: v for k, v in os.environ.items() if not k.startswith(("LC_", "LANG"))} | locale
    done = subprocess.run(
        [*COMMAND, "learn", "71"], input=b"\n\xff\x1b[2J\n2\n\n", capture_output=True, env=env
    )
    assert done.returncode == 0 and done.stdout.isascii() and b"\x1b" not in done.stdout
    assert b"####" in done.stdout and rb"caf\xe9" in done.stdout


def test_endless_useless_input_is_stopped(cli):
    assert "could not be used" in cli("learn", "71", stdin="\n" * 500, status=2).stderr


def test_a_dumb_terminal_gets_the_dialogue():
    with Terminal("learn", "71", TERM="dumb") as terminal:
        assert b"\x1b" not in terminal.expect("Enter to go on")
        terminal.send(b"\x04")
        assert terminal.process.wait(30) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["71-pet5"], "71-pets"), (["71", "--at", "toi"], "'toy'"), (["--replay"], "needs a lesson")],
)
def test_bad_arguments_name_the_fix(cli, arguments, message):
    assert message in cli("learn", *arguments, status=2).stderr


def test_the_list_gives_the_minutes_only_of_a_lesson_that_states_them(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(tmp_path))
    write_lesson(tmp_path / "lessons", "A zebra.", "", "81-a")
    write_lesson(tmp_path / "lessons", "A yak.", "minutes = 1", "82-b")
    (tmp_path / "playlist.txt").write_text("81\n82\n")
    assert cli(stdin="").stdout.splitlines()[:2] == ["81. Trial", "82. Trial (1 minute)"]


def test_after_a_reset_enter_starts_that_lesson(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(tmp_path))
    write_lesson(tmp_path / "lessons", "A zebra.", "", "81-a")
    (tmp_path / "playlist.txt").write_text("81\n")
    before, after = cli(stdin=lines("", "", "", "reset 81", "")).stdout.split("> reset 81")
    assert "Every lesson is done" in before and "Every lesson is done" not in after
    assert "Enter to start Trial" in after and "A zebra." in after


def test_a_slip_is_pointed_out_and_saves_nothing(cli, tmp_path):
    lesson = write_lesson(tmp_path, predict_block())
    printed = cli("learn", lesson, stdin="2\n4\n3\ndetials\n").stdout
    assert "nothing is saved yet" in printed and "no command on this page" in printed
    [saved] = [each for each in Journal.open().records() if isinstance(each, Predicted)]
    assert saved.confidence == "certain"


@pytest.mark.parametrize("verb", ["again", "exercise"])
def test_a_command_without_its_lesson_asks_for_one(cli, verb):
    assert f"Name the lesson, as in: {verb} 1" in cli("learn", "--plain", stdin=f"{verb}\n").stdout


def test_a_mistyped_exercise_is_suggested(cli):
    assert "'keep-capitals'" in cli("learn", "2", "--at", "keep-capital", status=2).stderr
