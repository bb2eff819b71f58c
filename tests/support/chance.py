"""Texts whose labels are random, and how often a verdict names a winner on them."""

import random

from support.jobs import answer
from tutor.engine.model.records import Data

SEEDS = 200
MOST_WINNERS = 14
"""7% of the seeds."""


def hashing(widths):
    return f"hashing(n_features={widths}, alternate_sign=False, norm=None)"


def noise(size, seed, classes=2):
    """Texts of random words. The classes are of equal size, and unrelated to the words."""
    draw = random.Random(seed)
    texts = [" ".join(f"w{draw.randrange(300)}" for _ in range(12)) for _ in range(size)]
    labels = [f"class {n % classes}" for n in range(draw.randrange(classes), size + classes)]
    return Data(texts=tuple(texts), labels=tuple(labels[:size]))


def winners(engine, data, pipelines, test_data=None, model="naive_bayes", **settings):
    """How many seeds name a winner. `data` and `test_data` are functions of the seed."""
    verdicts = [
        answer(
            engine,
            data(seed),
            pipelines,
            "score_verdict",
            model=model,
            seed=seed,
            test_data=test_data and test_data(seed),
            **settings,
        )
        for seed in range(SEEDS)
    ]
    found = SEEDS - verdicts.count("too_close")
    print(f"{found} winners in {SEEDS} seeds")
    return found
