"""The figures behind lessons 1 to 4, and the claims that their explanations make in passing."""

import pytest
from sklearn.feature_extraction.text import CountVectorizer

from support.jobs import answer, values
from tutor.engine.model.records import Data
from tutor.errors import TutorError

WORDS = "lowercase | count"
CASE = ["count", WORDS]
STOPPED = [WORDS, "lowercase | stopwords | count"]
LANCASTER = 'lowercase | stem(algorithm="lancaster") | count'


@pytest.mark.parametrize(
    ("steps", "text", "expected"),
    [
        ("lowercase", "I don't need a spoon", "don need spoon"),
        ("stopwords", "not no never nothing fire system thin does", "does"),
        ("stopwords", "who where when how many much name it was us", ""),
        ('stopwords(list="nltk")', "fire system thin does", "fire system thin"),
        ("stem", "argued argument", "argu argument"),
        ('stem(algorithm="snowball")', "argued argument", "argu argument"),
        ('stem(algorithm="lancaster")', "argued argument", "argu argu"),
        ('stem(algorithm="lancaster")', "work works easy easily", "work work easy easy"),
        ('lemmatize(pos="n")', "better us boss leaves", "better u bos leaf"),
        ('lemmatize(pos="v")', "better leaves", "better leave"),
        ('lemmatize(pos="a")', "better", "good"),
        ('lemmatize(pos="n") | stopwords', "it was us", "wa u"),
        ('stopwords | lemmatize(pos="n")', "it was us", ""),
        ("lemmatize", "According according rated", "According accord rat"),
    ],
)
def test_what_words_become(engine, steps, text, expected):
    assert answer(engine, [text], f"{steps} | count", f"a.becomes({text!r})") == expected


@pytest.mark.parametrize("stop_words", ["english", None])
def test_scikit_learn_blames_stop_words_with_or_without_a_list(stop_words):
    quoted = "empty vocabulary; perhaps the documents only contain stop words"
    with pytest.raises(ValueError, match=quoted):
        CountVectorizer(stop_words=stop_words).fit(["1 2", "3 4"])


def test_the_tutor_blames_the_tokenizer_and_whitespace_cures_it(engine):
    with pytest.raises(TutorError, match="tokenizer"):
        answer(engine, ["1 2", "3 4"], "count", "a.features")
    assert answer(engine, ["1 2", "3 4"], "whitespace | count", "a.features") == 4


@pytest.mark.slow
def test_lowercasing_removes_a_fifth_of_imdb(engine):
    assert values(engine, "imdb", CASE, "a.features", "b.features") == [93_859, 74_849]


@pytest.mark.slow
def test_keeping_case_is_ahead_on_questions_but_too_close(engine):
    probes = "a.score", "b.score", "score_verdict"
    *scores, verdict = values(engine, "questions", CASE, *probes, duplicates="keep")
    assert scores == pytest.approx([0.833, 0.823], abs=0.003)
    assert verdict == "too_close"


@pytest.mark.slow
def test_lowercasing_helps_when_remarks_are_scarce(engine):
    split = "shuffle(train=0.01, repeats=5)"
    gap = answer(engine, "pros_cons", CASE, "gap", model="naive_bayes", split=split)
    assert gap == pytest.approx(0.020, abs=0.003)


@pytest.mark.slow
def test_a_stop_list_hurts_on_questions(engine):
    scores = values(engine, "questions", STOPPED, "a.score", "b.score")
    assert scores == pytest.approx([0.824, 0.666], abs=0.003)


@pytest.mark.slow
def test_a_list_that_keeps_the_question_words_still_drops_signal(engine):
    asking = ("what", "who", "where", "when", "why", "how")
    arms = [
        f"lowercase | stopwords(keep={kept}) | count"
        for kept in (asking, (*asking, "many", "much", "name"))
    ]
    assert answer(engine, "questions", arms, "score_verdict", model="naive_bayes") == "b"


@pytest.mark.slow
def test_a_stop_list_takes_few_columns_but_many_cells(engine):
    arms = [f"{pipeline}(min_df=5)" for pipeline in STOPPED]
    probes = "a.features", "feature_difference", 'feature_change("nonzeros")'
    assert values(engine, "imdb", arms, *probes) == [27_271, 305, pytest.approx(-36, abs=0.5)]


@pytest.mark.slow
def test_repeats_are_why_a_stop_list_helps_naive_bayes(engine):
    probes = "gap", "vary(count__binary=True).gap"
    counted, once = values(engine, "imdb", STOPPED, *probes, model="naive_bayes")
    assert counted > 0.005
    assert once < counted / 2


@pytest.mark.slow
def test_work_and_works_cancel_when_merged(engine):
    probes = 'a.weight("works")', 'a.weight("work")', 'b.weight("work")'
    works, work, merged = values(
        engine, "pros_cons", [WORDS, LANCASTER], *probes, model="naive_bayes"
    )
    assert works > 1
    assert work < -1
    assert abs(merged) < 0.5


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_lemmas_add_features_to_fifty_reviews(engine, seed):
    arms = ["lowercase | count(min_df=5)", "lowercase | lemmatize | count(min_df=5)"]
    change = answer(engine, Data("imdb", sample=50), arms, "feature_change", seed=seed)
    assert change == pytest.approx(100 * (274 / 260 - 1), abs=2)
