"""An arm with a second test set, which had no say in choosing its options."""

from msgspec.structs import replace

from tutor.engine.worker.run import ArmRun, Run
from tutor.errors import TutorError


def on_part(arm: ArmRun, part: tuple[float, float]) -> ArmRun:
    """The arm, with another part of the data that `test_data` names as its test set."""
    if (chosen_on := arm.run.experiment.test_data) is None or chosen_on.part is None:
        raise TutorError("A retest needs test_data with a part, to serve as the development set.")
    for used in (arm.experiment.data, chosen_on):
        start, end = used.part or (0, 1)
        if used.name == chosen_on.name and start < part[1] and part[0] < end:
            raise TutorError(f"The part {part} overlaps {(start, end)}, which is already in use.")
    experiment = replace(arm.run.experiment, test_data=replace(chosen_on, part=part, sample=None))
    return Run(experiment, arm.run.manifest).arms[arm.index]
