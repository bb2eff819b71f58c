import re
from typing import Literal

from tutor import Needs, Technique, TrainingText, hookimpl

from ._language import language_of
from ._tagger import parts_of_speech

WordClass = Literal["n", "v", "a", "r"]

# What steps such as lexicon and mask_urls write: not words, so the tagger could only guess.
MARKER = re.compile(r"<[A-Z_]+>|[A-Z]+_TOKEN")


def keep_pos(
    tokens: list[str], pos: WordClass | tuple[WordClass, ...] = ("n", "v", "a", "r")
) -> list[str]:
    """Keep only some parts of speech, such as the adjectives.

    Nouns tend to say what a text is about, and adjectives what its writer thought. NLTK's tagger
    guesses each word's part of speech from its neighbours, so put this step before any that drops
    or stems words. It knows English only, and is slow on a large corpus.

    pos: one or several of "n" (nouns), "v" (verbs), "a" (adjectives) and "r" (adverbs)
    """
    wanted = {pos} if isinstance(pos, str) else set(pos)
    tagged = zip(tokens, parts_of_speech(tokens), strict=True)
    return [word for word, part in tagged if part in wanted or MARKER.fullmatch(word)]


def _needs(**_: object) -> Needs:
    return Needs(script="Latin", advice="The tagger is English.")


def _tries(data: TrainingText) -> list[dict[str, object]]:
    """Tagging is slow, and the tagger is English."""
    return [{}] if data.characters <= 100_000 and language_of(data) == "english" else []


@hookimpl
def register_techniques() -> list[Technique]:
    example = "the old dog slept quietly under the table"
    return [Technique(keep_pos, "tokens", example=example, needs=_needs, tries=_tries)]
