"""A pipeline's refusal to make a matrix, as an outcome that a learner can predict."""

from tutor import ArmView, Lines, Probe, TutorError, Value, hookimpl, yes_no


def _refusal(arm: ArmView) -> str:
    # Bad data and bad options stay errors: only the fitting may be refused.
    _ = arm.counter, arm.documents
    try:
        _ = arm.matrix
    except TutorError as error:
        return str(error)
    return ""


def vectorizes(arm: ArmView) -> Value:
    """`yes` if the pipeline makes a matrix of the data, and `no` if it stops with an error."""
    return yes_no(not _refusal(arm))


def refusal(arm: ArmView) -> Lines:
    """The error with which the pipeline stops, or else the shape of its matrix."""
    if message := _refusal(arm):
        return Lines((("error", message),))
    return Lines((("matrix", "{:,} x {:,}".format(*arm.matrix.shape)),))


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(vectorizes, "features"),
        Probe(refusal, "features"),
    ]
