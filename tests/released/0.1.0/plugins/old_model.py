from typing import Any

from tutor import Model, hookimpl


def old_model(alpha: float = 1.0) -> Any:
    """Ridge classifier: fit a line to the labels by least squares.

    This text is the model's help. The function returns any unfitted scikit-learn classifier.

    alpha: the larger it is, the smaller the weights are kept
    """
    # Imported here, so that the tutor starts quickly.
    from sklearn.linear_model import RidgeClassifier

    return RidgeClassifier(alpha=alpha)


@hookimpl
def register_models() -> list[Model]:
    return [Model(old_model)]
