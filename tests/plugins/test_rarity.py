"""The probes for rare words, refusals and tokenizers' cost, against plain scikit-learn."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from support.jobs import answer, corpus, job
from support.reference import pipeline_text
from tutor.engine.model.records import Data
from tutor.errors import TutorError

DATA = Data("sentences", sample=600)


def test_document_frequencies(engine):
    counter = CountVectorizer(binary=True)
    use = counter.fit_transform(corpus(engine, DATA)[0]).sum(axis=0).A1
    bands = answer(engine, DATA, "count", "a.rarity_bars").bars
    assert [bar.value for bar in bands] == list(np.histogram(use, [1, 2, 5, 10, 100, 601])[0])
    assert [bar.label for bar in bands[:2]] == ["in 1", "in 2 to 4"]
    top = answer(engine, DATA, "count", "a.df_bars(3)").bars
    assert [bar.value for bar in top] == sorted(use, reverse=True)[:3]
    assert all(use[counter.vocabulary_[bar.label]] == bar.value for bar in top)


def test_the_training_score(engine):
    texts, labels = corpus(engine, DATA)
    matrix = CountVectorizer().fit_transform(texts)
    expected = MultinomialNB().fit(matrix, labels).score(matrix, labels)
    result = engine.run(job(DATA, "count", "a.overfit_bars", "a.score", model="naive_bayes"))
    seen, unseen = result.answers["a.overfit_bars"].bars
    assert (seen.value, unseen.value) == pytest.approx((expected, result.value("a.score")))


def test_a_refusal_is_an_answer(engine):
    apart, overlapping = ["warm bread", "rude staff"], ["warm bread", "warm staff"]
    with pytest.raises(ValueError, match="no terms remain"):
        CountVectorizer(min_df=2).fit(apart)
    assert answer(engine, apart, "count(min_df=2)", "a.vectorizes") == "no"
    assert "min_df=2" in answer(engine, apart, "count(min_df=2)", "a.refusal").lines[0][1]
    assert answer(engine, overlapping, "count(min_df=2)", "a.vectorizes") == "yes"
    assert answer(engine, overlapping, "count(min_df=2)", "a.refusal").lines[0][1] == "2 x 1"


@pytest.mark.parametrize(
    "options", [{"min_df": 2}, {"min_df": 3}, {"analyzer": "char", "ngram_range": (10, 10)}]
)
def test_the_refusal_of_scikit_learn_is_in_its_own_words(engine, options):
    texts = ["warm tea", "rude man"]
    with pytest.raises(ValueError) as refused:
        CountVectorizer(**options).fit(texts)
    pipeline = pipeline_text([], "count", options)
    shown = answer(engine, texts, pipeline, "a.sklearn_refusal")
    assert shown.lines == (("ValueError", str(refused.value)),)


def test_scikit_learn_is_given_the_tokens_of_the_pipeline(engine):
    texts = ["Warm breads", "warm bread too"]
    pipeline = "lowercase | stem | count(min_df=2, ngram_range=(1, 2))"
    assert answer(engine, texts, pipeline, "a.sklearn_refusal").lines == (("matrix", "2 x 3"),)


@pytest.mark.parametrize("model", ["naive_bayes", "logreg"])
def test_how_much_of_a_test_document_has_a_column(engine, model):
    train, test = Data("sentences", part=(0, 0.1)), Data("sentences", part=(0.1, 0.12))
    counter = CountVectorizer(ngram_range=(3, 3)).fit(corpus(engine, train)[0])
    cells = counter.transform(corpus(engine, test)[0]).getnnz(axis=1)
    probes = ("a.tested_cells", "a.unread_share")
    asked = job(train, "count(ngram_range=(3, 3))", *probes, test_data=test, model=model)
    found = [*map(engine.run(asked).value, probes)]
    assert found == pytest.approx([cells.mean(), 100 * np.mean(cells == 0)])


def test_a_bad_option_is_still_an_error(engine):
    with pytest.raises(TutorError, match="ngram_range"):
        answer(engine, ["warm bread"], "count(ngram_range=(2, 1))", "a.vectorizes")


def test_the_slowdown_is_the_ratio_of_the_times_shown(engine):
    result = engine.run(job(DATA, ["count", "treebank | count"], "slowdown", "time_bars"))
    default, treebank = result.answers["time_bars"].bars
    assert result.value("slowdown") == pytest.approx(treebank.value / default.value)
    assert treebank.note == f"x {result.text('slowdown')}"
