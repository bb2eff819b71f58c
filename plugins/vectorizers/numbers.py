from typing import Any

from tutor import Vectorizer, hookimpl


def numbers(columns: tuple[str, ...] = (), scale: bool = False) -> Any:
    """Use numeric columns as they are.

    Numbers need no vectorizing: numbers(columns=("age", "hours_per_week")) is a matrix with those
    two columns. `gaussian_nb` and `forest` can take it as it is. `logreg` and `svm` penalise
    every weight alike, so they do better when the columns are scaled to similar sizes.

    The ages 20, 30 and 40 stay as they are or, with scale=True, become -1.22, 0 and 1.22. Every
    row needs a number.

    columns: the numeric columns to use, such as ("age", "hours_per_week"); by default, all
    scale: give each column mean 0 and standard deviation 1 in the training part
    """
    from sklearn.preprocessing import FunctionTransformer, StandardScaler

    # The transformer is handed only the columns that were named.
    return StandardScaler() if scale else FunctionTransformer(feature_names_out="one-to-one")


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [Vectorizer(numbers, reads="columns")]
