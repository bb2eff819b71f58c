"""`bpe` and `phrases` give what the plain libraries give inside a scikit-learn Pipeline."""

import re

import pytest
from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures
from nltk.stem import PorterStemmer
from nltk.tokenize import MWETokenizer
from numpy import log2
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from support import shared_file
from support.jobs import answer, corpus
from support.programs import exported_output
from support.reference import plain_bpe
from tutor.engine.model.records import Arm, Data, Experiment
from tutor.errors import TutorError
from tutor_plugins.techniques.bpe import bpe, register_techniques
from tutor_plugins.techniques.phrases import phrases

DATA = Data("sentences", sample=600)
SETTINGS = {"model": "naive_bayes", "split": "kfold(3)", "duplicates": "keep"}


class Pieces(TransformerMixin, BaseEstimator):
    def fit(self, texts, labels=None):
        self.cut_ = plain_bpe(texts, 500)
        return self

    def transform(self, texts):
        return [self.cut_(" ".join(text.split())) for text in texts]


def clauses(text):
    parts = re.split(r"[.,:;!?…](?!(?<=\d[.,:])\d)", text)
    return [re.findall(r"\b\w\w+\b", part) for part in parts]


class StemmedPhrases(TransformerMixin, BaseEstimator):
    def fit(self, texts, labels=None):
        finder = BigramCollocationFinder.from_documents(c for t in texts for c in clauses(t))
        finder.apply_freq_filter(3)
        self.pairs_ = [
            pair
            for pair, pmi in finder.score_ngrams(BigramAssocMeasures.pmi)
            if pmi / -log2(finder.ngram_fd[pair] / finder.N) > 0.5
        ]
        return self

    def transform(self, texts):
        join, stem = MWETokenizer(self.pairs_).tokenize, PorterStemmer().stem
        return [[stem(word) for each in clauses(text) for word in join(each)] for text in texts]


@pytest.mark.parametrize(
    ("pipeline", "step", "counter"),
    [
        ("bpe(vocab_size=500) | tfidf", Pieces, TfidfVectorizer),
        ("phrases(min_count=3) | stem | count", StemmedPhrases, CountVectorizer),
    ],
)
def test_columns_and_scores_are_those_of_the_plain_library(engine, pipeline, step, counter):
    texts, labels = corpus(engine, DATA)
    plain = make_pipeline(step(), counter(analyzer=list), MultinomialNB())
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    scores = cross_val_score(plain, texts, labels, cv=folds)
    assert answer(engine, DATA, pipeline, "a.scores", **SETTINGS) == pytest.approx(scores)
    names = plain.fit(texts, labels)[1].get_feature_names_out().tolist()
    assert answer(engine, DATA, pipeline, "a.names", **SETTINGS) == names


@pytest.mark.slow
@pytest.mark.parametrize("fit_on", ["train", "all"])
def test_exported_programs_give_the_same_figures(engine, tmp_path, fit_on):
    pipelines = (
        "lowercase | bpe(vocab_size=[300, 500]) | tfidf",
        "phrases(min_count=3) | stem | count",
        "stopwords | phrases(min_count=2) | phrases(min_count=2) | negation | hapax | count",
        "bpe(vocab_size=300) | phrases | count(ngram_range=(1, 2))",
    )
    experiment = Experiment(DATA, tuple(map(Arm, pipelines)), fit_on=fit_on, **SETTINGS)
    assert "D: " in exported_output(engine, experiment, tmp_path / "program")


@pytest.mark.parametrize(
    "texts",
    [
        ["a"],
        ["low lower", "", "lowest\tslow\nslower"],
        ["我喜欢这部电影。", "我不喜欢这本书。"],
        ["मुझे यह फ़िल्म पसंद है", "यह किताब अच्छी है"],
        ["ab" * 40_000, "word " * 5000],
    ],
    ids=["one letter", "spaces", "Chinese", "Hindi", "long"],
)
@pytest.mark.parametrize("size", [1, 30, 4000])
def test_bpe_loses_no_character_of_any_text_and_its_usual_code_agrees(texts, size):
    tokenize, names = bpe(texts, size), {"texts": texts}
    definitions, _, call = register_techniques()[0].usual(size).strip().rpartition("\n")
    exec(definitions, names)
    usual = eval(call, names)
    for text in [*texts, "never seen: ж"]:
        assert "".join(tokenize(text)).replace("▁", " ").split() == text.split()
        assert usual(text) == tokenize(text)


def test_bpe_joins_nothing_where_the_characters_fill_the_vocabulary():
    assert bpe(["我喜欢 我喜欢"], 2)("我喜欢") == ["▁", "我", "喜", "欢"]
    assert bpe(["我喜欢 我喜欢"], 20)("我喜欢") == ["▁我喜欢"]


@pytest.mark.parametrize("name", ["zho_Hans", "hin_Deva"])
def test_topics_can_be_learned_from_pieces_of_other_scripts(engine, name):
    data = Data(str(shared_file(f"data/sib200/{name}.tsv")))
    score = answer(engine, data, "bpe | tfidf | svm", "a.score")
    assert score > 2 * answer(engine, data, "count", "majority")


def test_probes_time_the_trained_tokenizer_and_offer_whole_words(engine):
    texts = ["playing played", "playing slow", "slowest"]
    assert answer(engine, texts, ["count", "bpe | count"], "slowdown") > 0
    assert answer(engine, texts, "bpe(vocab_size=20) | count", 'a.nearest("slow")') == "slowest"


def test_phrases_stop_at_punctuation_whichever_tokenizer_is_used(engine):
    texts = [f"new york. old{n} town{n}, yes, no" for n in range(5)]
    for tokenizer, tokens in [
        ("", "new_york new york yes no"),
        ("tweet | ", "new_york . new , york yes , no"),
        ("whitespace | ", "new_york. new, york yes, no"),
    ]:
        probe = 'a.becomes("new york. new, york yes, no")'
        assert answer(engine, texts, f"{tokenizer}phrases", probe) == tokens


def test_a_word_joins_only_one_phrase_and_no_text_joins_none():
    join = phrases([["new", "york", "city"]] * 5)
    assert join(["new", "york", "city", "york", "city"]) == ["new_york", "city", "york_city"]
    assert phrases([])(["new", "york"]) == ["new", "york"]


@pytest.mark.parametrize(
    ("texts", "pipeline", "words"),
    [
        (["some text"], "bpe(vocab_size=0)", "bpe: vocab_size=0 must be from 1"),
        (["", " "], "bpe", "bpe: the training part has no words"),
        (["some text"], "phrases(min_count=0)", "phrases: min_count=0"),
        (["some text"], "phrases(threshold=10)", "phrases: threshold=10"),
    ],
)
def test_what_cannot_be_trained_is_refused(engine, texts, pipeline, words):
    with pytest.raises(TutorError, match=words):
        answer(engine, texts, f"{pipeline} | count", "a.features")
