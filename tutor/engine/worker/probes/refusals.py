"""A pipeline's refusal to make a matrix, as an outcome that a learner can predict."""

from tutor.engine.model.figures import Lines
from tutor.engine.model.records import Value
from tutor.engine.worker.probes import probe
from tutor.engine.worker.probes._values import yes_no
from tutor.engine.worker.run import ArmRun
from tutor.errors import TutorError


def _refusal(arm: ArmRun) -> str:
    # Bad data and bad options stay errors: only the fitting may be refused.
    arm.check()
    arm.whole  # noqa: B018
    try:
        arm.features  # noqa: B018
    except TutorError as error:
        return str(error)
    return ""


@probe
def vectorizes(arm: ArmRun) -> Value:
    """`yes` if the pipeline makes a matrix of the data, and `no` if it stops with an error."""
    return yes_no(not _refusal(arm))


@probe
def refusal(arm: ArmRun) -> Lines:
    """The error with which the pipeline stops, or else the shape of its matrix."""
    if message := _refusal(arm):
        return Lines((("error", message),))
    return Lines((("matrix", "{:,} x {:,}".format(*arm.features.matrix.shape)),))
