import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.tokenize import TreebankWordTokenizer, TweetTokenizer
from sklearn.feature_extraction.text import CountVectorizer

from tutor_plugins.techniques.delimiter import delimiter
from tutor_plugins.techniques.lowercase import lowercase
from tutor_plugins.techniques.mask_numbers import mask_numbers
from tutor_plugins.techniques.mask_urls import mask_urls
from tutor_plugins.techniques.regex import regex
from tutor_plugins.techniques.strip_accents import strip_accents
from tutor_plugins.techniques.strip_html import strip_html
from tutor_plugins.techniques.treebank import treebank
from tutor_plugins.techniques.tweet import tweet
from tutor_plugins.techniques.whitespace import whitespace

TEXTS = st.text() | st.text("aB éñİßøﬁйΣ\u0301'-_1.\n")


@given(TEXTS, st.sampled_from(["unicode", "ascii"]))
def test_lowercasing_accents_and_the_default_pattern_are_scikit_learns(text, method):
    analyse = CountVectorizer(strip_accents=method).build_analyzer()
    assert regex(strip_accents(lowercase(text), method)) == analyse(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one<br />two", "one two"),
        ("3 < 5 and 7 > 2, I <3 it", "3 < 5 and 7 > 2, I <3 it"),
        ('<a title="a > b" href=x>link</a>', "link"),
        ("<p class=it's>don't</p>", "don't"),
        ("a<!-- <b>\nhidden</b> -->b", "a b"),
        ("<!DOCTYPE html><STYLE>p {}</STYLE>a<script>if (1<x) y()</script>b", "a b"),
        ("&lt;b&gt; caf&eacute; &#34;", '<b> café "'),
        ("if a<b then", "if a<b then"),
    ],
)
def test_strip_html(text, expected):
    assert strip_html(text).split() == expected.split()


@pytest.mark.parametrize(
    ("mask", "text", "expected"),
    [
        (mask_urls, "see https://example.com/a?b=1&c.", "see URL_TOKEN."),
        (mask_urls, "(WWW.example.com), then", "(URL_TOKEN), then"),
        (mask_urls, '<a href="http://example.com">', '<a href="URL_TOKEN">'),
        (mask_urls, "awww.so sweet, http:// alone", "awww.so sweet, http:// alone"),
        (mask_numbers, "£1,250.50, or 7.", "£NUMBER_TOKEN, or NUMBER_TOKEN."),
        (mask_numbers, "9/10", "NUMBER_TOKEN/NUMBER_TOKEN"),
        (mask_numbers, "mp3 3.5x v1.2 2nd", "mp3 3.5x v1.2 2nd"),
    ],
)
def test_masks(mask, text, expected):
    assert mask(text) == expected


@pytest.mark.parametrize("tokenizer", [regex, whitespace, treebank, tweet])
def test_a_mask_survives_tokenising(tokenizer):
    masked = mask_numbers(mask_urls("www.example.com/1 2"))
    assert tokenizer(masked) == ["URL_TOKEN", "NUMBER_TOKEN"]


def test_regex_takes_the_group_and_no_empty_match():
    assert regex("#one two #three", r"#(\w+)") == ["one", "three"]
    assert regex("I, a", r"\w*") == ["I", "a"]


@pytest.mark.parametrize(
    ("pattern", "advice"),
    [("(a", "not a regular expression"), ("(a)(b)", "2 groups"), ("\bword", "Put an r")],
)
def test_a_bad_pattern_is_explained(pattern, advice):
    with pytest.raises(ValueError, match=advice):
        regex("text", pattern)


def test_delimiter_keeps_phrases_whole():
    assert delimiter(" soy sauce,, rice ,") == ["soy sauce", "rice"]
    assert delimiter("salt, coarse; oil", ";") == ["salt, coarse", "oil"]
    with pytest.raises(ValueError, match="empty"):
        delimiter("text", "")


CASUAL = "@Cafe I DON'T know... it's sooooo good :D #lunch (really)."


def test_treebank_is_nltks():
    assert treebank(CASUAL) == TreebankWordTokenizer().tokenize(CASUAL)


@pytest.mark.parametrize(
    "options", [{}, {"preserve_case": False}, {"reduce_len": True}, {"strip_handles": True}]
)
def test_tweet_is_nltks(options):
    assert tweet(CASUAL, **options) == TweetTokenizer(**options).tokenize(CASUAL)
