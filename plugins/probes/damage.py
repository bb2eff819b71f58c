"""Scores when the test documents are damaged, and the training documents are not."""

import random
from collections.abc import Callable
from functools import partial

import numpy as np
import regex

from tutor import ArmView, Bar, Bars, Probe, RunView, Value, decimal, hookimpl

LONGER_WORD = regex.compile(r"[\p{L}\p{M}]{5,}")  # Letters, and marks such as Hindi's vowels.


def with_typos(text: str, share: float, seed: int) -> str:
    """Swaps two neighbouring inner letters, in that share of the words of five letters or more."""
    # A text gets the same typos in every arm and every split.
    chance = random.Random(f"{seed} {text}")

    def mistyped(word: str) -> str:
        if chance.random() >= share:
            return word
        place = chance.randrange(1, len(word) - 2)
        return word[:place] + word[place + 1] + word[place] + word[place + 2 :]

    return str(LONGER_WORD.sub(lambda match: mistyped(match[0]), text))


def _score(arm: ArmView, key: object, damage: Callable[[str], str]) -> Value:
    def each_split() -> list[float]:
        scores, start = [], 0
        for index, (_, test) in enumerate(arm.splits):
            part = slice(start, start + len(test))
            predicted = arm.predict_split(index, [*map(damage, arm.tested.texts[part])])
            scores.append(float(arm.score_of(arm.tested.labels[part], predicted)))
            start = part.stop
        return scores

    scores = arm.remember(key, each_split, on_disk=True)
    mean = decimal(np.mean(scores))
    return Value(mean.value, mean.text, noise=arm.noise_of(scores))


def typo_score(arm: ArmView, share: float = 0.5) -> Value:
    """The score with two letters swapped in that share of the test words of over four letters."""
    if not 0 <= share <= 1:
        raise ValueError(f"share={share} must be from 0 to 1.")
    return _score(arm, ("typos", share), partial(with_typos, share=share, seed=arm.seed))


def short_score(arm: ArmView, length: int = 15) -> Value:
    """The score when each test document is cut to its first `length` characters."""
    if length < 1:
        raise ValueError(f"length={length} must be 1 or more.")
    return _score(arm, ("short", length), lambda text: text[:length])


def _beside_whole(run: RunView, score: Callable[[ArmView], Value], how: str, title: str) -> Bars:
    bars = []
    for arm in run.arms:
        damaged, usual = score(arm), arm.ask("score")
        note = f"{how}: {usual.text}"
        bars.append(Bar(arm.title, damaged.value, damaged.text, note, arm.index))
    return Bars(tuple(bars), title=f"{run.arms[0].metric_name} {title}")


def typo_bars(run: RunView, share: float = 0.5) -> Bars:
    """Each arm's score with typos in the test part, beside its score without them."""
    score = partial(typo_score, share=share)
    return _beside_whole(run, score, "no typos", "with typos in the test part")


def short_bars(run: RunView, length: int = 15) -> Bars:
    """Each arm's score on the start of each test document, beside its score on the whole."""
    score = partial(short_score, length=length)
    return _beside_whole(run, score, "whole", f"on the first {length:,} characters")


def _usual(arm: ArmView, damaged: str, imports: str = "") -> str | None:
    if arm.metric != "accuracy" or arm.reads != "text":
        return None
    return f"""
        {imports}
        def damaged_score(model, texts, labels):
            return model.score([{damaged} for text in texts], labels)
        cross_val_score(model, texts, labels, cv=splits, scoring=damaged_score).mean()
    """


def _usual_typos(arm: ArmView, **_: object) -> str | None:
    return _usual(arm, f"with_typos(text, {{share}}, {arm.seed})", "from .damage import with_typos")


def _usual_short(arm: ArmView, **_: object) -> str | None:
    return _usual(arm, "text[:{length}]")


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(typo_score, "splits", unit="fraction", usual=_usual_typos),
        Probe(typo_bars, "splits"),
        Probe(short_score, "splits", unit="fraction", usual=_usual_short),
        Probe(short_bars, "splits"),
    ]
