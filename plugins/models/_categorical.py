"""scikit-learn's categorical naive Bayes, saying what to do when it is not given categories."""

from typing import Any, Self

from sklearn.naive_bayes import CategoricalNB


class CheckedCategoricalNB(CategoricalNB):  # type: ignore[misc]
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        # scikit-learn would silently round 0.7 down to category 0.
        if (X < 0).any() or (X % 1).any():
            raise ValueError(
                "Categories are numbered 0, 1, 2 and so on, but this matrix has fractions or "
                "negative numbers. Put numbers into `bins` first, or use gaussian_nb."
            )
        super().fit(X, y, sample_weight)
        return self

    def predict(self, X: Any) -> Any:
        if (self.n_categories_ <= X).any():
            raise ValueError(
                "A test value is larger than any in the training part, so it has no category. "
                "Put numbers into `bins` first, or make room with min_categories."
            )
        return super().predict(X)
