"""The projector's view, and submitting from the app."""

import pytest

from support.play import learning, running
from support.room import answer, put
from support.study import install_course
from tutor.course.classroom.collecting import Collector
from tutor.course.classroom.live import Room
from tutor.course.classroom.selection import RecordFilter
from tutor.course.classroom.site import set_up
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.ui.app.screens.room import RoomScreen


@pytest.fixture
def site(tmp_path, monkeypatch):
    install_course(tmp_path / "site", monkeypatch)
    set_up(tmp_path / "site")
    return tmp_path / "site"


async def test_the_view_follows_the_room_and_hides_each_new_result(engine, site):
    room = Room(Collector(site / "submissions"), RecordFilter())
    async with running(Course(engine, Journal()), lambda: [RoomScreen(room)], (80, 24)) as player:
        assert "Nobody has answered" in player.text
        put(site, "ann", first := answer(7))
        await player.until(lambda: "1 of 1 answered" in player.text)
        assert "40" not in player.text and "ann" not in player.text
        await player.press("enter")
        put(site, "ann", first + answer(8, step="later", at=2e9))
        await player.until(lambda: "1 of 2 so far" in player.text)
        assert "Result: 40" in player.text
        for key in ("right", "f"):
            await player.press(key)
            assert "later features" in player.text and "40" not in player.text
            await player.press("enter")


async def test_the_app_shows_that_it_submits_and_can_stop(engine, site):
    def title():
        return player.text.splitlines()[0]

    async with learning(engine) as player:
        await player.press("s")
        await player.until(lambda: "can read what you submit" in player.text)
        assert "submitting" not in title() and not [*(site / "submissions").iterdir()]
        await player.press("a")
        await player.until(lambda: "submitting" in title())
        for key in ("escape", "enter"):
            await player.press(key)
            assert "submitting" in title()
        await player.press("escape", "s", "x")
        await player.until(lambda: "submitting" not in title())
        await player.press("escape")
        assert "submitting" not in title()
