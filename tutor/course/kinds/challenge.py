"""The challenge: try pipelines on a development set, commit to one, and predict its test score."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from tutor.course.kinds.base import (
    Answer,
    QuestionKind,
    UnfitExperimentError,
    arm_titles,
    bars_of,
)
from tutor.course.kinds.comparisons import SCORE_ACCOUNTS
from tutor.course.kinds.typed import Number
from tutor.course.pages import Challenge, Form, Mark, Trial
from tutor.course.template import value_of, verbatim
from tutor.engine.model.figures import Figure
from tutor.engine.model.records import Arm, Data, Experiment, Job, Result
from tutor.engine.model.syntax import format_pipeline, parse_pipeline
from tutor.errors import TutorError

HELD_OUT = 0.2
"""The share of the data for the development set, and for the test set, if the author names none."""
_VERDICTS: dict[str, tuple[Mark, str]] = {
    "b": ("right", "Your pipeline beat A's {}."),
    "too_close": ("fair", "Your score and A's {} are too close to call."),
    "a": ("wrong", "Your pipeline fell behind A's {}."),
}


class PipelineChallenge(QuestionKind, frozen=True, tag="challenge"):
    """Arm a has the score to beat, and arm b is the pipeline that the learner commits to."""

    can_vary = False
    open_ended = True
    data_fields = ("dev_data",)
    dev_data: Data | None = None
    tolerance: float = 0.02
    example: str = ""
    """A pipeline that beats arm a."""

    def completed(self, experiment: Experiment) -> Experiment:
        data = experiment.data
        if self.dev_data or not data.name:
            return experiment
        if experiment.test_data:
            message = "A challenge that has `test_data` needs `dev_data` too. Or give neither."
            raise UnfitExperimentError(message, "test_data")
        start, end = data.part or (0, 1)
        size = HELD_OUT * (end - start)
        return replace(
            experiment,
            data=replace(data, part=(start, round(end - 2 * size, 9))),
            test_data=replace(data, part=(round(end - size, 9), end), sample=None),
        )

    def check(self, experiment: Experiment) -> None:
        super().check(experiment)
        if experiment.test_data in (None, self.dev_data) or not self.development_data(experiment):
            message = "A challenge needs `test_data`, apart from its `dev_data`."
            raise UnfitExperimentError(message, "dev_data")

    def proof_probes(self, experiment: Experiment) -> tuple[str, ...]:
        return ("score_verdict", "a.score", "b.score") if self.example else ()

    def faults(self, experiment: Experiment, result: Result) -> Iterator[UnfitExperimentError]:
        if self.example and result.value("score_verdict") != "b":
            scores = f"{result.text('b.score')} against {result.text('a.score')}"
            message = f"The example does not beat A by more than chance: {scores}."
            yield UnfitExperimentError(message, "example")

    def starting(self, experiment: Experiment) -> Experiment:
        return replace(experiment, arms=experiment.arms[:1])

    def development_data(self, experiment: Experiment) -> Data | None:
        test = experiment.test_data
        if self.dev_data or test is None or test.part is None:
            return self.dev_data
        start, end = test.part
        return replace(test, part=(round(2 * start - end, 9), start))

    def target(self, experiment: Experiment) -> str:
        return f"The score to beat is {{{self._on_dev('a', experiment)}}} on the development set."

    def first_tries(self, experiment: Experiment) -> tuple[str, ...]:
        return (experiment.arms[0].pipeline,)

    def tidied(self, work: str) -> str:
        return format_pipeline(parse_pipeline(work))

    def trial(self, experiment: Experiment, work: str) -> Job:
        """The job that scores a pipeline without touching the test set."""
        dev = self.development_data(experiment)
        return Job(replace(experiment, arms=(Arm(work),), test_data=dev), ("a.score",))

    def tried(self, work: str, result: Result) -> Trial:
        return Trial(work, result.value("a.score"), result.text("a.score"))

    def chosen(self, work: str, trials: Iterable[Trial]) -> str:
        if work and self.tidied(work) in [trial.pipeline for trial in trials]:
            return self.tidied(work)
        raise TutorError("Commit to a pipeline that you have tried on the development set.")

    def committed(self, experiment: Experiment, work: str) -> Experiment:
        start = experiment.arms[0]
        if self.example and not work:
            return replace(experiment, arms=(start, Arm(self.example, "example")))
        return replace(experiment, arms=(start, Arm(work or start.pipeline, "yours")))

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        on_dev = (self._on_dev(arm, experiment) for arm in "ab")
        return ("score_verdict", "a.score", "b.score", *on_dev)

    def giveaways(self, experiment: Experiment) -> list[tuple[str, ...]]:
        return [("a.score",)]

    def form(self, experiment: Experiment) -> Form:
        return Challenge(experiment.arms[0].pipeline, self._number().form(experiment).prompt)

    def read(self, text: str, experiment: Experiment) -> Answer:
        return self._number().read(text, experiment)

    def recall(self, key: str, experiment: Experiment) -> Answer:
        return self._number().recall(key, experiment)

    def outcome(self, experiment: Experiment, result: Result) -> Answer:
        return Answer(result.value("score_verdict"), value_of("b.score", result).text)

    def grade(self, key: str, experiment: Experiment, result: Result) -> tuple[Mark, str]:
        mark, verdict = _VERDICTS[result.value("score_verdict")]
        has_missed = self.forecast(key, experiment, result) == "wrong"
        forecast = "Your forecast missed." if has_missed else "Your forecast held."
        return mark, f"{verdict.format(result.text('a.score'))} {forecast}"

    def forecast(self, key: str, experiment: Experiment, result: Result) -> Mark:
        return self._number().grade(key, experiment, result)[0]

    def tell(self, outcome: Answer, result: Result) -> str:
        return f"B scores {outcome.words} on the test set."

    def choices(self, experiment: Experiment) -> dict[str, str]:
        return SCORE_ACCOUNTS

    def account(self, experiment: Experiment, outcome: str) -> str:
        text = SCORE_ACCOUNTS.get(outcome, "") + " {account}"
        if self.example and outcome != "b":
            text += f" One pipeline that beats A is {verbatim(self.example)}."
        return text

    def figures(self, experiment: Experiment, result: Result) -> tuple[Figure, ...]:
        bars = []
        for arm, label in arm_titles(experiment).items():
            bars += [
                (f"{label}, development", self._on_dev(arm, experiment)),
                (f"{label}, test", f"{arm}.score"),
            ]
        return (bars_of(bars, result),)

    def _number(self) -> Number:
        return Number("b.score", self.tolerance, bounds=(0, 1))

    def _on_dev(self, arm: str, experiment: Experiment) -> str:
        dev = msgspec.to_builtins(self.development_data(experiment))
        return f"vary(test_data={dev!r}).{arm}.score"
