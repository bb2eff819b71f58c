"""Finds copies: texts that are equal once case and white space are folded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text.documents import LARGE, Documents, Ints

COMMON = 0.01
"""Copies are left out once they are this share of the documents. Fewer hardly move a score."""
OPENING_WORDS = 12


@dataclass(frozen=True)
class Copies:
    originals: Ints
    """For each document, the first row that has its text. So copies have equal values."""

    def repeats(self, rows: Ints) -> int:
        """How many of the rows have the same text as an earlier one of them."""
        return len(rows) - len(np.unique(self.originals[rows]))

    def also_in(self, rows: Ints, others: Ints) -> Ints:
        """Those of `rows` that have a copy among `others`."""
        return rows[np.isin(self.originals[rows], self.originals[others])]

    def one_of_each(self, rows: Ints, labels: Ints) -> Ints:
        """One row for each text: the first that has the text's commonest label."""
        texts = self.originals[rows]
        _, pair, sizes = np.unique(
            self._pairs(rows, labels), return_inverse=True, return_counts=True
        )
        order = np.lexsort((rows, -sizes[pair], texts))
        _, firsts = np.unique(texts[order], return_index=True)
        return np.sort(rows[order[firsts]])

    def disputed(self, rows: Ints, labels: Ints) -> int:
        """How many texts have more than one label in those rows."""
        _, firsts = np.unique(self._pairs(rows, labels), return_index=True)
        return int(np.count_nonzero(np.bincount(self.originals[rows[firsts]]) > 1))

    def _pairs(self, rows: Ints, labels: Ints) -> Ints:
        """A number for each combination of a text and a label."""
        pairs: Ints = self.originals[rows] * (int(labels.max()) + 1) + labels[rows]
        return pairs


def find_copies(documents: Documents) -> Copies:
    def make() -> Copies:
        return Copies(_originals(documents.texts))

    key = f"copies-{documents.key}"
    if len(documents) >= LARGE:
        return store.persist(key, Copies, make)
    return store.remember(key, make)


def _originals(texts: Sequence[str]) -> Ints:
    # Folding long texts is slow, so only those that start with the same words are folded whole.
    alike: dict[str, list[int]] = defaultdict(list)
    for row, text in enumerate(texts):
        opening = text.split(maxsplit=OPENING_WORDS)[:OPENING_WORDS]
        alike[" ".join(opening).casefold()].append(row)
    originals = np.arange(len(texts), dtype=np.int64)
    for rows in alike.values():
        if len(rows) > 1:
            first: dict[str, int] = {}
            for row in rows:
                originals[row] = first.setdefault(" ".join(texts[row].casefold().split()), row)
    return originals
