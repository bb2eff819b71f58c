"""Does the counting of scikit-learn's three text vectorizers from token ids, with equal results."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import (
    CountVectorizer,
    HashingVectorizer,
    TfidfTransformer,
    TfidfVectorizer,
)
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import Normalizer

from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.parallel import chunks, parallel_map
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import Documents, Ints
from tutor.engine.worker.text.stream import build_stream
from tutor.engine.worker.text.terms import Terms, character_stream, count_terms, spread, word_terms
from tutor.engine.worker.text.tokenizer import TOKEN_PATTERN

MAX_NGRAM = 10
MAX_BUCKETS = 2**24

_SPACES = re.compile(r"\s\s+")
_UNTOUCHED = {
    "input": "content",
    "lowercase": False,
    "preprocessor": None,
    "tokenizer": None,
    "stop_words": None,
    "strip_accents": None,
    "token_pattern": TOKEN_PATTERN.pattern,
    "vocabulary": None,
}


@dataclass(frozen=True)
class Counting:
    """A vectorizer taken apart: the settings of its counter, and what is done to the counts."""

    counter: Any
    after: list[Any]

    @property
    def hashes(self) -> bool:
        return isinstance(self.counter, HashingVectorizer)


def take_apart(vectorizer: Any) -> Counting | None:
    """None for a vectorizer that does not begin with plain counting."""
    parts = [part for _, part in vectorizer.steps] if type(vectorizer) is Pipeline else [vectorizer]
    counter, *after = parts
    if type(counter) not in (CountVectorizer, TfidfVectorizer, HashingVectorizer):
        return None
    if callable(counter.analyzer) or not all(_is_untouched(counter, name) for name in _UNTOUCHED):
        return None
    if isinstance(counter, TfidfVectorizer):
        options = {name: getattr(counter, name) for name in TfidfTransformer().get_params()}
        after.insert(0, TfidfTransformer(**options))
    elif isinstance(counter, HashingVectorizer) and counter.norm:
        after.insert(0, Normalizer(counter.norm))
    return Counting(counter, [part for part in after if part not in (None, "passthrough")])


def _is_untouched(counter: Any, name: str) -> bool:
    plain = _UNTOUCHED[name]
    value = getattr(counter, name, plain)
    # A vocabulary or a stop list may be an array, which == would compare item by item.
    return value is None if plain is None else bool(value == plain)


def check_settings(counter: Any) -> None:
    """Raises ValueError for what scikit-learn would refuse, and for what is past our limits."""
    low, high = counter.ngram_range
    if not 1 <= low <= high <= MAX_NGRAM:
        raise ValueError(
            f"ngram_range={counter.ngram_range} must be (low, high) with "
            f"1 <= low <= high <= {MAX_NGRAM}."
        )
    if getattr(counter, "n_features", 0) > MAX_BUCKETS:
        raise ValueError(f"n_features={counter.n_features:,} is past the limit of {MAX_BUCKETS:,}.")
    try:
        clone(counter).fit([""])
    except ValueError as error:
        # A bad setting is also a TypeError. Any other complaint is about the stand-in text.
        if isinstance(error, TypeError):
            raise


def all_terms(counter: Any, steps: Sequence[Bound], documents: Documents, fit: Ints) -> Terms:
    """The counts of every term in every document, before any is pruned."""
    low, high = counter.ngram_range
    if counter.analyzer == "word":
        return word_terms(steps, documents, fit, low, high)

    def make() -> Terms:
        texts = chain.processed_texts(steps, documents, fit)
        channel.progress("Counting")
        if counter.analyzer == "char":
            spaced = [_SPACES.sub(" ", text) for text in texts]
            return count_terms(character_stream(spaced), low, high, joiner="")
        # Character n-grams inside words need working out only once for each distinct word.
        words = _count_with(str.split, texts)
        return spread(words.counts, _count_with(counter.build_analyzer(), words.types))

    return chain.shared((counter.analyzer, low, high), steps, documents, fit, make)


def _count_with(split: Any, texts: Sequence[str]) -> Terms:
    stream = build_stream(
        lambda interner, part: [interner.tokens(split(text)) for text in texts[part]],
        chunks(len(texts), 1000),
        "Counting",
    )
    return count_terms(stream)


def kept_columns(counter: Any, counts: Any) -> Ints:
    """The columns that the counter would keep, had it been fitted on these rows."""
    documents, width = counts.shape
    frequency = np.bincount(counts.indices, minlength=width)
    low, high = (
        limit if isinstance(limit, int | np.integer) else limit * documents
        for limit in (counter.min_df, counter.max_df)
    )
    kept = np.flatnonzero((frequency > 0) & (frequency >= low) & (frequency <= high))
    if counter.max_features is not None and len(kept) > counter.max_features:
        totals = frequency if counter.binary else counts.sum(axis=0)
        # The same unstable sort on the same numbers, so that ties fall as in scikit-learn.
        best = (-totals[kept].astype(counter.dtype)).argsort()[: counter.max_features]
        kept = np.sort(kept[best])
    return kept


def buckets(counter: Any, names: Sequence[str]) -> tuple[Ints, Ints]:
    """Each name's bucket and sign."""
    hasher = FeatureHasher(
        counter.n_features, input_type="pair", alternate_sign=counter.alternate_sign
    )

    def work(part: slice) -> Any:
        return hasher.transform([[(name, 1)] for name in names[part]])

    parts = parallel_map(work, chunks(len(names), 50_000), "Hashing")
    hashed = sparse.vstack(parts, format="csr") if parts else sparse.csr_array((0, 1))
    return hashed.indices, hashed.data.astype(np.int32)


def hashed_counts(counter: Any, steps: Sequence[Bound], documents: Documents, fit: Ints) -> Any:
    def make() -> Any:
        terms = all_terms(counter, steps, documents, fit)
        counts = terms.counts
        bucket, sign = buckets(counter, terms.names())
        hashed = sparse.csr_array(
            (counts.data * sign[counts.indices], bucket[counts.indices], counts.indptr.copy()),
            shape=(counts.shape[0], counter.n_features),
        )
        hashed.sum_duplicates()
        return hashed

    settings = counter.analyzer, counter.ngram_range, counter.n_features, counter.alternate_sign
    return chain.shared(settings, steps, documents, fit, make)


def as_counted(counter: Any, counts: Any) -> Any:
    """The counts in the counter's own type, and as ones if it is binary."""
    data = np.ones_like(counts.data) if counter.binary else counts.data
    parts = data.astype(counter.dtype), counts.indices, counts.indptr
    return sparse.csr_matrix(parts, shape=counts.shape)
