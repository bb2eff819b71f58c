"""The numbers in the plugins' help are what the plugins compute."""

import numpy as np
import pytest

from tutor_plugins.models.categorical_nb import categorical_nb
from tutor_plugins.models.forest import forest
from tutor_plugins.models.gaussian_nb import gaussian_nb
from tutor_plugins.models.logreg import logreg
from tutor_plugins.models.naive_bayes import naive_bayes
from tutor_plugins.models.svm import svm
from tutor_plugins.vectorizers.bins import bins
from tutor_plugins.vectorizers.numbers import numbers
from tutor_plugins.vectorizers.select import select

WORDS, COUNTS, LABELS = ["dull", "fun", "good"], np.array([[0, 1, 2], [1, 1, 0]]), ["pos", "neg"]


def help_of(plugin):
    return " ".join(plugin.__doc__.split())


@pytest.mark.parametrize("plugin", [logreg, svm])
def test_weights(plugin):
    model = plugin().fit(COUNTS, LABELS)
    (dull, _, good), start = model.coef_[0], model.intercept_[0]
    assert f"good {good:+.2f}, dull {dull:+.2f}" in help_of(plugin)
    assert f'from {start:+.2f}. So "good" adds up to {start + good:+.2f}' in help_of(plugin)


def test_naive_bayes():
    neg, pos = np.exp(naive_bayes().fit(COUNTS, LABELS).feature_log_prob_[:, 2])
    assert f"pos by {pos:.1f} to {neg:.1f}" in help_of(naive_bayes)


def test_a_forest_learns_what_weights_cannot():
    rows, labels = [[0, 1, 0], [1, 0, 1], [1, 0, 0], [0, 1, 1]] * 10, [1, 1, 0, 0] * 10
    assert forest(10, random_state=0).fit(rows, labels).score(rows, labels) == 1
    assert logreg().fit(rows, labels).score(rows, labels) < 1


def test_the_wider_bell_curve_wins():
    model = gaussian_nb().fit(np.c_[[20, 30, 40, 60]], [0, 0, 1, 1])
    assert np.sqrt(model.var_).ravel() == pytest.approx([5, 10])
    assert model.predict([[35]]) == [1]


def test_categorical_nb():
    model = categorical_nb().fit(np.c_[[0, 0, 1, 1, 1, 2]], [0, 0, 0, 1, 1, 1])
    assert np.exp(model.feature_log_prob_[0][:, 1]) == pytest.approx([2 / 6, 3 / 6])


@pytest.mark.parametrize(("option", "value"), [("width", 10), ("n_bins", 2)])
def test_bins(option, value):
    codes = bins(**{option: value}).fit_transform(np.c_[[23, 30, 39, 58]]).ravel()
    assert f"{', '.join(map(str, codes))} with {option}={value}" in help_of(bins)


def test_numbers():
    low, _, high = numbers(scale=True).fit_transform(np.c_[[20, 30, 40]]).ravel()
    assert f"become {low:.2f}, 0 and {high:.2f}" in help_of(numbers)


def test_select():
    selector = select(k=2).fit(COUNTS, LABELS)
    dull, fun, good = selector.scores_
    assert f"{good:g} for good, {dull:g} for dull and {fun:g} for fun" in help_of(select)
    assert f"keeps {' and '.join(selector.get_feature_names_out(WORDS))}" in help_of(select)
