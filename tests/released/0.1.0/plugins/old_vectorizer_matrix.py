from typing import Any

from tutor import Vectorizer, hookimpl


def old_vectorizer_matrix(percent: int = 25) -> Any:
    """Keep the share of the columns that best tell the classes apart.

    This text is the step's help. The function returns any unfitted scikit-learn transformer. It
    follows a vectorizer, and is fitted on the training part's matrix and labels.

    percent: how many of every hundred columns to keep
    """
    # Imported here, so that the tutor starts quickly.
    from sklearn.feature_selection import SelectPercentile, chi2

    return SelectPercentile(chi2, percentile=percent)


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [Vectorizer(old_vectorizer_matrix, reads="matrix", example="a good good ball")]
