from typing import Any

from tutor import Model, hookimpl

from ._checks import check_alpha


def categorical_nb(
    alpha: float = 1.0, fit_prior: bool = True, min_categories: int | None = None
) -> Any:
    """Naive Bayes for categories, such as age brackets.

    For each column it counts how often each category occurs in each class, so it can follow a
    distribution of any shape. It does not know that bin 3 lies next to bin 4. Use it after
    `bins`, as in bins(columns=("age",), width=10) | categorical_nb.

    Say one class has the bins 0, 0, 1 and another has 1, 1, 2. Then bin 1 has probability
    (1+1)/(3+3) in the first and (2+1)/(3+3) in the second, so it goes to the second.

    alpha: the smoothing, added to every count; 0 is none at all
    fit_prior: start from each class's share of the documents; False starts them level
    min_categories: leave room for this many categories in each column, even if unseen
    """
    from ._categorical import CheckedCategoricalNB

    check_alpha(alpha)
    return CheckedCategoricalNB(
        alpha=alpha, force_alpha=True, fit_prior=fit_prior, min_categories=min_categories
    )


def _usual(**options: Any) -> Any:
    from sklearn.naive_bayes import CategoricalNB

    return CategoricalNB(**options)


@hookimpl
def register_models() -> list[Model]:
    # It is for numeric columns, which a search does not read.
    return [Model(categorical_nb, dense=True, usual=_usual, tries=())]
