from typing import Any

from tutor import TrainingText, Vectorizer, hookimpl

from ._checks import check_limits, check_ngrams


def lsa(
    n_components: int = 100,
    ngram_range: tuple[int, int] = (1, 1),
    min_df: int | float = 1,
    max_df: int | float = 1.0,
    max_features: int | None = None,
    sublinear_tf: bool = False,
    random_state: int | None = None,
) -> Any:
    """Squeeze TF-IDF into a few dense dimensions: latent semantic analysis.

    Each dimension is a blend of words that tend to turn up in the same documents. Two texts can
    then be close although they share no word. The cells can be negative, and a column no longer
    stands for a word. This is scikit-learn's TfidfVectorizer followed by its TruncatedSVD.

    n_components: the number of dimensions, which cannot exceed the number of words
    ngram_range: the shortest and longest runs to count; (1, 2) is single words and pairs
    min_df: drop words in fewer documents than this; 5 is a number, 0.05 a share
    max_df: drop words in more documents than this; 1 is one document, 1.0 is all
    max_features: keep only this many of the most frequent words
    sublinear_tf: use 1 + ln(tf), so that repeats count for less
    random_state: the seed of the search for the dimensions; None uses the experiment's
    """
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline

    from ._svd import Dimension

    check_ngrams(ngram_range)
    check_limits(min_df, max_df, max_features)
    if n_components < 1:
        raise ValueError(f"n_components={n_components} leaves no column. Use 1 or more.")
    weights = TfidfVectorizer(
        lowercase=False,
        ngram_range=ngram_range,
        min_df=min_df,
        max_df=max_df,
        max_features=max_features,
        sublinear_tf=sublinear_tf,
    )
    return make_pipeline(weights, Dimension(n_components, random_state=random_state))


def _usual(**options: Any) -> Any:
    from sklearn.decomposition import TruncatedSVD
    from sklearn.pipeline import make_pipeline

    weights, squeezing = lsa(**options)
    return make_pipeline(weights, TruncatedSVD(**squeezing.get_params()))


def _tries(data: TrainingText) -> list[dict[str, object]]:
    """It is too slow to try on much text."""
    return [{}] if data.characters <= 1_000_000 else []


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [
        Vectorizer(
            lsa,
            example="the dog chased the ball",
            example_options={"n_components": 2},
            usual=_usual,
            tries=_tries,
        )
    ]
