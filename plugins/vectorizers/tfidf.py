from typing import Any, Literal

from tutor import TrainingText, Vectorizer, hookimpl

from ._checks import check_limits, check_ngrams
from ._tries import ngram_tries


def tfidf(
    binary: bool = False,
    ngram_range: tuple[int, int] = (1, 1),
    analyzer: Literal["word", "char", "char_wb"] = "word",
    min_df: int | float = 1,
    max_df: int | float = 1.0,
    max_features: int | None = None,
    norm: Literal["auto", "l2", "l1"] | None = "auto",
    use_idf: bool = True,
    smooth_idf: bool = True,
    sublinear_tf: bool = False,
    formula: Literal["sklearn", "textbook"] = "sklearn",
    tf: Literal["raw", "length"] = "raw",
) -> Any:
    """Weigh each count by how rare its word is.

    A cell is tf x idf. tf is the word's count in the document, and idf grows as df, the number of
    the N documents that hold the word, falls. Textbooks use idf = ln(N / df), so a word that is in
    every document weighs 0. scikit-learn uses ln((1 + N) / (1 + df)) + 1, and then scales each row
    to length 1. The columns are those of `count`.

    binary: let tf be 1 however often the word occurs
    ngram_range: the shortest and longest runs to count; (1, 2) is single words and pairs
    analyzer: count runs of words, of characters, or of characters within a word ("char_wb")
    min_df: drop words in fewer documents than this; 5 is a number, 0.05 a share
    max_df: drop words in more documents than this; 1 is one document, 1.0 is all
    max_features: keep only this many words: the most frequent, not the heaviest
    norm: scale rows to length 1 ("l2") or sum 1 ("l1"); "auto" is "l2", but None for the textbook
    use_idf: False leaves idf out
    smooth_idf: add 1 to N and to df, in scikit-learn's formula; the textbook never does
    sublinear_tf: use 1 + ln(tf), so that repeats count for less
    formula: whose idf to use
    tf: for the textbook formula, "length" divides each count by the total of its row
    """
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
    from sklearn.pipeline import make_pipeline

    check_ngrams(ngram_range)
    check_limits(min_df, max_df, max_features)
    if tf == "length" and formula == "sklearn":
        raise ValueError(
            'scikit-learn evens out lengths with norm, after weighting. For tf="length", '
            'add formula="textbook".'
        )
    if tf == "length" and sublinear_tf:
        raise ValueError(
            'tf="length" makes fractions, and 1 + ln(tf) of a small fraction is negative. '
            'Choose either sublinear_tf or tf="length".'
        )
    if norm == "auto":
        norm = "l2" if formula == "sklearn" else None
    counting = {
        "lowercase": False,
        "binary": binary,
        "ngram_range": ngram_range,
        "analyzer": analyzer,
        "min_df": min_df,
        "max_df": max_df,
        "max_features": max_features,
    }
    if formula == "sklearn":
        return TfidfVectorizer(
            **counting, norm=norm, use_idf=use_idf, smooth_idf=smooth_idf, sublinear_tf=sublinear_tf
        )
    from ._textbook import TextbookTfidf

    weighting = TextbookTfidf(tf, norm, use_idf, sublinear_tf)
    return make_pipeline(CountVectorizer(**counting), weighting)


def _tries(data: TrainingText) -> list[dict[str, object]]:
    return [{"sublinear_tf": True}, *ngram_tries(data), {"min_df": 2}, {"use_idf": False}]


def _usual(formula: str, tf: str, **options: Any) -> Any:
    from ._textbook import TextbookVectorizer

    if formula == "sklearn" or tf == "length" or not options["use_idf"]:
        return None
    norm = None if options["norm"] == "auto" else options["norm"]
    return TextbookVectorizer(**options | {"lowercase": False, "norm": norm, "smooth_idf": False})


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [
        Vectorizer(
            tfidf, usual=_usual, example="the dog chased the ball", tries=_tries, tried_early=True
        )
    ]
