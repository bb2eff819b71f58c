"""On random labels, a winner is named for at most 7% of the seeds."""

from functools import partial
from pathlib import Path

import pytest

from support.chance import MOST_WINNERS, SEEDS, hashing, noise, winners
from support.jobs import values
from tutor.engine.client.scheduler import Engine

pytestmark = pytest.mark.slow

UNLIKE = [hashing(37), hashing(64)]


@pytest.fixture(scope="module")
def quick_engine():
    with Engine([Path(__file__).parent / "fixtures" / "quick_bayes.py"]) as engine:
        yield engine


@pytest.fixture
def count_winners(quick_engine, one_process):
    return partial(winners, quick_engine, model="quick_bayes")


@pytest.mark.parametrize(("size", "classes"), [(200, 2), (41, 4), (12, 2)])
def test_the_quick_model_scores_as_naive_bayes_does(quick_engine, size, classes):
    arms = [f"{hashing(37)} | {model}" for model in ("quick_bayes", "naive_bayes")]
    for seed in range(10):
        data = noise(size, seed, classes)
        quick, usual = values(quick_engine, data, arms, "a.scores", "b.scores", seed=seed)
        assert quick == usual


def test_a_grid_of_30_unlike_points(count_winners):
    arms = [hashing(64), hashing([*range(30, 60)])]
    assert count_winners(partial(noise, 200), arms) <= MOST_WINNERS


def test_the_same_grid_in_both_arms(count_winners):
    words = hashing([*range(30, 40)])
    pairs = words.replace("norm=None", "norm=None, ngram_range=(2, 2)")
    assert count_winners(partial(noise, 120), [words, pairs]) <= MOST_WINNERS


@pytest.mark.parametrize(
    ("first", "classes", "settings"),
    [
        ([61, 62, 63], 2, {"split": "kfold(3)"}),
        (64, 2, {"split": "shuffle(train=0.5, repeats=1)"}),
        (64, 3, {"split": "shuffle(train=0.2, repeats=3)", "metric": "f1_macro"}),
    ],
)
def test_other_grids(count_winners, first, classes, settings):
    arms = [hashing(first), hashing([*range(30, 40)])]
    assert count_winners(partial(noise, 120, classes=classes), arms, **settings) <= MOST_WINNERS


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
def test_few_documents(count_winners, size, classes, settings):
    data = partial(noise, size, classes=classes)
    assert count_winners(data, UNLIKE, **settings) <= MOST_WINNERS


@pytest.mark.parametrize(
    ("size", "classes", "metric"),
    [
        *((size, 2, "accuracy") for size in (1, 3, 10, 20)),
        (6, 3, "f1_macro"),
        (20, 5, "f1_weighted"),
    ],
)
def test_small_test_sets(count_winners, size, classes, metric):
    def test_data(seed):
        return noise(size, SEEDS + seed, classes)

    data = partial(noise, 60, classes=classes)
    assert count_winners(data, UNLIKE, test_data, metric=metric) <= MOST_WINNERS
