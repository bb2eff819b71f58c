from math import log

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest, chi2

from tutor_plugins.datasets.questions import questions
from tutor_plugins.vectorizers.count import count
from tutor_plugins.vectorizers.hashing import hashing
from tutor_plugins.vectorizers.lsa import lsa
from tutor_plugins.vectorizers.select import select
from tutor_plugins.vectorizers.tfidf import tfidf

TEXTS, LABELS = questions().texts[:200], questions().labels[:200]
TOY = ["the cat the hat", "the dog", "the dog sat"]
TERMS = {"binary": True, "ngram_range": (2, 3), "analyzer": "char_wb"}
LIMITS = {"min_df": 2, "max_df": 0.5, "max_features": 50}


@pytest.mark.parametrize(
    ("plugin", "plain", "options"),
    [
        (count, CountVectorizer, TERMS | LIMITS),
        (tfidf, TfidfVectorizer, TERMS | LIMITS | {"norm": None, "smooth_idf": False}),
        (tfidf, TfidfVectorizer, {"norm": "l1", "use_idf": False, "sublinear_tf": True}),
        (hashing, HashingVectorizer, TERMS | {"n_features": 8, "norm": None}),
        (hashing, HashingVectorizer, {"alternate_sign": False}),
    ],
)
def test_options_and_defaults_are_scikit_learns(plugin, plain, options):
    for given in options, {}:
        assert type(plugin(**given)) is plain
        assert plugin(**given).get_params() == plain(lowercase=False, **given).get_params()


@pytest.mark.parametrize(
    ("options", "first_row"),
    [
        ({}, [log(3), 0, log(3), 0, 0]),
        ({"tf": "length"}, [log(3) / 4, 0, log(3) / 4, 0, 0]),
        ({"tf": "length", "use_idf": False}, [0.25, 0, 0.25, 0, 0.5]),
        ({"sublinear_tf": True, "use_idf": False}, [1, 0, 1, 0, 1 + log(2)]),
        ({"norm": "l2"}, [0.5**0.5, 0, 0.5**0.5, 0, 0]),
    ],
)
def test_the_textbook_formula_by_hand(options, first_row):
    vectorizer = tfidf(formula="textbook", **options)
    matrix = vectorizer.fit_transform(TOY)
    assert list(vectorizer.get_feature_names_out()) == ["cat", "dog", "hat", "sat", "the"]
    assert_allclose(matrix.toarray()[0], first_row)
    assert matrix.data.all()


def test_the_textbook_idf_comes_from_the_training_part():
    vectorizer = tfidf(formula="textbook", tf="length").fit(TOY)
    assert_allclose(vectorizer[-1].idf_, np.log([3, 1.5, 3, 3, 1]))
    assert_allclose(vectorizer.transform(["dog dog", ""]).toarray()[:, 1], [log(1.5), 0])


def test_lsa_is_tfidf_then_svd():
    options = LIMITS | {"ngram_range": (1, 2), "sublinear_tf": True}
    weights = TfidfVectorizer(lowercase=False, **options).fit_transform(TEXTS)
    vectorizer = lsa(2, random_state=3, **options)
    expected = TruncatedSVD(2, random_state=3).fit_transform(weights)
    assert_array_equal(vectorizer.fit_transform(TEXTS), expected)
    assert list(vectorizer.get_feature_names_out()) == ["dimension0", "dimension1"]


def test_select_by_chi_squared_is_scikit_learns():
    counts = CountVectorizer().fit_transform(TEXTS)
    expected = SelectKBest(chi2, k=20).fit(counts, LABELS).get_support()
    assert_array_equal(select(20).fit(counts, LABELS).get_support(), expected)


@pytest.mark.parametrize(("by", "kept"), [("weight", [1]), ("max_weight", [2])])
def test_select_by_weight_needs_no_labels_and_ignores_signs(by, kept):
    matrix = np.array([[1.0, 3, 0], [1, -3, -5]])
    assert list(select(1, by).fit(matrix).get_support(indices=True)) == kept


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: count(ngram_range=(2, 1)), "shortest, longest"),
        (lambda: hashing(ngram_range=(0, 1)), "shortest, longest"),
        (lambda: count(min_df=0), "whole number, 1 or more"),
        (lambda: tfidf(max_df=5.0), "0.0 to 1.0"),
        (lambda: count(min_df=2, max_df=1), "1 is one, 1.0 is all"),
        (lambda: lsa(max_features=0), "no column"),
        (lambda: tfidf(tf="length"), 'formula="textbook"'),
        (lambda: tfidf(formula="textbook", tf="length", sublinear_tf=True), "negative"),
        (lambda: hashing(n_features=0), "number of buckets"),
        (lambda: lsa(0), "no column"),
        (lambda: lsa().fit(TOY), r"5 words .* lsa\(n_components=2\)"),
        (lambda: lsa(1).fit(["word"]), "only one word"),
        (lambda: select(0), "no column"),
        (lambda: select(1).fit(np.eye(2)), "no labels"),
        (lambda: select(1).fit(-np.eye(2), ["a", "b"]), "alternate_sign=False"),
    ],
)
def test_bad_options_are_explained(call, advice):
    with pytest.raises(ValueError, match=advice):
        call()
