"""The conformance kit's checks of a probe: is what it declares true?"""

from collections.abc import Callable

from msgspec.structs import replace

from tutor.engine.model.manifest import ProbeInfo
from tutor.engine.model.records import Data, Experiment, Job, Result
from tutor.engine.model.syntax import Step
from tutor.errors import TutorError

SEEDS = 4


class ProbeChecks:
    """Each check gives a remark, or raises a TutorError that says what is wrong."""

    def __init__(
        self, info: ProbeInfo, example: Callable[[], Job | None], run: Callable[[Job], Result]
    ) -> None:
        self._info, self._make_example, self._run = info, example, run

    def checks(self) -> dict[str, Callable[[], str]]:
        return {
            "deterministic": lambda: self._conforms("deterministic"),
            "needs": lambda: self._conforms("needs"),
            "seed": self._seed,
            "unit": self._unit,
        }

    def _example(self) -> tuple[Experiment, str]:
        job = self._make_example()
        assert job is not None
        return job.experiment, job.probes[0]

    def _conforms(self, check: str) -> str:
        experiment, probe = self._example()
        call = str(Step("probe_conforms", {}, (probe, check)))
        # The probe itself is asked too, which puts its code in the job's cache key.
        return self._run(Job(experiment, (call, probe))).text(call)

    def _seed(self) -> str:
        if self._info.seed:
            return ""
        experiment, probe = self._example()
        # A sample is drawn with the seed, so a fixed part of the same size takes its place.
        whole = Data(experiment.data.name)
        size = self._run(Job(Experiment(whole), ("size",))).value("size")
        data = replace(whole, part=(0, min(1, (experiment.data.sample or size) / size)))
        jobs = (Job(replace(experiment, data=data, seed=seed), (probe,)) for seed in range(SEEDS))
        first, *others = (self._run(job).answers[probe] for job in jobs)
        if any(answer != first for answer in others):
            raise TutorError(
                f"{self._info.name} declares seed=False, but gave another answer with another "
                "seed. Remove seed=False."
            )
        return ""

    def _unit(self) -> str:
        name, unit = self._info.name, self._info.unit
        if not unit:
            return ""
        if self._info.gives == "figure":
            raise TutorError(f"{name} gives a figure, which has no unit. Remove the unit.")
        experiment, probe = self._example()
        result = self._run(Job(experiment, (probe,)))
        if not _fits(result.value(probe), result.text(probe), unit):
            raise TutorError(
                f'{name} declares unit="{unit}", but gave {result.value(probe)!r:.40}. '
                "A count is a whole number, a fraction is from 0 to 1, and a percentage is made "
                "with tutor.percent."
            )
        return ""


def _fits(value: object, text: str, unit: str) -> bool:
    if not isinstance(value, int | float):
        return value is None
    if unit == "count":
        return value >= 0 and float(value).is_integer()
    if unit == "fraction":
        return 0 <= value <= 1
    return text.endswith("%")
