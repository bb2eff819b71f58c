"""Scores, grids and verdicts on real corpora are those of plain scikit-learn."""

import json
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.metrics import confusion_matrix, f1_score
from sklearn.model_selection import (
    GridSearchCV,
    StratifiedKFold,
    StratifiedShuffleSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from support.jobs import answer, corpus, job
from support.reference import logistic, pipeline_text, reference
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Data

QUESTIONS = Data("questions", part=(0, 0.2))
SENTENCES = Data("sentences", part=(0, 0.1))
FOLDS = StratifiedKFold(5, shuffle=True, random_state=3)
UNSIGNED = {"n_features": 4096, "alternate_sign": False, "norm": None}


@pytest.mark.parametrize(
    ("data", "steps", "vectorizer", "options", "model", "plain", "metric"),
    [
        (QUESTIONS, ["lowercase"], "count", {}, "logreg", [logistic()], "accuracy"),
        (QUESTIONS, ["stem"], "tfidf", {"min_df": 2}, "logreg(C=10)", [logistic(10)], "f1_macro"),
        (QUESTIONS, [], "hashing", UNSIGNED, "naive_bayes", [MultinomialNB()], "f1_weighted"),
        (SENTENCES, ["hapax", "stem", "hapax"], "count", {"ngram_range": (1, 2)}, "naive_bayes",
         [MultinomialNB()], "accuracy"),
        (SENTENCES, [], "tfidf", {"max_features": 900}, "svm", [LinearSVC(random_state=3)],
         "accuracy"),
        (SENTENCES, ["lemmatize"], "count", {}, "forest(n_estimators=5)",
         [RandomForestClassifier(5, random_state=3)], "accuracy"),
        (SENTENCES, [], "count", {}, "select(k=200) | naive_bayes",
         [SelectKBest(chi2, k=200), MultinomialNB()], "accuracy"),
    ],
)  # fmt: skip
def test_scores(engine, data, steps, vectorizer, options, model, plain, metric):
    pipeline = reference(steps, vectorizer, options, *plain)
    expected = cross_val_score(pipeline, *corpus(engine, data), cv=FOLDS, scoring=metric)
    text = f"{pipeline_text(steps, vectorizer, options)} | {model}"
    assert answer(engine, data, text, "a.scores", seed=3, metric=metric) == pytest.approx(expected)


def test_a_dense_vectorizer(engine):
    pipeline = reference([], "tfidf", {}, TruncatedSVD(20, random_state=3), logistic())
    expected = cross_val_score(pipeline, *corpus(engine, SENTENCES), cv=FOLDS)
    found = answer(engine, SENTENCES, "lsa(n_components=20)", "a.scores", seed=3)
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "name", "options"),
    [("count(min_df=2)", "count", {"min_df": 2}), ("tfidf", "tfidf", {}),
     ("hashing(n_features=65536)", "hashing", {"n_features": 65536})],
)  # fmt: skip
def test_leaving_out_unseen_columns_keeps_every_score_within_tolerance(engine, text, name, options):
    data = Data("imdb", sample=2500)
    texts, labels = corpus(engine, data)
    matrix = reference([], name, options).fit_transform(texts)
    splits = StratifiedShuffleSplit(3, train_size=0.04, random_state=0)
    for c in (0.01, 10):
        found = answer(
            engine, data, f"{text} | logreg(C={c})", "a.scores",
            split="shuffle(train=0.04, repeats=3)", fit_on="all",
        )  # fmt: skip
        expected = cross_val_score(logistic(c), matrix, labels, cv=splits)
        assert found == pytest.approx(expected, abs=0.002)


def test_a_grid_over_pipeline_and_model(engine):
    grid = {"countvectorizer__min_df": [1, 3], "multinomialnb__alpha": [0.01, 1, 10]}
    search = GridSearchCV(reference([], "count", {}, MultinomialNB()), grid, cv=FOLDS, refit=False)
    search.fit(*corpus(engine, QUESTIONS))
    text = "count(min_df=[1, 3]) | naive_bayes(alpha=[0.01, 1, 10])"
    found = answer(engine, QUESTIONS, text, "a.summary", seed=3)
    assert found["score"] == pytest.approx(search.best_score_)
    assert found["params"] == {k.split("__")[1]: v for k, v in search.best_params_.items()}
    best = reference([], "count", {"min_df": found["params"]["min_df"]})
    assert found["features"] == best.fit_transform(corpus(engine, QUESTIONS)[0]).shape[1]


def test_the_first_point_wins_a_tie(engine):
    text = "count(max_features=[900000, 800000]) | naive_bayes"
    assert answer(engine, SENTENCES, text, "a.params") == {"max_features": 900000}


