"""Every page of the real course, in the smallest window that it is written for."""

from pathlib import Path

import pytest

import tutor_lessons
from support.play import play_in_app
from support.screen import cut_off, flowing, is_in_view, keys_cut_off
from tutor.course.pages import Asking, Coding, Finished, Reveal
from tutor.ui.render.prose import prose
from tutor.ui.render.text import unstyled

LESSONS = sorted(path.stem for path in Path(tutor_lessons.__file__).parent.glob("[0-9]*.md"))


@pytest.fixture(autouse=True)
def _real_course(_small_course, monkeypatch):
    monkeypatch.delenv("TEXT_TUTOR_SITE")


def look(player):
    page, app, seen = player.page, player.app, flowing(player.text)
    assert not cut_off(app) and not keys_cut_off(app), player.text
    if isinstance(page, Reveal):
        assert flowing(page.headline) in seen and flowing(page.remark) in seen, player.text
        assert flowing(unstyled(prose(page.explanation, 72))) in seen, player.text
    if isinstance(page, Asking):
        assert is_in_view(app, "#question") and is_in_view(app, "#answer"), player.text
    if isinstance(page, Coding):
        assert flowing(unstyled(prose(page.task, 72))) in seen, player.text
        assert is_in_view(app, "#code"), player.text
    if isinstance(page, Finished):
        assert not app.screen.has_more, player.text


@pytest.mark.slow
@pytest.mark.usefixtures("whole_lesson")
@pytest.mark.parametrize("lesson", LESSONS)
async def test_the_verdict_and_the_reason_are_in_view_and_nothing_is_cut(engine, lesson):
    assert await play_in_app(engine, lesson, look=look)
