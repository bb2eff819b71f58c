from typing import Any, Literal

from tutor import TrainingText, Vectorizer, hookimpl

from ._checks import check_limits, check_ngrams
from ._tries import ngram_tries


def count(
    binary: bool = False,
    ngram_range: tuple[int, int] = (1, 1),
    analyzer: Literal["word", "char", "char_wb"] = "word",
    min_df: int | float = 1,
    max_df: int | float = 1.0,
    max_features: int | None = None,
) -> Any:
    """Count each word in each document: the bag of words.

    The matrix has a row for each document and a column for each word of the training part, in
    alphabetical order. The order of the words is lost, and a word that training never saw is
    ignored. This is scikit-learn's CountVectorizer, without its lowercasing.

    binary: record only whether a word occurs, as 1 or 0
    ngram_range: the shortest and longest runs to count; (1, 2) is single words and pairs
    analyzer: count runs of words, of characters, or of characters within a word ("char_wb")
    min_df: drop words in fewer documents than this; 5 is a number, 0.05 a share
    max_df: drop words in more documents than this; 1 is one document, 1.0 is all
    max_features: keep only this many of the most frequent words
    """
    from sklearn.feature_extraction.text import CountVectorizer

    check_ngrams(ngram_range)
    check_limits(min_df, max_df, max_features)
    return CountVectorizer(
        lowercase=False,
        binary=binary,
        ngram_range=ngram_range,
        analyzer=analyzer,
        min_df=min_df,
        max_df=max_df,
        max_features=max_features,
    )


def _tries(data: TrainingText) -> list[dict[str, object]]:
    return [{}, *ngram_tries(data), {"binary": True}]


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [Vectorizer(count, example="the dog chased the ball", tries=_tries, tried_early=True)]
