"""Each mistake gets one message that names its cause."""

import pytest

from support.jobs import job
from tutor.engine.model.records import Data
from tutor.errors import TutorError

TOY = ["the cat sat", "the dog ran"]
LABELLED = Data(texts=tuple(f"word{n} both" for n in range(12)), labels=("x", "y") * 6)


@pytest.mark.parametrize(
    ("pipeline", "texts", "message"),
    [
        ("lowercase | lematize | count", TOY, "Unknown step 'lematize'. Did you mean 'lemmatize'?"),
        ("count(mindf=2)", TOY, "Unknown option 'mindf' for count. Did you mean 'min_df'?"),
        ('stem(algorithm="portr") | count', TOY, "Did you mean 'porter'?"),
        ("stem(algorithm=porter) | count", TOY, 'Put words in quotes: algorithm="porter"'),
        ("count(binary=true)", TOY, "Write binary=True"),
        ("count(5)", TOY, "Name the options"),
        ("count(ngram_range=[1, 2])", TOY, "a list is a grid"),
        ('count(min_df="2")', TOY, "min_df of count must be a whole number or a number"),
        ("count(ngram_range=(1, 500))", TOY, "ngram_range"),
        ("hashing(n_features=10000000000)", TOY, "n_features"),
        ("count | lowercase", TOY, "must come before the vectorizer count"),
        ("stem | lowercase | count", TOY, "must come before the word step stem"),
        ("count | tfidf", TOY, "one vectorizer"),
        ("lowercase", TOY, "has no vectorizer"),
        ("", TOY, "pipeline is empty"),
        ("lowercase |", TOY, "Cannot read the pipeline"),
        ("__import__('os').system('true')", TOY, "is not a step"),
        ("count(min_df=len('ab'))", TOY, "is not a plain value"),
        pytest.param(f"count(min_df={'1+' * 900}1)", TOY, "nested too deeply", id="deep"),
        pytest.param("count\udcff", TOY, "is not valid text", id="not UTF-8"),
        ("count(min_df=[])", TOY, "is empty"),
        ('stopwords(file="/no/such/file") | count', TOY, "Cannot read /no/such/file"),
        ("count", ["1 2", "3 4"], "the default tokenizer found no tokens"),
        ("count", ["", " "], "hold no text"),
        ("lowercase | stopwords | stem | count", ["The", "and of"], "stopwords removed every word"),
        ("stem | hapax | count", ["cat", "dog"], "hapax removed every word"),
        ("count(min_df=2)", ["cat", "dog"], "count(min_df=2) removed all 2 terms"),
        ("count(max_df=1)", ["cat", "cat"], "max_df=1 means one document"),
        ("count(ngram_range=(2, 2))", ["cat", "dog"], "long enough for the ngram_range"),
        ("numbers", TOY, "numeric columns"),
    ],
)
def test_pipelines(engine, pipeline, texts, message):
    with pytest.raises(TutorError) as caught:
        engine.run(job(texts, pipeline, "a.features"))
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ("imbd", {}, "Unknown dataset 'imbd'. Did you mean 'imdb'?"),
        ("/no/such/file.csv", {}, "There is no file /no/such/file.csv"),
        (TOY, {}, "no labels"),
        (Data(texts=("aa", "bb"), labels=("x", "x")), {}, "at least two classes"),
        (LABELLED, {"split": "kfold(7)"}, "The class 'x' has only 6"),
        (LABELLED, {"split": "shuffle(train=0.1)"}, "trains on 1 of the 12"),
        (LABELLED, {"split": "shuffle(train=1.5)"}, "between 0 and 1"),
        (LABELLED, {"split": "kfld(5)"}, "Did you mean 'kfold'?"),
        (LABELLED, {"split": "kfold(1)"}, "from 2 to"),
        (LABELLED, {"model": "logregg"}, "Unknown model 'logregg'. Did you mean 'logreg'?"),
        (LABELLED, {"model": "logreg(c=1)"}, "Did you mean 'C'?"),
        (LABELLED, {"model": "naive_bayes"}, "negative values"),
        (LABELLED, {"seed": -1}, "The seed must be"),
        (LABELLED, {"test_data": Data(texts=("aa",), labels=("z",))}, "same labels in both"),
    ],
)
def test_experiments(engine, data, settings, message):
    with pytest.raises(TutorError) as caught:
        engine.run(job(data, "hashing(n_features=64)", "a.score", **settings))
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("probe", "message"),
    [
        ("a.featurs", "Did you mean 'features'?"),
        ("features", "write a.features"),
        ("c.features", "Unknown arm 'c'"),
        ("a.df(3)", "It takes (term: str)"),
        ("vary(trian=0.1).a.score", "Did you mean 'train'?"),
    ],
)
def test_probes(engine, probe, message):
    with pytest.raises(TutorError) as caught:
        engine.run(job(TOY, "count", probe))
    assert message in str(caught.value)


def test_imbalance_and_duplicates_are_reported(engine):
    texts = ("same text",) * 10 + tuple(f"other{n}" for n in range(30))
    result = engine.run(
        job(Data(texts=texts, labels=("x",) * 10 + ("y",) * 30), "count", "a.score")
    )
    assert "The classes are imbalanced: always answering 'y' scores 0.750." in result.notes
    assert "Tested documents with a duplicate in their training part: 10 of 40." in result.notes
