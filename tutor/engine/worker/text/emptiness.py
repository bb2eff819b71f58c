"""Says which step left a vectorizer with no vocabulary."""

from collections.abc import Sequence
from typing import Any

from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import Documents, Ints
from tutor.errors import TutorError
from tutor.wording import counted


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
        else _no_terms(steps, vectorizer, counter, documents, fit)
    )
    return TutorError(f"The vocabulary is empty{where}: {cause}")


def _pruned(vectorizer: Bound, counter: Any, terms: int, documents: int) -> str:
    removed = "the only term" if terms == 1 else f"all {terms:,} terms"
    cause = (
        f"{vectorizer.step} removed {removed}, as none is in enough of the "
        f"{counted(documents, 'document')} for min_df={counter.min_df} and few enough for "
        f"max_df={counter.max_df}. Lower min_df or raise max_df."
    )
    if type(counter.max_df) is int and counter.max_df == 1:
        cause += " Note that max_df=1 means one document, and max_df=1.0 means all of them."
    return cause


def _removed_all(step: Bound) -> str:
    return f"{step.step} removed every word. Leave it out, or use more text."


def _no_terms(
    steps: Sequence[Bound], vectorizer: Bound, counter: Any, documents: Documents, fit: Ints
) -> str:
    texts: Sequence[str] = [documents.texts[row] for row in fit.tolist()]
    if not any(map(str.strip, texts)):
        return "the documents hold no text."
    for step in chain.text_steps(steps):
        texts = chain.apply_text([step], texts)
        if not any(map(str.strip, texts)):
            return _removed_all(step)
    too_short = f"no document is long enough for the ngram_range of {vectorizer.step}."
    if counter.analyzer != "word" and not chain.is_tokenised(steps):
        return too_short  # It counts characters, so no tokenizer has run.
    for length in range(len(steps), -1, -1):
        if chain.token_stream(steps[:length], documents, fit).counts(fit).any():
            return too_short if length == len(steps) else _removed_all(steps[length])
        if length and steps[length - 1].shape == "tokenizer":
            return f"the tokenizer {steps[length - 1].step} found no tokens. Try another."
    return (
        "the default tokenizer found no tokens, as it keeps only runs of two or more letters or "
        "digits. To keep single characters, put a tokenizer step before the vectorizer."
    )
