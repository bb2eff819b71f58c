from typing import Any, Literal

from tutor import Vectorizer, hookimpl

from ._checks import check_ngrams


def hashing(
    n_features: int = 2**20,
    binary: bool = False,
    ngram_range: tuple[int, int] = (1, 1),
    analyzer: Literal["word", "char", "char_wb"] = "word",
    norm: Literal["l2", "l1"] | None = "l2",
    alternate_sign: bool = True,
) -> Any:
    """Send each word to a numbered bucket, and keep no vocabulary.

    A hash function turns a word into a column number, so the width is fixed and there is nothing
    to fit or store. In return the columns have no names, and two words may collide in one. This
    is scikit-learn's HashingVectorizer, without its lowercasing. For plain counts, which
    `naive_bayes` needs, write hashing(alternate_sign=False, norm=None).

    n_features: the number of buckets
    binary: record only whether a bucket is used, as 1 or 0
    ngram_range: the shortest and longest runs to count; (1, 2) is single words and pairs
    analyzer: count runs of words, of characters, or of characters within a word ("char_wb")
    norm: scale each row to length 1 ("l2") or sum 1 ("l1"), or leave it (None)
    alternate_sign: half of the words count as -1, so that collisions tend to cancel out
    """
    from sklearn.feature_extraction.text import HashingVectorizer

    check_ngrams(ngram_range)
    if not 1 <= n_features < 2**31 - 1:
        raise ValueError(
            f"n_features={n_features} is the number of buckets, from 1 to about two billion. "
            "Powers of two are usual, such as 1024 or 1048576."
        )
    return HashingVectorizer(
        lowercase=False,
        n_features=n_features,
        binary=binary,
        ngram_range=ngram_range,
        analyzer=analyzer,
        norm=norm,
        alternate_sign=alternate_sign,
    )


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    few = {"n_features": 8, "norm": None}
    # A search leaves it out: its columns are those of `count`, with collisions.
    return [Vectorizer(hashing, example="the dog chased the ball", example_options=few, tries=())]
