"""What a vectorizer that does its own work is given, and what it must give back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from tutor.engine.worker.plugins.recipe import Recipe
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.text import chain, tokenizer
from tutor.engine.worker.text.documents import Documents, Ints


def text_inputs(recipe: Recipe, documents: Documents, fit: Ints) -> Sequence[object]:
    """Every document as the vectorizer reads it: one string, or a list of tokens."""
    vectorizer, steps = recipe.vectorizer, recipe.techniques
    if vectorizer.shape == "tokens":
        return chain.token_stream(steps, documents, fit).documents()
    if chain.is_tokenised(steps) and tokenizer.word_counters(vectorizer.estimator(0)):
        return [*map(tokenizer.join_tokens, chain.token_stream(steps, documents, fit).documents())]
    return chain.processed_texts(steps, documents, fit)


def give_tokenizer(vectorizer: Any, steps: Sequence[Bound]) -> None:
    """Keeps a vectorizer that does its own counting from cutting the steps' tokens again."""
    split = tokenizer.split_tokens if chain.is_tokenised(steps) else tokenizer.default_tokens
    tokenizer.use_tokenizer(vectorizer, split)


def checked_matrix(step: Bound, matrix: Any, given: Any) -> Any:
    rows = given.shape[0] if hasattr(given, "shape") else len(given)
    if getattr(matrix, "ndim", 0) != 2 or matrix.shape[0] != rows:
        raise step.wrong_type(matrix, "a matrix with one row for each document")
    return matrix.tocsr() if sparse.issparse(matrix) else np.asarray(matrix)
