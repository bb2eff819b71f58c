"""Counts every n-gram of a stream at once, with the columns in scikit-learn's order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import Documents, Ints
from tutor.engine.worker.text.stream import Stream, renumbering
from tutor.errors import TutorError

MAX_GRAMS = 500_000_000
_LOOKUP_LIMIT = 1 << 25


@dataclass(frozen=True)
class Terms:
    """A document-term matrix. Names are put together only when asked for."""

    counts: Any
    types: list[str]
    grams: Ints
    """A row for each column: indices into `types`, padded with -1."""
    joiner: str = " "

    def names(self, columns: Ints | slice = slice(None)) -> list[str]:
        grams = self.grams[columns]
        names = np.array(self.types, dtype=object)[grams[:, 0]]
        if grams.shape[1] > 1:
            tails = np.array([*(self.joiner + word for word in self.types), ""], dtype=object)
            for position in range(1, grams.shape[1]):
                names += tails[grams[:, position]]
        return list(names.tolist())


def word_terms(
    steps: Sequence[Bound], documents: Documents, fit: Ints, low: int = 1, high: int = 1
) -> Terms:
    def make() -> Terms:
        stream = chain.token_stream(steps, documents, fit)
        channel.progress("Counting")
        return count_terms(stream, low, high)

    return chain.shared(("word", low, high), steps, documents, fit, make)


def count_terms(stream: Stream, low: int = 1, high: int = 1, joiner: str = " ") -> Terms:
    """The counts of all n-grams of `low` to `high` tokens."""
    if len(stream.ids) * high > MAX_GRAMS:
        raise TutorError(
            f"That makes about {len(stream.ids) * high:,} n-grams; the limit is {MAX_GRAMS:,}. "
            "Use a smaller ngram_range or a sample of the data."
        )
    order = sorted(range(len(stream.types)), key=stream.types.__getitem__)
    types = [stream.types[index] for index in order]
    tokens = _inverse(np.array(order, dtype=np.int32))[stream.ids]
    ids, offsets = tokens, stream.offsets
    grams: Ints = np.full((len(types), high), -1, dtype=np.int32)
    grams[:, 0] = np.arange(len(types))
    blocks, block_grams = [], []
    for n in range(1, high + 1):
        if n > 1:
            # An n-gram is an (n-1)-gram, other than a document's last, and the next token.
            heads, _ = _drop(ids, offsets, last=True)
            tokens, offsets = _drop(tokens, offsets, last=False)
            codes = heads.astype(np.int64)
            codes *= len(types)
            codes += tokens
            distinct, ids = _renumber(codes, len(grams) * len(types))
            grams = grams[distinct // max(len(types), 1)]
            grams[:, n - 1] = distinct % max(len(types), 1)
        if n >= low:
            blocks.append(_count(ids, offsets, len(grams)))
            block_grams.append(grams)
    counts, grams = blocks[0], block_grams[0]
    if len(blocks) > 1:
        grams = np.concatenate(block_grams)
        by_name = np.lexsort(grams.T[::-1])
        counts, grams = sparse.hstack(blocks, format="csc")[:, by_name], grams[by_name]
    terms = Terms(counts.tocsr(), types, grams, joiner)
    # Joined names sort as their tokens do, unless a token holds a space or something lower.
    if high > 1 and joiner and re.search(r"[\x00- ]", "".join(types)):
        return _regroup(terms.counts, terms.names())
    return terms


def _regroup(counts: Any, names: Sequence[str]) -> Terms:
    """The counts with their columns sorted by name, and those of one name added up."""
    table: dict[str, int] = {}
    ids = renumbering(names, table)
    return spread(counts, count_terms(Stream(list(table), ids, np.arange(len(names) + 1))))


def spread(counts: Any, parts: Terms) -> Terms:
    """Each column's counts passed on to the terms in its row of `parts`."""
    return Terms((counts @ parts.counts).sorted_indices(), parts.types, parts.grams, parts.joiner)


def character_stream(texts: Sequence[str]) -> Stream:
    points = np.frombuffer("".join(texts).encode("utf-32-le"), dtype="<i4")
    distinct, ids = _renumber(points, 0x110000)
    offsets = np.cumsum([0, *map(len, texts)])
    return Stream([*map(chr, distinct.tolist())], ids, offsets)


def _count(ids: Ints, offsets: Ints, width: int) -> Any:
    ones = np.ones(len(ids), dtype=np.int32)
    shape = len(offsets) - 1, width
    # Transposing is a counting sort, after which a column's repeats are neighbours.
    counts = sparse.csr_array((ones, ids, offsets.astype(np.int32)), shape=shape).tocsc()
    counts.sum_duplicates()
    return counts


def _drop(values: Ints, offsets: Ints, last: bool) -> tuple[Ints, Ints]:
    """Without the first or the last value of each document that has any."""
    filled = np.diff(offsets) > 0
    doomed = offsets[1:][filled] - 1 if last else offsets[:-1][filled]
    return np.delete(values, doomed), offsets - np.concatenate([[0], np.cumsum(filled)])


def _inverse(permutation: Ints) -> Ints:
    inverse = np.empty_like(permutation)
    inverse[permutation] = np.arange(len(permutation))
    return inverse


def _renumber(codes: Ints, bound: int) -> tuple[Ints, Ints]:
    """As `np.unique` with `return_inverse`, for codes below `bound`, but several times faster."""
    if bound <= min(_LOOKUP_LIMIT, 50 * len(codes)):
        seen = np.zeros(bound, dtype=bool)
        seen[codes] = True
        return np.flatnonzero(seen), (np.cumsum(seen, dtype=np.int32) - 1)[codes]
    bits = len(codes).bit_length()
    if bound.bit_length() + bits > 63:
        distinct, inverse = np.unique(codes, return_inverse=True)
        return distinct, inverse.astype(np.int32)
    # Sorting values is much faster than sorting indices, so each code carries its position.
    packed = codes.astype(np.int64) << bits
    packed |= np.arange(len(codes))
    packed.sort()
    ordered = packed >> bits
    first = np.ones(len(codes), dtype=bool)
    first[1:] = ordered[1:] != ordered[:-1]
    packed &= (1 << bits) - 1
    ids = np.empty(len(codes), dtype=np.int32)
    ids[packed] = np.cumsum(first, dtype=np.int32) - 1
    return ordered[first], ids
