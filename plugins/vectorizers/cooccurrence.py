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


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [
        Vectorizer(
            cooccurrence,
            reads="tokens",
            example="the dog chased the ball",
            example_options={"n_components": 2, "min_count": 1},
            corpus_option="corpus",
            tries=(),
        )
    ]
