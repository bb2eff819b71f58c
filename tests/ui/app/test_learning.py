"""Review, progress and recaps, by keys in the real app."""

import subprocess
import sys
import time
from pathlib import Path

import pytest

from support.play import learning
from support.study import DAY, Student, asked_word, install_course
from support.terminal import Terminal
from tutor.course.progress.journal import Journal


@pytest.fixture(autouse=True)
def student(_small_course, engine, tmp_path, monkeypatch):
    install_course(tmp_path / "site", monkeypatch)
    monkeypatch.chdir(tmp_path)
    student = Student(engine, now=time.time() - 2 * DAY)
    student.learn("81", ant="right certain", bee="wrong guess", cat="wrong certain")
    return student


async def answer(player):
    concept, number = asked_word(player.page.question)
    await player.press(*number, "enter", "2")
    assert "Right." in player.text
    await player.press("enter")
    return concept


async def test_the_home_screen_offers_what_is_due_until_it_is_reviewed(engine):
    async with learning(engine) as player:
        await player.until(lambda: "2 concepts due" in player.text)
        await player.press("r")
        assert "cat: you were sure" in player.text
        await player.press("enter")
        assert [await answer(player), await answer(player)] == ["cat", "bee"]
        assert "2 of your 2 predictions held" in player.text
        await player.press("m")
        assert "Nothing is due" in player.text
        await player.press("escape")
        await player.until(lambda: "Nothing is due" in player.text)


@pytest.mark.slow
async def test_the_progress_screen_leads_to_practice_surprises_and_recaps(engine):
    async with learning(engine) as player:
        await player.press("p")
        assert "1 of 3 (33%) right" in player.text and "1 of 2 (50%)" in player.text
        await player.press("2", "down", "enter", "enter")
        assert await answer(player) == "bee"
        await player.press("escape")
        await player.until(lambda: "1 of 2" in player.text)
        await player.press("3")
        assert "you were certain" in player.text and "cat1" in player.text
        await player.press("right")
        await player.click("Trial")
        assert "1 of 3 first predictions held" in player.text
        await player.press("e", "e")
        assert "Saved as recap-81-first-2.md" in player.text
    assert "A surprise; you were certain." in Path("recap-81-first.md").read_text()


@pytest.mark.slow
async def test_a_lesson_is_recapped_and_reset_from_the_home_screen(engine):
    async with learning(engine) as player:
        await player.press("up", "c")
        assert "1 of 3 first predictions held" in player.text
        await player.press("escape", "x", "escape")
        assert "1 of 2 lessons done" in player.text
        await player.press("enter", "c")
        assert "1 of 3 first predictions held" in player.text
        await player.press("escape", "escape", "up", "x", "y")
        await player.until(lambda: "0 of 2 lessons done" in player.text)
        await player.press("p")
        assert "1 of 3 (33%) right" in player.text


@pytest.mark.parametrize(("profile", "size"), [("new", (80, 24)), ("", (40, 10))])
async def test_every_tab_draws_for_a_new_learner_and_in_the_smallest_window(engine, profile, size):
    async with learning(engine, profile=profile, size=size) as player:
        await player.press("p")
        for tab in ("summary", "concepts", "surprises", "recaps"):
            assert player.app.screen.query_one("Tabs").active == tab
            assert player.text.split("\n")[4].strip()
            await player.press("tab")


@pytest.mark.slow
async def test_faults_are_told_in_the_app_and_the_review_goes_on(engine, monkeypatch, tmp_path):
    (Journal.open().folder / "newer.jsonl").write_text(
        '{"format":"text-tutor-progress","version":2}\n'
    )
    async with learning(engine) as player:
        assert "Upgrade text-tutor" in " ".join(player.text.split())
    (tmp_path / "home").touch()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    async with learning(engine) as player:
        await player.press("r")
        assert "not being saved" in player.text
        await player.press("enter")
        assert await answer(player) == "ant"


def test_the_review_command_opens_the_app():
    with Terminal("review") as terminal:
        terminal.expect("you were sure")
        terminal.send(b"q")
        terminal.read()
        assert terminal.process.wait() == 0


def test_the_first_frame_needs_no_scheduler():
    code = "import sys, tutor.cli.commands.learn, tutor.ui.app.tutor_app"
    code += ", tutor.ui.app.screens.home, tutor.ui.app.screens.lesson"
    subprocess.run(
        [sys.executable, "-P", "-c", f"{code}; assert 'fsrs' not in sys.modules"], check=True
    )
