from typing import Any

from tutor import Model, hookimpl


def gaussian_nb(var_smoothing: float = 1e-9) -> Any:
    """Naive Bayes for measurements: fit a bell curve to each column.

    It keeps only a mean and a variance for each column in each class, so it needs no bins and
    little data. It suffers when a column is far from bell-shaped, such as one that is nearly
    always zero. Use it after `numbers` or `lsa`, as in numbers(columns=("age",)) | gaussian_nb.

    Ages 20 and 30 in one class make a curve at 25 with spread 5; ages 40 and 60 in another make
    one at 50 with spread 10. Age 35 is nearer the first, but the wider curve is higher there.

    var_smoothing: the share of the largest variance that is added to every variance
    """
    from sklearn.naive_bayes import GaussianNB

    if var_smoothing < 0:
        raise ValueError(f"var_smoothing={var_smoothing} widens the curves, so it is 0 or more.")
    return GaussianNB(var_smoothing=var_smoothing)


@hookimpl
def register_models() -> list[Model]:
    # It is for numeric columns, which a search does not read.
    return [Model(gaussian_nb, dense=True, tries=())]
