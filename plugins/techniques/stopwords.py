import functools
from pathlib import Path
from typing import Literal

from tutor import Needs, Technique, TrainingText, hookimpl

from ._language import STOP_LISTS, language_of
from ._word_lists import bundled_words, composed, words_in

StopListLanguage = Literal[
    "arabic", "azerbaijani", "bengali", "danish", "dutch", "english", "finnish", "french",
    "german", "greek", "hungarian", "indonesian", "italian", "kazakh", "nepali", "norwegian",
    "portuguese", "romanian", "russian", "slovene", "spanish", "swedish", "tajik", "turkish",
]  # fmt: skip
SCRIPTS = {
    "arabic": "Arabic", "bengali": "Bengali", "greek": "Greek", "kazakh": "Cyrillic",
    "nepali": "Devanagari", "russian": "Cyrillic", "tajik": "Cyrillic",
}  # fmt: skip


def stopwords(
    word: str,
    list: Literal["sklearn", "nltk", "none"] = "sklearn",
    language: StopListLanguage = "english",
    extra: tuple[str, ...] = (),
    keep: tuple[str, ...] = (),
    file: Path | None = None,
) -> str | None:
    """Drop very common words, such as "the" and "of".

    A stop list is short, so few columns go, but its words are frequent, so documents shrink a
    lot. Read a list before you trust it: both English ones hold "not". The lists are in lower
    case, so "The" stays unless `lowercase` comes first.

    list: whose list to start from; "none" leaves only your own words
    language: the language of NLTK's list
    extra: more words to drop, such as ("film", "movie")
    keep: words never to drop, such as ("not", "no")
    file: a file of more words to drop, one a line or with commas between them
    """
    form = composed(word)
    listed = form in _stop_list(list, language) or form in map(composed, extra)
    if listed or (file is not None and form in words_in(file)):
        return word if form in map(composed, keep) else None
    return word


@functools.cache
def _stop_list(name: str, language: str) -> frozenset[str]:
    if name == "none":
        return frozenset()
    if name == "nltk":
        return bundled_words(STOP_LISTS, f"stopwords/{language}")
    if language != "english":
        raise ValueError(
            "scikit-learn's stop list is English only. "
            f'Write stopwords(list="nltk", language="{language}").'
        )
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset(ENGLISH_STOP_WORDS)


def _needs(
    list: str, language: str, extra: tuple[str, ...], keep: tuple[str, ...], file: Path | None
) -> Needs:
    dropped = [*map(composed, extra), *sorted(words_in(file) if file else ())]
    words = [*dropped, *map(composed, keep)]
    if list == "none" or dropped:
        return Needs(words)
    advice = 'For some other languages, there is stopwords(list="nltk", language=...).'
    return Needs(words, SCRIPTS.get(language, "Latin"), f"Its list is {language.title()}. {advice}")


def _usual(
    list: str, language: str, extra: tuple[str, ...], keep: tuple[str, ...], file: str | None
) -> str:
    lines, lists = [], []
    if list == "sklearn":
        lines.append("from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS")
        lists.append("ENGLISH_STOP_WORDS")
    if list == "nltk":
        lists.append(f"NLTK_{language.upper()}")
        lines.append("from ._word_lists import bundled_words\nfrom ._language import STOP_LISTS")
        lines.append(f'{lists[-1]} = bundled_words(STOP_LISTS, "stopwords/{language}")')
    if file:
        lists.append(f"{file}_WORDS")
        lines.append(f"from ._word_lists import words_in\n{lists[-1]} = words_in({file})")
    if extra:
        lists.append(repr([*map(composed, extra)]))
    form = "word"
    # Only a word with an accent can be saved in two ways.
    if file or language != "english" or not "".join(extra + keep).isascii():
        lines.append("from ._word_lists import composed")
        form = "composed(word)"
    stays = " and ".join(f"{form} not in {each}" for each in lists) or "True"
    if keep:
        stays += f" or {form} in {[*map(composed, keep)]!r}"
    return "\n".join([*lines, f"word if {stays} else None"])


def _tries(data: TrainingText) -> list[dict[str, object]]:
    language = language_of(data)
    if language == "english":
        return [{}]
    return [{"list": "nltk", "language": language}] if language else []


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            stopwords,
            "word",
            example="the soup was not as hot as the plate",
            needs=_needs,
            usual=_usual,
            tries=_tries,
        )
    ]
