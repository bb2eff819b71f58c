from typing import Any, Literal

from tutor import Model, TrainingText, hookimpl


def forest(
    n_estimators: int = 100,
    max_depth: int | None = None,
    min_samples_leaf: int = 1,
    max_features: Literal["sqrt", "log2"] | int | float | None = "sqrt",
    class_weight: Literal["balanced"] | None = None,
    random_state: int | None = None,
) -> Any:
    """Random forest: let many decision trees vote.

    A tree asks a chain of questions such as "is this cell above 0.5?". Each tree sees a random
    sample of the documents and of the columns, so their mistakes differ and tend to cancel. It
    can learn combinations of words, but is slow on wide matrices: try forest(n_estimators=20).

    Train on ten copies each of "good" and "not bad" (pos), and "bad" and "not good" (neg). No
    weight for each word can fit all four. A forest does: it asks about "not", then about "good".

    n_estimators: the number of trees
    max_depth: the most questions in a chain; None sets no limit
    min_samples_leaf: the fewest training documents at the end of a chain
    max_features: how many columns each question may choose from; a decimal is a share
    class_weight: "balanced" makes a rare class count as much as a common one
    random_state: the seed of the random samples; None uses the experiment's
    """
    from sklearn.ensemble import RandomForestClassifier

    if n_estimators < 1:
        raise ValueError(f"n_estimators={n_estimators} leaves no tree to vote. Use 1 or more.")
    return RandomForestClassifier(
        n_estimators=n_estimators,
        max_depth=max_depth,
        min_samples_leaf=min_samples_leaf,
        max_features=max_features,
        class_weight=class_weight,
        random_state=random_state,
    )


def _tries(data: TrainingText) -> list[dict[str, object]]:
    """It is too slow to try on much text."""
    return [{}] if data.characters <= 200_000 else []


@hookimpl
def register_models() -> list[Model]:
    return [Model(forest, tries=_tries)]
