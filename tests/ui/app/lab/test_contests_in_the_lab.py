"""Ranking, and betting against a search, with real keys."""

import pytest

from support.lab import open_lab
from support.lab_app import in_lab, see
from tutor.engine.client.scheduler import Engine


@pytest.mark.slow
async def test_a_ranking_is_predicted_revealed_and_kept(engine, lab):
    async with in_lab(engine, lab) as player:
        await player.press("v")
        await player.type("count(max_features=1, binary=True), tfidf")
        await player.press("enter")
        await see(player, "too close to the best")
        await player.press("r")
        await see(player, "each against the best")
    [entry] = lab.history.entries()
    assert "That leaves 1 pipeline clearly worse" in entry.findings[0]
    plan, _ = lab.load(entry)
    assert lab.study(plan, lab.survey().result()).experiment.arms == entry.experiment.arms


@pytest.mark.slow
async def test_the_learner_bets_watches_stops_and_sees_the_one_test():
    with Engine() as engine:
        lab = open_lab(engine, "questions")
        lab.set("sample", "600")
        async with in_lab(engine, lab) as player:
            await player.press("u")
            await see(player, "Which of yours do you bet")
            await player.press("down", "enter")
            await player.type("600")
            await player.press("enter", wait=False)
            await see(player, "Scored on 5 folds of 479 of the 480 training documents, without")
            await see(player, "Your bet: lowercase | count | naive_bayes")
            await player.press("s")
            await see(player, "Which will score higher")
            await player.press("r")
            await see(player, "your bet")
            await player.press("b")
            await see(player, "Experiment")
    [entry] = lab.history.entries()
    on_the_bench = lab.experiment
    lab.load(entry)
    assert on_the_bench == lab.experiment
    assert entry.kind == "tune" and "It was stopped" in entry.findings[0]
