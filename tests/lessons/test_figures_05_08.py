"""The figures behind lessons 5 to 8, and the claims that their explanations make in passing."""

import pytest
from pytest import approx

from support.jobs import answer, values

WORDS = "lowercase | count"
PAIRS = "lowercase | count(ngram_range=(1, 2))"
BOOK = {
    "model": "logreg(C=[0.001, 0.01, 0.1, 1, 10])",
    "split": "shuffle(train=0.01, repeats=5)",
    "fit_on": "all",
}


def flagship(engine, *probes, data="imdb", pos="auto", **changes):
    arms = ["lowercase | count(min_df=5)", f'lowercase | lemmatize(pos="{pos}") | count(min_df=5)']
    return values(engine, data, arms, *probes, **BOOK | changes)


# The reference scores come from the reviews in another order, and so from other splits. Between
# draws of five 1% splits, a mean score moves by about 0.01.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "features", "scores", "verdict"),
    [
        ({}, 20_560, [0.719, 0.729], "b"),
        ({"pos": "n"}, 24_346, [0.719, 0.719], "too_close"),
        ({"fit_on": "train"}, 20_560, [0.714, 0.726], "b"),
    ],
)
def test_the_flagship(engine, settings, features, scores, verdict):
    assert flagship(engine, "a.features", "b.features", **settings) == [27_271, features]
    assert flagship(engine, "a.score", "b.score", **settings) == approx(scores, abs=0.012)
    assert flagship(engine, "score_verdict", **settings) == [verdict]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("train", "model", "gap"),
    [(0.01, BOOK["model"], 0.010), (0.1, "logreg(C=0.1)", 0), (0.5, "logreg(C=0.1)", -0.003)],
)
def test_the_gap_fades_with_more_training_data(engine, train, model, gap):
    assert flagship(engine, f"vary(train={train}).gap", model=model) == approx([gap], abs=0.005)


@pytest.mark.slow
@pytest.mark.parametrize("data", ["polarity", "sentences"])
def test_no_clear_gain_on_other_corpora(engine, data):
    assert flagship(engine, "score_verdict", data=data) == ["too_close"]


@pytest.mark.slow
def test_the_gain_comes_from_verbs_and_adjectives(engine):
    verbs, adjectives, nouns = (
        flagship(engine, "gap", pos=pos, model="logreg(C=0.1)")[0] for pos in "van"
    )
    assert min(verbs, adjectives) > abs(nouns) + 0.003


@pytest.mark.slow
def test_hapaxes_are_not_the_words_of_one_document(engine):
    assert answer(engine, "imdb", WORDS, "a.hapaxes") == 27_881
    assert answer(engine, "imdb", WORDS, "a.rare_columns") == 30_052
    assert answer(engine, "imdb", "lowercase | count(max_df=1)", "a.features") == 30_052
    assert answer(engine, "imdb", "lowercase | count(max_df=1.0)", "a.features") == 74_849


@pytest.mark.parametrize("vectorizer", ["count", "tfidf"])
def test_max_features_keeps_the_most_frequent_word(engine, vectorizer):
    texts = ["the pie is superb superb", "the tea is awful", "the cake"]
    assert answer(engine, texts, f"{vectorizer}(max_features=1)", "a.names") == ["the"]


def test_a_stop_list_destroys_not_good(engine):
    arms = [PAIRS, "lowercase | stopwords | count(ngram_range=(1, 2))"]
    texts = ["the soup was not good"]
    assert answer(engine, texts, arms, 'a.has_column("not good")') == "yes"
    assert answer(engine, texts, arms, "b.names") == ["good", "soup", "soup good"]


@pytest.mark.slow
def test_pairs_help_on_questions(engine):
    scores = values(engine, "questions", [WORDS, PAIRS], "a.score", "b.score")
    assert scores == approx([0.823, 0.850], abs=0.003)
    for pair, label in [("how many", "number"), ("how do", "description")]:
        assert answer(engine, "questions", PAIRS, f'a.spread("{pair}")').bars[0].label == label
