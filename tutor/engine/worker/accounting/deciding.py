"""Which features decided the documents on which two arms disagree, by the models' own weights.

A feature pulls a document towards its true class or towards the wrong answer. Where one arm was
right and the other wrong, the features whose pulls differ most between them decided it. Each
model's pulls are divided by the spread of its scores, so that two kinds of model can be compared.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from tutor.engine.digest import digest
from tutor.engine.worker.accounting.meanings import (
    NOT_A_WORD,
    Forms,
    Merging,
    column_meanings,
    has_names,
    hashed_terms,
    hashes,
    is_recut,
    merging,
)
from tutor.engine.worker.accounting.tally import ArmTests, SharedTests
from tutor.engine.worker.fitting.evaluation import split_features
from tutor.engine.worker.fitting.weights import examined_splits
from tutor.engine.worker.probing.columns import dense
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text.documents import Ints

KINDS = ("merged", "split", "dropped", "added", "recut", "hashed", "reweighted", "start")
MOST_DISAGREEMENTS, SPREAD_TESTS = 600, 200
"""Of one split: how many disagreements are examined, and how many tests give the spread."""
LEAST_AGREEMENT = 0.98
"""The kept weights must give this share of the stored answers. Rounding may tip a few."""
STEADY = 2
"""A feature is named only if its net pull is this many times what mixed signs would give."""
WEAKEST = 0.2
"""It must also pull at least this part as hard as the strongest of its kind."""


@dataclass(frozen=True)
class Decider:
    kind: str
    forms: Forms
    """What the account names: one term, or two that share a column."""
    spellings: tuple[str, ...]
    """What to look for in a document."""


@dataclass(frozen=True)
class Decisions:
    """Seen from the arm that is ahead. "Won" tests are those that only it passed."""

    kinds: dict[int, str]
    """For each won test that was examined, the kind of feature whose pull changed most."""
    deciders: dict[int, Decider]
    """For those tests, the strongest feature of that kind."""
    steady: list[Decider]
    """The features that favoured this arm over all the disagreements, the strongest first."""
    splits: int


@dataclass(frozen=True)
class SplitPulls:
    """One arm's pulls on some tests of one split: a cell for each term of each test."""

    terms: list[str]
    tests: Ints
    places: Ints
    """Indices into `terms`."""
    sizes: Any
    """Each cell's pull."""
    starts: Any
    """For each test, the pull that it has before any term is read."""
    known: list[str]
    """The terms that had a column with something in it in training."""
    sharers: dict[str, str]
    """Each hashed term that shares its bucket, with another term there."""
    spread: float
    """What the sizes were divided by."""


def _filled(matrix: Any) -> Any:
    """Whether each column has a cell that is stored or, in a dense matrix, is not zero."""
    if not hasattr(matrix, "indices"):
        return np.any(matrix, axis=0)
    filled = np.zeros(matrix.shape[1], dtype=bool)
    filled[matrix.indices] = True
    return filled


