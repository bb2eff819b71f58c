"""The challenge: try pipelines on a development set, commit to one, and predict its test score."""

from collections.abc import Iterable

import msgspec
from msgspec import structs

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
from tutor.course.template import value_of
from tutor.engine.model.figures import Figure
from tutor.engine.model.records import Arm, Data, Experiment, Job, Result
from tutor.engine.model.syntax import format_pipeline, parse_pipeline
from tutor.errors import TutorError


class PipelineChallenge(QuestionKind, frozen=True, tag="challenge"):
    """Arm a is where the learner starts, and arm b is the pipeline that they commit to."""

    can_vary = False
    open_ended = True
    data_fields = ("dev_data",)
    dev_data: Data
    tolerance: float = 0.02

    def check(self, experiment: Experiment) -> None:
        super().check(experiment)
        if experiment.test_data in (None, self.dev_data):
            message = "A challenge needs `test_data`, apart from its `dev_data`."
            raise UnfitExperimentError(message, "dev_data")

    def starting(self, experiment: Experiment) -> Experiment:
        return structs.replace(experiment, arms=experiment.arms[:1])

    def development_data(self) -> Data:
        return self.dev_data

    def first_pipelines(self, experiment: Experiment) -> tuple[str, ...]:
        return (experiment.arms[0].pipeline,)

    def chosen(self, pipeline: str, trials: Iterable[Trial]) -> str:
        tried = [trial.pipeline for trial in trials]
        if pipeline and (text := format_pipeline(parse_pipeline(pipeline))) in tried:
            return text
        raise TutorError("Commit to a pipeline that you have tried on the development set.")

    def trial(self, experiment: Experiment, pipeline: str) -> Job:
        """The job that scores a pipeline without touching the test set."""
        alone = structs.replace(experiment, arms=(Arm(pipeline),), test_data=self.dev_data)
        return Job(alone, ("a.score",))

    def committed(self, experiment: Experiment, pipeline: str) -> Experiment:
        start = experiment.arms[0]
        return structs.replace(experiment, arms=(start, Arm(pipeline or start.pipeline, "yours")))

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        return ("score_verdict", "a.score", "b.score", self._on_dev("a"), self._on_dev("b"))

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
        return self._number().grade(key, experiment, result)

    def choices(self, experiment: Experiment) -> dict[str, str]:
        return SCORE_ACCOUNTS

    def account(self, experiment: Experiment, outcome: str) -> str:
        return (
            f"Your pipeline, B, scored {{{self._on_dev('b')}}} on the development set and "
            "{b.score} on the test set, where A scores {a.score}. "
        ) + SCORE_ACCOUNTS.get(outcome, "")

    def figures(self, experiment: Experiment, result: Result) -> tuple[Figure, ...]:
        bars = []
        for arm, label in arm_titles(experiment).items():
            bars += [
                (f"{label}, development", self._on_dev(arm)),
                (f"{label}, test", f"{arm}.score"),
            ]
        return (bars_of(bars, result),)

    def _number(self) -> Number:
        return Number("b.score", self.tolerance, bounds=(0, 1))

    def _on_dev(self, arm: str) -> str:
        return f"vary(test_data={msgspec.to_builtins(self.dev_data)!r}).{arm}.score"
