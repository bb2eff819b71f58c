"""On random labels, a winner is named for at most 7% of the seeds."""

from functools import partial

import pytest

from support.chance import MOST_WINNERS, SEEDS, hashing, noise, winners

pytestmark = pytest.mark.slow

UNLIKE = [hashing(37), hashing(64)]


@pytest.fixture(autouse=True)
def _one_process(monkeypatch):
    """These fits are too small to be worth a fork."""
    monkeypatch.setenv("TEXT_TUTOR_PROCESSES", "1")


def test_a_grid_of_30_unlike_points(engine):
    arms = [hashing(64), hashing([*range(30, 60)])]
    assert winners(engine, partial(noise, 200), arms) <= MOST_WINNERS


def test_the_same_grid_in_both_arms(engine):
    words = hashing([*range(30, 40)])
    pairs = words.replace("norm=None", "norm=None, ngram_range=(2, 2)")
    assert winners(engine, partial(noise, 120), [words, pairs]) <= MOST_WINNERS


@pytest.mark.parametrize(
    ("first", "classes", "settings"),
    [
        ([61, 62, 63], 2, {"split": "kfold(3)"}),
        (64, 2, {"split": "shuffle(train=0.5, repeats=1)"}),
        (64, 3, {"split": "shuffle(train=0.2, repeats=3)", "metric": "f1_macro"}),
    ],
)
def test_other_grids(engine, first, classes, settings):
    arms = [hashing(first), hashing([*range(30, 40)])]
    assert winners(engine, partial(noise, 120, classes=classes), arms, **settings) <= MOST_WINNERS


@pytest.mark.parametrize(
    ("size", "classes", "settings"),
    [
        (40, 2, {"split": "kfold(2)"}),
        (40, 4, {"split": "kfold(2)", "metric": "f1_macro"}),
        (12, 2, {"split": "kfold(3)", "metric": "f1_weighted"}),
        (40, 2, {"split": "shuffle(train=36, repeats=2)"}),
        (40, 2, {"split": "shuffle(train=0.1, repeats=10)"}),
    ],
)
def test_few_documents(engine, size, classes, settings):
    data = partial(noise, size, classes=classes)
    assert winners(engine, data, UNLIKE, **settings) <= MOST_WINNERS


@pytest.mark.parametrize(
    ("size", "classes", "metric"),
    [
        *((size, 2, "accuracy") for size in (1, 3, 10, 20)),
        (6, 3, "f1_macro"),
        (20, 5, "f1_weighted"),
    ],
)
def test_small_test_sets(engine, size, classes, metric):
    def test_data(seed):
        return noise(size, SEEDS + seed, classes)

    data = partial(noise, 60, classes=classes)
    assert winners(engine, data, UNLIKE, test_data, metric=metric) <= MOST_WINNERS
