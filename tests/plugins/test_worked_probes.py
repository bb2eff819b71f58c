"""The probes that write out TF-IDF, hashing and naive Bayes, against plain scikit-learn."""

import gc
import math
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from support.jobs import answer, corpus
from support.reference import pipeline_text
from tutor.engine.model.records import Data
from tutor.errors import TutorError
from tutor.ui.render.figures import as_text

PETS = ["the cat slept", "the dog chased the other dog", "the cat purred", ""]
WEATHER = Data(texts=("warm wind", "cold rain", "hot sun", "dry snow"), labels=tuple("swsw"))
VERDICTS = Data(
    texts=("great fun", "fun clever plot", "fun cast", "no fun", "dull dull plot"),
    labels=("pos", "pos", "pos", "neg", "neg"),
)
QUESTIONS = Data("questions", sample=900)


def last_number(text):
    return float(text.split()[-1])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"norm": None},
        {"norm": "l1"},
        {"smooth_idf": False},
        {"sublinear_tf": True},
        {"use_idf": False},
        {"binary": True},
    ],
    ids=str,
)
def test_a_worked_cell_ends_at_the_cell_of_scikit_learn(engine, options):
    plain = TfidfVectorizer(**options)
    rows = plain.fit_transform(PETS).toarray()
    pipeline = pipeline_text([], "tfidf", options)
    for document, term in ((2, "dog"), (1, "dog"), (4, "the")):
        lines = answer(engine, PETS, pipeline, f'a.worked_cell({document}, "{term}")').lines
        expected = rows[document - 1, plain.vocabulary_[term]]
        assert last_number(lines[-1][1]) == pytest.approx(expected, abs=5e-4)
    assert answer(engine, PETS, pipeline, "a.row_length(2)") == pytest.approx(math.hypot(*rows[1]))
    total = rows[:, plain.vocabulary_["cat"]].sum()
    assert answer(engine, PETS, pipeline, 'a.column_total("cat")') == pytest.approx(total)


@pytest.mark.parametrize(
    ("pipeline", "tf", "idf"),
    [
        ('tfidf(formula="textbook")', "count = 2", "ln(4 / 1) = 1.386"),
        ('tfidf(formula="textbook", tf="length")', "2 / 6 = 0.333", "ln(4 / 1) = 1.386"),
        ("tfidf", "count = 2", "ln(5 / 2) + 1 = 1.916"),
        ("tfidf(smooth_idf=False, sublinear_tf=True)", "ln(2) = 1.693", "ln(4 / 1) + 1 = 2.386"),
    ],
)
def test_a_worked_cell_shows_the_formula_in_use(engine, pipeline, tf, idf):
    lines = dict(answer(engine, PETS, pipeline, 'a.worked_cell(2, "dog")').lines)
    assert lines["tf"].endswith(tf)
    assert lines["idf"].endswith(idf)


def test_a_table_of_terms(engine):
    probe = 'a.term_table(("fun", "dull"), ("count", "df", "classes", "idf"))'
    table = answer(engine, VERDICTS, 'tfidf(formula="textbook")', probe)
    assert table.rows == (("fun", "4", "4", "2", "0.223"), ("dull", "2", "1", "1", "1.609"))


def test_buckets_and_signs_are_those_of_scikit_learn(engine):
    words = " ".join(WEATHER.texts).split()
    rows = HashingVectorizer(n_features=16, norm=None).transform(words)
    expected = {
        (f"#{bucket}", f"{'+' if sign > 0 else '-'}{word}")
        for word, bucket, sign in zip(words, rows.indices, rows.data, strict=True)
    }
    groups = answer(engine, WEATHER, "hashing(n_features=16)", "a.bucket_words").groups
    assert [group.head for group in groups] == [f"#{index}" for index in range(16)]
    assert {(g.head, word) for g in groups if g.size for word in g.members} == expected
    assert answer(engine, WEATHER, "hashing(n_features=16)", 'a.bucket_mates("warm")') == ["wind"]


def test_collisions_and_empty_buckets(engine):
    words = CountVectorizer(lowercase=False).fit(corpus(engine, QUESTIONS)[0]).vocabulary_
    loads = Counter(HashingVectorizer(lowercase=False, n_features=4096).transform(words).indices)
    sharing = sum(load for load in loads.values() if load > 1)

    def ask(probe):
        return answer(engine, QUESTIONS, "hashing(n_features=4096)", probe)

    assert ask("a.empty_buckets") == 4096 - len(loads)
    assert ask("a.colliding_share") == pytest.approx(100 * sharing / len(words))
    sizes = Counter(min(load, 3) for load in loads.values())
    bars = [bar.value for bar in ask("a.bucket_loads").bars]
    assert bars == [4096 - len(loads), sizes[1], sizes[2], sizes[3]]


