import functools
from typing import Any, Literal, get_args

from tutor import Needs, Technique, TrainingText, hookimpl

from ._language import language_of

StemLanguage = Literal[
    "arabic", "danish", "dutch", "english", "finnish", "french", "german", "hungarian", "italian",
    "norwegian", "portuguese", "romanian", "russian", "spanish", "swedish",
]  # fmt: skip
SCRIPTS = {"arabic": "Arabic", "russian": "Cyrillic"}


def stem(
    word: str,
    algorithm: Literal["porter", "snowball", "lancaster"] = "porter",
    language: StemLanguage = "english",
) -> str:
    """Cut the endings off words by rule.

    "connected" and "connection" both become "connect", and share a column. A stemmer has no
    dictionary: a stem need not be a word ("poni"), and irregular forms ("ran") are missed. These
    are NLTK's stemmers, which also lowercase.

    algorithm: "porter" is the classic, "snowball" its revision, and "lancaster" cuts deepest
    language: the language of the Snowball stemmer
    """
    # NLTK's Arabic stemmer remembers things about the last word, so each word gets a new one.
    make = _new_stemmer if language == "arabic" else _stemmer
    return str(make(algorithm, language).stem(word))


@functools.cache
def _stemmer(algorithm: str, language: str) -> Any:
    return _new_stemmer(algorithm, language)


def _new_stemmer(algorithm: str, language: str) -> Any:
    from nltk.stem import LancasterStemmer, PorterStemmer, SnowballStemmer

    if algorithm == "snowball":
        return SnowballStemmer(language)
    if language != "english":
        raise ValueError(
            f"The {algorithm.title()} stemmer knows English endings only. "
            f'Write stem(algorithm="snowball", language="{language}").'
        )
    return PorterStemmer() if algorithm == "porter" else LancasterStemmer()


def _needs(language: str, **_: object) -> Needs:
    advice = 'For some other languages, there is stem(algorithm="snowball", language=...).'
    return Needs(
        script=SCRIPTS.get(language, "Latin"), advice=f"It stems {language.title()}. {advice}"
    )


def _usual(algorithm: str, language: str) -> str:
    kind = f"{algorithm.title()}Stemmer"
    name, stemming = f"{algorithm}_stem", f"{kind}().stem"
    if algorithm == "snowball":
        name, stemming = f"{language}_stem", f'{kind}("{language}").stem'
    if language == "arabic":
        stemming = f"lambda word: {stemming}(word)"
    # A Snowball stemmer can cut a word down to nothing.
    applied = f"{name}(word) or None" if algorithm == "snowball" else f"{name}(word)"
    return f"""
import functools
from nltk.stem import {kind}
{name} = functools.cache({stemming})
{applied}
"""


def _tries(data: TrainingText) -> list[dict[str, object]]:
    language = language_of(data)
    if language == "english":
        return [{}]
    is_known = language in get_args(StemLanguage)
    return [{"algorithm": "snowball", "language": language}] if is_known else []


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            stem,
            "word",
            example="the ponies ran and kept running happily",
            needs=_needs,
            usual=_usual,
            tries=_tries,
        )
    ]
