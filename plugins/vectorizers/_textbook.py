"""TF-IDF as textbooks define it, which scikit-learn does not offer."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize


class TextbookVectorizer(TfidfVectorizer):  # type: ignore[misc]
    def fit(self, texts: Any, labels: Any = None) -> Self:
        self.idf_ = super().fit(texts).idf_ - 1  # scikit-learn adds 1 to ln(N / df).
        return self

    def fit_transform(self, texts: Any, labels: Any = None) -> Any:
        return self.fit(texts).transform(texts)


class TextbookTfidf(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns counts into tf x ln(N / df)."""

    def __init__(
        self,
        tf: str = "raw",
        norm: str | None = None,
        use_idf: bool = True,
        sublinear_tf: bool = False,
    ) -> None:
        self.tf = tf
        self.norm = norm
        self.use_idf = use_idf
        self.sublinear_tf = sublinear_tf

    def fit(self, counts: Any, labels: Any = None) -> Self:
        documents, self.n_features_in_ = counts.shape
        if self.use_idf:
            self.idf_ = np.log(documents / np.asarray((counts > 0).sum(axis=0)).ravel())
        return self

    def transform(self, counts: Any) -> Any:
        weights = csr_matrix(counts, dtype=float, copy=True)
        if self.tf == "length":
            weights = normalize(weights, "l1")
        if self.sublinear_tf:
            weights.data = 1 + np.log(weights.data)
        if self.use_idf:
            weights.data *= self.idf_[weights.indices]
            weights.eliminate_zeros()
        return normalize(weights, self.norm) if self.norm else weights
