"""What an arm's tokenizer costs in plain scikit-learn, without the engine's shortcuts."""

import time
from dataclasses import dataclass

from tutor.engine.digest import digest
from tutor.engine.model.figures import Bar, Bars
from tutor.engine.model.records import Value
from tutor.engine.worker.plugins.steps import keys
from tutor.engine.worker.probes import probe
from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.tokenizer import default_tokens
from tutor.engine.worker.word_notes import differing_text

ROUNDS = 3


@dataclass(frozen=True)
class Timing:
    seconds: float


def _measure(arm: ArmRun) -> Timing:
    from sklearn.feature_extraction.text import CountVectorizer

    steps = arm.recipe.techniques
    texts = chain.apply_text(steps, arm.whole.texts)
    step = next((step for step in steps if step.shape == "tokenizer"), None)
    custom = {"tokenizer": step.call, "token_pattern": None} if step else {}
    if differing_text(arm.recipe, arm.whole):
        custom = {"tokenizer": default_tokens, "token_pattern": None}
    rounds = []
    for done in range(ROUNDS):
        channel.progress(f"Timing {arm.name.upper()}", done, ROUNDS)
        with channel.inside(step.name if step else "the default tokenizer", channel.LONG):
            start = time.process_time()
            CountVectorizer(lowercase=False, **custom).fit_transform(texts)
            rounds.append(time.process_time() - start)
    # The first round pays for imports, and a busy machine only ever adds time.
    return Timing(min(rounds))


def _seconds(arm: ArmRun) -> float:
    key = "timing-" + digest(arm.whole.key, keys(chain.opening(arm.recipe.techniques)))
    return store.persist(key, Timing, lambda: _measure(arm)).seconds


def _times(arm: ArmRun) -> Value:
    ratio = _seconds(arm) / _seconds(arm.run.arms[0])
    return Value(ratio, f"{ratio:.1f}")


@probe
def slowdown(run: Run) -> Value:
    """How many times as long counting words takes with B's tokenizer as with A's."""
    return _times(run.pair[1])


@probe
def time_bars(run: Run) -> Bars:
    """The processor time that a CountVectorizer takes with each arm's tokenizer."""
    bars = tuple(
        Bar(
            arm.title,
            _seconds(arm),
            f"{1000 * _seconds(arm):,.0f} ms",
            f"x {_times(arm).text}" if arm.index else "",
            arm.index,
        )
        for arm in run.arms
    )
    return Bars(bars, title=f"Processor time on this computer, the best of {ROUNDS} runs")
