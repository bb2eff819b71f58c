"""Checks of the options that several models share."""


def check_c(C: float) -> None:
    if C <= 0:
        raise ValueError(
            f"C={C} must be above 0. A small C, such as 0.01, holds the weights near zero, "
            "and a large one, such as 100, lets them follow the training part."
        )


def check_alpha(alpha: float) -> None:
    if alpha < 0:
        raise ValueError(
            f"alpha={alpha} is added to every count, so it cannot be negative. "
            "Use 0 for no smoothing."
        )
