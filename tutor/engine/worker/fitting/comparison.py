"""The verdict between two scored arms, and the test that it rests on."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from tutor.engine.worker.fitting.answers import Answers
from tutor.engine.worker.fitting.choosing import allow_for_choosing
from tutor.engine.worker.fitting.intervals import (
    RISK,
    Design,
    Interval,
    Tested,
    bootstrap_interval,
    checked_interval,
    delong_interval,
    t_interval,
    winner,
)
from tutor.engine.worker.fitting.splitting import per_split

if TYPE_CHECKING:
    from tutor.engine.worker.fitting.evaluation import FittableArm

T_TEST, BOOTSTRAP = "corrected paired t-test", "paired bootstrap"
PERMUTATION, NESTED = "paired permutation test", "nested cross-validation"
DELONG, DELONG_CHECK = "DeLong test", "corrected paired t-test and DeLong test"


@dataclass(frozen=True)
class Comparison:
    differences: list[float]
    """B - A, on each split."""
    interval: Interval
    test: str
    """The usual test, or the check that widened its interval."""
    risk: float = RISK

    @property
    def gap(self) -> float:
        return float(np.mean(self.differences))

    @property
    def verdict(self) -> Literal["a", "b", "too_close"]:
        ahead = winner(self.interval)
        if ahead is None:
            return "too_close"
        return "a" if ahead == 0 else "b"


def tested(arm: "FittableArm", answers: Answers) -> Tested:
    labels, given = arm.documents.labels(), arm.scorer.judged(answers)
    places = per_split(arm.splits)
    return [(labels[test], given[at]) for (_, test), at in zip(arm.splits, places, strict=True)]


def design_of(arm: "FittableArm") -> Design:
    scorer = arm.scorer
    check = delong_interval if scorer.metric == "roc_auc" else None
    usual = t_interval if len(arm.splits) > 1 else check or bootstrap_interval
    return Design(usual, arm.splits, scorer.metric, arm.experiment.seed, scorer.positive, check)


def sizes_to_allow_for(a: "FittableArm", b: "FittableArm") -> list[int]:
    """How many chances of a lucky point each arm had. The same grid in both favours neither."""
    if [point.params for point in a.points] == [point.params for point in b.points]:
        return [1, 1]
    return [a.points_tested, b.points_tested]


def judge(a: "FittableArm", b: "FittableArm", risk: float = RISK) -> Comparison:
    """Compares two arms that were tested on the same documents."""
    from tutor.engine.worker.fitting.evaluation import nested_answers

    design = design_of(a)
    names = {t_interval: T_TEST, bootstrap_interval: BOOTSTRAP, delong_interval: DELONG}
    test = names[design.usual]
    first, second = (tested(arm, arm.evaluation.answers) for arm in (a, b))
    checked = checked_interval(design, first, second, risk)
    low, high = allow_for_choosing(
        checked,
        design,
        (first, second),
        sizes_to_allow_for(a, b),
        lambda: [tested(arm, nested_answers(arm)) for arm in (a, b)],
    )
    if (low, high) != checked:
        test = NESTED
    elif checked != design.usual(design, first, second, risk):
        test = DELONG_CHECK if design.check else PERMUTATION
    differences = np.subtract(b.evaluation.scores, a.evaluation.scores).tolist()
    return Comparison(differences, (float(low), float(high)), test, risk)
