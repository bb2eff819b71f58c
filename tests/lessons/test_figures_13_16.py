"""The measurements on which lessons 13 to 16 rest."""

import pytest

from support.jobs import answer
from tutor.engine.model.records import Data

PLAIN, LEXICON = "lowercase | count", "lowercase | lexicon | count"
LEXICON_LAST = "lowercase | stopwords | stem | hapax | lexicon | count"
LEXICON_FIRST = "lowercase | lexicon | stopwords | stem | hapax | count"
FEW = {"split": "shuffle(train=200, repeats=5)"}
BAYES, BINNED = {"model": "naive_bayes"}, {"model": "categorical_nb"}
NOISE = Data("polarity", shuffle_labels=True)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("data", "pipeline", "settings", "expected"),
    [
        ("sentences", PLAIN, FEW, 0.585),
        ("sentences", LEXICON, FEW, 0.648),
        slow("sentences", PLAIN, {}, 0.767),
        slow("sentences", LEXICON, {}, 0.749),
        slow("pros_cons", PLAIN, {"test_data": Data("sentences")}, 0.583),
        slow("pros_cons", LEXICON, {"test_data": Data("sentences")}, 0.651),
        ("adult", 'bins(columns=("age",), width=10)', BINNED, 0.759),
        ("adult", "numbers", {"model": "gaussian_nb"}, 0.796),
        ("adult", "bins(width=1)", BINNED, 0.837),
        ("adult", "bins(width=(5, 1, 5, 5, 5))", BINNED, 0.842),
        ("adult", "bins(width=(10, 1, 10, 10, 10))", BINNED, 0.841),
        ("adult", "bins(width=(20, 1, 20, 20, 20))", BINNED, 0.839),
        slow("polarity", PLAIN, BAYES, 0.817),
        slow("polarity", LEXICON_LAST, BAYES, 0.791),
        slow("sentences", LEXICON_LAST, FEW, 0.603),
        slow("sentences", LEXICON_FIRST, FEW, 0.641),
    ],
)
def test_scores(engine, data, pipeline, settings, expected):
    found = answer(engine, data, pipeline, "a.score", **settings)
    assert found == pytest.approx(expected, abs=0.003)


def test_a_stem_hides_a_word_from_the_lexicon(engine):
    pipelines = ["lexicon | stem | count", "stem | lexicon | count"]
    found = [answer(engine, ["terrible"], pipelines, f'{arm}.becomes("terrible")') for arm in "ab"]
    assert found == ["<NEGATIVE_WORD>", "terribl"]


@pytest.mark.slow
def test_only_the_leak_that_reads_labels_matters(engine):
    def scores(data, pipeline):
        return [
            answer(engine, data, pipeline, "a.score", fit_on=fit_on, **BAYES)
            for fit_on in ("train", "all")
        ]

    honest, leaky = scores("polarity", "count(min_df=5)")
    assert leaky == pytest.approx(honest, abs=0.005)
    assert scores(NOISE, "count | select(k=1000)") == pytest.approx([0.512, 0.767], abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pair", "expected"),
    [(("scary", "creepy"), 0.70), (("awful", "terrible"), 0.42), (("film", "movie"), -0.07)],
)
def test_what_lsa_finds_in_imdb(engine, pair, expected):
    found = answer(engine, "imdb", "lowercase | lsa(min_df=5)", f"a.similarity{pair}")
    assert found == pytest.approx(expected, abs=0.05)


def test_few_of_the_narrow_bins_of_capital_gain_hold_anyone(engine):
    gains = answer(engine, "adult", [], "corpus")["columns"]["capital_gain"]
    found = answer(engine, "adult", "bins(width=5)", 'a.filled_bins("capital_gain")')
    assert found == len({gain // 5 for gain in gains}) == 116
