from typing import Any, Literal

from tutor import Model, TrainingText, hookimpl

from ._checks import check_c
from ._tries import balancing


def logreg(
    C: float = 1.0,
    max_iter: int = 1000,
    class_weight: Literal["balanced"] | None = None,
) -> Any:
    """Logistic regression: learn a weight for each column, and add them up.

    A document's score for a class is the sum of its cells times their weights. A penalty on large
    weights, called regularisation, keeps the model from relying on words that it saw only once
    or twice. Try several strengths at once with logreg(C=[0.1, 1, 10]).

    Trained on the counts of "good good fun" (pos) and "dull fun" (neg), it weighs good +0.63,
    dull -0.31 and fun 0, starting from -0.47. So "good" adds up to +0.16, above 0: pos.

    C: the smaller it is, the stronger the penalty
    max_iter: the most steps that the search for the weights may take
    class_weight: "balanced" makes a rare class count as much as a common one
    """
    from sklearn.linear_model import LogisticRegression

    check_c(C)
    model = LogisticRegression(solver="lbfgs", max_iter=max_iter, class_weight=class_weight)
    # scikit-learn 1.10 replaces C by its inverse, alpha.
    return model.set_params(**({"alpha": 1 / C} if hasattr(model, "alpha") else {"C": C}))


def _usual(**options: Any) -> Any:
    """A person writes alpha=100, and not alpha=100.0."""
    model = logreg(**options)
    alpha = getattr(model, "alpha", 1.0)
    return model.set_params(alpha=int(alpha)) if alpha > 1 and alpha.is_integer() else model


def _tries(data: TrainingText) -> list[dict[str, object]]:
    return [{"C": 10}, *balancing(data), {"C": 100}, {"C": 0.3}]


@hookimpl
def register_models() -> list[Model]:
    return [Model(logreg, ignores_empty_columns=True, usual=_usual, tries=_tries, tried_early=True)]
