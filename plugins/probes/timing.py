"""What a step costs in plain scikit-learn, without the engine's shortcuts."""

import time
from typing import Literal

from tutor import ArmView, Bar, Bars, Probe, RunView, Value, hookimpl

ROUNDS = 3
VECTORIZED = 100
"""A vectorizer is timed on this many documents: an encoder would take long over more."""
Timed = Literal["tokenizer", "vectorizer"]


def _measure(arm: ArmView, of: Timed) -> float:
    from sklearn.feature_extraction.text import CountVectorizer

    texts, tokenizer = arm.tokenizing
    custom = {"tokenizer": tokenizer, "token_pattern": None} if tokenizer else {}
    rounds = []
    for done in range(ROUNDS):
        arm.run.progress(f"Timing {arm.name.upper()}", done, ROUNDS)
        if of == "vectorizer":
            vectorizer, texts = arm.new_vectorizer(), texts[:VECTORIZED]
        else:
            vectorizer = CountVectorizer(lowercase=False, **custom)
        start = time.process_time()
        vectorizer.fit_transform(texts)
        rounds.append(time.process_time() - start)
    # The first round pays for imports, and a busy machine only ever adds time.
    return min(rounds)


def _seconds(arm: ArmView, of: Timed) -> float:
    return arm.remember(("seconds", of), lambda: _measure(arm, of), on_disk=True)


def _times(arm: ArmView, of: Timed) -> Value:
    """How many times as long this arm takes as A."""
    ratio = _seconds(arm, of) / _seconds(arm.run.arms[0], of)
    return Value(ratio, f"{ratio:.1f}")


def slowdown(run: RunView, of: Timed = "tokenizer") -> Value:
    """How many times as long B takes as A, to count with its tokenizer or to vectorize."""
    return _times(run.pair[1], of)


def time_bars(run: RunView, of: Timed = "tokenizer") -> Bars:
    """The processor time of a CountVectorizer with each arm's tokenizer, or of its vectorizer."""
    bars = tuple(
        Bar(
            arm.title,
            _seconds(arm, of),
            f"{1000 * _seconds(arm, of):,.0f} ms",
            f"x {_times(arm, of).text}" if arm.index else "",
            arm.index,
        )
        for arm in run.arms
    )
    return Bars(bars, title=f"Processor time on this computer, the best of {ROUNDS} runs")


def _usual(_: ArmView, of: Timed = "tokenizer") -> str:
    timed = f"texts[:{VECTORIZED}]" if of == "vectorizer" else "texts"
    return f"""
        from timeit import repeat
        seconds = min(repeat(lambda: vectorizer.fit_transform({timed}), number=1, repeat={ROUNDS}))
        seconds
    """


@hookimpl
def register_probes() -> list[Probe]:
    return [Probe(slowdown, "nothing", usual=_usual), Probe(time_bars, "nothing")]