def split_pulls(tests: ArmTests, wrong: Ints, split: int) -> SplitPulls | None:
    """Towards each true label and away from the `wrong` one. None if the weights do not tell."""
    from scipy.sparse import coo_array

    from tutor.engine.worker.fitting.evaluation import split_weights
    from tutor.engine.worker.fitting.models import split_input

    arm = tests.arm
    train, test = arm.splits[split]
    rows = np.concatenate([tests.rows, test[:SPREAD_TESTS]])
    features, trained, matrix = split_features(arm, arm.recipe, train, rows)
    learned = split_weights(arm, split, lambda: split_input(arm.point.model, trained, matrix)[0])
    if not len(learned.classes):
        return None
    seen, width = _filled(trained), matrix.shape[1]
    given = np.arange(width) if learned.table.shape[1] == width else np.flatnonzero(seen)
    if len(given) != learned.table.shape[1]:
        return None
    weights = np.zeros((len(tests.classes), width), dtype=np.float32)
    weights[np.ix_(learned.classes[1:], given)] = learned.table
    starts = np.zeros(len(tests.classes))
    starts[learned.classes[1:]] = learned.starts
    scores = (matrix @ weights.T + starts)[:, learned.classes]
    answers = learned.classes[scores[: len(wrong)].argmax(axis=1)]
    if np.mean(answers == tests.predicted) < LEAST_AGREEMENT:
        return None
    spread = float((scores - scores.mean(axis=1, keepdims=True))[len(wrong) :].std()) or 1.0

    matrix = matrix[: len(wrong)]
    terms = column_meanings(arm.recipe, features)
    if arm.recipe.reads_columns and terms:
        # A number says something only by how far it is from the usual one.
        names = [NOT_A_WORD + name for name in arm.documents.facts.column_names]
        numeric = np.flatnonzero([term in names for term in terms])
        usual = dense(trained[:, numeric].mean(axis=0)).ravel()
        grid = np.repeat(np.arange(len(wrong)), len(numeric)), np.tile(numeric, len(wrong))
        matrix = coo_array(matrix) - coo_array((np.tile(usual, len(wrong)), grid), matrix.shape)
        starts = starts + weights[:, numeric] @ usual
    cells = coo_array(matrix)
    at, places, columns, values = cells.row, cells.col, cells.col, cells.data
    sharers: dict[str, str] = {}
    if hashes(features):
        hashed = hashed_terms(arm, train)
        terms, sharers, seen = hashed.names, hashed.sharers, _filled(hashed.counts[train])
        counts = coo_array(hashed.counts[tests.rows])
        at, places, columns = counts.row, counts.col, hashed.buckets[counts.col]
        # The terms that meet in one cell share its value.
        _, cell = np.unique(at.astype(np.int64) * width + columns, return_inverse=True)
        shares = counts.data / np.bincount(cell, counts.data)[cell]
        values = dense(cells.tocsr()[at, columns]).ravel() * shares if len(at) else shares
    if terms is None:
        return None
    truth = tests.truth
    sizes = values * (weights[truth[at], columns] - weights[wrong[at], columns]) / spread
    known = list(compress(terms, seen.tolist()))
    used, places = np.unique(places, return_inverse=True)
    leads = (starts[truth] - starts[wrong]) / spread
    return SplitPulls(
        [terms[i] for i in used.tolist()], at, places, sizes, leads, known, sharers, spread
    )


class _Matcher:
    """Gives the terms of two arms one spelling, and says how each differs between the arms."""

    def __init__(self, pulls: list[SplitPulls], merges: Merging, same_buckets: bool) -> None:
        finer = pulls[merges.finer]
        self._merged = "split" if merges.finer else "merged"
        self.terms = [each.terms for each in pulls]
        self.terms[merges.finer] = merges.apply(finer.terms)
        self._known = [set(each.known) for each in pulls]
        self._forms: dict[str, dict[str, None]] = defaultdict(dict)
        if merges.heads:
            forms, wanted = [*finer.terms, *finer.known], {*self.terms[0], *self.terms[1]}
            heads = merges.apply(forms)
            self._known[merges.finer] = set(heads[len(finer.terms) :])
            for form, head in zip(forms, heads, strict=True):
                if head in wanted:
                    self._forms[head][form] = None
        self._is_recut = is_recut(len(self._known[0] & self._known[1]), *self._known)
        self._coarser = 1 - merges.finer
        self._sharers = {} if same_buckets else _more_crowded(pulls)

    def kind(self, term: str) -> str:
        first, second = (term in known for known in self._known)
        if len(self._forms.get(term, ())) > 1 and term in self._known[self._coarser]:
            return self._merged
        if first != second and self._is_recut:
            return "recut"
        if first != second:
            return "dropped" if first else "added"
        return "hashed" if term in self._sharers else "reweighted"

    def decider(self, term: str, use: Counter[str]) -> Decider:
        """`use` says how often each form is in the documents that are being explained."""
        kind = self.kind(term)
        forms = sorted(self._forms.get(term) or [term], key=lambda form: -use[form])
        if kind == "hashed":
            return Decider(kind, (term, self._sharers[term]), (term,))
        written = forms[:2] if kind == self._merged else forms[:1]
        return Decider(kind, tuple(written), tuple(forms))


