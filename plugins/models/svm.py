from typing import Any, Literal

from tutor import Model, TrainingText, hookimpl

from ._checks import check_c
from ._tries import balancing


def svm(
    C: float = 1.0,
    max_iter: int = 1000,
    class_weight: Literal["balanced"] | None = None,
    random_state: int | None = None,
) -> Any:
    """Linear support vector machine: part the classes by the widest margin.

    Like `logreg` it learns a weight for each column, but only the documents near the border or on
    its wrong side shape the weights, and it gives no probabilities. It suits `tfidf` well; on raw
    counts, try svm(C=0.01). This is scikit-learn's LinearSVC.

    Trained on the counts of "good good fun" (pos) and "dull fun" (neg), it weighs good +0.59,
    dull -0.45 and fun -0.16, starting from -0.16. So "good" adds up to +0.43, above 0: pos.

    C: the smaller it is, the wider the margin and the more training mistakes it allows
    max_iter: the most steps that the search for the weights may take
    class_weight: "balanced" makes a rare class count as much as a common one
    random_state: the seed of the order in which it visits documents; None uses the experiment's
    """
    from sklearn.svm import LinearSVC

    check_c(C)
    return LinearSVC(C=C, max_iter=max_iter, class_weight=class_weight, random_state=random_state)


def _tries(data: TrainingText) -> list[dict[str, object]]:
    return [{}, {"C": 0.3}, *balancing(data), {"C": 0.1}, {"C": 3}, {"C": 0.01}]


@hookimpl
def register_models() -> list[Model]:
    # Empty columns do matter here: LinearSVC picks its solver by the matrix's shape.
    return [Model(svm, tries=_tries, tried_early=True)]
