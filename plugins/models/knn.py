from typing import Any, Literal

from tutor import Model, hookimpl


def knn(
    n_neighbors: int = 5,
    metric: Literal["cosine", "euclidean"] = "cosine",
    weights: Literal["uniform", "distance"] = "uniform",
) -> Any:
    """Nearest neighbours: let the most similar training documents vote.

    It learns no weights, so every column counts alike, whether or not it says anything about the
    label. It suits `tfidf` and dense rows better than raw counts. This is scikit-learn's
    KNeighborsClassifier. Its own default is the Euclidean distance, by which two short documents
    are close even if they share no word, so the default here is the cosine.

    Train on the counts of "good good fun" (pos) and "dull fun" (neg). The text "fun" has a cosine
    of 0.45 with the first and 0.71 with the second. So with one neighbour, it is neg.

    n_neighbors: how many training documents vote
    metric: how the distance between two rows is measured
    weights: "distance" gives a nearer document a larger vote
    """
    from ._neighbours import CheckedNeighbours

    if n_neighbors < 1:
        raise ValueError(f"n_neighbors={n_neighbors} leaves no document to vote. Use 1 or more.")
    return CheckedNeighbours(n_neighbors=n_neighbors, metric=metric, weights=weights)


def _usual(**options: Any) -> Any:
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(**options)


@hookimpl
def register_models() -> list[Model]:
    return [
        Model(
            knn,
            usual=_usual,
            tries=[{"n_neighbors": 15}, {"n_neighbors": 45}, {"weights": "distance"}],
        )
    ]
