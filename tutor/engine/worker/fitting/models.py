"""Fits a model on a matrix, and says why when it cannot."""

from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse

from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.text.documents import Documents, Ints
from tutor.engine.worker.text.features import take_columns
from tutor.errors import TutorError

MAX_DENSE_CELLS = 250_000_000


def model_input(model: Bound, matrix: Any) -> Any:
    if not sparse.issparse(matrix):
        return matrix
    if model.plugin.dense:
        if (cells := matrix.shape[0] * matrix.shape[1]) > MAX_DENSE_CELLS:
            raise TutorError(
                f"{model.name} needs a dense matrix, and this one would have {cells:,} cells; the "
                f"limit is {MAX_DENSE_CELLS:,}. Use fewer features, or another model."
            )
        return matrix.toarray()
    if matrix.dtype.kind == "f":
        return matrix
    # Whole numbers are exact as floats. Converting here saves a conversion at each grid point.
    parts = matrix.data.astype(np.float64), matrix.indices, matrix.indptr
    return type(matrix)(parts, shape=matrix.shape)


def split_input(model: Bound, train: Any, test: Any) -> tuple[Any, Any]:
    if model.plugin.ignores_empty_columns and sparse.issparse(train):
        seen = np.flatnonzero(np.bincount(train.indices, minlength=train.shape[1]))
        if len(seen):
            train, test = take_columns(train, seen), take_columns(test, seen)
    return model_input(model, train), model_input(model, test)


def fit_model(model: Bound, matrix: Any, labels: Ints, seed: int) -> Any:
    estimator = model.estimator(seed)
    with channel.inside(model.name, channel.patience_for(matrix)):
        try:
            estimator.fit(matrix, labels)
        except ValueError as error:
            if "Negative values" not in str(error):
                raise
            raise TutorError(
                f"{model.name} reads its features as counts, and this matrix has negative values. "
                "Signed hashing makes them (set alternate_sign=False), and so do vectorizers "
                "that fill every cell. Change the vectorizer, or use another model."
            ) from None
        except TypeError as error:
            if "dense data is required" not in str(error):
                raise
            raise ValueError("it cannot take a sparse matrix. Use another model.") from None
        if not hasattr(estimator, "classes_"):
            # The engine and the probes rely on this attribute of scikit-learn's classifiers.
            with suppress(AttributeError):
                estimator.classes_ = np.unique(labels)
    return estimator


def predict(model: Bound, estimator: Any, matrix: Any, labelled: Documents) -> Ints:
    """The class of each row, as an index into the classes of `labelled`."""
    with channel.inside(model.name, channel.patience_for(matrix)):
        predicted = np.asarray(estimator.predict(matrix))
        if predicted.shape != matrix.shape[:1] or predicted.dtype.kind not in "iu":
            raise model.wrong_type(predicted, "one of the training labels for each document")
    last = len(labelled.facts.classes) - 1
    if len(unknown := predicted[(predicted < 0) | (predicted > last)]):
        raise TutorError(
            f"The plugin {model.name} predicted {unknown[0]}, but the classes are numbered from "
            f"0 to {last}. It must return one of the training labels for each document."
        )
    return predicted
