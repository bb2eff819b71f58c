"""Every lesson of the course plays to its end at 80x24, and from a pipe with the same verdicts."""

import pytest

from support import ROOT
from support.play import learning, play_in_app, play_in_plain
from support.screen import cut_off, flowing, is_in_view, keys_cut_off
from tutor.course.pages import Asking, Coding, Finished, Reveal
from tutor.ui.render.prose import prose
from tutor.ui.render.text import unstyled

LESSONS = sorted(path.stem for path in ROOT.glob("lessons/[0-9]*.md"))


def assert_fits(player):
    """Nothing is cut, and the question, the verdict and the reason need no scrolling."""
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
@pytest.mark.parametrize("lesson", LESSONS)
async def test_a_lesson_fits_the_app_and_plays_alike_in_plain_mode(engine, lesson, whole_lesson):
    in_app = await play_in_app(engine, lesson, look=assert_fits)
    in_plain, printed = play_in_plain(engine, lesson)
    assert len(in_app) >= 4
    assert in_app == in_plain
    assert "\x1b" not in printed


async def test_nothing_is_cut_on_the_home_screen(engine):
    async with learning(engine) as player:
        assert "Bag of words" in player.text and "…" not in player.text
