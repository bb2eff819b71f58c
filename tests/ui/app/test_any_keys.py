"""No run of keys, clicks and window sizes crashes the app or overflows its screen."""

import random

import pytest
from rich.cells import cell_len

from support.lessons import EVERY_KIND
from support.play import learning, verdicts
from tutor.ui.app.widgets.rows import Rows
from tutor.ui.render.text import Span, unstyled

KEYS = [
    *["enter", "1", "2", "3"] * 6,
    *["right"] * 4,
    *"abdhlsx ?é",
    *["escape", "tab", "left", "up", "down", "backspace", "pagedown", "pageup", "end", "ctrl+u"],
]
SIZES = [(80, 24), (40, 10), (140, 45), (20, 5)]


def overflow(app):
    """The rows that do not fit. The finished screen cannot show this: there they are cut off."""
    lost = []
    for rows in app.screen.query(Rows):
        shown = rows.region.intersection(app.screen.region)
        for y, line in enumerate(rows.rows):
            text = unstyled([line]).rstrip()
            if text and (y >= shown.height or cell_len(text) > shown.width):
                lost.append(text.strip())
    return lost


@pytest.mark.parametrize(
    ("lines", "lost"),
    [(["x" * 80] * 2, 0), (["x" * 81], 1), (["猫" * 41], 1), (["x"] * 24, 2)],
    ids=["fits", "too wide", "wide letters", "too tall"],
)
async def test_overflow_is_noticed(engine, lines, lost):
    async with learning(engine, EVERY_KIND, at="toy") as player:
        player.app.screen.query_one("#body").show([[Span(line)] for line in lines], 0)
        assert len(overflow(player.app)) == lost


@pytest.mark.slow
@pytest.mark.parametrize("start", ["toy", "floor", "rank", "fault", "challenge"])
async def test_random_keys(engine, start):
    dice = random.Random(start)
    async with learning(engine, EVERY_KIND, at=start) as player:
        lesson = player.app.screen
        for _ in range(250):
            if dice.random() < 0.02:
                await player.pilot.resize_terminal(*dice.choice(SIZES))
            elif dice.random() < 0.05:
                await player.pilot.click(offset=(6, dice.randrange(player.app.size.height - 1)))
            elif (key := dice.choice(KEYS)) != "escape" or player.app.screen is not lesson:
                await player.press(key)
            if lesson not in player.app.screen_stack:
                break
            await player.pilot.pause()
            assert player.app.is_running and player.text.strip()
            assert not overflow(player.app), player.text
    assert verdicts("")
