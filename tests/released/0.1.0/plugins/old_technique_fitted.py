from collections import Counter

from tutor import Technique, hookimpl

RARE = "<RARE>"


def old_technique_fitted(word: str, counts: Counter[str], least: int = 2) -> str | None:
    """Replace the words that are rare in the training part by <RARE>.

    This text is the step's help. The counts are those of the training part of each split. Return
    None to drop a word.

    least: how often a word must occur to be kept
    """
    return word if counts[word] >= least else RARE


@hookimpl
def register_techniques() -> list[Technique]:
    return [Technique(old_technique_fitted, "fitted", example="the dog saw the other dog", markers=(RARE,))]
