"""No run of keys, clicks and window sizes crashes the app or overflows its screen."""

import random

import pytest

from support.lessons import EVERY_KIND
from support.play import learning, verdicts
from support.screen import cut_off
from tutor.ui.render.text import Span

KEYS = [
    *["enter", "1", "2", "3"] * 6,
    *["right"] * 4,
    *"abdhlsx ?é",
    *["escape", "tab", "left", "up", "down", "backspace", "pagedown", "pageup", "end", "ctrl+u"],
]
SIZES = [(80, 24), (40, 10), (140, 45), (20, 5)]


@pytest.mark.parametrize(
    ("lines", "lost"),
    [(["x" * 76] * 2, 0), (["x" * 77], 1), (["猫" * 39], 1), (["x"] * 24, 13)],
    ids=["fits", "too wide", "wide letters", "too tall"],
)
async def test_overflow_is_noticed(engine, lines, lost):
    async with learning(engine, EVERY_KIND, at="toy") as player:
        player.app.screen.query_one("#notices").show(lambda _: [[Span(line)] for line in lines])
        await player.rest()
        assert len(cut_off(player.app)) == lost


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
            await player.rest()
            assert player.app.is_running and player.text.strip()
            assert not cut_off(player.app), player.text
    assert verdicts("")
