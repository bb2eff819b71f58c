"""What an arm's tokenizer costs in plain scikit-learn, without the engine's shortcuts."""

import time

from tutor import (
    ArmView,
    Bar,
    Bars,
    Probe,
    RunView,
    Value,
    hookimpl,
)

ROUNDS = 3


def _measure(arm: ArmView) -> float:
    from sklearn.feature_extraction.text import CountVectorizer

    texts, tokenizer = arm.tokenizing
    custom = {"tokenizer": tokenizer, "token_pattern": None} if tokenizer else {}
    rounds = []
    for done in range(ROUNDS):
        arm.run.progress(f"Timing {arm.name.upper()}", done, ROUNDS)
        start = time.process_time()
        CountVectorizer(lowercase=False, **custom).fit_transform(texts)
        rounds.append(time.process_time() - start)
    # The first round pays for imports, and a busy machine only ever adds time.
    return min(rounds)


def _seconds(arm: ArmView) -> float:
    return arm.remember("seconds", lambda: _measure(arm), on_disk=True)


def _times(arm: ArmView) -> Value:
    ratio = _seconds(arm) / _seconds(arm.run.arms[0])
    return Value(ratio, f"{ratio:.1f}")


def slowdown(run: RunView) -> Value:
    """How many times as long counting words takes with B's tokenizer as with A's."""
    return _times(run.pair[1])


def time_bars(run: RunView) -> Bars:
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


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(slowdown, "nothing"),
        Probe(time_bars, "nothing"),
    ]