@pytest.mark.parametrize(
    ("split", "ratio"), [("kfold(5)", 1 / 4), ("shuffle(train=0.1, repeats=5)", 1 / 9)]
)
def test_the_interval_is_the_corrected_t_interval(engine, split, ratio):
    arms = ["lowercase | count", "lowercase | stopwords | count"]
    probes = "a.scores", "b.scores", "interval", "score_verdict"
    result = engine.run(job(QUESTIONS, arms, *probes, model="naive_bayes", split=split))
    d = np.subtract(result.value("b.scores"), result.value("a.scores"))
    margin = stats.t.ppf(0.975, 4) * d.std(ddof=1) * np.sqrt(1 / 5 + ratio)
    assert result.value("interval") == pytest.approx([d.mean() - margin, d.mean() + margin])
    assert result.value("score_verdict") == "a"


def test_equal_arms_are_too_close(engine):
    assert answer(engine, SENTENCES, ["count", "count"], "score_verdict") == "too_close"


def test_a_fixed_test_set_is_bootstrapped(engine):
    train, test = Data("questions", part=(0, 0.3)), Data("questions", part=(0.8, 1))
    (texts, labels), (test_texts, truth) = corpus(engine, train), corpus(engine, test)
    plain = [reference(steps, "count", {}, MultinomialNB()) for steps in ([], ["stopwords"])]
    a, b = (each.fit(texts, labels).predict(test_texts) for each in plain)
    probes = "a.summary", "b.score", "interval"
    asked = job(train, ["count", "stopwords | count"], *probes, model="naive_bayes", test_data=test)
    result = engine.run(asked)
    assert result.value("a.summary")["features"] == len(plain[0][1].vocabulary_)
    assert result.value("b.score") == pytest.approx(np.mean(b == truth))
    gains = (b == truth).astype(float) - (a == truth)
    expected = stats.bootstrap([gains], np.mean, method="percentile", n_resamples=3000, rng=0)
    assert result.value("interval") == pytest.approx([*expected.confidence_interval], abs=0.004)
    f1 = answer(engine, train, "count | naive_bayes", "a.score", test_data=test, metric="f1_macro")
    assert f1 == pytest.approx(f1_score(truth, a, average="macro"))


def test_the_confusion_matrix(engine):
    texts, labels = corpus(engine, QUESTIONS)
    plain = reference([], "count", {}, MultinomialNB())
    expected = confusion_matrix(labels, cross_val_predict(clone(plain), texts, labels, cv=FOLDS))
    table = answer(engine, QUESTIONS, "count | naive_bayes", "a.confusion", seed=3)
    assert [[*map(int, row[3:])] for row in table.rows] == expected.tolist()


SPY = """
import json
import tutor
from sklearn.base import BaseEstimator, TransformerMixin

def log(words):
    with open(LOG, "a") as file:
        print(json.dumps(sorted(words)), file=file)

def spy_words(word, counts):
    if word == "shared":
        log(w for w in counts if w.startswith("doc"))
    return word

class Spy(TransformerMixin, BaseEstimator):
    def fit(self, matrix, labels):
        log([str(matrix.shape)])
        return self
    def transform(self, matrix):
        return matrix

@tutor.hookimpl
def register_techniques():
    return [tutor.Technique(spy_words, "fitted")]

@tutor.hookimpl
def register_vectorizers():
    return [tutor.Vectorizer(Spy, "matrix", name="spy")]
"""


def test_no_fitted_step_sees_the_test_part(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_PROCESSES", "1")  # So that the log is in order.
    log, plugin = tmp_path / "log", tmp_path / "spy.py"
    plugin.write_text(f"LOG = {str(log)!r}\n{SPY}")
    texts, labels = [f"doc{n} shared" for n in range(20)], ["x", "y"] * 10
    data = Data(texts=tuple(texts), labels=tuple(labels))
    with Engine([plugin]) as engine:
        answer(engine, data, "spy_words | tfidf | spy", "a.scores", seed=3)
    seen = [json.loads(line) for line in log.read_text().splitlines()]
    training = [sorted(f"doc{n}" for n in train) for train, _ in FOLDS.split(texts, labels)]
    # Each model's features came from a fit on its own 16 documents, with their 16 + 1 words.
    fits = [words for words, after in pairwise(seen) if after == ["(16, 17)"]]
    assert fits == training


def test_fitting_on_all_leaks_and_says_so(engine):
    data = Data("polarity", sample=400, shuffle_labels=True)
    text = "count | select(k=1000) | naive_bayes"
    honest, leaky = (engine.run(job(data, text, "a.score", fit_on=on)) for on in ("train", "all"))
    assert honest.value("a.score") < 0.58 < 0.7 < leaky.value("a.score")
    assert any("test part included" in note for note in leaky.notes)
    assert any("400 of its 2,000" in note for note in honest.notes)


@pytest.mark.slow
@pytest.mark.parametrize("split", ["kfold(5)", "shuffle(train=0.1, repeats=5)"])
def test_arms_that_differ_by_chance_rarely_get_a_verdict(engine, one_process, split):
    verdicts = [
        answer(
            engine,
            Data("questions", sample=1500),
            [f"count | forest(n_estimators=20, random_state={2 * n + arm})" for arm in (0, 1)],
            "score_verdict",
            split=split,
            seed=n,
        )
        for n in range(60)
    ]
    print(f"{split}: {60 - verdicts.count('too_close')} false verdicts in 60")
    assert verdicts.count("too_close") >= 54
