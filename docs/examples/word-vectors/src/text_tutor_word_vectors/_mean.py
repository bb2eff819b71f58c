"""The transformer. It imports scikit-learn, so it is loaded only when the step is used."""

from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from ._file import read_vectors


class MeanVector(TransformerMixin, BaseEstimator):
    def __init__(self, path: Path, limit: int | None = None) -> None:
        self.path = path
        self.limit = limit

    def fit(self, documents: list[list[str]], labels: Any = None) -> Self:
        self.rows_, self.vectors_ = read_vectors(self.path, self.limit)
        return self

    def transform(self, documents: list[list[str]]) -> Any:
        means = np.zeros((len(documents), self.vectors_.shape[1]))
        for mean, tokens in zip(means, documents, strict=True):
            if known := [self.rows_[token] for token in tokens if token in self.rows_]:
                mean[:] = self.vectors_[known].mean(axis=0, dtype=float)
        return means

    def get_feature_names_out(self, names: Any = None) -> list[str]:
        return [f"dim{index}" for index in range(self.vectors_.shape[1])]
