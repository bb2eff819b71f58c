"""Transformers that give each word a vector, and each document the mean of its words' vectors."""

from collections import Counter
from itertools import chain, repeat
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.extmath import randomized_svd

from ._vector_formats import read_vectors

SHORTEST_VECTOR = 1e-3
"""A shorter vector is only rounding error, so it has no direction."""


def known_words(documents: list[list[str]], vocabulary: dict[str, int]) -> tuple[Any, Any]:
    """For each token that is in the vocabulary: the number of its word, and of its document."""
    numbers = map(vocabulary.get, chain.from_iterable(documents), repeat(-1))
    words = np.fromiter(numbers, np.int32)
    owners = np.repeat(np.arange(len(documents), dtype=np.int32), [*map(len, documents)])
    return words[words >= 0], owners[words >= 0]


def count_neighbours(documents: list[list[str]], vocabulary: dict[str, int], window: int) -> Any:
    """How often each word is at most `window` places from each other, in one document."""
    words, owners = known_words(documents, vocabulary)
    size = len(vocabulary)
    # A pair of words is one number. The smallest type that holds it is the quickest to sort.
    words = words.astype(np.min_scalar_type(size * size))
    counts = sparse.csr_array((size, size), dtype=np.float32)
    for distance in range(1, min(window, max(map(len, documents))) + 1):
        pairs = words[:-distance] * size + words[distance:]
        same_document = owners[:-distance] == owners[distance:]
        pairs, times = np.unique(pairs[same_document], return_counts=True)
        counts += sparse.csr_array((times, np.divmod(pairs, size)), counts.shape, np.float32)
    return counts + counts.T


def positive_pmi(counts: Any, smoothing: float) -> Any:
    """ln(count / the count that chance would give), or 0 where that is negative."""
    totals = counts.sum(axis=1, dtype=float)
    shares = totals**smoothing / (totals**smoothing).sum()
    cells = counts.tocoo(copy=True)
    by_chance = totals[cells.row] * shares[cells.col]
    cells.data = np.maximum(np.log(cells.data / by_chance), 0).astype(np.float32)
    cells.eliminate_zeros()
    return cells.tocsr()


class MeanOfVectors(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fitting sets `vectors_`, and `vocabulary_`, which gives each word's row in it."""

    vocabulary_: dict[str, int]
    vectors_: Any

    def transform(self, documents: list[list[str]]) -> Any:
        words, owners = known_words(documents, self.vocabulary_)
        lengths = np.bincount(owners, minlength=len(documents))
        cells = np.ones(len(words), np.float32), words, np.append(0, lengths.cumsum())
        tokens = sparse.csr_array(cells, shape=(len(documents), len(self.vectors_)))
        return tokens @ self.vectors_ / np.maximum(lengths, 1)[:, np.newaxis]

    def get_feature_names_out(self, names: Any = None) -> list[str]:
        return [f"dim{index}" for index in range(self.vectors_.shape[1])]


class CooccurrenceVectors(MeanOfVectors):
    def __init__(
        self,
        window: int = 5,
        n_components: int = 100,
        min_count: int = 5,
        max_words: int = 10_000,
        smoothing: float = 0.75,
    ) -> None:
        self.window, self.n_components, self.smoothing = window, n_components, smoothing
        self.min_count, self.max_words = min_count, max_words

    def fit(self, documents: list[list[str]], labels: Any = None) -> Self:
        self.vocabulary_ = self._commonest(documents)
        counts = count_neighbours(documents, self.vocabulary_, self.window)
        if not counts.nnz:
            raise ValueError(
                f"No document has two words that occur {self.min_count} times or more, so no word "
                "has a neighbour. Use more text, or a lower min_count. To learn from other text, "
                'name it, as in cooccurrence(corpus="imdb").'
            )
        ppmi = positive_pmi(counts, self.smoothing)
        # The seed is fixed, so that the vectors of a corpus serve every experiment.
        rows, strengths, _ = randomized_svd(ppmi, self.n_components, n_iter=3, random_state=0)
        # With fewer words than dimensions, the last dimensions stay at zero.
        unused = self.n_components - len(strengths)
        vectors = np.pad(rows * np.sqrt(strengths), ((0, 0), (0, unused)))
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        self.vectors_ = vectors / np.where(lengths > SHORTEST_VECTOR, lengths, np.inf)
        return self

    def _commonest(self, documents: list[list[str]]) -> dict[str, int]:
        totals = Counter(chain.from_iterable(documents))
        common = [word for word, total in totals.items() if total >= self.min_count]
        words = sorted(common, key=lambda word: (-totals[word], word))[: self.max_words]
        return {word: row for row, word in enumerate(words)}


class FileVectors(MeanOfVectors):
    def __init__(self, path: Path, max_words: int | None = 100_000) -> None:
        self.path, self.max_words = path, max_words

    def fit(self, documents: list[list[str]], labels: Any = None) -> Self:
        self.vocabulary_, self.vectors_ = read_vectors(self.path, self.max_words)
        return self


class EvenScale(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Divides all cells by one number, so that the columns' variances add up to 1.

    The means of long documents differ very little, and a model's penalty would hide that little.
    Rows of TF-IDF differ by about this much, so the two suit the same C, and can be joined.
    A StandardScaler would change the cosines.
    """

    def fit(self, rows: Any, labels: Any = None) -> Self:
        self.n_features_in_ = rows.shape[1]
        variance = rows.var(axis=0).sum()
        self.scale_ = np.sqrt(variance) if variance > 1e-12 else 1.0
        return self

    def transform(self, rows: Any) -> Any:
        return rows / self.scale_
