"""A tokenised corpus: integer ids, document offsets and a table of word types."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from tutor.engine.worker.runtime.parallel import parallel_map
from tutor.engine.worker.text.documents import Ints
from tutor.engine.worker.text.scanner import Scanner


@dataclass(frozen=True)
class Stream:
    types: list[str]
    ids: Ints
    offsets: Ints
    """Document i is `ids[offsets[i]:offsets[i + 1]]`."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def documents(self, rows: slice = slice(None)) -> list[list[str]]:
        start, stop, _ = rows.indices(len(self))
        offsets = self.offsets[start : stop + 1]
        words = [*map(self.types.__getitem__, self.ids[offsets[0] : offsets[-1]].tolist())]
        return [words[a:b] for a, b in pairwise((offsets - offsets[0]).tolist())]

    def counts(self, rows: Ints | None = None) -> Ints:
        """How often each type occurs in those documents."""
        ids = self.ids
        if rows is not None and len(rows) < len(self):
            chosen = np.zeros(len(self), dtype=bool)
            chosen[rows] = True
            ids = ids[np.repeat(chosen, np.diff(self.offsets))]
        counts = np.zeros(len(self.types), dtype=np.int64)
        np.add.at(counts, ids, 1)  # `np.bincount` would first copy the ids, at twice their size.
        return counts

    def same_as(self, other: "Stream") -> bool:
        """Whether both hold the same tokens, however they number them."""
        if not np.array_equal(self.offsets, other.offsets):
            return False
        # Streams that differ mostly do so early, which saves comparing all of them.
        if self.documents(slice(50)) != other.documents(slice(50)):
            return False
        table: dict[str, int] = {}
        ours, theirs = renumbering(self.types, table), renumbering(other.types, table)
        return np.array_equal(ours[self.ids], theirs[other.ids])

    def rename(self, words: Sequence[str | None]) -> "Stream":
        """Each type becomes the word in its place, or is dropped for None or ""."""
        table: dict[str, int] = {}
        targets = [table.setdefault(word, len(table)) if word else -1 for word in words]
        ids = np.array(targets, dtype=np.int32)[self.ids]
        if all(words):
            return Stream(list(table), ids, self.offsets)
        dropped = ids < 0
        offsets = self.offsets - np.searchsorted(np.flatnonzero(dropped), self.offsets)
        return Stream(list(table), ids[~dropped], offsets)


def concatenate(streams: Sequence[Stream]) -> Stream:
    table: dict[str, int] = {}
    ids = [renumbering(stream.types, table)[stream.ids] for stream in streams]
    lengths = [np.diff(stream.offsets) for stream in streams]
    return Stream(list(table), np.concatenate(ids), _offsets(np.concatenate(lengths)))


def renumbering(types: Iterable[str], table: dict[str, int]) -> Ints:
    return np.array([table.setdefault(word, len(table)) for word in types], dtype=np.int32)


def _offsets(lengths: Any) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


class Interner(dict[Any, bytes]):
    """Maps a token to its id as four bytes, so that one `join` encodes a whole document."""

    def __init__(self) -> None:
        self.types: list[str] = []

    def __missing__(self, token: object) -> bytes:
        if not isinstance(token, str):
            raise TypeError(f"a token must be a string, not {type(token).__name__} ({token!r:.40})")
        self[token] = code = len(self.types).to_bytes(4, sys.byteorder)
        self.types.append(str(token))
        return code

    def tokens(self, tokens: Iterable[str]) -> bytes:
        return b"".join(map(self.__getitem__, tokens))

    @cached_property
    def scanner(self) -> Scanner:
        return Scanner(self.__getitem__)


def build_stream(
    encode: Callable[[Interner, slice], list[bytes]], parts: Sequence[slice], stage: str
) -> Stream:
    """The stream of the documents that `encode` gives for each part, made in parallel."""
    interner = Interner()

    def work(part: slice) -> tuple[int, list[str], bytes, list[int]]:
        known = len(interner.types)
        encoded = encode(interner, part)
        lengths = [len(document) // 4 for document in encoded]
        return os.getpid(), interner.types[known:], b"".join(encoded), lengths

    results = parallel_map(work, parts, stage)
    vars(interner).pop("scanner", None)  # It refers back to the interner, so both would linger.
    offsets = _offsets([length for *_, lengths in results for length in lengths])
    # Each child went on numbering from this process's table, in its own way.
    table = {word: index for index, word in enumerate(interner.types)}
    inherited = np.arange(len(table), dtype=np.int32)
    renumberings: dict[int, list[Ints]] = {}
    for process, new_types, _, _ in results:
        renumberings.setdefault(process, [inherited]).append(renumbering(new_types, table))
    joined = {process: np.concatenate(each) for process, each in renumberings.items()}
    ids, start = np.empty(offsets[-1], dtype=np.int32), 0
    for process, _, encoded, _ in results:
        local = np.frombuffer(encoded, dtype=np.int32)
        ids[start : start + len(local)] = joined[process].take(local)
        start += len(local)
    return Stream(list(table), ids, offsets)
