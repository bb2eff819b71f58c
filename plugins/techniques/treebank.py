import functools
from typing import Any

from tutor import Technique, hookimpl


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


@hookimpl
def register_techniques() -> list[Technique]:
    return [Technique(treebank, "tokenizer", example="I don't want a so-so meal!", usual=_usual)]
