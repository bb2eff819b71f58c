"""The default tokenizer: scikit-learn's tokens where those are sound, and whole words elsewhere."""

import sys

import pytest
import regex
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from support import shared_file
from support.jobs import answer, job
from tutor.engine.model.records import Data

EVERY = "".join(map(chr, range(sys.maxunicode + 1)))
LETTERS = regex.findall(r"[\p{Latin}\p{Greek}\p{Cyrillic}]", EVERY)
# Digits, signs, spaces, accents and joiners, which all scripts share.
SIGNS = regex.findall(r"[[\p{scx=Common}\p{scx=Inherited}\p{scx=Latin}]--\p{So}]", EVERY, regex.V1)
COMMON = [
    *"ab _1.'ʼ\u0301\u0308\u0483\u200c\u200d😀",
    "İstanbul",
    "cafe\u0301s",
    "ΟΔΟΣ",
    "и\u0306од",
]
pieces = st.one_of(*map(st.sampled_from, (LETTERS, SIGNS, COMMON, COMMON)))
NOTE = "differs from scikit-learn's"


@settings(max_examples=60)
@given(st.lists(pieces, max_size=80).map("".join), st.booleans())
@example("İstanbul nai\u0308ve за\u0301мок", True)
@example(" ".join(f"a{each}b {each}" for each in LETTERS + SIGNS), False)
def test_latin_greek_and_cyrillic_give_scikit_learns_tokens(engine, text, lowercase):
    expected = CountVectorizer(lowercase=lowercase).build_analyzer()(text)
    pipeline = "lowercase | count" if lowercase else "count"
    # They must also stay the same beside a word of another script.
    texts = [f"{text} end", f"{text}，हिन्दी"]
    result = engine.run(job(texts, pipeline, "a.trace(1)", "a.trace(2)"))
    alone, mixed = (figure.lines[-1][1].split() for figure in result.answers.values())
    assert (alone, mixed) == ([*expected, "end"], [*expected, "हिन्दी"])


@settings(max_examples=15)
@given(st.lists(st.lists(pieces, max_size=6).map("".join), min_size=1, max_size=6))
@example(["é", "—", "it’s café—bar—pub", "", "£5"])
def test_long_texts_with_a_few_other_characters(engine, rare):
    texts = [f"{each} {'plain words here ' * 40}{each}x {each}" for each in rare]
    oracle = CountVectorizer(lowercase=False, ngram_range=(1, 2))
    counts = oracle.fit_transform(texts).toarray().tolist()
    result = engine.run(job(texts, "count(ngram_range=(1, 2))", "a.names", "a.rows"))
    assert result.value("a.names") == list(oracle.get_feature_names_out())
    assert result.value("a.rows") == counts


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("हिन्दी भाषा है।", "हिन्दी भाषा है"),
        ("தமிழ் மொழி", "தமிழ் மொழி"),
        ("كَتَبَ الوَلَدُ", "كَتَبَ الوَلَدُ"),
        ("שָׁלוֹם עוֹלָם", "שָׁלוֹם עוֹלָם"),
        ("می\u200cخواهم\u200c ශ්\u200dරී", "می\u200cخواهم ශ්\u200dරී"),
        ("한국어를 배워요", "한국어를 배워요"),
        ("我爱北京。猫", "我爱 爱北 北京 猫"),
        ("コーヒーを飲む", "コー ーヒ ヒー ーを を飲 飲む"),
        ("ที่นี่ดี ๒๕๖๗", "ที่นี่ นี่ดี ๒๕๖๗"),
        ("ភាសា\u200bជាតិ", "ភាសា ជាតិ"),
        ("用iPhone拍照2024年 a猫", "用 iPhone 拍照 2024 年 猫"),
    ],
)
def test_other_scripts_keep_their_words(engine, text, tokens):
    assert answer(engine, [text], "count", f"a.becomes({text!r})") == tokens
    assert answer(engine, [text], "count", "a.names") == sorted(set(tokens.split()))


@pytest.mark.parametrize(
    ("text", "pipeline", "said"),
    [
        ("हिन्दी भाषा", "count", True),
        ("我爱北京", "length(min=2) | hashing", True),
        ("我爱北京", "regex | count", False),
        ("我爱北京", 'count(analyzer="char")', False),
        ("한국어를 배워요 كتب", "count", False),
        ("cafe\u0301 кошки", "count", False),
    ],
)
def test_a_difference_from_scikit_learn_is_said(engine, text, pipeline, said):
    notes = engine.run(job([text], pipeline, "a.features")).notes
    assert any(NOTE in note for note in notes) == said


def test_the_step_regex_stays_scikit_learns(engine):
    text = "हिन्दी कमल 我爱北京"
    expected = CountVectorizer().fit([text]).get_feature_names_out().tolist()
    assert answer(engine, [text], "regex | count", "a.names") == expected


@pytest.mark.parametrize(
    ("name", "least"), [("zho_Hans", 0.68), ("hin_Deva", 0.60), ("tha_Thai", 0.65)]
)
def test_topics_can_be_learned_in_other_scripts(engine, name, least):
    path = shared_file(f"data/sib200/{name}.tsv")
    assert answer(engine, Data(str(path)), "lowercase | tfidf | svm", "a.score") >= least
