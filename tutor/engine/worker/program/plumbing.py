"""The helpers of exported programs. A program is given the source of those that it uses."""

import csv
import itertools
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse, stats
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import cross_val_score

Rows = list[dict[str, Any]]


def find(name: str, remedy: str, original: str = "") -> Path:
    """A file that this program needs: where it was, or else beside the program."""
    beside = Path(sys.argv[0]).parent / name
    if original and Path(original).exists():
        return Path(original)
    return beside if beside.exists() else sys.exit(f"The file {name} is missing. {remedy}")


def read_json_lines(path: Path, opener: Any = open) -> Rows:
    with opener(path, "rt", encoding="utf-8-sig") as file:
        return [json.loads(line) for line in file if line.strip()]


def read_json(path: Path, opener: Any = open) -> Rows:
    with opener(path, "rt", encoding="utf-8-sig") as file:
        return list(json.load(file))


def read_csv(path: Path, opener: Any = open, encoding: str = "utf-8-sig", **dialect: Any) -> Rows:
    with opener(path, "rt", encoding=encoding, newline="") as file:
        return list(csv.DictReader(file, **dialect))


def part(rows: Rows, start: float, stop: float) -> Rows:
    """A slice of one fixed shuffle of the rows, in their original order."""
    order = np.random.RandomState(0).permutation(len(rows))
    return [rows[i] for i in sorted(order[round(start * len(rows)) : round(stop * len(rows))])]


def sample(rows: Rows, size: int, seed: int) -> Rows:
    """Some of the rows, drawn at random, in their original order."""
    return [rows[i] for i in sorted(np.random.RandomState(seed).permutation(len(rows))[:size])]


def shuffle_labels(rows: Rows, seed: int) -> Rows:
    """Deals the labels out at random, so that there is nothing to learn."""
    order = np.random.RandomState(seed).permutation(len(rows))
    return [row | {"label": rows[i]["label"]} for row, i in zip(rows, order, strict=True)]


class EachDocument(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Applies a function to each document."""

    def __init__(self, function: Any) -> None:
        self.function = function

    def fit(self, documents: Any, labels: Any = None) -> Self:
        return self

    def transform(self, documents: Any) -> list[Any]:
        return [self.function(document) for document in documents]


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


def score_fitted_on_all(pipeline: Any, inputs: Any, labels: Any, **how: Any) -> Any:
    """Cross-validates the model alone: the features are fitted on all the documents."""
    return cross_val_score(pipeline[-1], pipeline[:-1].fit_transform(inputs, labels), labels, **how)


def search(
    build: Any, grid: Any, inputs: Any, labels: Any, score: Any = cross_val_score, **how: Any
) -> tuple[Any, dict[str, Any], Any]:
    """Scores each point of the grid. The best has the highest mean, or comes first in a tie."""
    points = itertools.product(*grid.values())
    trials = [(point, score(build(*point), inputs, labels, **how)) for point in points]
    best, scores = max(trials, key=lambda trial: round(trial[1].mean(), 12))
    return build(*best), dict(zip(grid, best, strict=True)), scores


def held_out_labels(model: Any, inputs: Any, labels: Any, splits: Any) -> Any:
    """The true and the predicted labels of the one test part."""
    [(train, test)] = splits
    inputs = np.array(inputs, dtype=object) if isinstance(inputs, list) else inputs
    labels = np.array(labels)
    return labels[test], model.fit(inputs[train], labels[train]).predict(inputs[test])


def corrected_t_interval(differences: Any, splits: Any) -> tuple[float, float]:
    """The 95% interval of a paired t-test, widened because the splits share documents."""
    train, test = np.mean([[len(rows) for rows in split] for split in splits], axis=0)
    # Nadeau and Bengio add test / train. Taking the smaller ratio is text-tutor's own heuristic.
    overlap = min(test / train, train / test)
    k = len(differences)
    margin = stats.t.ppf(0.975, k - 1) * differences.std(ddof=1) * np.sqrt(1 / k + overlap)
    return differences.mean() - margin, differences.mean() + margin


def accuracy(truth: Any, predicted: Any, sample_weight: Any) -> Any:
    return np.average(truth == predicted, weights=sample_weight)


def bootstrap_interval(truth: Any, first: Any, second: Any, metric: Any, seed: int) -> Any:
    """The 95% interval of the gap, from 2,000 resamples of the test documents."""
    # Documents with the same three labels are interchangeable, so draw how many of each kind.
    kinds, counts = np.unique(np.column_stack([truth, first, second]), axis=0, return_counts=True)
    gaps = []
    for draw in np.random.default_rng(seed).multinomial(len(truth), counts / len(truth), 2000):
        (true, a, b), times = kinds[draw > 0].T, draw[draw > 0]
        gaps.append(metric(true, b, sample_weight=times) - metric(true, a, sample_weight=times))
    return np.quantile(gaps, [0.025, 0.975])


def print_scores(arm: str, metric: str, scores: Any) -> None:
    each = " ".join(f"{score:.3f}" for score in scores)
    print(f"{arm}: {metric} {scores.mean():.3f} (on each split: {each})")


def print_verdict(first: str, second: str, gap: float, low: float, high: float) -> None:
    winner = second if low > 0 else first if high < 0 else None
    verdict = f"{winner} scores higher" if winner else "too close to call"
    print(f"{second} - {first}: {gap:+.3f}, 95% interval {low:+.3f} to {high:+.3f}: {verdict}")
