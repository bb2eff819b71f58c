from collections import Counter

from tutor import Technique, hookimpl


def hapax(word: str, counts: Counter[str]) -> str | None:
    """Drop the words that occur only once in the training part.

    Such words, hapaxes, are often a third or more of the vocabulary. Each seems to predict
    the label of its one document, so a model can use it to memorise. This is not min_df=2, which
    counts documents: a word used twice in one document stays here, and goes there.
    """
    return None if counts[word] == 1 else word


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            hapax,
            "fitted",
            example="the dog saw the other dog yawn",
            usual=lambda: "word if counts[word] != 1 else None",
        )
    ]
