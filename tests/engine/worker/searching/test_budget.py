"""A search leaves time for what follows it. The clock is simulated."""

from types import SimpleNamespace

import pytest

from tutor import TrainingText
from tutor.engine.model.search import Budget
from tutor.engine.worker.searching import climbing
from tutor.engine.worker.searching.space import offers, read_candidate
from tutor.engine.worker.searching.trials import Assessment

COUNTING, FITTING = 1.5, 0.2


class OneCore:
    """Longer pipelines score higher. Their features cost time once, and are then reused."""

    size, part = 1, SimpleNamespace(validated=10**8, test_cost=1, method="folds")

    def __init__(self):
        self.now, self.counted = 0, set()

    def assess(self, candidates, patience, deadline, is_hopeless):
        for candidate in candidates:
            seconds = FITTING if candidate.features in self.counted else COUNTING + FITTING
            if self.now + seconds > deadline():
                self.now = max(self.now, deadline())
                return
            self.now += seconds
            self.counted.add(candidate.features)
            yield [(candidate, Assessment(len(candidate.text) / 1000, seconds))]


@pytest.mark.parametrize("seconds", [25, 40, 60])
def test_the_search_and_the_test_fit_in_the_budget(engine, monkeypatch, seconds):
    core, manifest = OneCore(), engine.manifest()
    monkeypatch.setattr(climbing, "time", SimpleNamespace(monotonic=lambda: core.now))
    monkeypatch.setattr(climbing.channel, "send", lambda _: None)
    offered, _ = offers(manifest, TrainingText(["the cat is on the mat"], 1, 40, [1, 1], "Latin"))
    baseline = read_candidate("lowercase | count | logreg", manifest)
    report = climbing.Climb(core, baseline, offered, Budget(seconds), 0, False).run()
    assert report.ending == "budget"
    # The test counts afresh, for the winner and for the baseline.
    assert seconds / 2 < core.now + 2 * (COUNTING + FITTING) <= seconds
