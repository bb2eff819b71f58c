from typing import Any

from tutor import Model, hookimpl


def complement_nb(alpha: float = 1.0, norm: bool = False) -> Any:
    """Complement naive Bayes: pick the class whose rivals fit worst.

    For each class, it counts the words of all the other classes together. A word that is rare
    there pulls towards the class. A small class is then judged from plenty of text, so this often
    beats `naive_bayes` when the classes differ in size. Unlike it, this ignores how many
    documents each class has. No cell may be negative.

    Train on "good good fun" (pos) and "dull fun" (neg). Outside pos, "good" has probability
    (0+1)/(2+3), and outside neg (2+1)/(3+3). It is rarer outside pos, by 0.2 to 0.5, so it is pos.

    alpha: the smoothing, added to every count
    norm: scale each class's weights so that they add up to 1
    """
    from sklearn.naive_bayes import ComplementNB

    if alpha <= 0:
        raise ValueError(
            f"alpha={alpha} must be above 0. Without smoothing, a word that only one class uses "
            "would get an infinite weight. For little smoothing, try 0.01."
        )
    return ComplementNB(alpha=alpha, norm=norm)


@hookimpl
def register_models() -> list[Model]:
    return [Model(complement_nb, tries=[{}, {"alpha": 0.3}, {"alpha": 0.1}])]
