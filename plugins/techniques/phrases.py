import math
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from tutor import Technique, hookimpl


def phrases(
    documents: list[list[str]], min_count: int = 5, threshold: float = 0.5
) -> Callable[[list[str]], list[str]]:
    """Join neighbours that occur together far more than chance would give.

    "New York" is not a new kind of York, so it becomes one token, "new_york". Counting every pair
    of words catches that too, but makes a huge number of columns. This step joins only the pairs
    that belong together in the training part. A pair's score is its normalised pointwise mutual
    information: 0 if the words meet only as often as chance would give, and 1 if they never occur
    apart. Pairs are joined from left to right, and never across punctuation. Use the step twice
    to find longer phrases.

    min_count: how often a pair must occur in the training part
    threshold: the score that a pair must pass, from 0 to 1; a higher one joins fewer pairs
    """
    if min_count < 1:
        raise ValueError(f"min_count={min_count} must be 1 or more.")
    if not 0 <= threshold < 1:
        raise ValueError(f"threshold={threshold} must be 0 or more, and less than 1.")
    words = Counter(word for tokens in documents for word in tokens)
    pairs = Counter(pair for tokens in documents for pair in pairwise(tokens))
    total = words.total()

    def score(first: str, second: str) -> float:
        together = pairs[first, second] / total
        by_chance = words[first] / total * words[second] / total
        return math.log(together / by_chance) / -math.log(together)

    chosen = {
        pair
        for pair, count in pairs.items()
        if count >= min_count and _can_join(*pair) and score(*pair) > threshold
    }

    def join(tokens: list[str]) -> list[str]:
        joined: list[str] = []
        waiting = None  # The last token, unless it is part of a phrase already.
        for token in tokens:
            if (waiting, token) in chosen:
                joined[-1] = f"{waiting}_{token}"
                waiting = None
            else:
                joined.append(token)
                waiting = token
        return joined

    return join


def _can_join(first: str, second: str) -> bool:
    """Some tokenizers keep punctuation, as a token or at the end of a word."""
    both_are_words = all(any(map(str.isalnum, token)) for token in (first, second))
    return both_are_words and not first.endswith(tuple(".,:;!?"))


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            phrases,
            "tokens",
            trained=True,
            by_clause=True,
            example="we love new york and new york loves us",
            example_options={"min_count": 2},
            tries=[{}],
        )
    ]
