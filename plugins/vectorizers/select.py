from typing import Any, Literal

from tutor import Vectorizer, hookimpl


def select(k: int = 10, by: Literal["chi2", "weight", "max_weight"] = "chi2") -> Any:
    """Keep only the k best columns of the matrix.

    It follows a vectorizer, as in count | select(k=1000). Chi-squared is high for a word that is
    spread unevenly over the classes. It reads the labels, so it must be fitted on the training
    part alone: let it see the test part, and even random labels seem predictable. The weights
    ignore the labels. This is scikit-learn's SelectKBest.

    In "good good fun" (pos) and "dull fun" (neg), chi-squared is 2 for good, 1 for dull and 0 for
    fun, which both classes use alike. So select(k=2) keeps dull and good.

    k: how many columns to keep; if there are fewer, all stay
    by: rank columns by chi-squared, by their total ("weight") or by their largest cell
    """
    from sklearn.feature_selection import SelectKBest

    if k < 1:
        raise ValueError(f"k={k} leaves no column. Use 1 or more.")
    scores = {"chi2": _chi_squared, "weight": _total_weight, "max_weight": _largest_weight}
    return SelectKBest(scores[by], k=k)


def _chi_squared(matrix: Any, labels: Any = None) -> Any:
    from sklearn.feature_selection import chi2

    if labels is None:
        raise ValueError(
            "Chi-squared compares the classes, and these documents have no labels. "
            'Use labelled data, or select(by="weight").'
        )
    if matrix.min() < 0:
        raise ValueError(
            "Chi-squared treats cells as counts, and some of these are negative. "
            'Use select(by="weight"), or for hashing add alternate_sign=False.'
        )
    return chi2(matrix, labels)


def _total_weight(matrix: Any, labels: Any = None) -> Any:
    from scipy.sparse import csr_array

    return abs(csr_array(matrix)).sum(axis=0)


def _largest_weight(matrix: Any, labels: Any = None) -> Any:
    from scipy.sparse import csr_array

    return abs(csr_array(matrix)).max(axis=0).toarray().ravel()


def _usual(k: int, by: str) -> Any:
    from sklearn.feature_selection import SelectKBest, chi2

    if by == "weight":
        return f"""
            import numpy as np
            from sklearn.feature_selection import SelectKBest

            def totals(matrix, labels=None):
                return np.ravel(abs(matrix).sum(axis=0))

            SelectKBest(totals, k={k})
        """
    return SelectKBest(chi2, k=k) if by == "chi2" else None


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [
        Vectorizer(
            select,
            reads="matrix",
            example_options={"k": 3},
            usual=_usual,
            tries=[{"k": 2000}, {"k": 20_000}],
        )
    ]
