"""The figures that lessons 9 to 12 rest on, and the reasons that they give for them."""

import pytest

from support import shared_file
from support.jobs import answer, job, values
from tutor.engine.model.records import Data

PAIR = ["lowercase | count", "lowercase | tfidf"]
NOTES = ["buy milk", "buy eggs flour sugar butter jam"]


def hashed(power):
    return f"lowercase | hashing(n_features={2**power}, alternate_sign=False, norm=None)"


def scores(engine, data, pipelines, **settings):
    probes = [f"{arm}.score" for arm in "abcd"[: len(pipelines)]]
    return values(engine, data, pipelines, *probes, **settings)


def test_a_word_in_every_document_weighs_nothing_only_in_the_textbook(engine):
    assert answer(engine, NOTES, 'tfidf(formula="textbook")', 'a.idf("buy")') == 0
    assert answer(engine, NOTES, "tfidf", 'a.idf("buy")') == 1


def test_without_the_norm_length_does_not_matter(engine):
    for probe in ('a.cell(1, "milk")', 'a.cell(2, "jam")'):
        assert answer(engine, NOTES, "tfidf(norm=None)", probe) == pytest.approx(1.405, abs=5e-4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("c", "expected", "verdict"), [(1, [0.824, 0.806], "a"), (10, [0.830, 0.837], "too_close")]
)
def test_counts_against_tfidf_on_questions(engine, c, expected, verdict):
    model = f"logreg(C={c})"
    assert scores(engine, "questions", PAIR, model=model) == pytest.approx(expected, abs=0.003)
    assert answer(engine, "questions", PAIR, "score_verdict", model=model) == verdict


@pytest.mark.slow
def test_it_is_the_norm_and_not_the_idf_that_costs_accuracy(engine):
    halves = ["lowercase | tfidf(norm=None)", "lowercase | tfidf(use_idf=False)"]
    counts, both, idf_only, norm_only = scores(engine, "questions", PAIR + halves)
    assert norm_only < both < counts <= idf_only


@pytest.mark.slow
def test_tfidf_wins_on_sentences_with_a_weak_penalty(engine):
    assert answer(engine, "sentences", PAIR, "gap", model="logreg(C=10)") >= 0.011
    assert answer(engine, "sentences", PAIR, "score_verdict", model="logreg(C=10)") == "b"


@pytest.fixture
def recipes(cli):
    cli("datasets", "add", shared_file("data/whats_cooking_train.json.xz"), "--name", "recipes")
    return "recipes"


@pytest.mark.slow
def test_soy_sauce_is_in_every_cuisine_and_still_weighs_more_than_salt(engine, recipes):
    pipeline = 'lowercase | delimiter(separator=";") | tfidf'
    expected = {
        "size": 39_774,
        'a.classes_with("soy sauce")': 20,
        'a.df("soy sauce")': 3296,
        'a.idf("soy sauce")': 3.49,
        'a.idf("salt")': 1.79,
    }
    result = engine.run(job(recipes, pipeline, *expected))
    assert {probe: result.value(probe) for probe in expected} == pytest.approx(expected, abs=0.005)


@pytest.mark.slow
@pytest.mark.parametrize(("c", "expected"), [(1, [0.776, 0.770]), (10, [0.761, 0.781])])
def test_logistic_regression_on_recipes(engine, recipes, c, expected):
    settings = {"split": "shuffle(train=0.8, repeats=3)", "metric": "f1_weighted"}
    found = scores(engine, recipes, PAIR, model=f"logreg(C={c})", **settings)
    assert found == pytest.approx(expected, abs=0.003)


@pytest.mark.slow
def test_a_forest_on_recipes(engine, recipes):
    train, test = Data(recipes, part=(0, 0.8)), Data(recipes, part=(0.8, 1))
    found = scores(engine, train, PAIR, model="forest", metric="f1_weighted", test_data=test)
    # One split of 7,955 recipes: its own standard error is about 0.005.
    assert found == pytest.approx([0.737, 0.728], abs=0.012)
    assert found[0] > found[1]


@pytest.mark.slow
def test_hashing_saves_the_vocabulary_of_imdb_bigrams(engine):
    pipelines = [f"lowercase | {name}(ngram_range=(1, 2))" for name in ("count", "hashing")]
    counted, hashing = answer(engine, "imdb", pipelines, "memory_bars").bars
    assert 150 < counted.value < 250
    assert hashing.value < 0.01


@pytest.mark.slow
def test_too_few_buckets_and_too_many(engine):
    found = scores(engine, "polarity", [PAIR[0], *map(hashed, (8, 14, 20))], model="naive_bayes")
    assert found == pytest.approx([0.817, 0.697, 0.802, 0.674], abs=0.002)


@pytest.mark.slow
def test_dropping_only_empty_buckets_restores_the_score(engine):
    wide = hashed(20)
    assert 2**20 - answer(engine, "polarity", wide, "a.empty_buckets") < 40_000
    trimmed = f'{wide} | select(k=40000, by="weight") | naive_bayes'
    assert answer(engine, "polarity", trimmed, "a.score") == pytest.approx(0.817, abs=0.005)


@pytest.mark.slow
def test_smoothing_on_polarity(engine):
    pipelines = [f"{PAIR[0]} | naive_bayes(alpha={alpha})" for alpha in (0, 0.1, 1, 10)]
    found = scores(engine, "polarity", pipelines)
    assert found == pytest.approx([0.514, 0.793, 0.816, 0.768], abs=0.002)
    assert answer(engine, "polarity", pipelines[0], "a.undefined_share") > 90
