from typing import Any

from tutor import Vectorizer, hookimpl


def old_vectorizer_columns(columns: tuple[str, ...] = ()) -> Any:
    """Scale numeric columns to run from 0 to 1.

    This text is the step's help. The function returns any unfitted scikit-learn transformer,
    which is given an array of the columns that were named.

    columns: the numeric columns to use; by default, all
    """
    # Imported here, so that the tutor starts quickly.
    from sklearn.preprocessing import MinMaxScaler

    return MinMaxScaler()


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [Vectorizer(old_vectorizer_columns, reads="columns")]
