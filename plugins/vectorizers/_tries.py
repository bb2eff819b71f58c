"""The runs of words and of characters that a search should try counting."""

from tutor import TrainingText

WITHOUT_SPACES = ("Thai", "Lao", "Khmer", "Myanmar")
SYLLABLES = ("Han", "Hiragana", "Katakana", "Hangul")
"""In these scripts one character says as much as several letters do."""
MOST_CHARACTERS = 2_000_000
"""In more text than this, runs of characters are slow to count and seldom help."""


def ngram_tries(data: TrainingText) -> list[dict[str, object]]:
    pairs: dict[str, object] = {"ngram_range": (1, 2)}
    if data.script in SYLLABLES:
        analyzer, ranges = "char", [(1, 2), (1, 1), (1, 3)]
    elif data.script in WITHOUT_SPACES:
        analyzer, ranges = "char", [(2, 4), (1, 3)]
    elif data.characters <= MOST_CHARACTERS:
        analyzer, ranges = "char_wb", [(2, 5)]
    else:
        return [pairs]
    letters: list[dict[str, object]] = [{"analyzer": analyzer, "ngram_range": r} for r in ranges]
    return [pairs, *letters]
