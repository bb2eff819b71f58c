"""scikit-learn's truncated SVD, saying what to do when a corpus is too small for it."""

from typing import Any

from sklearn.decomposition import TruncatedSVD


class Dimension(TruncatedSVD):  # type: ignore[misc]
    """scikit-learn names the columns after this class: dimension0, dimension1 and so on."""

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        words = X.shape[1]
        if words < 2:
            raise ValueError("There is only one word, so there are none to blend. Add more text.")
        if self.n_components > words:
            raise ValueError(
                f"{words} words cannot be squeezed into {self.n_components} dimensions. "
                f"Ask for fewer, such as lsa(n_components={words // 2})."
            )
        return super().fit_transform(X, y)
