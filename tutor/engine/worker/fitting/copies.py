"""Finds copies: texts that are equal but for case and white space, or repeated rows of numbers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tutor.engine.worker.fitting.equal_rows import equal_pairs, pairs_by_chance, ranked
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text.documents import LARGE, Documents, Ints, rows_digest

COMMON = 0.01
"""Copies are left out once they are this share of the documents. Fewer hardly move a score."""
OPENING_WORDS = 12
BEYOND_CHANCE = 10
"""Equal rows of numbers are copies if there are this many times as many as chance would give."""
MOST_DISPUTED = 0.25
"""If a larger share of the repeated rows have several labels, they are different cases."""


@dataclass(frozen=True)
class Copies:
    originals: Ints
    """For each document, the first row that has its text. So copies have equal values."""
    columns: list[str]
    """The numeric columns that were compared in place of the text, if any were."""

    @property
    def noun(self) -> str:
        return "row" if self.columns else "text"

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
        return Copies(_originals(documents.texts), [])

    return remembered(f"copies-{documents.key}", documents, make)


def find_copied_rows(documents: Documents) -> Copies:
    """Rows that are equal in all their numbers except identifiers, unless that may be chance."""
    facts = documents.facts
    names = [name for name in facts.column_names if name not in facts.identifiers]

    def make() -> Copies:
        columns = ranked(facts.columns[:, [*map(facts.column_names.index, names)]])
        if columns:
            copies = Copies(first_rows(np.column_stack(columns)), names)
            repeated = np.count_nonzero(np.bincount(copies.originals) > 1)
            agree = copies.disputed(documents.rows, facts.labels) <= MOST_DISPUTED * repeated
            pairs = equal_pairs(copies.originals)
            if pairs and agree and pairs >= BEYOND_CHANCE * pairs_by_chance(columns):
                return copies
        return Copies(documents.rows, names)

    return remembered(f"copied-rows-{documents.key}-{rows_digest(facts.labels)}", documents, make)


def first_rows(values: Ints) -> Ints:
    """For each row, the first that is equal to it."""
    _, firsts, groups = np.unique(values, axis=0, return_index=True, return_inverse=True)
    return firsts[groups.ravel()]


def remembered(key: str, documents: Documents, make: Callable[[], Copies]) -> Copies:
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
