"""Counts every n-gram of a stream at once, with the columns in scikit-learn's order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.parallel import chunks, thread_map
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import Documents, Ints
from tutor.engine.worker.text.stream import Stream, renumbering
from tutor.errors import TutorError

MAX_GRAMS = 500_000_000
_LOOKUP_LIMIT = 1 << 25
_PER_BLOCK = 150_000
"""So many occurrences are counted at a time, to stay within the processor's cache."""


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
    places = _inverse(np.array(order, dtype=np.int32))
    if high == 1:
        counts = _count([_Occurrences(stream.ids, stream.offsets, places)])
        return Terms(counts, types, np.arange(len(types), dtype=np.int32)[:, None], joiner)
    every_length = _n_grams(places.take(stream.ids), stream.offsets, len(types), high)
    lengths = list(islice(every_length, low - 1, None))
    grams = np.concatenate([each for each, _, _ in lengths])
    by_name = np.lexsort(grams.T[::-1]) if low < high else np.arange(len(grams))
    columns, start, parts = _inverse(by_name).astype(np.int32), 0, []
    for each, ids, offsets in lengths:
        parts.append(_Occurrences(ids, offsets, columns[start : start + len(each)]))
        start += len(each)
    terms = Terms(_count(parts), types, grams[by_name], joiner)
    # Joined names sort as their tokens do, unless a token holds a space or something lower.
    if joiner and re.search(r"[\x00- ]", "".join(types)):
        return _regroup(terms.counts, terms.names())
    return terms


def _n_grams(
    tokens: Ints, offsets: Ints, types: int, high: int
) -> Iterator[tuple[Ints, Ints, Ints]]:
    """For each length from 1 on: the different n-grams, and their ids and offsets as a stream."""
    grams: Ints = np.full((types, high), -1, dtype=np.int32)
    grams[:, 0] = np.arange(types)
    ids = tokens
    yield grams, ids, offsets
    for position in range(1, high):
        # An n-gram is an (n-1)-gram, other than a document's last, and the next token.
        heads, _ = _drop(ids, offsets, last=True)
        tokens, offsets = _drop(tokens, offsets, last=False)
        codes = heads.astype(np.int64)
        codes *= types
        codes += tokens
        distinct, ids = _renumber(codes, len(grams) * types)
        grams = grams[distinct // max(types, 1)]
        grams[:, position] = distinct % max(types, 1)
        yield grams, ids, offsets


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


class _Occurrences(NamedTuple):
    """The n-grams of one length, document by document."""

    ids: Ints
    offsets: Ints
    columns: Ints
    """The column of each id."""


def _count(parts: Sequence[_Occurrences]) -> Any:
    """Each occurrence becomes one number, its row and then its column. Sorting groups repeats."""
    documents, width = len(parts[0].offsets) - 1, sum(len(part.columns) for part in parts)
    column_bits = width.bit_length()

    def count_rows(rows: slice) -> Any:
        row_starts = np.arange(rows.stop - rows.start + 1, dtype=np.uint32) << column_bits
        each_length = []
        for ids, offsets, columns in parts:
            edges = offsets[rows.start : rows.stop + 1]
            found = columns.take(ids[edges[0] : edges[-1]]).view(np.uint32)
            each_length.append(found + np.repeat(row_starts[:-1], np.diff(edges)))
        cells = np.concatenate(each_length)
        cells.sort()
        is_new = np.ones(len(cells), dtype=bool)
        is_new[1:] = cells[1:] != cells[:-1]
        firsts = np.flatnonzero(is_new)
        filled = cells.take(firsts)
        counts = np.diff(firsts, append=len(cells)).astype(np.int32)
        indices = (filled & (2**column_bits - 1)).view(np.int32)
        indptr = np.searchsorted(filled, row_starts).astype(np.int32)
        return sparse.csr_array((counts, indices, indptr), shape=(len(indptr) - 1, width))

    occurrences = sum(len(part.ids) for part in parts)
    step = min(_PER_BLOCK * documents // max(occurrences, 1), 2 ** (31 - column_bits))
    blocks = thread_map(count_rows, chunks(documents, max(step, 1)) or [slice(0, 0)])
    return sparse.vstack(blocks, format="csr")


def _drop(values: Ints, offsets: Ints, last: bool) -> tuple[Ints, Ints]:
    """Without the first or the last value of each document that has any."""
    filled = np.diff(offsets) > 0
    dropped = offsets[1:][filled] - 1 if last else offsets[:-1][filled]
    return np.delete(values, dropped), offsets - np.concatenate([[0], np.cumsum(filled)])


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
