"""Keeps the rows of stateless vectorizers in a cache, each under the hash of its document.

One batch of rows is stored as shards and an index. A shard is small, so the cache takes it
whatever the size of the whole, and losing one loses only its rows. The index says which documents
each shard holds, and is written last. No entry is ever updated, so jobs need no lock.
"""

import hashlib
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tutor.engine.cache import LARGE_ENTRY, Cache
from tutor.engine.digest import digest
from tutor.engine.worker.runtime.store import pack, unpack
from tutor.engine.worker.runtime.usage import usage

HASH_BYTES = 16
SHARE_OF_CACHE = 0.8
"""The most of a cache that one corpus may fill. With more, each run would evict its own start."""


@dataclass(frozen=True)
class Vectors:
    """A row for each of some documents."""

    hashes: Sequence[bytes]
    matrix: Any
    """An array, or a sparse matrix in CSR format."""
    names: list[str] | None


@dataclass(frozen=True)
class _Shard:
    data: NDArray[Any]
    indices: NDArray[Any] | None = None
    starts: NDArray[Any] | None = None
    width: int = 0


@dataclass(frozen=True)
class _ShardIndex:
    hashes: NDArray[np.uint8]
    shards: list[str]
    edges: list[int]
    """The first row of each shard, and then the number of rows."""
    names: list[str] | None
    made: int


class VectorFiles:
    """The entries of one vectorizer, with one set of options, in one cache."""

    def __init__(self, cache: Cache, prefix: str, source: str) -> None:
        self._cache, self._prefix, self._source = cache, prefix, source
        self._room = np.inf if cache.limit is None else cache.limit * SHARE_OF_CACHE
        self._shard_bytes = 0.9 * min(LARGE_ENTRY, cache.largest_entry)

    def load(self, wanted: Collection[bytes]) -> Iterator[Vectors]:
        """Those of the documents that the cache holds, each once."""
        missing = set(wanted)
        for key, index, hashes in self._indexes(missing):
            for name, (start, stop) in zip(index.shards, pairwise(index.edges), strict=True):
                rows = [row for row in range(start, stop) if hashes[row] in missing]
                if rows and (stored := self._cache.get(name)) is not None:
                    self._room -= len(stored)
                    found = [hashes[row] for row in rows]
                    missing.difference_update(found)
                    matrix = _matrix(_Shard(**unpack(stored)[0]))
                    yield Vectors(found, matrix[np.array(rows) - start], index.names)
            # The oldest entries go first, and shards are of no use without their index.
            self._cache.touch(key)

    def _indexes(self, wanted: set[bytes]) -> list[tuple[str, _ShardIndex, list[bytes]]]:
        """The newest first, so that what --recompute made takes the place of older rows."""
        found = []
        for name in self._cache.keys_with(f"{self._prefix}-index-"):
            for content, used in map(unpack, self._cache.copies(name)):
                index = _ShardIndex(**content)
                hashes = index.hashes.view(f"V{HASH_BYTES}").tolist()
                if not wanted.isdisjoint(hashes) and usage.adopt_if_unchanged(used):
                    found.append((name, index, hashes))
        return sorted(found, key=lambda each: -each[1].made)

    def save(self, vectors: Vectors) -> None:
        """Keeps as many of the rows as there is room for."""
        shards, edges = [], [0]
        for start, stop in pairwise(_edges(vectors.matrix, self._shard_bytes)):
            parts = pack(_shard(vectors.matrix[start:stop]), {})
            self._room -= sum(map(len, parts))
            name = f"{self._prefix}-{hashlib.sha256(b''.join(parts)).hexdigest()[:32]}"
            if self._room < 0 or not self._cache.put(name, *parts):
                break
            shards.append(name)
            edges.append(stop)
        if shards:
            hashes = b"".join(vectors.hashes[: edges[-1]])
            table = np.frombuffer(hashes, dtype=np.uint8)
            index = _ShardIndex(table, shards, edges, vectors.names, time.time_ns())
            used = {self._source: usage.of_job()[self._source]}
            self._cache.put(f"{self._prefix}-index-{digest(hashes)}", *pack(index, used))


def _edges(matrix: Any, most_bytes: float) -> list[int]:
    """Where to cut the rows, so that no piece of several rows is larger than that."""
    if sparse.issparse(matrix):
        cell_bytes = matrix.data.itemsize + matrix.indices.itemsize
        sizes = np.diff(matrix.indptr).astype(np.int64) * cell_bytes + matrix.indptr.itemsize
    else:
        sizes = np.full(len(matrix), matrix[0].nbytes)
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    edges = [0]
    while (start := edges[-1]) < len(sizes):
        stop = int(np.searchsorted(offsets, offsets[start] + most_bytes, side="right")) - 1
        edges.append(max(stop, start + 1))
    return edges


def _shard(matrix: Any) -> _Shard:
    if sparse.issparse(matrix):
        return _Shard(matrix.data, matrix.indices, matrix.indptr, matrix.shape[1])
    return _Shard(matrix)


def _matrix(shard: _Shard) -> Any:
    if shard.starts is None:
        return shard.data
    shape = len(shard.starts) - 1, shard.width
    return sparse.csr_matrix((shard.data, shard.indices, shard.starts), shape=shape)
