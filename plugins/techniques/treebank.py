import functools
from typing import Any

from tutor import Technique, TrainingText, hookimpl

from ._language import language_of


def treebank(text: str) -> list[str]:
    """Split as the Penn Treebank does: "don't" is "do" and "n't".

    Punctuation marks become tokens, and contractions are cut into their grammatical parts, which
    is what part-of-speech taggers expect. This is NLTK's TreebankWordTokenizer. It takes the text
    for one sentence, so only the last full stop is split from its word. The inner full stops
    stay on their words, and so do curly quotes: "good.", “good” and "good" are three tokens.
    """
    return list(_tokenizer().tokenize(text))


@functools.cache
def _tokenizer() -> Any:
    from nltk.tokenize import TreebankWordTokenizer

    return TreebankWordTokenizer()


def _usual() -> str:
    return "from nltk.tokenize import TreebankWordTokenizer\nTreebankWordTokenizer().tokenize(text)"


def _tries(data: TrainingText) -> list[dict[str, object]]:
    """It is slow, and its rules are English."""
    return [{}] if data.characters <= 1_000_000 and language_of(data) == "english" else []


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            treebank, "tokenizer", example="I don't want a so-so meal!", usual=_usual, tries=_tries
        )
    ]
