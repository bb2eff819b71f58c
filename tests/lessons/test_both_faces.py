"""Every lesson of the course plays to its end at 80x24, and from a pipe with the same verdicts."""

from pathlib import Path

import pytest

from support.play import play_in_app, play_in_plain
from tutor.course.pages import Reveal

LESSONS = sorted((Path(__file__).parents[2] / "lessons").glob("[0-9]*.md"))


@pytest.mark.slow
@pytest.mark.parametrize("lesson", [path.stem for path in LESSONS])
async def test_a_lesson_plays_alike_in_the_app_and_in_plain_mode(engine, lesson, whole_lesson):
    def look(player):
        if isinstance(player.page, Reveal):
            shown = player.text.replace("▌", " ")  # The bar beside each line of the verdict.
            assert " ".join(player.page.headline.split()) in " ".join(shown.split())

    in_app = await play_in_app(engine, lesson, look=look)
    in_plain, printed = play_in_plain(engine, lesson)
    assert len(in_app) >= 4
    assert in_app == in_plain
    assert "\x1b" not in printed
