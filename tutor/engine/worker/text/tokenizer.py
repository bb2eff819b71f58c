"""The default tokenizer. Exported programs are given the source of what they use here."""

import re
from itertools import pairwise
from typing import Any

import regex

TOKEN_PATTERN = re.compile(r"(?u)\b\w\w+\b")

# A letter that is not Latin, Greek or Cyrillic, and is not shared by all scripts.
OTHER_LETTER = r"[[\p{L}\p{Nl}]--[\p{scx=Latn}\p{scx=Grek}\p{scx=Cyrl}\p{scx=Zyyy}]]"
# Scripts without spaces. The line-break class SA holds Thai, Lao, Khmer, Burmese and their kin.
UNSPACED_SCRIPTS = r"\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{lb=SA}\p{Yi}\p{Javanese}\p{Balinese}"
UNSPACED_LETTER = rf"[{OTHER_LETTER}&&[{UNSPACED_SCRIPTS}]]"
# Vowel signs and other marks, and the invisible joiners inside a word.
MARKS = r"(?:\p{M}|[\u200c\u200d]++(?=[\p{L}\p{M}]))*+"
WORD = rf"(?:[{OTHER_LETTER}--{UNSPACED_LETTER}]{MARKS}|[[\p{{L}}\p{{N}}_]--{OTHER_LETTER}])++"

OTHER_SCRIPT = regex.compile(OTHER_LETTER, regex.V1)
CHARACTER = regex.compile(UNSPACED_LETTER + MARKS, regex.V1)
RUN = regex.compile(rf"((?:{UNSPACED_LETTER}{MARKS})++)|({WORD})", regex.V1)


def default_tokens(text: str) -> list[str]:
    """scikit-learn's tokens, but marks stay in their word, and text without spaces gives pairs."""
    if not OTHER_SCRIPT.search(text):
        return TOKEN_PATTERN.findall(text)
    tokens = []
    for unspaced, word in RUN.findall(text):
        if unspaced:
            pairs = [first + second for first, second in pairwise(CHARACTER.findall(unspaced))]
            tokens += pairs or [unspaced]
        elif not OTHER_SCRIPT.search(word):
            tokens += TOKEN_PATTERN.findall(word)
        elif len(word) > 1:
            tokens.append(word)
    return tokens


def join_tokens(tokens: list[str]) -> str:
    """The tokens with spaces between them. A space inside a token is hidden from the split."""
    return " ".join(token.replace(" ", "\x1f") for token in tokens)


def split_tokens(text: str) -> list[str]:
    """The tokens that were joined."""
    return [token.replace("\x1f", " ") for token in text.split(" ") if token]


def word_counters(vectorizer: Any) -> list[Any]:
    """The parts of a vectorizer that read the text, and would cut it by scikit-learn's default."""
    from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
    from sklearn.pipeline import FeatureUnion, Pipeline

    if isinstance(vectorizer, Pipeline):
        return word_counters(vectorizer.steps[0][1])
    if isinstance(vectorizer, FeatureUnion):
        return [each for _, part in vectorizer.transformer_list for each in word_counters(part)]
    if not isinstance(vectorizer, CountVectorizer | HashingVectorizer):
        return []
    own_method = type(vectorizer).build_tokenizer is not CountVectorizer.build_tokenizer
    own_setting = vectorizer.tokenizer or vectorizer.token_pattern != TOKEN_PATTERN.pattern
    by_word = (vectorizer.analyzer, vectorizer.input) == ("word", "content")
    return [vectorizer] if by_word and not (own_method or own_setting) else []


def use_tokenizer(vectorizer: Any, tokenizer: Any) -> None:
    """Makes those parts use this tokenizer. A subclass may have no parameter for one."""
    for counter in word_counters(vectorizer):
        counter.build_tokenizer = lambda: tokenizer
