"""Binary F1, ROC AUC, repeated folds, groups and chosen classes, against plain scikit-learn."""

import random

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score, make_scorer, roc_auc_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupShuffleSplit,
    RepeatedStratifiedKFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    cross_val_score,
)
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from support.chance import MOST_WINNERS, hashing, noise, winners
from support.jobs import answer, job
from support.lab import write_csv
from support.reference import logistic
from support.stars import SIDES, sides, star_file
from tutor.data.reading.classes import class_mapping
from tutor.engine.model.records import Data
from tutor.engine.worker.fitting.intervals import Design, delong_interval
from tutor.errors import TutorError

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
MODELS = {"logreg": logistic(), "naive_bayes": MultinomialNB(), "svm": LinearSVC(random_state=0)}


@pytest.fixture(scope="module")
def stars(tmp_path_factory):
    return star_file(tmp_path_factory.mktemp("stars"))


def plain(model="naive_bayes"):
    return make_pipeline(CountVectorizer(lowercase=False), MODELS[model])


@pytest.mark.parametrize("model", MODELS)
def test_roc_auc(engine, stars, model):
    data = Data(str(stars), label_column="stars", classes=SIDES)
    found = answer(engine, data, f"count | {model}", "a.scores", metric="roc_auc")
    expected = cross_val_score(plain(model), *sides(), cv=FOLDS, scoring="roc_auc")
    assert found == pytest.approx(expected)
    assert max(found) < 1


@pytest.mark.parametrize(("given", "positive"), [(None, "positive"), ("Negative", "negative")])
def test_binary_f1_says_which_class_it_is_about(engine, stars, given, positive):
    data = Data(str(stars), label_column="stars", classes=SIDES)
    figure = answer(engine, data, "count | naive_bayes", "splits", metric="f1", positive=given)
    scoring = make_scorer(f1_score, pos_label=positive)
    expected = cross_val_score(plain(), *sides(), cv=FOLDS, scoring=scoring)
    assert figure.series[0].values == pytest.approx(expected)
    assert figure.title.startswith(f"F1 of '{positive}'")


@pytest.mark.parametrize("metric", ["accuracy", "roc_auc"])
def test_each_metric_chooses_its_own_point_of_a_grid(engine, stars, metric):
    data, alphas = Data(str(stars), label_column="stars", classes=SIDES), [0.01, 1, 300]
    found = answer(engine, data, f"count | naive_bayes(alpha={alphas})", "a.summary", metric=metric)
    search = GridSearchCV(plain(), {"multinomialnb__alpha": alphas}, cv=FOLDS, scoring=metric)
    assert found["score"] == pytest.approx(search.fit(*sides()).best_score_)


@pytest.mark.parametrize(
    ("split", "group", "splitters"),
    [
        (
            "kfold(3, repeats=2)",
            None,
            [RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0)],
        ),
        (
            "shuffle(train=0.7, repeats=2)",
            "author",
            [GroupShuffleSplit(2, train_size=0.7, random_state=0)],
        ),
        (
            "kfold(3, repeats=2)",
            "author",
            [StratifiedGroupKFold(3, shuffle=True, random_state=n) for n in (0, 1)],
        ),
    ],
)
def test_repeats_and_groups(engine, stars, split, group, splitters):
    texts, labels, authors = sides(authors=True)
    splits = [rows for each in splitters for rows in each.split(texts, labels, group and authors)]
    data = Data(str(stars), label_column="stars", classes=SIDES, group_column=group)
    found = answer(engine, data, "count | naive_bayes", "a.scores", split=split)
    assert found == pytest.approx(cross_val_score(plain(), texts, labels, cv=splits))


def test_groups_keep_a_model_from_scoring_by_knowing_the_author(engine, tmp_path):
    rows = [(f"sign{n % 40} word{n} and more", "ab"[n % 2], f"u{n % 40}") for n in range(200)]
    path = str(write_csv(tmp_path / "posts.csv", rows, ("text", "label", "user")))
    assert answer(engine, Data(path), "count | naive_bayes", "a.score") == 1
    assert answer(engine, Data(path, group_column="user"), "count | naive_bayes", "a.score") <= 0.5


@pytest.mark.parametrize(
    ("reading", "settings", "words"),
    [
        ({}, {"metric": "roc_auc"}, "ROC AUC is for two classes, and .* has 5"),
        ({"classes": SIDES}, {"metric": "f1", "positive": "good"}, "good"),
        ({"classes": "low=1,6"}, {}, "'6'"),
        ({"group_column": "writer"}, {}, "no column 'writer'"),
        ({"group_column": "author"}, {"split": "kfold(20)"}, "12 groups"),
        ({"group_column": "author"}, {"split": "shuffle(train=50)"}, "share of the groups"),
        ({}, {"split": "kfold(10, repeats=11)"}, "110 splits"),
    ],
)
def test_what_cannot_be_scored_is_refused(engine, stars, reading, settings, words):
    with pytest.raises(TutorError, match=words):
        engine.run(
            job(Data(str(stars), label_column="stars", **reading), "count", "a.score", **settings)
        )


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("1, 2.0", {"1": "1", "2": "2"}),
        ("drop=2,'a, b'", {"1": "1", "3": "3"}),
        ("low = 1,2; *; drop=3;", {"1": "low", "2": "low", "a, b": "a, b"}),
        ('"A, B"=1; other=*', {"1": "A, B", "2": "other", "3": "other", "a, b": "A, B"}),
    ],
)
def test_rules_for_classes(rules, expected):
    assert class_mapping(rules, ["1", "2", "3", "a, b"]) == expected


@pytest.mark.parametrize("rules", ["a=1,b=2", "a=", "=1", "1,,2", "a=1; b=1", "drop=*", " "])
def test_bad_rules_for_classes(rules):
    with pytest.raises(TutorError):
        class_mapping(rules, ["1", "2"])


def test_test_data_gets_the_same_classes_even_if_it_lacks_one(engine, stars, tmp_path):
    rows = [("awful awful one", "1"), ("fine one", "3"), ("great great one", "5")]
    test = Data(str(write_csv(tmp_path / "test.csv", rows)))
    data = Data(str(stars), label_column="stars", classes=SIDES)
    found = answer(engine, data, "count", "a.confusion_counts", test_data=test)
    assert found == {"classes": ["negative", "positive"], "counts": [[1, 0], [0, 1]]}


def test_delongs_interval_is_that_of_a_bootstrap_of_scikit_learns_auc():
    draw = np.random.default_rng(0)
    truth = np.arange(400) % 2
    a = truth + draw.normal(size=400)
    b = a + 0.3 * truth + draw.normal(size=400) / 2
    samples = draw.integers(400, size=(200, 400))
    gaps = [roc_auc_score(truth[at], b[at]) - roc_auc_score(truth[at], a[at]) for at in samples]
    found = delong_interval(Design(None, [], "roc_auc", 0), [(truth, a)], [(truth, b)], 0.05)
    assert found == pytest.approx(np.quantile(gaps, [0.025, 0.975]), abs=0.006)


@pytest.mark.slow
@pytest.mark.parametrize(("metric", "split"), [("f1", "kfold(2, repeats=2)"), ("roc_auc", None)])
def test_random_labels_seldom_have_a_winner(engine, metric, split):
    def tests(seed):
        return noise(random.Random(seed).randint(4, 60), seed + 1000)

    how = {"split": split} if split else {"test_data": tests}
    pipelines = [hashing(16), hashing(61)]
    assert (
        winners(engine, lambda seed: noise(60, seed), pipelines, metric=metric, **how)
        <= MOST_WINNERS
    )
