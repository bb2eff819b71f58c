import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tutor_plugins
from support import nltk_oracle
from tutor_plugins.datasets.imdb import imdb
from tutor_plugins.datasets.questions import questions
from tutor_plugins.datasets.sentences import sentences
from tutor_plugins.techniques.lemmatize import lemmatize, lemmatize_in_context

MODES = ["auto", "n", "v", "a", "r"]
WORDNET = nltk_oracle.FOLDER / "corpora" / "wordnet"


def differences(words):
    return [
        (word, pos)
        for word in words
        for pos in MODES
        if lemmatize(word, pos) != nltk_oracle.lemma(word, pos)
    ]


def test_irregular_forms_get_nltks_lemmas():
    words = {word for file in WORDNET.glob("*.exc") for word in file.read_text().split()}
    assert len(words) > 9_000
    assert differences(words) == []


def test_real_words_get_nltks_lemmas():
    assert differences(set(" ".join([*sentences().texts, *questions().texts]).split())) == []


@pytest.mark.slow
def test_all_of_imdb_and_of_wordnet_get_nltks_lemmas():
    words = set(" ".join(imdb().texts).lower().split())
    for index in WORDNET.glob("index.*"):
        entries = [line.split()[0] for line in index.read_text().splitlines()]
        words.update(entries, (entry + "s" for entry in entries))
    assert differences(words) == []


@given(
    st.sampled_from(["", "a", "wol", "box", "wo", "Walk", "hop", "fin", "é"]),
    st.lists(
        st.sampled_from(["s", "es", "ies", "ves", "men", "ed", "ing", "er", "est"]), max_size=3
    ),
)
def test_made_up_words_get_nltks_lemmas(start, endings):
    assert differences([start + "".join(endings)]) == []


def test_the_part_of_speech_decides():
    assert [lemmatize("better", pos) for pos in "nvar"] == ["better", "better", "good", "well"]
    assert [lemmatize("leaves", pos) for pos in ("n", "auto")] == ["leaf", "leave"]


def test_tagged_lemmas_follow_nltks_tags():
    parts = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
    for text in ["", *sentences().texts[:100]]:
        expected = [
            nltk_oracle.lemma(word, parts[tag[:2]]) if tag[:2] in parts else word
            for word, tag in nltk_oracle.pos_tag(text.split())
        ]
        assert lemmatize_in_context(text.split()) == expected


def test_word_data_may_be_hard_linked_and_group_writable(tmp_path):
    """uv installs by hard link, and shared installs are group-writable. NLTK refuses both."""
    copy = tmp_path / "copied"
    shutil.copytree(Path(tutor_plugins.__file__).parent / "techniques", copy)
    for file in (copy / "_data").iterdir():
        os.link(file, tmp_path / file.name)
        file.chmod(0o664)
    (copy / "_data").chmod(0o775)
    program = """
import sys
from copied.lemmatize import lemmatize, lemmatize_in_context
from copied.lexicon import lexicon
from copied.stopwords import stopwords
print(lemmatize("mice"), lexicon("dull"), stopwords("the", "nltk"), "nltk" in sys.modules)
print(*lemmatize_in_context("he leaves us the leaves".split()))
"""
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed == "mouse <NEGATIVE_WORD> None False\nhe leave us the leaf\n"
