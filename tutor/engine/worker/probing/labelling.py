"""Trains on all the data, and labels the documents of a new file."""

import numpy as np

from tutor.engine.export.documents import NewLabels
from tutor.engine.worker.fitting.answers import respond
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.runtime import channel
from tutor.errors import TutorError


def label_new(asked: ArmRun) -> NewLabels:
    """The new file stands in the place of the test data, and has no say in any fit or choice."""
    from tutor.engine.worker.fitting.models import model_input
    from tutor.engine.worker.text.features import apply_features

    if asked.experiment.test_data is None:
        raise TutorError("There is no new file to label. Give it as the test data.")
    both = asked.documents
    arm, new = asked.run.vary({"test_data": None}).arms[asked.index], both.parts[1]
    reads_numbers = arm.recipe.reads_columns
    if missing := [n for n in arm.data.facts.column_names if n not in new.facts.column_names]:
        _check_columns(arm, missing, new.name)
    filled = np.flatnonzero([reads_numbers or bool(text.strip()) for text in new.texts])
    if not len(filled):
        raise TutorError(f"No row of {new.name} has a text to label.")
    model, step = arm.model, arm.point.model
    channel.progress("Labelling the new documents")
    rows = arm.data.rows, len(arm.data) + filled
    matrix = apply_features(arm.features, arm.recipe, both, arm.experiment.seed, *rows)
    answers = respond(step, model, model_input(step, matrix), arm.whole)
    labels: list[str | None] = [None] * len(new)
    confidences: list[float | None] = [None] * len(new)
    for row, label, sureness in zip(filled, answers.labels, answers.sureness, strict=True):
        labels[row], confidences[row] = arm.data.facts.classes[label], round(float(sureness), 6)
    known = tuple(confidences) if answers.has_probabilities else None
    return NewLabels(tuple(new.texts), tuple(labels), known, len(arm.data))


def _check_columns(arm: ArmRun, missing: list[str], name: str) -> None:
    from tutor.engine.worker.text.features import column_names

    for step in arm.recipe.vectorizers:
        used = column_names(step, arm.data) if step.shape == "columns" else []
        for column in sorted({*used} & {*missing}):
            raise TutorError(
                f"{step.name} reads the column '{column}', and {name} has none. Add it."
            )
