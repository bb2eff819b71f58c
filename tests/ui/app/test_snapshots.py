"""Every screen outside the lab, on the test lessons. UPDATE_SNAPSHOTS=1 rewrites the files."""

import os
import re
import time
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.lessons import EVERY_KIND, TASKS, play, write_lesson
from support.play import learning, running
from support.room import answer, put
from support.screen import cut_off, keys_cut_off
from support.study import DAY, Student, install_course
from support.writing import CAPITALS, RIGHT, check, install_writing
from tutor.course.classroom.collecting import Collector
from tutor.course.classroom.live import Room
from tutor.course.classroom.selection import RecordFilter
from tutor.course.classroom.site import set_up
from tutor.course.pages import Reveal
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Progress
from tutor.ui.app.screens.base import WaitingScreen
from tutor.ui.app.screens.room import RoomScreen
from tutor.ui.app.screens.submit import SubmitScreen
from tutor.ui.app.tutor_app import StartingScreen
from tutor.ui.app.widgets.waiting import stage_lines
from tutor.ui.render import fitting
from tutor.ui.render.code import _coloured
from tutor.ui.render.terminal import shows_unicode

pytestmark = pytest.mark.slow
SNAPSHOTS = Path(__file__).parent / "snapshots"
# The screen's name, and the keys that lead to it.
COURSE = [
    ("home", ""),
    ("reading", "enter"),
    ("glossary", "g"),
    ("choosing, with a hint", "escape enter h down"),
    ("skipping", "s"),
    ("how sure", "escape enter"),
    ("a surprise", "3"),
    ("details", "d"),
    ("help", "escape ?"),
    ("typing", "escape right x"),
    ("the finish", "enter 1 right"),
    ("recap", "c"),
    ("a score", "escape enter 1 2"),
    ("home, with a lesson done", "escape"),
    ("confirming", "x"),
    ("progress", "n p"),
    ("progress: concepts", "2"),
    ("progress: surprises", "3"),
    ("progress: recaps", "4"),
    ("plugins", "escape b l o w e r c a s e"),
    ("a plugin", "enter"),
]
GLOSSARY = {
    "a term with a very long name": "Its meaning starts on the next line.",
    "column": "The counts of one word, with a cell for each document in the collection.",
    "spelling": "The letters of a word, *capitals* and all.",
}
QUESTIONS = [
    ("rank", "ordering", "2"),
    ("fault", "a fault", ""),
    ("fault", "inspecting", "x"),
    ("challenge", "a challenge", "enter"),
    ("challenge", "a challenge, settled", "enter"),
]


