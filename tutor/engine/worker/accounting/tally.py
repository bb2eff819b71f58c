"""Lines up the stored predictions of two arms, document by document."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutor.engine.worker.fitting.noise import distinct_tests
from tutor.engine.worker.run import ArmRun, are_paired, score_arms
from tutor.engine.worker.text.documents import Ints

Mask = NDArray[np.bool_]

MOST_RELABELLED = 0.05
"""If more of the shared documents have different labels, the arms have different tasks."""


@dataclass(frozen=True)
class ArmTests:
    """Some tests of one arm. A test is one document in one split."""

    arm: ArmRun
    rows: Ints
    splits: Ints
    predicted: Ints

    @property
    def truth(self) -> Ints:
        return self.arm.documents.labels()[self.rows]

    @property
    def right(self) -> Mask:
        return np.asarray(self.predicted == self.truth)

    @property
    def classes(self) -> list[str]:
        return self.arm.documents.facts.classes

    def only(self, chosen: Any) -> "ArmTests":
        return ArmTests(self.arm, self.rows[chosen], self.splits[chosen], self.predicted[chosen])


def tests_of(arm: ArmRun) -> ArmTests:
    parts = [test for _, test in arm.splits]
    splits = np.repeat(np.arange(len(parts)), [*map(len, parts)])
    return ArmTests(arm, np.concatenate(parts), splits, arm.evaluation.predicted.astype(np.int64))


@dataclass(frozen=True)
class SharedTests:
    """The tests that two arms share, in the same order."""

    first: ArmTests
    second: ArmTests
    is_paired: bool

    def __len__(self) -> int:
        return len(self.first.rows)

    @property
    def fixed(self) -> Mask:
        """The tests that the first arm failed and the second passed."""
        return self.second.right & ~self.first.right

    @property
    def broken(self) -> Mask:
        return self.first.right & ~self.second.right

    @property
    def documents(self) -> int:
        """How many were tested. Arms that are not paired share only one test of each."""
        return distinct_tests(self.first.arm) if self.is_paired else len(self)

    @property
    def has_repeats(self) -> bool:
        """Whether some document was tested in more than one split."""
        return self.documents < len(self)

    def gains(self) -> Ints:
        """For each row of the first arm, how many more of its tests the second arm passed."""
        rows, size = self.first.rows, len(self.first.arm.documents)
        fixed, broken = (np.bincount(rows[m], minlength=size) for m in (self.fixed, self.broken))
        return fixed - broken

    def counts(self) -> tuple[int, int]:
        """How many distinct documents were fixed, and how many broken."""
        gains = self.gains()
        return int(np.count_nonzero(gains > 0)), int(np.count_nonzero(gains < 0))


def share_of(chosen: Mask) -> float:
    """The share that is true, or 0 if there are none at all."""
    return float(chosen.mean()) if len(chosen) else 0.0


def tally(a: ArmRun, b: ArmRun) -> SharedTests:
    """Arms with different splits share the documents that both tested, each at its first test."""
    score_arms([a, b])
    first, second = tests_of(a), tests_of(b)
    if are_paired(a, b):
        return SharedTests(first, second, is_paired=True)
    by_row = a.documents.key == b.documents.key
    ours, theirs = _first_tests(first, by_row), _first_tests(second, by_row)
    shared = [key for key in ours if key in theirs]
    first = first.only(np.array([ours[key] for key in shared], dtype=np.int64))
    second = second.only(np.array([theirs[key] for key in shared], dtype=np.int64))
    agree = np.array(first.classes)[first.truth] == np.array(second.classes)[second.truth]
    if share_of(~agree) > MOST_RELABELLED:
        agree[:] = False
    return SharedTests(first.only(agree), second.only(agree), is_paired=False)


def _first_tests(tests: ArmTests, by_row: bool) -> dict[int | str, int]:
    """The place of each document's first test, under the document's row or else its text."""
    places: dict[int | str, int] = {}
    for place, row in enumerate(tests.rows.tolist()):
        places.setdefault(row if by_row else tests.arm.documents.texts[row], place)
    places.pop("", None)
    return places
