from pathlib import Path

from tutor import Needs, Technique, hookimpl

from ._language import if_english
from ._word_lists import bundled_words, composed, words_in

OPINION_LEXICON = Path(__file__).parent / "_data" / "opinion_lexicon.zip"
POSITIVE = "<POSITIVE_WORD>"
NEGATIVE = "<NEGATIVE_WORD>"


def lexicon(word: str, positive: Path | None = None, negative: Path | None = None) -> str:
    """Replace opinion words by <POSITIVE_WORD> or <NEGATIVE_WORD>.

    A model that has only met "great" can then read "superb", which helps most when there is
    little training data. With plenty, it does better to learn each word's own strength. The
    bundled lists are Hu and Liu's opinion lexicon. They hold whole words in lower case, so put
    `lowercase` before this step and `stem` after it. A word on both lists counts as positive.

    positive: a file of positive words, one a line, in place of the bundled list
    negative: a file of negative words, one a line, in place of the bundled list
    """
    if composed(word) in _words(positive, "opinion_lexicon/positive-words.txt"):
        return POSITIVE
    if composed(word) in _words(negative, "opinion_lexicon/negative-words.txt"):
        return NEGATIVE
    return word


def _words(file: Path | None, bundled: str) -> frozenset[str]:
    return bundled_words(OPINION_LEXICON, bundled) if file is None else words_in(file)


def _needs(positive: Path | None, negative: Path | None) -> Needs:
    if files := [file for file in (positive, negative) if file]:
        return Needs([word for file in files for word in sorted(words_in(file))])
    return Needs(script="Latin", advice="Its lists are English. Give lists of your own.")


# NLTK reads the list in the wrong encoding, which spoils its one word with an accent.
_USUAL = f"""
import nltk
from nltk.corpus import opinion_lexicon
nltk.download("opinion_lexicon")
negative = dict.fromkeys([*opinion_lexicon.negative(), "naïve"], "{NEGATIVE}")
opinion = negative | dict.fromkeys(opinion_lexicon.positive(), "{POSITIVE}")
opinion.get(word, word)
"""


def _usual(positive: str | None, negative: str | None) -> str:
    if not positive and not negative:
        return _USUAL
    lines, names = ["from ._word_lists import composed"], []
    for side, file in ("positive", positive), ("negative", negative):
        if file:
            names.append(f"{file}_WORDS")
            lines.append(f"from ._word_lists import words_in\n{names[-1]} = words_in({file})")
        else:
            names.append(f"{side.upper()}_WORDS")
            member = f"opinion_lexicon/{side}-words.txt"
            lines.append("from ._word_lists import bundled_words")
            lines.append("from .lexicon import OPINION_LEXICON")
            lines.append(f'{names[-1]} = bundled_words(OPINION_LEXICON, "{member}")')
    otherwise = f'"{NEGATIVE}" if composed(word) in {names[1]} else word'
    return "\n".join([*lines, f'"{POSITIVE}" if composed(word) in {names[0]} else {otherwise}'])


@hookimpl
def register_techniques() -> list[Technique]:
    example = "superb acting in a dull and clumsy story"
    return [
        Technique(
            lexicon,
            "word",
            example=example,
            markers=(POSITIVE, NEGATIVE),
            needs=_needs,
            usual=_usual,
            nltk_data=(OPINION_LEXICON,),
            tries=if_english,
        )
    ]