@pytest.fixture(params=["80x24", "140x45", "80x24-ascii"])
def window(request, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("LC_ALL", "C" if "ascii" in request.param else "C.UTF-8")
    # The real glossary has every term of the real course.
    monkeypatch.setattr(Course, "glossary", lambda course: GLOSSARY)
    _forget_the_terminal()
    yield Window(request.param)
    _forget_the_terminal()


def _forget_the_terminal():
    """A real process has one terminal, so it remembers what it drew for it."""
    for remembered in (shows_unicode, fitting.capped, fitting._can_pair, _coloured):
        remembered.cache_clear()


class Window:
    def __init__(self, name):
        self.name, self.screens = name, []
        self.size = tuple(map(int, re.findall(r"\d+", name)))

    async def keep(self, name, player):
        screen = player.app.screen
        if isinstance(getattr(screen, "page", None), Reveal):
            # Its lines of code come a moment after the rest.
            await player.until(lambda: not screen._waits, seconds=60)
        assert not cut_off(player.app) and not keys_cut_off(player.app), player.text
        text = re.sub(r" +\d+ loaded", "", player.text)
        self.screens.append(f"{f'== {name} ':=<{self.size[0]}}\n{text}\n")

    def compare(self, tour):
        found, stored = "".join(self.screens), SNAPSHOTS / f"{tour}-{self.name}.txt"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            stored.write_text(found, encoding="utf-8")
        assert found == stored.read_text(encoding="utf-8")
        assert found.isascii() == ("ascii" in self.name)


async def test_the_course(engine, window):
    # A reveal says where its result came from, which must not depend on the tests before.
    for lesson in ("71", "72"):
        course = Course(engine, Journal())
        with course.open(lesson) as played:
            play(played)
        for question in played.question_ids:
            with course.open(lesson, at=question) as session:
                session.code().result()
    async with learning(engine, size=window.size) as player:
        for name, keys in COURSE:
            await player.press(*keys.split())
            await player.until(lambda: "Running it" not in player.text)
            if name.startswith("home"):
                await player.until(lambda: "due" in player.text)
            await window.keep(name, player)
    window.compare("course")


async def test_the_other_forms_of_question(engine, window):
    for at, name, keys in QUESTIONS:
        async with learning(engine, EVERY_KIND, at=at, size=window.size) as player:
            await player.press(*keys.split())
            await window.keep(name, player)
    async with learning(engine, TASKS, size=window.size) as player:
        await player.press("enter")
        await window.keep("fooling the model", player)
        await player.press("end", "ctrl+u", *"the film is not bad", "enter")
        await window.keep("fooling the model, done", player)
    window.compare("questions")


async def test_an_exercise(engine, window, tmp_path, monkeypatch):
    install_writing(tmp_path / "site", monkeypatch)
    monkeypatch.setattr("tutor.ui.app.pages.reveal.provenance", lambda page: "computed in 0.1 s")
    async with learning(engine, "91", at="words", size=window.size) as player:
        await window.keep("an exercise", player)
        await player.press("enter", *"text.lowr()", "ctrl+r")
        await window.keep("a stranger's code", player)
        await player.press("n")
        await check(player)
        await window.keep("an error", player)
        for name, code in [("a known mistake", f"print(1)\n{CAPITALS}"), ("a pass", RIGHT)]:
            await player.press("ctrl+g", "f7")
            await player.paste(code)
            await check(player)
            await window.keep(name, player)
        await player.press("d")
        await window.keep("all of it", player)
        await player.press("escape", "enter")
        await window.keep("the payoff", player)
        await player.press("3", "2")
        await player.until(lambda: "CountVectorizer" in player.text, seconds=20)
        await window.keep("the payoff's reveal", player)
        await player.press("enter", "2", "enter", "2", "right")
        await window.keep("the finish", player)
    window.compare("exercise")


async def test_a_review(engine, window, tmp_path, monkeypatch):
    install_course(tmp_path / "site", monkeypatch)
    Student(engine, now=time.time() - 2 * DAY).learn(
        "81", ant="right certain", bee="right certain", cat="wrong certain"
    )
    async with learning(engine, size=window.size) as player:
        await player.until(lambda: "due" in player.text)
        await window.keep("home, with a review due", player)
        await player.press("r")
        await window.keep("review", player)
        await player.press("enter", "tab", "s", "y", "right")
        await window.keep("the finish of a review", player)
        await player.press("escape", "p", "2")
        await window.keep("progress: concepts", player)
    window.compare("review")


async def test_the_room(engine, window, tmp_path):
    set_up(tmp_path / "site")
    for index, number in enumerate((5, 12, 20, 22, 25, 30, 40, 40, 44, 55, 90, 300)):
        put(tmp_path / "site", f"p{index}", answer(number, confidence="certain"))
    room = Room(Collector(tmp_path / "site" / "submissions"), RecordFilter(), size=15)
    course = Course(engine, Journal())
    async with running(course, lambda: [RoomScreen(room)], window.size) as player:
        await window.keep("the room", player)
        await player.press("enter")
        await window.keep("the room, with the result", player)
    window.compare("room")


async def test_starting_and_submitting(engine, window, tmp_path, monkeypatch):
    set_up(tmp_path / "site")
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(tmp_path / "site"))
    monkeypatch.setattr("tutor.course.progress.inbox.account_name", lambda uid: "someone")
    course = Course(engine, Journal.open())
    async with running(course, lambda: [SubmitScreen(course.submitter)], window.size) as player:
        await player.until(lambda: "not shared" in player.text, seconds=40)
        await window.keep("submitting", player)
        await player.app.push_screen(StartingScreen())
        await player.rest()
        await window.keep("starting", player)
    window.compare("submitting")


async def test_consent_waiting_and_trouble(window, gated, tmp_path, monkeypatch):
    monkeypatch.setattr("tutor.ui.app.widgets.waiting.StageList._look", _halfway)
    with Engine(plugins=[gated.plugin]) as engine:
        async with learning(engine, gated.lesson, size=window.size) as player:
            await player.press("2", "enter", wait=False)
            await window.keep("waiting", player)
            await player.press("escape")
            await window.keep("cancelled", player)
            gated.gate.write_text("crash")
            await player.press("enter")
            await window.keep("trouble", player)
        private = (
            '```show\nid = "s"\ndata = "/nowhere/diary.csv"\na = "count"\nshow = ["preview"]\n```'
        )
        async with learning(engine, write_lesson(tmp_path, private), size=window.size) as player:
            await window.keep("consent", player)
            work = SimpleNamespace(ready=Future())
            await player.app.push_screen(WaitingScreen("Lab", work, print, "Finding the mistakes"))
            await player.rest()
            await window.keep("waiting, outside a lesson", player)
    window.compare("interruptions")


def _halfway(stages):
    """A real run is never caught at the same stage twice."""
    stages.show(partial(stage_lines, Progress("Fitting", 2, 5), ["Tokenising"]))
