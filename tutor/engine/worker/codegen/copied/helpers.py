"""The helpers of exported programs. A program is given the source of those that it uses."""

import runpy
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from statistics import mode
from types import SimpleNamespace
from typing import Any, Self
from unittest.mock import MagicMock

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import ParameterGrid, check_cv
from sklearn.preprocessing import FunctionTransformer

from tutor.engine.worker.fitting.choosing import NESTED_FOLDS, training_folds
from tutor.engine.worker.fitting.intervals import Design
from tutor.engine.worker.fitting.scoring import score
from tutor.engine.worker.text.clauses import across_clauses, each_clause, split_clauses, unmarked
from tutor.engine.worker.text.tokenizer import use_tokenizer


def load_plugin(folder: Path, name: str, **offered: Any) -> Any:
    """Loads a plugin's module or file. A stand-in takes the place of text-tutor."""
    if not isinstance(sys.modules.get("tutor"), MagicMock):
        sys.modules["tutor"] = sys.modules["tutor.api"] = MagicMock()
    vars(sys.modules["tutor"]).update(offered)
    if name.endswith(".py"):
        sys.path.append(str(folder))
        return SimpleNamespace(**runpy.run_path(str(folder / name)))
    sys.path.insert(0, str(folder))
    return import_module(name)


def one_of_each(contents: Sequence[Any], labels: Sequence[str], places: Sequence[int]) -> Any:
    """The place of one copy of each document: the first that has its commonest label."""
    copies = defaultdict(list)
    for place in places:
        copies[contents[place]].append(place)
    kept = []
    for group in copies.values():
        given = [labels[place] for place in group]
        kept.append(group[given.index(mode(given))])
    print(f"Left out duplicates: {len(places) - len(kept):,} of {len(places):,} documents")
    return np.sort(kept)


def not_in_test(contents: Sequence[Any], train: Sequence[int], test: Sequence[int]) -> list[int]:
    """Keeps the training documents that have no copy in the test data."""
    tested = {contents[place] for place in test}
    kept = [place for place in train if contents[place] not in tested]
    print(f"Left out training copies of test documents: {len(train) - len(kept):,}")
    return kept


def in_large_classes(labels: Sequence[str], places: Sequence[int], least: int) -> Any:
    """Keeps the classes that have enough documents to be split."""
    sizes = Counter(labels[place] for place in places)
    small = {label: size for label, size in sizes.items() if size < least}
    print(f"Left out classes that are too small to split: {small!a}")
    return np.array([place for place in places if labels[place] not in small])


