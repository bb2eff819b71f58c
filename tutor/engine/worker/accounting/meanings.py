"""Says what each column stands for, in words that two arms can share."""

from collections import defaultdict
from collections.abc import Sized
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from tutor.engine.worker.accounting.vocabulary import merging_destinations
from tutor.engine.worker.plugins.recipe import Recipe
from tutor.engine.worker.plugins.steps import keys
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.text.documents import Ints

if TYPE_CHECKING:
    from tutor.engine.worker.text.features import Features

MOST_HASHED_TERMS = 200_000
LEAST_OVERLAP = 0.25
NOT_A_WORD = "\0"
"""Starts a meaning that is no word, so that the column `age` never matches the word "age"."""

Forms = tuple[str, ...]
"""One term, or a few that share a column."""


def plain(meaning: str) -> str:
    return meaning.removeprefix(NOT_A_WORD)


def is_recut(shared: int, ours: Sized, theirs: Sized) -> bool:
    """Whether two vocabularies have so little in common that neither drops from the other."""
    return shared < LEAST_OVERLAP * min(len(ours), len(theirs))


def _are_numbered(names: list[str]) -> bool:
    """Whether the names only count the columns, as `svd0`, `svd1` and so on do."""
    return all(name.endswith(str(index)) for index, name in enumerate(names[:50]))


def has_names(features: "Features") -> bool:
    return features.names is not None and not _are_numbered(features.names)


def _written(counter: Any, terms: list[str]) -> list[str]:
    if getattr(counter, "analyzer", "word") == "word":
        return terms
    return [NOT_A_WORD + term for term in terms]


def _part_meanings(recipe: Recipe, part: "Features", names: list[str]) -> list[str]:
    if recipe.vectorizer.shape == "columns":
        # All the bins of a column stand for that column.
        sources = sorted(part.terms or [], key=len, reverse=True)
        found = [next((each for each in sources if name.startswith(each)), name) for name in names]
        return [NOT_A_WORD + name for name in found]
    if not has_names(part):
        return [NOT_A_WORD + recipe.vectorizer.name] * len(names)
    return _written(part.counter, names)


def column_meanings(recipe: Recipe, features: "Features") -> list[str] | None:
    """For each column, its term, its numeric column or, in a union, its unnamed part."""
    if not has_names(features):
        return None
    names = features.names or []
    if not recipe.is_union:
        return _part_meanings(recipe, features, names)
    meanings = []
    for name, part in recipe.parts.items():
        own = [each.removeprefix(f"{name}__") for each in names if each.startswith(f"{name}__")]
        meanings += _part_meanings(part, features.parts[name], own)
    return meanings if len(meanings) == len(names) else None


def unnamed_parts(recipe: Recipe, features: "Features") -> set[str]:
    """The meanings that stand for a whole part of a union, and are no column's name."""
    return {
        NOT_A_WORD + part.vectorizer.name
        for name, part in recipe.parts.items()
        if recipe.is_union and part.reads_text and not has_names(features.parts[name])
    }


def hashes(features: "Features") -> bool:
    """Whether each column is a bucket of hashed terms."""
    return bool(getattr(features.counter, "n_features", None) == features.matrix.shape[1])


@dataclass(frozen=True)
class HashedTerms:
    """The terms that an arm hashes, the commonest first. Of very many, the rarest are left out."""

    names: list[str]
    buckets: Ints
    counts: Any
    """A row for each document, and a column for each of `names`."""
    total: int

    @cached_property
    def sharers(self) -> dict[str, str]:
        """Each term that shares its bucket, with the commonest other term there."""
        members = defaultdict(list)
        for index in np.flatnonzero(np.bincount(self.buckets)[self.buckets] > 1).tolist():
            members[int(self.buckets[index])].append(self.names[index])
        return {
            name: group[1] if name == group[0] else group[0]
            for group in members.values()
            for name in group
        }


def hashed_terms(arm: ArmRun, fit: Ints) -> HashedTerms:
    from tutor.engine.worker.text.counting import all_terms, buckets

    counter = arm.features.counter
    terms = all_terms(counter, arm.recipe.techniques, arm.documents, fit)
    use = np.bincount(terms.counts.indices, minlength=terms.counts.shape[1])
    total = int(np.count_nonzero(use))
    order = np.argsort(-use, kind="stable")[: min(total, MOST_HASHED_TERMS)]
    names = terms.names(order)
    found = buckets(counter, names)[0]
    return HashedTerms(_written(counter, names), found, terms.counts[:, order], total)


@dataclass(frozen=True)
class Merging:
    """How the words of one arm become those of the other, which may merge several into one."""

    finer: int
    """Which of the two arms keeps more forms apart: 0 or 1."""
    heads: dict[str, str]
    """What the other arm makes of each word that it changes."""

    def apply(self, terms: list[str]) -> list[str]:
        """The finer arm's terms, as the other arm would write them."""
        heads = self.heads
        if not heads:
            return terms
        return [
            " ".join([heads.get(word, word) for word in term.split(" ")])
            if " " in term and term not in heads and not term.startswith(NOT_A_WORD)
            else heads.get(term, term)
            for term in terms
        ]


def merging(a: ArmRun, b: ArmRun) -> Merging:
    same_words = keys(a.recipe.techniques) == keys(b.recipe.techniques)
    if same_words or not (a.reads_text and b.reads_text):
        return Merging(0, {})
    ways = [merging_destinations(a, b), merging_destinations(b, a)]
    # Both ways reach about as many words, but the finer arm starts from more.
    finer = 0 if len(ways[0]) >= len(ways[1]) else 1
    return Merging(finer, {word: head for word, (head, _) in ways[finer].items() if head != word})
