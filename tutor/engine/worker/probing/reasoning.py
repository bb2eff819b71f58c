"""A new text on its way to a label. This is asked on every key, so the model is remembered."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from tutor.decoding import with_joined_accents
from tutor.engine.digest import digest
from tutor.engine.model.reasoning import Pull, Reasoning
from tutor.engine.model.values import excerpt
from tutor.engine.worker.fitting.eligible import check_classes
from tutor.engine.worker.fitting.models import fit_model, model_input, predict
from tutor.engine.worker.fitting.new_text import RowMaker, TextRow
from tutor.engine.worker.fitting.pulls import (
    Paths,
    class_scores,
    forest_chances,
    shares,
    tree_paths,
)
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text.documents import Documents, Ints, rows_digest
from tutor.errors import TutorError
from tutor.wording import counted

MOST_PULLS, MOST_VOTERS = 60, 10


@dataclass(frozen=True)
class _Trained:
    rows: RowMaker
    step: Bound
    model: Any
    classes: list[str]
    trained_on: str
    documents: Documents
    training_rows: Ints
    matrix: Any
    """Only so that the store can tell how much memory this takes."""


def _train(arm: ArmRun, first_split: bool) -> _Trained:
    check_classes(arm.data)
    if any(point.recipe.reads_columns for point in arm.points):
        raise TutorError("This pipeline reads columns of numbers, and a sentence has none.")
    arm.check()
    point, seed, name = arm.point, arm.experiment.seed, arm.data.name
    documents, rows = arm.whole, arm.data.rows
    where = f" of {name}" if arm.experiment.data.name else ""
    trained_on = f"all {counted(len(rows), 'document')}{where}"
    if first_split:
        documents, rows = arm.documents, arm.splits[0][0]
        part = "the first split's training part" if len(arm.splits) > 1 else "the training part"
        trained_on = f"{counted(len(rows), 'document')}{where} ({part})"
        if arm.experiment.fit_on == "train":
            documents, rows = documents.training_part(rows), np.arange(len(rows))
    maker = RowMaker(point.recipe, documents, seed)
    channel.progress("Training the model")
    matrix = maker.features.matrix
    given = model_input(point.model, matrix[rows])
    model = fit_model(point.model, given, documents.labels()[rows], seed)
    for fitted in (model, *maker.features.transformers):
        _store_by_column(fitted)
    classes = [documents.facts.classes[index] for index in model.classes_]
    return _Trained(maker, point.model, model, classes, trained_on, documents, rows, matrix)


def _store_by_column(fitted: Any) -> None:
    """SciPy would otherwise copy all these weights each time it multiplies a row by them."""
    for name in ("coef_", "feature_log_prob_", "components_"):
        if isinstance(weights := getattr(fitted, "__dict__", {}).get(name), np.ndarray):
            setattr(fitted, name, np.asfortranarray(weights))


def _name(trained: _Trained, text: TextRow, column: int) -> str:
    if column in text.names:
        return f"{text.names[column]} #{column}"
    names = trained.rows.features.names
    return names[column] if names else f"#{column}"


def _decision(trained: _Trained, row: Any, paths: Paths | None) -> tuple[int, Any]:
    """The place of the label among the model's classes, and its probabilities if it has any."""
    model = trained.model
    if paths and (chances := forest_chances(model, paths)) is not None:
        return int(chances.argmax()), chances
    label = list(model.classes_).index(predict(trained.step, model, row, trained.documents)[0])
    return label, model.predict_proba(row)[0] if hasattr(model, "predict_proba") else np.array([])


def _voters(trained: _Trained, row: Any) -> tuple[tuple[str, str], ...]:
    if not hasattr(trained.model, "kneighbors"):
        return ()
    [nearest] = trained.model.kneighbors(row, return_distance=False)
    facts, texts = trained.documents.facts, trained.documents.texts
    rows = trained.training_rows[nearest[:MOST_VOTERS]].tolist()
    return tuple((facts.classes[facts.labels[at]], excerpt(texts[at])) for at in rows)


def _reasoning(trained: _Trained, text: TextRow) -> Reasoning:
    model, classes, row = trained.model, trained.classes, model_input(trained.step, text.row)
    paths = tree_paths(model, row)
    label, chances = _decision(trained, row, paths)
    scores = class_scores(model, row, chances)
    if scores is not None and len(scores) != len(classes):
        scores = None
    # With two classes the sides stay put, so that the bars do not swap while the learner types.
    towards, against = len(classes) - 1, 0
    if len(classes) > 2:
        ranked = range(len(classes)) if scores is None else np.argsort(-scores, kind="stable")
        towards, against = label, next(int(each) for each in ranked if each != label)
    total = np.nan if scores is None else scores[towards] - scores[against]
    found = shares(model, row, paths, towards, against, total) if np.isfinite(total) else None

    cells = sparse.csr_array(text.row)
    values = {
        int(at): float(cell) for at, cell in zip(cells.indices, cells.data, strict=True) if cell
    }
    pulls, weights, zeros = {}, {}, 0.0
    if found:
        in_row = np.isin(found.columns, list(values))
        columns, zeros = found.columns[in_row].tolist(), float(found.pulls[~in_row].sum())
        pulls = dict.fromkeys(values, 0.0)
        pulls |= zip(columns, found.pulls[in_row].tolist(), strict=True)
        if found.weights is not None:
            weights = dict(zip(columns, found.weights[in_row].tolist(), strict=True))
    order = sorted(values, key=lambda column: -abs(pulls.get(column, values[column])))
    impossible = [] if scores is None else np.flatnonzero(np.isneginf(scores)).tolist()
    return Reasoning(
        model=str(trained.step.step),
        trained_on=trained.trained_on,
        tokens=tuple(text.tokens),
        without_column=tuple(text.without_column),
        columns=text.row.shape[1],
        used=len(values),
        pulls=tuple(
            Pull(_name(trained, text, at), values[at], weights.get(at), pulls.get(at))
            for at in order[:MOST_PULLS]
        ),
        method=found.method if found else "unknown",
        label=classes[label],
        towards=classes[towards],
        against=classes[against],
        start=float(found.start) if found else 0,
        rest=sum(pulls.get(at, 0.0) for at in order[MOST_PULLS:]),
        zeros=zeros,
        total=float(total) if found else None,
        probabilities={
            name: chance
            for name, chance in zip(classes, chances.tolist(), strict=False)
            if np.isfinite(chance)
        },
        ruled_out=tuple(classes[index] for index in impossible),
        voters=_voters(trained, row),
    )


def reason(arm: ArmRun, text: str, first_split: bool) -> Reasoning:
    steps = [(point.recipe.key, point.model.key) for point in arm.points]
    data = arm.data.key, rows_digest(arm.data.facts.labels)
    key = digest("trained", repr(arm.experiment), data, steps, first_split)
    trained = store.remember(key, lambda: _train(arm, first_split))
    # Without smoothing, a probability can be zero, and its logarithm minus infinity.
    with np.errstate(invalid="ignore", divide="ignore"), channel.inside(trained.step.name):
        return _reasoning(trained, trained.rows.read(with_joined_accents(text)))
