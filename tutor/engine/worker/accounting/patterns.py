"""What can be seen in the answers alone, whatever the model: a collapse, a class, a word."""

from dataclasses import dataclass

import numpy as np

from tutor.engine.worker.accounting.tally import ArmTests, Mask, SharedTests, share_of
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import Ints

COLLAPSE = 1 / 3
"""Answers have collapsed if the other classes get under this part of the answers due to them."""
RISK = 0.01
"""The chance that some class or word stands out by luck."""
LEAST_SHARE, LEAST_RATIO = 0.2, 1.4
RARE = 0.01
"""What is rarer than this hardly ever reaches `LEAST_SHARE` by luck."""
FEWEST_DOCUMENTS = 5


@dataclass(frozen=True)
class Concentration:
    """A class or a word, with its share of some documents and of all the test documents."""

    name: str
    share: float
    usual: float

    @property
    def is_collapse(self) -> bool:
        return 1 - self.share < COLLAPSE * (1 - self.usual)

    @property
    def is_too_common(self) -> bool:
        return self.share >= LEAST_RATIO * self.usual


def commonest_answer(tests: ArmTests) -> Concentration:
    answer = int(np.bincount(tests.predicted).argmax())
    shares = share_of(tests.predicted == answer), share_of(tests.truth == answer)
    return Concentration(tests.classes[answer], *shares)


def _standing_out(counts: np.ndarray, size: int, usual: np.ndarray) -> Ints:
    """The places of what is too common in `size` documents for luck, the clearest first."""
    from scipy.special import bdtrc

    least = size * np.maximum(LEAST_SHARE, LEAST_RATIO * usual)
    candidates = np.flatnonzero(counts >= np.maximum(least, FEWEST_DOCUMENTS))
    chances = bdtrc(counts[candidates] - 1, size, usual[candidates])
    searched = max(len(candidates), int(np.count_nonzero(usual > RARE)))
    order = np.argsort(chances, kind="stable")
    return np.asarray(candidates[order[chances[order] * searched <= RISK]])


def crowded_class(shared: SharedTests, won: Mask) -> Concentration | None:
    """The class that holds far more of the won documents than its usual share."""
    tests = shared.first
    labels, size = tests.arm.documents.labels(), len(tests.classes)
    rows = np.unique(tests.rows[won])
    usual = np.bincount(tests.truth, minlength=size) / len(shared)
    found = _standing_out(np.bincount(labels[rows], minlength=size), len(rows), usual)
    if not len(found):
        return None
    share = share_of(tests.truth[won] == found[0])
    return Concentration(tests.classes[found[0]], share, float(usual[found[0]]))


def crowded_word(shared: SharedTests, won: Mask) -> Concentration | None:
    """The word that the won documents hold far more often than other documents of their class."""
    from tutor.engine.worker.text.terms import word_terms

    tests, arm = shared.first, shared.first.arm
    steps = chain.opening(arm.recipe.techniques)
    if not arm.reads_text or chain.is_fitted(steps):
        return None
    terms = word_terms(steps, arm.documents, arm.documents.rows)
    holds, labels = (terms.counts > 0).astype(np.float32), arm.documents.labels()
    size = len(labels)
    tested, chosen = (np.bincount(rows, minlength=size) for rows in (tests.rows, tests.rows[won]))
    distinct = np.minimum(chosen, 1)
    # Weighted to the won documents' mix of classes, so that a word does not stand in for its class.
    mix = np.bincount(labels, distinct) / np.maximum(np.bincount(labels, tested), 1)
    expected = np.clip(holds.T @ (tested * mix[labels]) / max(distinct.sum(), 1), 0, 1)
    found = _standing_out((holds.T @ distinct).astype(np.int64), int(distinct.sum()), expected)
    if not len(found):
        return None
    words = terms.names(found)
    ours, theirs = (set(side.arm.features.names or []) for side in (tests, shared.second))
    # A word that only one arm has a column for says more than its companions do.
    place = next((i for i, word in enumerate(words) if (word in ours) != (word in theirs)), 0)
    column = holds[:, [found[place]]].toarray().ravel() > 0
    shares = share_of(column[tests.rows[won]]), share_of(column[tests.rows])
    if shares[0] < LEAST_RATIO * shares[1]:
        return None
    return Concentration(words[place], *shares)


def unmet_share(arm: ArmRun) -> float:
    """In the first split, the share of the test documents' tokens that training never showed."""
    train, test = arm.splits[0]
    stream = chain.token_stream(arm.recipe.techniques, arm.documents, train)
    counts = stream.counts(test)
    return float(counts[stream.counts(train) == 0].sum() / max(counts.sum(), 1))
