"""Fooling a model, by keys in the app and by lines in plain mode."""

from support.lessons import TASKS
from support.play import learning, verdicts

SENTENCE = "[b]bad[/b] film here"
FOOLED = [("fool", f'"{SENTENCE}"', "fooled", "right")]


async def test_a_sentence_is_tried_and_handed_in_by_keys(engine):
    async with learning(engine, TASKS) as player:
        assert 'Goal: the model says neg. Use "film".' in player.text
        await player.press("enter", "enter")
        assert "Here the model says pos (good +" in player.text and not verdicts("")
        await player.press("end", "ctrl+u")
        await player.type(SENTENCE)
        await player.press("enter")
        assert f"done     {SENTENCE}" in player.text
        await player.press("enter")
        assert "You reached the goal." in player.text and "sum" in player.text
    assert verdicts("") == FOOLED


async def test_a_sentence_that_misses_can_be_handed_in(engine):
    async with learning(engine, TASKS) as player:
        await player.press("enter", "ctrl+g")
        assert "Not this time." in player.text


def test_plain_mode_gives_the_same_record(cli):
    lines = f"a good film\nanswer\n{SENTENCE}\n2\n3\n"
    said = " ".join(cli("learn", TASKS, "--plain", stdin=lines).stdout.split())
    assert 'Try 1: for "a good film", the model says pos' in said
    assert "How sure" not in said and "Why the model says neg" in said
    assert verdicts("") == FOOLED
