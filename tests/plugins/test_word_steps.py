from collections import Counter
from typing import get_args

import pytest
from nltk.stem import LancasterStemmer, PorterStemmer, SnowballStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from support import nltk_oracle
from tutor_plugins.datasets.questions import questions
from tutor_plugins.techniques.hapax import hapax
from tutor_plugins.techniques.keep_pos import keep_pos
from tutor_plugins.techniques.length import length
from tutor_plugins.techniques.lexicon import NEGATIVE, POSITIVE, lexicon
from tutor_plugins.techniques.negation import negation
from tutor_plugins.techniques.regex import regex
from tutor_plugins.techniques.stem import StemLanguage, stem
from tutor_plugins.techniques.stopwords import StopListLanguage, stopwords
from tutor_plugins.techniques.treebank import treebank
from tutor_plugins.techniques.tweet import tweet
from tutor_plugins.techniques.whitespace import whitespace


@pytest.fixture(scope="module")
def words():
    return set(regex(" ".join(questions().texts[:500])))


def dropped(words, **options):
    return {word for word in words if stopwords(word, **options) is None}


def test_the_default_stop_list_is_scikit_learns(words):
    assert dropped(words | ENGLISH_STOP_WORDS) == ENGLISH_STOP_WORDS


def test_every_stop_list_of_nltk_is_offered_and_the_same(words):
    folder = nltk_oracle.FOLDER / "corpora" / "stopwords"
    assert {path.name for path in folder.iterdir()} == {*get_args(StopListLanguage), "README"}
    for language in get_args(StopListLanguage):
        # A few of NLTK's entries end in a space, and so could never match a token.
        listed = {word.strip() for word in nltk_oracle.stopwords.words(language)}
        assert dropped(words | listed, list="nltk", language=language) == listed


def test_stop_words_can_be_added_and_kept(tmp_path):
    file = tmp_path / "mine.txt"
    file.write_text("# a comment\nplot\n\n  actor \n#tag\n")
    words = {"the", "not", "film", "plot", "actor", "good", "#tag"}
    options = {"extra": ("film",), "keep": ("not", "actor"), "file": file}
    assert dropped(words, **options) == {"the", "film", "plot", "#tag"}
    assert dropped(words, list="none", **options) == {"film", "plot", "#tag"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_word_file_may_come_from_any_common_editor(tmp_path, encoding):
    file = tmp_path / "mine.txt"
    file.write_bytes("café\r\nnaïve\r\n".encode(encoding))
    assert dropped({"café", "naïve", "tea"}, file=file) == {"café", "naïve"}


def test_an_edited_word_file_is_read_again(tmp_path):
    file = tmp_path / "mine.txt"
    for word in "tea", "coffee":
        file.write_text(word)
        assert dropped({"tea", "coffee"}, file=file) == {word}


@pytest.mark.parametrize(
    ("content", "advice"), [(b"\n", "lists no words"), (b"\x81\x00\x8d\x01\x90", "not a text")]
)
def test_a_useless_word_file_is_refused(tmp_path, content, advice):
    file = tmp_path / "mine.txt"
    file.write_bytes(content)
    with pytest.raises(ValueError, match=advice):
        stopwords("word", file=file)


@pytest.mark.parametrize(
    ("options", "stemmer"),
    [
        ({}, PorterStemmer()),
        ({"algorithm": "lancaster"}, LancasterStemmer()),
        ({"algorithm": "snowball"}, SnowballStemmer("english")),
        ({"algorithm": "snowball", "language": "french"}, SnowballStemmer("french")),
    ],
)
def test_stems_are_nltks(words, options, stemmer):
    assert [stem(word, **options) for word in words] == [*map(stemmer.stem, words)]


def test_every_snowball_language_is_offered():
    assert {*get_args(StemLanguage), "porter"} == set(SnowballStemmer.languages)


def test_the_lexicon_is_hu_and_lius(words):
    positive = set(nltk_oracle.opinion_lexicon.positive())
    # NLTK reads the list in the wrong encoding, which garbles its one accented word.
    negative = {*filter(str.isascii, nltk_oracle.opinion_lexicon.negative()), "naïve"}
    assert {*map(lexicon, positive)} == {POSITIVE}
    assert {*map(lexicon, negative - positive)} == {NEGATIVE}
    assert all(lexicon(word) == word for word in words - positive - negative)


def test_a_lexicon_file_replaces_its_own_side_only(tmp_path):
    file = tmp_path / "praise.txt"
    file.write_text("moreish\n")
    marked = [lexicon(word, positive=file) for word in ("moreish", "superb", "dull")]
    assert marked == [POSITIVE, "superb", NEGATIVE]


def test_length_includes_both_limits():
    assert [n for n in range(1, 7) if length("x" * n, 2, 4)] == [2, 3, 4]
    assert [n for n in range(1, 7) if length("x" * n)] == [3, 4, 5, 6]


def test_hapax_drops_a_count_of_exactly_one():
    counts = Counter(once=1, twice=2)
    assert [hapax(word, counts) for word in ("once", "twice", "new")] == [None, "twice", "new"]


def test_keep_pos_follows_nltks_tags():
    tokens = " ".join(questions().texts[:60]).split()
    tagged = nltk_oracle.pos_tag(tokens)
    for pos, tags in [("a", "JJ"), (("n", "r"), ("NN", "RB")), (("v",), "VB")]:
        assert keep_pos(tokens, pos) == [word for word, tag in tagged if tag.startswith(tags)]


def test_keep_pos_keeps_markers():
    assert keep_pos(["the", POSITIVE, "dog", "URL_TOKEN"], "r") == [POSITIVE, "URL_TOKEN"]


@pytest.mark.parametrize(
    ("tokenizer", "text", "window", "expected"),
    [
        (regex, "not one two three four", 3, "not one_NEG two_NEG three_NEG four"),
        (regex, "Never one two three four", None, "Never one_NEG two_NEG three_NEG four_NEG"),
        (regex, "isn't funny but sweet", 3, "isn funny_NEG but sweet"),
        (regex, "we can win, we won it", 3, "we can win we won it"),
        (regex, "no plot, no fun at all", 1, "no plot_NEG no fun_NEG at all"),
        (treebank, "don't go, stay", 3, "do n't go_NEG , stay"),
        (tweet, "can't go! Stay", None, "can't go_NEG ! Stay"),
        (whitespace, "won’t go. Stay", 3, "won’t go._NEG Stay"),
    ],
)
def test_negation(tokenizer, text, window, expected):
    assert negation(tokenizer(text), window) == expected.split()


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: stopwords("der", language="german"), 'list="nltk"'),
        (lambda: stem("Häuser", language="german"), 'algorithm="snowball"'),
        (lambda: length("word", min=5, max=4), "at least min=5"),
        (lambda: negation(["not"], window=0), "marks no word"),
    ],
)
def test_bad_options_are_explained(call, advice):
    with pytest.raises(ValueError, match=advice):
        call()
