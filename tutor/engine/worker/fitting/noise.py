"""How far a figure could move by the luck of which documents were tested: half a 95% interval.

It is rough and costs no fit. It keeps a question from marking luck, and gives no verdict.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from tutor.engine.worker.fitting.evaluation import FittableArm

STANDARD_ERRORS = 1.96


def distinct_tests(arm: "FittableArm") -> int:
    """A document that several splits test is still one document."""
    tests = np.concatenate([test for _, test in arm.splits])
    return int(np.count_nonzero(np.bincount(tests)))


def share_noise(arm: "FittableArm", share: float, documents: int) -> float:
    """The noise of a share of so many documents, by Agresti and Coull's interval."""
    if arm.experiment.data.texts:
        # Texts that are written out are a worked example, and not a sample.
        return 0
    adjusted = (share * documents + 2) / (documents + 4)
    return STANDARD_ERRORS * float(np.sqrt(adjusted * (1 - adjusted) / (documents + 4)))


def split_noise(arm: "FittableArm", values: ArrayLike) -> float:
    """The noise of the mean of a value for each split."""
    each = np.asarray(values)
    if len(each) < 2 or arm.experiment.data.texts:
        return 0
    return STANDARD_ERRORS * float(each.std(ddof=1) / np.sqrt(len(each)))


def score_noise(arm: "FittableArm") -> float:
    return scores_noise(arm, arm.evaluation.scores)


def scores_noise(arm: "FittableArm", scores: ArrayLike) -> float:
    """The noise of the mean of any score that was taken on each of the arm's test parts."""
    mean = float(np.mean(np.asarray(scores)))
    return max(share_noise(arm, mean, distinct_tests(arm)), split_noise(arm, scores))


def paired_noise(a: "FittableArm", b: "FittableArm") -> float:
    """The noise of the gap between arms with the same tests. It comes from where they disagree."""
    if a.experiment.data.texts:
        return 0
    differing = np.mean(a.evaluation.predicted != b.evaluation.predicted)
    by_document = STANDARD_ERRORS * float(np.sqrt(differing / distinct_tests(a)))
    return max(by_document, split_noise(a, np.subtract(b.evaluation.scores, a.evaluation.scores)))


def level_points(arm: "FittableArm", table: ArrayLike, best: int) -> list[int]:
    """The rows of a grid's table that cannot be told from the best, and the best itself."""
    rows = np.asarray(table)
    if rows.shape[1] == 1:
        margins = [share_noise(arm, float(rows[best, 0]), distinct_tests(arm))] * len(rows)
    else:
        margins = [split_noise(arm, rows[best] - row) for row in rows]
    behind = rows[best].mean() - rows.mean(axis=1)
    return [index for index, margin in enumerate(margins) if behind[index] <= margin + 1e-12]
