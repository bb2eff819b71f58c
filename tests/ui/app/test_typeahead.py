"""Keys that arrive together, across changes of screen, on a real pseudo-terminal."""

import itertools
import random
from types import SimpleNamespace

import pytest

from support.play import learning
from support.terminal import Terminal

ESCAPE, ENTER, LEFT, RIGHT, UP = "\x1b[27u", "\r", "\x1b[D", "\x1b[C", "\x1b[A"
# Each leaves the home screen and comes back to it. A key that reached the wrong screen would
# leave the app somewhere else, or be typed into the search that ends the trial.
TRIPS = [
    f"?{ESCAPE}",
    f"p2{RIGHT}{ESCAPE}",
    f"gqq{ENTER}",
    f"bq{ESCAPE}",
    f"71{ENTER}{LEFT}{ENTER}2{ESCAPE}{LEFT}{ESCAPE}",
    f"71{ENTER}?{ESCAPE}{ESCAPE}x{ESCAPE}",
]


@pytest.mark.parametrize("trials", [6, pytest.param(200, marks=pytest.mark.slow)])
def test_keys_typed_ahead_arrive_in_order(trials):
    dice = random.Random(0)
    with Terminal() as terminal:
        terminal.expect("Scores")
        back = ""
        for trial in range(trials):
            word = "".join(dice.choices("qgxlrp", k=5)) + str(trial)
            terminal.send(f"{back}{TRIPS[trial % len(TRIPS)]}g{word}".encode())
            # The field's row holds exactly this word: a border before it, and the cursor after.
            terminal.expect(f"\x1b[m {word}\x1b[7m", timeout=30)
            back = ENTER


async def test_a_key_waits_for_its_page_however_slow_the_machine_is(engine, monkeypatch):
    minutes = itertools.count(step=60)
    clock = SimpleNamespace(monotonic=lambda: next(minutes))
    async with learning(engine, "71") as player:
        monkeypatch.setattr("tutor.ui.app.typeahead.time", clock)
        await player.press("right")
        await player.type("p 2")
        assert "You say FEWER" in player.text
