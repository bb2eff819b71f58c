"""The controls behind the reasons of lessons 7 to 10, repeated in plain scikit-learn."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from support.jobs import corpus
from tutor.engine.model.records import Data

pytestmark = pytest.mark.slow


def right(texts, labels, *steps):
    """For each document, whether it got its label when it was a test document."""
    splits = StratifiedKFold(5, shuffle=True, random_state=0)
    return cross_val_predict(make_pipeline(*steps), texts, labels, cv=splits) == np.array(labels)


def test_words_of_one_review_say_a_little_about_new_reviews(engine):
    texts, labels = corpus(engine, Data("polarity"))
    mixed = np.random.default_rng(0).permutation(labels)
    steps = CountVectorizer(max_df=1), MultinomialNB()
    assert make_pipeline(*steps).fit(texts, mixed).score(texts, mixed) > 0.95
    assert right(texts, mixed, *steps).mean() == pytest.approx(0.5, abs=0.04)
    assert right(texts, labels, *steps).mean() == pytest.approx(0.593, abs=0.02)


def test_pairs_fix_questions_with_what_more_than_those_with_how(engine):
    texts, labels = corpus(engine, Data("questions"))
    words, pairs = (
        right(texts, labels, CountVectorizer(ngram_range=(1, n)), MultinomialNB()) for n in (1, 2)
    )
    fixed = pairs & ~words
    counter = CountVectorizer(vocabulary=["what", "how"], binary=True)
    what, how = counter.transform(texts).toarray().T
    assert what[fixed].mean() > what.mean() + 0.08
    assert how[fixed].mean() < how.mean() + 0.02


def test_a_stop_list_costs_its_negations_more_than_its_pairs(engine):
    # As in the lesson, each text is scored once: short remarks such as "None" have many copies.
    distinct = dict(zip(*corpus(engine, Data("pros_cons", sample=15_000)), strict=True))
    texts, labels = list(distinct), list(distinct.values())

    def score(longest, stop_words=()):
        counter = CountVectorizer(ngram_range=(1, longest), stop_words=list(stop_words))
        return right(texts, labels, counter, MultinomialNB()).mean()

    pairs = score(2)
    loss = pairs - score(2, ENGLISH_STOP_WORDS)
    assert loss > 0.02
    assert score(1) - score(1, ENGLISH_STOP_WORDS) > 0.6 * loss
    assert pairs - score(2, ENGLISH_STOP_WORDS - {"not", "no", "too"}) < loss / 2


def test_only_short_runs_of_letters_give_fewer_columns_than_words(engine):
    texts, _ = corpus(engine, Data("sentences"))
    short, usual = (
        len(CountVectorizer(analyzer="char_wb", ngram_range=lengths).fit(texts).vocabulary_)
        for lengths in [(3, 3), (2, 5)]
    )
    assert short < len(CountVectorizer().fit(texts).vocabulary_) == 18_330
    assert usual == 88_253


def test_larger_cells_undo_the_loss_of_tfidf_under_a_strong_penalty(engine):
    texts, labels = corpus(engine, Data("questions", sample=3000))
    counts, tfidf = (kind().fit_transform(texts) for kind in (CountVectorizer, TfidfVectorizer))
    as_large_as_counts = tfidf * counts.data.mean() / tfidf.data.mean()
    # Multiplying a matrix by k is the same as multiplying C by k squared, on every version.
    scores = [
        right(matrix * 0.3**0.5, labels, LogisticRegression(max_iter=1000)).mean()
        for matrix in (counts, tfidf, as_large_as_counts)
    ]
    assert scores[0] - scores[1] > 0.03
    assert scores[0] - scores[2] < (scores[0] - scores[1]) / 3
