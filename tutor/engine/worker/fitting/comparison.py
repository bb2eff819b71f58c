"""The verdict between two scored arms, and the test that it rests on."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from tutor.engine.worker.fitting.choosing import allow_for_choosing
from tutor.engine.worker.fitting.intervals import (
    RISK,
    Design,
    Interval,
    Tested,
    bootstrap_interval,
    checked_interval,
    t_interval,
    winner,
)
from tutor.engine.worker.fitting.scoring import Labels

if TYPE_CHECKING:
    from tutor.engine.worker.fitting.evaluation import FittableArm

T_TEST, BOOTSTRAP = "corrected paired t-test", "paired bootstrap"
PERMUTATION, NESTED = "paired permutation test", "nested cross-validation"


@dataclass(frozen=True)
class Comparison:
    differences: list[float]
    """B - A, on each split."""
    interval: Interval
    test: str
    """The usual test, or the check that widened its interval."""

    @property
    def gap(self) -> float:
        return float(np.mean(self.differences))

    @property
    def verdict(self) -> Literal["a", "b", "too_close"]:
        ahead = winner(self.interval)
        if ahead is None:
            return "too_close"
        return "a" if ahead == 0 else "b"


def _tested(arm: "FittableArm", predicted: Labels) -> Tested:
    truth = [arm.documents.labels()[test] for _, test in arm.splits]
    ends = np.cumsum([*map(len, truth)])
    return list(zip(truth, np.split(predicted, ends[:-1]), strict=True))


def sizes_to_allow_for(a: "FittableArm", b: "FittableArm") -> list[int]:
    """How many chances of a lucky point each arm had. The same grid in both favours neither."""
    if [point.params for point in a.points] == [point.params for point in b.points]:
        return [1, 1]
    return [a.points_tested, b.points_tested]


def judge(a: "FittableArm", b: "FittableArm") -> Comparison:
    """Compares two arms that were tested on the same documents."""
    from tutor.engine.worker.fitting.evaluation import nested_predictions

    usual, test = (t_interval, T_TEST) if len(a.splits) > 1 else (bootstrap_interval, BOOTSTRAP)
    design = Design(usual, a.splits, a.experiment.metric, a.experiment.seed)
    first, second = (_tested(arm, arm.evaluation.predicted) for arm in (a, b))
    checked = checked_interval(design, first, second)
    low, high = allow_for_choosing(
        checked,
        design,
        (first, second),
        sizes_to_allow_for(a, b),
        lambda: [_tested(arm, nested_predictions(arm)) for arm in (a, b)],
    )
    if (low, high) != checked:
        test = NESTED
    elif checked != usual(design, first, second, RISK):
        test = PERMUTATION
    differences = np.subtract(b.evaluation.scores, a.evaluation.scores).tolist()
    return Comparison(differences, (float(low), float(high)), test)
