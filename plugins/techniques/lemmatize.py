from typing import Literal

from tutor import Needs, Technique, Variant, hookimpl

from ._language import if_english
from ._tagger import parts_of_speech
from ._wordnet import WORDNET, lemma

Pos = Literal["auto", "n", "v", "a", "r", "tagged"]


def lemmatize(word: str, pos: Pos = "auto") -> str:
    """Replace each word by its dictionary form.

    WordNet knows that "went" is a form of "go", and "mice" of "mouse". The answer depends on the
    part of speech: "leaves" is "leaf" as a noun and "leave" as a verb. "auto" takes the first of
    the verb, noun and adjective lemmas that differs from the word. "tagged" works out the part of
    speech from the neighbouring words, which is far slower. WordNet is in lower case, so put
    `lowercase` first. Where several lemmas fit, NLTK takes the shortest, which can be wrong:
    "hated" becomes "hat".

    pos: "n" (noun, NLTK's default), "v" (verb), "a" (adjective), "r" (adverb), "auto" or "tagged"
    """
    for part in "vna" if pos == "auto" else (pos,):
        if (base := lemma(word, part)) != word:
            return base
    return word


def lemmatize_in_context(tokens: list[str], pos: Pos = "tagged") -> list[str]:
    """Lemmatise each noun, verb, adjective and adverb as what the tagger takes it for."""
    tagged = zip(tokens, parts_of_speech(tokens), strict=True)
    return [lemma(word, part) if part else word for word, part in tagged]


_USUAL_START = """
import functools
import nltk
from nltk.stem import WordNetLemmatizer
nltk.download("wordnet")
lemmatize = functools.cache(WordNetLemmatizer().lemmatize)
"""
_USUAL_AUTO = """
def lemma_of(word):
    return next((lemma for pos in "vna" if (lemma := lemmatize(word, pos)) != word), word)
lemma_of(word)
"""
_USUAL_TAGGED = """
from ._tagger import parts_of_speech
[lemmatize(word, pos) if pos else word for word, pos in zip(tokens, parts_of_speech(tokens))]
"""


def _usual(pos: str) -> str:
    endings = {"auto": _USUAL_AUTO, "tagged": _USUAL_TAGGED}
    return _USUAL_START + endings.get(pos, f'lemmatize(word, "{pos}")')


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            lemmatize,
            "word",
            example="the mice were hiding in older boxes",
            variant=Variant({"pos": "tagged"}, lemmatize_in_context, "tokens"),
            needs=lambda **_: Needs(script="Latin", advice="WordNet is English."),
            usual=_usual,
            nltk_data=(WORDNET,),
            tries=if_english,
        )
    ]
