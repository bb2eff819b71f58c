from typing import Any

from tutor import Vectorizer, hookimpl

MOST_DIMENSIONS = 2000


def cooccurrence(
    window: int = 5,
    n_components: int = 100,
    corpus: str | None = None,
    min_count: int = 5,
    max_words: int = 10_000,
    smoothing: float = 0.75,
    scale: bool = True,
) -> Any:
    """Learn word vectors from neighbours, and average them.

    It counts how often each word stands near each other word. PPMI compares each count with what
    chance would give, and an SVD summarises each word's row in a few dimensions. Words with similar
    neighbours get similar vectors, each of length 1. A document's row is the mean of its words'
    vectors, so their order is lost. Words that have no vector are passed over.

    It uses no labels, but it needs much text: a million words or more. With fewer, name a corpus.

    window: how many words on each side count as neighbours
    n_components: the number of dimensions
    corpus: a dataset or a file to learn from, in place of the training part. Any copies of the
        experiment's own documents are left out of it
    min_count: a word needs to occur this often to get a vector
    max_words: only this many of the commonest words get a vector
    smoothing: the power to which a neighbour's total is raised; below 1, rare neighbours count less
    scale: multiply all rows by one number, so that they differ about as much as TF-IDF's do
    """
    from sklearn.pipeline import make_pipeline

    from ._word_vectors import CooccurrenceVectors, EvenScale

    for name, value in ("window", window), ("n_components", n_components), ("min_count", min_count):
        if value < 1:
            raise ValueError(f"{name}={value} must be 1 or more.")
    if n_components > min(max_words, MOST_DIMENSIONS):
        raise ValueError(
            f"n_components={n_components} must be at most {MOST_DIMENSIONS:,}, and at most "
            f"max_words={max_words}. From 50 to 300 is usual."
        )
    if not 0 < smoothing <= 1:
        raise ValueError(f"smoothing={smoothing} must be above 0 and at most 1, which is none.")
    vectors = CooccurrenceVectors(window, n_components, min_count, max_words, smoothing)
    return make_pipeline(vectors, EvenScale()) if scale else vectors


# It rounds as the vectorizer does, since even the last bits of a row can change a score.
_USUAL = """
from collections import Counter
import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.extmath import randomized_svd

def word_vectors(documents, window, dimensions, min_count, max_words=10_000, smoothing=0.75):
    totals = Counter(word for tokens in documents for word in tokens)
    words = sorted(totals, key=lambda word: (-totals[word], word))[:max_words]
    row_of = {word: row for row, word in enumerate(words) if totals[word] >= min_count}
    known = [[row_of[word] for word in tokens if word in row_of] for tokens in documents]
    # Count the neighbours.
    counts = sparse.csr_array((len(row_of), len(row_of)))
    for distance in range(1, window + 1):
        left = [row for rows in known for row in rows[:-distance]]
        right = [row for rows in known for row in rows[distance:]]
        counts += sparse.csr_array((np.ones(len(left)), (left, right)), counts.shape)
    # PPMI compares each count with what chance would give.
    cells = (counts + counts.T).tocoo()
    sums = cells.sum(axis=1)
    by_chance = sums[cells.row] * (sums**smoothing / np.sum(sums**smoothing))[cells.col]
    cells.data = np.maximum(np.log(cells.data / by_chance), 0).astype(np.float32)
    # The SVD gives each word a short row, which is then scaled to length 1.
    rows, strengths, _ = randomized_svd(cells.tocsr(), dimensions, n_iter=3, random_state=0)
    vectors = np.pad(rows * np.sqrt(strengths), [(0, 0), (0, dimensions - len(strengths))])
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return dict(zip(row_of, vectors / np.where(lengths > 0.001, lengths, np.inf)))

class MeanVector(TransformerMixin, BaseEstimator):
    def __init__(self, options):
        self.options = options
    def fit(self, documents, labels=None):
        self.vectors_ = word_vectors(documents, **self.options)
        return self
    def transform(self, documents):
        zero = np.zeros(self.options["dimensions"], np.float32)
        found = ([self.vectors_[w] for w in tokens if w in self.vectors_] for tokens in documents)
        return np.array([sum(rows, zero).astype(float) / max(len(rows), 1) for rows in found])
"""
_USUAL_SCALE = """
from sklearn.pipeline import make_pipeline

class EvenScale(TransformerMixin, BaseEstimator):
    def fit(self, rows, labels=None):
        self.variance_ = rows.var(axis=0).sum()
        return self
    def transform(self, rows):
        return rows / np.sqrt(self.variance_) if self.variance_ > 1e-12 else rows
"""


def _usual(
    window: int,
    n_components: int,
    min_count: int,
    max_words: int,
    smoothing: float,
    scale: bool,
    **_: object,
) -> str:
    options = f"window={window}, dimensions={n_components}, min_count={min_count}"
    if max_words != 10_000:
        options += f", max_words={max_words}"
    if smoothing != 0.75:
        options += f", smoothing={smoothing}"
    vectors = f"MeanVector(dict({options}))"
    if not scale:
        return _USUAL + vectors
    return f"{_USUAL}{_USUAL_SCALE}make_pipeline({vectors}, EvenScale())"


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [
        Vectorizer(
            cooccurrence,
            reads="tokens",
            example="the dog chased the ball",
            example_options={"n_components": 2, "min_count": 1},
            corpus_option="corpus",
            usual=_usual,
            tries=(),
        )
    ]
