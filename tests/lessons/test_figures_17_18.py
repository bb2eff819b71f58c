"""The measurements on which lessons 17 and 18 rest, against the plain libraries."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import recall_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import tutor_lessons
from support.jobs import answer, values
from tutor_plugins.datasets.udhr import udhr

PATTERN = "lowercase | regex | count"
RUNS = 'lowercase | count(analyzer="char_wb", ngram_range=(1, 3))'


@pytest.mark.slow
@pytest.mark.parametrize(("size", "expected"), [(300, 2.6), (4000, 1.4), (16_000, 1.15)])
def test_pieces_per_word(engine, size, expected):
    found = answer(engine, "sentences", f"bpe(vocab_size={size}) | count", "a.pieces_per_word")
    assert found == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("pipeline", "options"),
    [(PATTERN, {}), (RUNS, {"analyzer": "char_wb", "ngram_range": (1, 3)})],
)
def test_naming_the_language(engine, pipeline, options):
    corpus, folds = udhr(), StratifiedKFold(5, shuffle=True, random_state=0)
    labels = np.array(corpus.labels)
    plain = make_pipeline(CountVectorizer(**options), MultinomialNB())
    predicted = cross_val_predict(plain, corpus.texts, labels, cv=folds)
    chinese = recall_score(labels == "chinese", predicted == "chinese")
    probes = "a.score", 'a.recall("chinese")'
    found = values(engine, "udhr", pipeline, *probes, model="naive_bayes")
    assert found == pytest.approx([np.mean(predicted == labels), chinese])


def test_the_code_that_lesson_18_recommends_reads_hindi_and_chinese():
    lesson = (Path(tutor_lessons.__file__).parent / "18-other-languages.md").read_text("utf-8")
    found = []
    for code in re.findall(r"```python\n(.*?)\n```", lesson, re.DOTALL):
        before, _, last = code.rpartition("\n")
        names = {"CountVectorizer": CountVectorizer}
        exec(before, names)
        found.append(eval(last, names).build_analyzer())
    marks, characters = found
    assert marks("यह किताब अच्छी है।") == ["यह", "किताब", "अच्छी", "है"]
    assert "电影" in characters("这部电影")


@pytest.mark.slow
@pytest.mark.parametrize(("model", "ratio"), [("gpt2", 19.4), ("xlm-r", 1.7)])
def test_tamil_against_english(engine, pretrained, model, ratio):
    pipeline = f'pretrained_tokenizer(model="{model}") | count'
    found = answer(engine, "udhr", pipeline, 'a.token_ratio("tamil", "english")')
    assert found == pytest.approx(ratio, abs=0.05)
