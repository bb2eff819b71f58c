"""The probability of every class for every test. An experiment keeps only that of its answer."""

from typing import Any

import numpy as np

from tutor import ArmView, TutorError

USUAL_CHANCES = (
    'chances = cross_val_predict(model, texts, labels, cv=splits, method="predict_proba")'
)
"""The line of a snippet that gives them."""


def _fitted_again(arm: ArmView) -> Any:
    """For each tested document and each class. A class that a split never met has probability 0."""
    logs = np.full((len(arm.tested), len(arm.tested.classes)), -np.inf)
    start = 0
    for index, (_, test) in enumerate(arm.splits):
        model, matrix = arm.fit_split(index)
        if not hasattr(model, "predict_log_proba"):
            raise TutorError(f"{arm.model_name} gives no probabilities.")
        with np.errstate(invalid="ignore", divide="ignore"):
            logs[start : start + len(test), model.classes_] = model.predict_log_proba(matrix)
        start += len(test)
    return logs


def log_probabilities(arm: ArmView) -> Any:
    return arm.remember("logs", lambda: _fitted_again(arm))