class WithCounts(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Applies a word step that needs the counts of the training part. Markers stay whole."""

    def __init__(self, step: Any, markers: tuple[str, ...] = ()) -> None:
        self.step = step
        self.markers = markers

    def fit(self, documents: Any, labels: Any = None) -> Self:
        self.counts_ = Counter(word for tokens in documents for word in tokens)
        return self

    def transform(self, documents: Any) -> list[list[str]]:
        words = {word for tokens in documents for word in tokens}
        new = {w: w if w in self.markers else self.step(w, self.counts_) for w in words}
        return [[new[word] for word in tokens if new[word]] for tokens in documents]


class WithCountsOfWords(WithCounts):
    """The same, where the ends of the clauses are among the tokens and must not be counted."""

    def fit(self, documents: Any, labels: Any = None) -> Self:
        return super().fit(map(unmarked, documents))


class Trained(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Trains a step on the training part, and applies what it learned to each document."""

    def __init__(self, train: Any) -> None:
        self.train = train

    def fit(self, documents: Any, labels: Any = None) -> Self:
        self.step_ = self.train(list(documents))
        return self

    def transform(self, documents: Any) -> list[Any]:
        return [self.step_(document) for document in documents]


class TrainedByClause(Trained):
    """The same, for a step that must not reach past the end of a clause."""

    def fit(self, documents: Any, labels: Any = None) -> Self:
        return super().fit(clause for tokens in documents for clause in split_clauses(tokens))

    def transform(self, documents: Any) -> list[Any]:
        return [each_clause(self.step_, tokens) for tokens in documents]


class TrainedAcrossClauses(Trained):
    """The same, where the ends of the clauses must be kept for a later step."""

    def fit(self, documents: Any, labels: Any = None) -> Self:
        return super().fit(map(unmarked, documents))

    def transform(self, documents: Any) -> list[Any]:
        return [across_clauses(self.step_, tokens) for tokens in documents]


class WithTokenizer(BaseEstimator):  # type: ignore[misc]
    """Gives a vectorizer a tokenizer in place of scikit-learn's token pattern."""

    def __init__(self, vectorizer: Any, tokenizer: Any) -> None:
        self.vectorizer = vectorizer
        self.tokenizer = tokenizer

    def fit(self, texts: Any, labels: Any = None) -> Self:
        self.fit_transform(texts, labels)
        return self

    def fit_transform(self, texts: Any, labels: Any = None) -> Any:
        use_tokenizer(self.vectorizer, self.tokenizer)
        self.fitted_ = True
        return self.vectorizer.fit_transform(texts, labels)

    def transform(self, texts: Any) -> Any:
        return self.vectorizer.transform(texts)


class Adapter(BaseEstimator):  # type: ignore[misc]
    """Lets an object that is no scikit-learn estimator stand in a pipeline."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner

    def fit(self, inputs: Any, labels: Any = None) -> Self:
        self.inner.fit(inputs, labels)
        self.fitted_ = True
        return self

    def transform(self, inputs: Any) -> Any:
        return self.inner.transform(inputs)

    def fit_transform(self, inputs: Any, labels: Any = None) -> Any:
        return self.fit(inputs, labels).transform(inputs)

    def predict(self, inputs: Any) -> Any:
        return self.inner.predict(inputs)


def to_dense(matrix: Any) -> Any:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def rows_of(matrix: Any) -> Any:
    """A stage that is given the numbers of documents, and looks up their rows in the matrix."""
    matrix = matrix.tocsr() if sparse.issparse(matrix) else np.asarray(matrix)
    return FunctionTransformer(lambda numbers: matrix[numbers])


def held_out_labels(model: Any, inputs: Any, labels: Any, splits: Any) -> Any:
    """For each split, the true and the predicted classes of its test part, as numbers."""
    inputs = np.array(inputs, dtype=object) if isinstance(inputs, list) else inputs
    classes, truth = np.unique(labels, return_inverse=True)
    tested = []
    for train, test in splits:
        predicted = model.fit(inputs[train], classes[truth[train]]).predict(inputs[test])
        tested.append((truth[test], np.searchsorted(classes, predicted)))
    return tested


def held_out_leanings(model: Any, inputs: Any, labels: Any, splits: Any) -> Any:
    """For each split, the true classes of its test part, and the numbers that ROC AUC ranks."""
    inputs = np.array(inputs, dtype=object) if isinstance(inputs, list) else inputs
    classes, truth = np.unique(labels, return_inverse=True)
    tested = []
    for train, test in splits:
        model.fit(inputs[train], classes[truth[train]])
        if hasattr(model, "decision_function"):
            tested.append((truth[test], model.decision_function(inputs[test])))
        else:
            tested.append((truth[test], model.predict_proba(inputs[test])[:, 1]))
    return tested


def print_classes(name: str, model: Any, inputs: Any, labels: Any, splits: Any) -> None:
    """Each class's figures, over the test parts of all the splits."""
    inputs = np.array(inputs, dtype=object) if isinstance(inputs, list) else inputs
    labels, true, given = np.array(labels), [], []
    for train, test in check_cv(splits).split(labels, labels):
        true += labels[test].tolist()
        given += model.fit(inputs[train], labels[train]).predict(inputs[test]).tolist()
    figures = precision_recall_fscore_support(true, given, average=None, zero_division=np.nan)
    for label, precision, recall, f1, _ in zip(sorted({*true, *given}), *figures, strict=True):
        print(
            f"{name}, class {label!r}: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}"
        )


def nested_labels(
    search: Any, inputs: Any, labels: Any, design: Design, held_out: Any, groups: Any = None
) -> Any:
    """As `held_out`, but each split chooses its point within its own training part."""
    grid = ParameterGrid(search.param_grid)
    models = [clone(search.estimator).set_params(**clone(point, safe=False)) for point in grid]

    def mean_score(model: Any, folds: Any) -> Any:
        try:
            tested = held_out(model, inputs, labels, folds)
        except ValueError:  # The folds are too small for this point.
            return -1
        scores = [score(design.metric, true, given, design.positive) for true, given in tested]
        return np.nan_to_num(scores or 0, nan=0.5).mean().round(12)

    tested = []
    for train, test in design.splits:
        folds = training_folds(labels, train, NESTED_FOLDS, design.seed, groups)
        best = models[np.argmax([mean_score(model, folds) for model in models])]
        tested += held_out(best, inputs, labels, [(train, test)])
    return tested
