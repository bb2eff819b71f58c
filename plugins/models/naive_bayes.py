from typing import Any

from tutor import Model, hookimpl

from ._checks import check_alpha


def naive_bayes(alpha: float = 1.0, fit_prior: bool = True) -> Any:
    """Multinomial naive Bayes: pick the class most likely to use these words.

    It multiplies each word's probability in a class, as if the words were independent. A word
    never seen in a class would make that product zero, so alpha is added to every count first.
    With naive_bayes(alpha=0), one such word rules the class out. No cell may be negative.

    Train on "good good fun" (pos) and "dull fun" (neg), three words in all. Then "good" has
    probability (2+1)/(3+3) in pos and (0+1)/(2+3) in neg, so it is pos by 0.5 to 0.2.

    alpha: the smoothing, added to every count; 0 is none at all
    fit_prior: start from each class's share of the documents; False starts them level
    """
    from sklearn.naive_bayes import MultinomialNB

    check_alpha(alpha)
    return MultinomialNB(alpha=alpha, force_alpha=True, fit_prior=fit_prior)


@hookimpl
def register_models() -> list[Model]:
    return [
        Model(
            naive_bayes,
            tries=[{}, {"alpha": 0.3}, {"alpha": 0.1}, {"alpha": 0.01}, {"fit_prior": False}],
            tried_early=True,
        )
    ]
