"""The probes of thresholds and of parts of the tests, against plain scikit-learn."""

from collections import Counter

import numpy as np
import pytest
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from support.jobs import answer, corpus, job
from tutor.engine.model.records import Data
from tutor.errors import TutorError

REMARKS, QUESTIONS = Data("pros_cons", sample=400), Data("questions", sample=400)
SETTINGS = {"model": "naive_bayes", "split": "kfold(2)", "duplicates": "keep"}
FOLDS = StratifiedKFold(2, shuffle=True, random_state=0)


def plain(texts, labels, method="predict"):
    model = make_pipeline(CountVectorizer(lowercase=False), MultinomialNB())
    return cross_val_predict(model, texts, labels, cv=FOLDS, method=method)


@pytest.mark.parametrize(
    ("data", "label"), [(REMARKS, "pos"), (REMARKS, "neg"), (QUESTIONS, "location")]
)
def test_thresholds_and_the_curve(engine, data, label):
    texts, labels = corpus(engine, data)
    belongs = np.array(labels) == label
    every = plain(texts, labels, "predict_proba")
    chances = every[:, sorted({*labels}).index(label)]
    # Two classes share one ranking, as in ROC AUC. The other column has other rounding errors.
    ranks = -every[:, 1] if label == "neg" else chances

    def ask(probe):
        return answer(engine, data, "count", f"a.{probe}", **SETTINGS)

    table = ask(f'threshold_table("{label}", (0.2, 0.8))')
    for threshold, row in zip((0.2, 0.8), table.rows, strict=True):
        given = chances >= threshold
        rates = metrics.precision_score(belongs, given), metrics.recall_score(belongs, given)
        found = [ask(f'{name}_at({threshold}, "{label}")') for name in ("precision", "recall")]
        assert found == pytest.approx(rates)
        assert row == (str(threshold), str(given.sum()), *(f"{rate:.3f}" for rate in rates))

    expected = metrics.average_precision_score(belongs, ranks)
    assert ask(f'average_precision("{label}")') == pytest.approx(expected)
    curve = ask(f'precision_recall_curve("{label}")')
    assert curve.baseline == pytest.approx(belongs.mean())
    for recall, precision in zip(curve.points, curve.series[0].values, strict=True):
        highest = np.sort(ranks[belongs])[-int(np.ceil(float(recall) * belongs.sum() - 1e-9))]
        assert precision == pytest.approx(metrics.precision_score(belongs, ranks >= highest))


def test_a_threshold_that_nothing_reaches_has_no_precision(engine):
    probes = "a.precision_at(1)", "a.recall_at(1)"
    result = engine.run(job(REMARKS, "tfidf", *probes, **SETTINGS))
    assert [*map(result.value, probes)] == [None, 0]


def test_a_model_without_probabilities_has_a_curve_but_no_thresholds(engine):
    settings = {**SETTINGS, "model": "svm"}
    assert answer(engine, REMARKS, "count", "a.average_precision", **settings) > 0.7
    with pytest.raises(TutorError, match="svm gives no probabilities"):
        answer(engine, REMARKS, "count", "a.recall_at(0.3)", **settings)


@pytest.mark.parametrize(
    ("probe", "message"),
    [
        ("a.recall_at(30)", "from 0 to 1"),
        ('a.precision_recall_curve("poss")', "poss"),
        ('a.missed("poss")', "poss"),
        ('a.slice_accuracy("age", 1, 2)', "age"),
    ],
)
def test_bad_arguments_are_named(engine, probe, message):
    with pytest.raises(TutorError, match=message):
        answer(engine, REMARKS, "count", probe, **SETTINGS)


def test_copies_and_missed_documents(engine):
    texts, labels = corpus(engine, REMARKS)
    given = plain(texts, labels)
    right = given == np.array(labels)
    folded = np.array([" ".join(text.lower().split()) for text in texts])
    copied, right_unmet = np.zeros((2, len(texts)), bool)
    matrix, truth = CountVectorizer(lowercase=False).fit_transform(texts), np.array(labels)
    for train, test in FOLDS.split(texts, labels):
        copied[test] = np.isin(folded[test], folded[train])
        kept = train[~np.isin(folded[train], folded[test])]
        model = MultinomialNB().fit(matrix[kept], truth[kept])
        right_unmet[test] = model.predict(matrix[test]) == truth[test]

    def ask(probe):
        return answer(engine, REMARKS, "count", f"a.{probe}", **SETTINGS)

    assert ask("copied_share") == pytest.approx(100 * copied.mean())
    assert ask("copy_accuracy") == pytest.approx(right[copied].mean())
    assert ask("copy_accuracy(False)") == pytest.approx(right[~copied].mean())
    assert ask("unmet_copy_accuracy") == pytest.approx(right_unmet[copied].mean())
    by_text = [truth[copied & (folded == text)] for text in set(folded[copied])]
    most = sum(max(Counter(each).values()) for each in by_text)
    assert ask("copy_ceiling") == pytest.approx(most / copied.sum())
    ((text, copies),) = Counter(folded.tolist()).most_common(1)
    assert ask("commonest_texts").rows[0][:2] == (text, str(copies))
    wrong = np.array(texts)[~right & (given == "pos")].tolist()
    shortest = min(sorted(wrong), key=len)
    assert ask('missed("neg", 1)').lines == (("model said pos", shortest),)


def test_slices_of_a_column(engine):
    data = Data("adult", sample=400)
    found = answer(engine, data, [], "corpus")
    truth, ages = np.array(found["labels"]), np.array(found["columns"]["age"])
    given = plain(found["texts"], truth)
    table = answer(engine, data, "count", 'a.slice_table(">50K", "age", (40,))', **SETTINGS)
    parts = {"under 40": ages < 40, "40 or more": ages >= 40}
    for row, (name, part) in zip(table.rows, parts.items(), strict=True):
        rates = (
            np.mean(truth[part] == ">50K"),
            metrics.accuracy_score(truth[part], given[part]),
            metrics.recall_score(truth[part], given[part], pos_label=">50K"),
        )
        assert row == (name, str(part.sum()), *(f"{rate:.3f}" for rate in rates))
