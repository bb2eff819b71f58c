import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import CategoricalNB, ComplementNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from tutor_plugins.models.categorical_nb import categorical_nb
from tutor_plugins.models.complement_nb import complement_nb
from tutor_plugins.models.forest import forest
from tutor_plugins.models.gaussian_nb import gaussian_nb
from tutor_plugins.models.knn import knn
from tutor_plugins.models.logreg import logreg
from tutor_plugins.models.naive_bayes import naive_bayes
from tutor_plugins.models.svm import svm

COUNTS = np.array([[3, 0], [2, 1], [1, 0], [0, 2], [0, 1]])
LABELS = np.array([1, 1, 1, 0, 0])
SEEDED = {"class_weight": "balanced", "random_state": 1}
TREES = {"n_estimators": 3, "max_depth": 2, "min_samples_leaf": 4, "max_features": 0.5}


@pytest.mark.parametrize(
    ("plugin", "plain", "options"),
    [
        (naive_bayes, MultinomialNB, {"alpha": 0.1, "fit_prior": False}),
        (categorical_nb, CategoricalNB, {"alpha": 2, "fit_prior": False, "min_categories": 9}),
        (complement_nb, ComplementNB, {"alpha": 0.1, "norm": True}),
        (gaussian_nb, GaussianNB, {"var_smoothing": 0.1}),
        (svm, LinearSVC, SEEDED | {"C": 3, "max_iter": 5}),
        (forest, RandomForestClassifier, SEEDED | TREES),
    ],
)
def test_options_and_defaults_are_scikit_learns(plugin, plain, options):
    for given in options, {}:
        assert isinstance(plugin(**given), plain)
        assert plugin(**given).get_params() == plain(**given).get_params()


@pytest.mark.parametrize("C", [0.01, 1, 10])
def test_c_means_the_same_in_every_version_of_scikit_learn(C):
    """At the minimum of C x loss + |w|^2 / 2, the weights are C times the loss's downhill slope."""
    model = logreg(C).set_params(tol=1e-10).fit(COUNTS, LABELS)
    errors = LABELS - expit(model.decision_function(COUNTS))
    assert_allclose(model.coef_[0], C * errors @ COUNTS, rtol=1e-3)


def test_without_smoothing_an_unseen_word_rules_a_class_out():
    with np.errstate(divide="ignore"):
        model = naive_bayes(alpha=0).fit(COUNTS, LABELS)
    assert_allclose(np.exp(model.feature_log_prob_), [[0, 1], [6 / 7, 1 / 7]])


@pytest.mark.parametrize("options", [{}, {"metric": "euclidean", "weights": "distance"}])
def test_knn_votes_as_scikit_learn_does_and_by_cosine_unless_told(options):
    plain = KNeighborsClassifier(3, **{"metric": "cosine"} | options).fit(COUNTS, LABELS)
    model, rows = knn(3, **options).fit(COUNTS, LABELS), [[1, 2], [9, 8], [0, 1]]
    assert_allclose(model.predict_proba(rows), plain.predict_proba(rows))


def test_the_examples_in_the_help_of_knn_and_complement_nb():
    rows, labels = np.array([[0, 1, 2], [1, 1, 0]]), ["pos", "neg"]  # dull, fun, good
    [distances], _ = knn(2).fit(rows, labels).kneighbors([[0, 1, 0]])
    assert_allclose(1 - distances, [0.71, 0.45], atol=0.005)
    assert_allclose(np.exp(-complement_nb().fit(rows, labels).feature_log_prob_[:, 2]), [0.5, 0.2])


def test_categorical_nb_predicts_as_scikit_learn_does():
    expected = CategoricalNB().fit(COUNTS, LABELS).predict(COUNTS)
    assert list(categorical_nb().fit(COUNTS, LABELS).predict(COUNTS)) == list(expected)


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: logreg(C=0), "above 0"),
        (lambda: svm(C=-1), "above 0"),
        (lambda: naive_bayes(alpha=-1), "0 for no smoothing"),
        (lambda: categorical_nb(alpha=-1), "0 for no smoothing"),
        (lambda: complement_nb(alpha=0), "above 0"),
        (lambda: knn(n_neighbors=0), "no document"),
        (lambda: knn(n_neighbors=6).fit(COUNTS, LABELS), "only 5 documents"),
        (lambda: forest(n_estimators=0), "no tree"),
        (lambda: gaussian_nb(-1), "0 or more"),
        (lambda: categorical_nb().fit(COUNTS / 2, LABELS), "fractions"),
        (lambda: categorical_nb().fit(COUNTS, LABELS).predict(np.array([[4, 0]])), "no category"),
    ],
)
def test_misuse_is_explained(call, advice):
    with pytest.raises(ValueError, match=advice):
        call()