@pytest.mark.parametrize(("name", "kind"), [("count", CountVectorizer), ("tfidf", TfidfVectorizer)])
def test_memory_is_what_a_fitted_vectorizer_keeps(engine, name, kind):
    texts = corpus(engine, QUESTIONS)[0]

    def freed():
        tracemalloc.start()
        try:
            fitted = kind(lowercase=False, ngram_range=(1, 2)).fit(texts)
            gc.collect()  # Fitting leaves a cycle that also holds the terms.
            before = tracemalloc.get_traced_memory()[0]
            del fitted
            return before - tracemalloc.get_traced_memory()[0]
        finally:
            tracemalloc.stop()

    # The count is of the whole process, so another thread can spoil one of them.
    kept = sorted(freed() for _ in range(3))[1]
    pipelines = [f"{name}(ngram_range=(1, 2))", "hashing(ngram_range=(1, 2))"]
    counted, hashed = answer(engine, QUESTIONS, pipelines, "memory_bars").bars
    assert counted.value == pytest.approx(kept / 1e6, rel=0.1)
    assert 0 < hashed.value < 0.01


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
@pytest.mark.parametrize("text", ["fun fun plot", "no fun", "clever but dull", "zebra"])
def test_a_posterior_is_that_of_scikit_learn(engine, alpha, text):
    plain = make_pipeline(CountVectorizer(), MultinomialNB(alpha=alpha))
    with np.errstate(all="ignore"):
        expected = plain.fit(VERDICTS.texts, VERDICTS.labels).predict_proba([text])[0]
    joint = np.exp(plain[1].predict_joint_log_proba(plain[0].transform([text])))[0]
    table = answer(
        engine, VERDICTS, f"count | naive_bayes(alpha={alpha})", f'a.posterior("{text}")'
    )
    product, posterior = ([*map(float, row[1:])] for row in table.rows[-2:])
    assert product == pytest.approx(joint, rel=5e-3)
    assert posterior == pytest.approx(expected, abs=5e-4, nan_ok=True)


def test_the_counts_behind_a_posterior(engine):
    def ask(probe):
        return answer(engine, VERDICTS, "count | naive_bayes(alpha=2)", probe)

    assert ask('a.class_tallies(("fun",))').rows == (("neg", "2", "5", "1"), ("pos", "3", "7", "3"))
    assert ask('a.posterior("fun")').rows[1][2] == "(3+2)/(7+14) = 0.238"
    assert ask('a.word_probability("fun", "pos")') == pytest.approx(5 / 21)
    assert ask('a.smoothing_share("neg")') == pytest.approx(100 * 14 / 19)
    assert [bar.value for bar in ask("a.smoothing_bars").bars] == [5, 7, 14]


def test_a_product_too_small_for_a_float_is_still_written(engine):
    table = answer(engine, VERDICTS, "count | naive_bayes", f'a.posterior("{"fun " * 1000}")')
    assert table.rows[-2][2].endswith(f"e{math.floor(math.log10(0.6) + 1000 * math.log10(4 / 14))}")


def held_out(engine, alpha):
    texts, labels = corpus(engine, QUESTIONS)
    plain = make_pipeline(CountVectorizer(lowercase=False), MultinomialNB(alpha=alpha))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    with np.errstate(all="ignore"):
        logs = cross_val_predict(plain, texts, labels, cv=folds, method="predict_log_proba")
    return logs, np.unique(labels)[logs.argmax(axis=1)] == labels


def test_undefined_probabilities(engine):
    logs, _ = held_out(engine, 0)
    undefined, pipeline = np.isnan(logs).any(axis=1), "count | naive_bayes(alpha=0)"
    share = answer(engine, QUESTIONS, pipeline, "a.undefined_share")
    assert 0 < share == pytest.approx(100 * undefined.mean())
    bars = [bar.value for bar in answer(engine, QUESTIONS, pipeline, "a.veto_bars").bars]
    free = np.isfinite(logs).all(axis=1).sum()
    assert bars == [free, len(logs) - free - undefined.sum(), undefined.sum()]


def test_how_often_a_sure_model_is_right(engine):
    logs, right = held_out(engine, 0.1)
    sure = np.exp(logs.max(axis=1)) >= 0.99

    def ask(probe):
        return answer(engine, QUESTIONS, "count | naive_bayes(alpha=0.1)", probe)

    assert ask("a.sure_share") == pytest.approx(100 * sure.mean())
    assert ask("a.sure_accuracy") == pytest.approx(100 * right[sure].mean())
    counts = [int(row[1]) for row in ask("a.certainty").rows]
    assert (sum(counts), counts[-1]) == (len(logs), sure.sum())


def test_only_naive_bayes_refuses_signed_hashes(engine):
    signed = "hashing(n_features=16)"
    assert answer(engine, WEATHER, f"{signed} | naive_bayes", "a.trains") == "no"
    assert answer(engine, WEATHER, f"{signed} | logreg", "a.trains") == "yes"
    report = dict(answer(engine, WEATHER, f"{signed} | naive_bayes", "a.training_report").lines)
    assert "alternate_sign=False" in report["refused"]


def test_six_classes_fit_in_one_confusion_matrix(engine):
    table = answer(engine, "questions", "lowercase | count | naive_bayes", "a.confusion")
    assert len(as_text(table, 76).splitlines()) == 2 + len(table.rows)


@pytest.mark.parametrize(
    ("pipeline", "probe", "message"),
    [
        ("count", 'a.worked_cell(1, "fun")', "no TF-IDF"),
        ("tfidf", 'a.worked_cell(9, "fun")', "no document 9"),
        ("tfidf", 'a.term_table(("fun",), ("size",))', "size"),
        ("count", "a.bucket_words", "no buckets"),
        ("count | logreg", 'a.posterior("fun")', "naive Bayes"),
    ],
)
def test_a_probe_that_does_not_apply_says_why(engine, pipeline, probe, message):
    with pytest.raises(TutorError, match=message):
        answer(engine, VERDICTS, pipeline, probe)
