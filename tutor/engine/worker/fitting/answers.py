"""What a model says of some documents, and how that is scored. It serves every metric."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from tutor.data.reading.cells import label_key
from tutor.engine.model.records import METRIC_NAMES, TWO_CLASS_METRICS, Experiment
from tutor.engine.worker.fitting.eligible import Eligible
from tutor.engine.worker.fitting.scoring import Labels, score
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.text.documents import Documents
from tutor.errors import Setting, TutorError, UnknownNameError
from tutor.wording import quoted, some

_GIVE_THE_HIGHEST = ("LinearClassifierMixin", "ForestClassifier", "KNeighborsClassifier")
"""Their `predict` gives the class with the highest number, so they need be asked only once."""


@dataclass(frozen=True)
class Answers:
    """A value for each document. The numbers are NaN where the model gives none."""

    labels: Any
    leaning: Any
    """With two classes, what ROC AUC ranks: the decision function, or else the probability."""
    sureness: Any
    """The probability of the label or, failing that, how far it is ahead of the next."""
    has_probabilities: bool = False

    def __getitem__(self, chosen: Any) -> "Answers":
        return Answers(
            self.labels[chosen], self.leaning[chosen], self.sureness[chosen], self.has_probabilities
        )


def no_answers(size: int) -> Answers:
    return Answers(np.zeros(size, np.uint8), np.full(size, np.nan), np.full(size, np.nan, "f4"))


def joined(parts: Sequence[Answers]) -> Answers:
    parts = parts or [no_answers(0)]
    return Answers(
        np.concatenate([each.labels for each in parts]),
        np.concatenate([each.leaning for each in parts]),
        np.concatenate([each.sureness for each in parts]),
        any(each.has_probabilities for each in parts),
    )


def _by_class(estimator: Any, method: str, matrix: Any) -> Any:
    """The model's number for each document and class, or None. A model need only give labels."""
    with suppress(Exception), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        table = np.asarray(getattr(estimator, method)(matrix), dtype=float)
        if table.ndim == 1:  # With two classes, it is how far the second is ahead.
            table = np.column_stack([np.zeros(len(table)), table])
        if table.shape == (matrix.shape[0], len(estimator.classes_)):
            return table
    return None


def respond(model: Bound, estimator: Any, matrix: Any, labelled: Documents) -> Answers:
    from scipy.special import softmax

    from tutor.engine.worker.fitting.models import predict

    kind = type(estimator)
    is_sklearns = kind.__module__.startswith("sklearn.")
    with channel.inside(model.name, channel.patience_for(matrix)):
        decisions = _by_class(estimator, "decision_function", matrix)
        if decisions is not None and is_sklearns and kind.__name__ == "LogisticRegression":
            chances = softmax(decisions, axis=1)  # This saves a second product.
        else:
            chances = _by_class(estimator, "predict_proba", matrix)
    table = chances if decisions is None else decisions
    blank = no_answers(matrix.shape[0])
    if table is None:
        return Answers(predict(model, estimator, matrix, labelled), blank.leaning, blank.sureness)
    if is_sklearns and kind.predict.__qualname__.partition(".")[0] in _GIVE_THE_HIGHEST:
        labels = estimator.classes_[table.argmax(axis=1)]
    else:
        labels = predict(model, estimator, matrix, labelled)
    if chances is None:
        second, first = np.sort(table, axis=1)[:, -2:].T
        sureness = first - second
    else:
        places = (labels[:, None] == estimator.classes_).argmax(axis=1)
        sureness = chances[np.arange(len(labels)), places]
    leaning = table[:, 1] if table.shape[1] == 2 else blank.leaning
    return Answers(labels, leaning, sureness.astype(np.float32), chances is not None)


@dataclass(frozen=True)
class Scorer:
    """An experiment's metric, for its classes."""

    metric: str
    positive: int
    """The class that `f1` is about."""
    name: str
    """For a title."""

    def judged(self, answers: Answers) -> Any:
        """The part of the answers that the metric reads."""
        if self.metric != "roc_auc":
            return answers.labels
        if np.isnan(answers.leaning).any():
            raise TutorError(
                "ROC AUC ranks the documents by the model's probabilities or its decision "
                "function, and this model gives neither. Use another model, or another metric."
            )
        return answers.leaning

    def score(self, truth: Labels, answers: Answers) -> float:
        return self.of_labels(truth, self.judged(answers))

    def of_labels(self, truth: Labels, predicted: Any) -> float:
        return score(self.metric, truth, predicted, self.positive)


def scorer_for(experiment: Experiment, documents: Documents, eligible: Eligible) -> Scorer:
    metric, classes = experiment.metric, documents.facts.classes
    used = np.unique(documents.labels()[np.concatenate([eligible.rows, eligible.test])]).tolist()
    names = [classes[index] for index in used]
    if metric in TWO_CLASS_METRICS and len(used) > 2:
        raise TutorError(
            f"{METRIC_NAMES[metric]} is for two classes, and {documents.name} has {len(used):,}: "
            f"{some([*map(quoted, names)])}.",
            "Use the metric f1_macro, or make two classes with ",
            Setting("classes"),
            ".",
        )
    if metric != "f1":
        return Scorer(metric, used[-1], METRIC_NAMES[metric])
    wanted = experiment.positive or names[-1]
    alike = [name for name in names if label_key(name) == label_key(wanted)]
    if not alike:
        raise UnknownNameError("class", wanted, names, "to be the positive one")
    positive = wanted if wanted in alike else alike[0]
    return Scorer(metric, classes.index(positive), f"F1 of {quoted(positive)}")
