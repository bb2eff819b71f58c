"""Says which step left a vectorizer with no vocabulary."""

from collections.abc import Sequence
from typing import Any

from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import Documents, Ints
from tutor.errors import TutorError


def empty_vocabulary(
    steps: Sequence[Bound],
    vectorizer: Bound,
    counter: Any,
    documents: Documents,
    fit: Ints,
    terms: int,
) -> TutorError:
    """`terms` is how many distinct terms the rows held before any were pruned."""
    where = "" if len(fit) == len(documents) else f" in a training part of {len(fit):,} documents"
    cause = (
        _pruned(vectorizer, counter, terms, len(fit))
        if terms
        else _no_terms(steps, vectorizer, documents, fit)
    )
    return TutorError(f"The vocabulary is empty{where}: {cause}")


def _pruned(vectorizer: Bound, counter: Any, terms: int, documents: int) -> str:
    cause = (
        f"{vectorizer.step} removed all {terms:,} terms, as none is in enough of the "
        f"{documents:,} documents for min_df={counter.min_df} and few enough for "
        f"max_df={counter.max_df}. Lower min_df or raise max_df."
    )
    if type(counter.max_df) is int and counter.max_df == 1:
        cause += " Note that max_df=1 means one document, and max_df=1.0 means all of them."
    return cause


def _no_terms(steps: Sequence[Bound], vectorizer: Bound, documents: Documents, fit: Ints) -> str:
    if not any(documents.texts[row].strip() for row in fit.tolist()):
        return "the documents hold no text."
    for length in range(len(steps), -1, -1):
        if chain.token_stream(steps[:length], documents, fit).counts(fit).any():
            if length == len(steps):
                return f"no document is long enough for the ngram_range of {vectorizer.step}."
            return f"{steps[length].step} removed every word. Leave it out, or use more text."
        if length and steps[length - 1].shape == "tokenizer":
            return f"the tokenizer {steps[length - 1].step} found no tokens. Try another."
    return (
        "the default tokenizer found no tokens, as it keeps only runs of two or more letters or "
        "digits. To keep single characters, put a tokenizer step before the vectorizer."
    )