@dataclass
class _Total:
    """One feature's changes of pull, added up over the disagreements."""

    net: float = 0
    squares: float = 0

    @property
    def is_steady(self) -> bool:
        return self.net > STEADY * math.sqrt(self.squares)


def _more_crowded(pulls: list[SplitPulls]) -> dict[str, str]:
    return max((each.sharers for each in pulls), key=len)


def decisions(shared: SharedTests, winner: int) -> Decisions | None:
    """None unless both arms add up weights of columns that stand for something with a name."""
    models = [
        (side.arm.fits_key, side.arm.evaluation.best) for side in (shared.first, shared.second)
    ]
    key = f"decisions-{digest(models, winner)}"
    return store.persist_record(key, Decisions | None, lambda: _decisions(shared, winner))


def _decisions(shared: SharedTests, winner: int) -> Decisions | None:
    from scipy.sparse import coo_array

    sides = shared.first, shared.second
    arms = [side.arm for side in sides]
    if not all(has_names(arm.features) or hashes(arm.features) for arm in arms):
        return None
    merges, splits = merging(*arms), examined_splits(arms[0].splits)
    same_buckets = len({getattr(arm.features.counter, "n_features", 0) for arm in arms}) == 1
    won, differs = sides[winner].right, shared.fixed | shared.broken
    wrong = np.where(shared.fixed, shared.first.predicted, shared.second.predicted)
    kinds, deciders = {}, {}
    totals: dict[tuple[str, str], _Total] = defaultdict(_Total)
    named: dict[tuple[str, str], Decider] = {}
    for split in splits:
        tests = np.flatnonzero(differs & (shared.first.splits == split))
        if not len(tests):
            continue
        tests = tests[:: math.ceil(len(tests) / MOST_DISAGREEMENTS)]
        pulls = []
        for side in sides:
            if (found := split_pulls(side.only(tests), wrong[tests], split)) is None:
                return None
            pulls.append(found)
        matcher = _Matcher(pulls, merges, same_buckets)
        terms = list(dict.fromkeys([*matcher.terms[0], *matcher.terms[1]]))
        places = {term: place for place, term in enumerate(terms)}
        tables = []
        for each, own in zip(pulls, matcher.terms, strict=True):
            columns = np.array([places[term] for term in own], dtype=np.int64)[each.places]
            shape = len(tests), len(terms)
            tables.append(coo_array((each.sizes, (each.tests, columns)), shape).tocsr())
        gains = tables[winner] - tables[1 - winner]
        finer = pulls[merges.finer]
        use = Counter(dict(zip(finer.terms, np.bincount(finer.places).tolist(), strict=True)))
        codes = np.array([KINDS.index(matcher.kind(term)) for term in terms], dtype=np.int64)
        by_kind = gains @ np.eye(len(KINDS))[codes]
        by_kind[:, KINDS.index("start")] = pulls[winner].starts - pulls[1 - winner].starts
        for place in np.flatnonzero(won[tests]).tolist():
            test, code = int(tests[place]), int(by_kind[place].argmax())
            kinds[test] = KINDS[code]
            cells = slice(*gains.indptr[place : place + 2])
            columns = gains.indices[cells]
            if len(own_kind := np.flatnonzero(codes[columns] == code)):
                strongest = columns[own_kind[gains.data[cells][own_kind].argmax()]]
                deciders[test] = matcher.decider(terms[strongest], use)
        sums = np.stack([gains.sum(axis=0), gains.power(2).sum(axis=0)], axis=1)
        for term, code, (net, squares) in zip(terms, codes.tolist(), sums.tolist(), strict=True):
            key = KINDS[code], term
            totals[key].net += net
            totals[key].squares += squares
            if key not in named and totals[key].is_steady:
                named[key] = matcher.decider(term, use)
    steady = [key for key in named if totals[key].is_steady]
    steady.sort(key=lambda key: -totals[key].net)
    strongest_of = {kind: totals[kind, term].net for kind, term in reversed(steady)}
    steady = [key for key in steady if totals[key].net >= WEAKEST * strongest_of[key[0]]]
    return (
        Decisions(kinds, deciders, [named[key] for key in steady], len(splits)) if kinds else None
    )
