"""scikit-learn's nearest neighbours, with a limit on memory and advice for a small corpus."""

from typing import Any, Self

from sklearn import config_context
from sklearn.neighbors import KNeighborsClassifier

MEGABYTES_OF_DISTANCES = 64
"""scikit-learn's own limit is 1,024, which each process of each learner would take."""


class CheckedNeighbours(KNeighborsClassifier):  # type: ignore[misc]
    def fit(self, X: Any, y: Any) -> Self:
        if self.n_neighbors > len(y):
            raise ValueError(
                f"{self.n_neighbors:,} neighbours must vote, but the training part has only "
                f"{len(y):,} documents. Ask for fewer, such as knn(n_neighbors=1)."
            )
        super().fit(X, y)
        return self

    def kneighbors(self, *arguments: Any, **options: Any) -> Any:
        with config_context(working_memory=MEGABYTES_OF_DISTANCES):
            return super().kneighbors(*arguments, **options)
