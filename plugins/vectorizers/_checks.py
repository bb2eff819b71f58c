"""Checks of the options that several vectorizers share."""


def check_ngrams(ngram_range: tuple[int, int]) -> None:
    if not 1 <= ngram_range[0] <= ngram_range[1]:
        raise ValueError(
            f"ngram_range={ngram_range} must be (shortest, longest), both 1 or more. "
            "(1, 2) counts single words and pairs."
        )


def check_limits(min_df: float, max_df: float, max_features: int | None) -> None:
    for name, limit in ("min_df", min_df), ("max_df", max_df):
        if not (limit >= 1 if isinstance(limit, int) else 0 <= limit <= 1):
            raise ValueError(
                f"{name}={limit} is neither a number of documents (a whole number, 1 or more) "
                "nor a share of them (0.0 to 1.0)."
            )
    if type(min_df) is type(max_df) and min_df > max_df:
        raise ValueError(
            f"No word is in at least min_df={min_df} and at most max_df={max_df} of the documents. "
            "A whole number counts documents and a decimal is a share: 1 is one, 1.0 is all."
        )
    if max_features is not None and max_features < 1:
        raise ValueError(f"max_features={max_features} leaves no column. None keeps them all.")
