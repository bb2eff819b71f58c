"""Questions with a list of options: any probe's value, a curve's shape, a fault, a judgement."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal

from msgspec import field

from tutor.course.kinds.base import (
    A_TIE,
    AS_GOOD,
    OTHER,
    Answer,
    QuestionKind,
    UndefinedError,
    UnfitExperimentError,
    extremes,
    fits,
    limits_of,
)
from tutor.course.pages import Mark
from tutor.course.template import value_of, verbatim
from tutor.engine.model.records import Experiment, Result, Value
from tutor.engine.model.syntax import Step
from tutor.errors import TutorError

UNDEFINED = "undefined"
SHAPES = {
    "rises": "rises",
    "falls": "falls",
    "flat": "stays flat",
    "peak": "rises, then falls",
    "valley": "falls, then rises",
}
_MEASURES = {
    "score": "the score",
    "gap": "the gap (B - A)",
    "features": "the number of features",
    "density": "the share of cells that are not zero",
}


class OneOf(QuestionKind, frozen=True, tag="choice"):
    probe: str
    options: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.options) == 1:
            raise ValueError("`options` needs two or more entries")

    def proof_probes(self, experiment: Experiment) -> tuple[str, ...]:
        return (self.probe,) if OTHER in self.options else ()

    def faults(self, experiment: Experiment, result: Result) -> Iterator[UnfitExperimentError]:
        for probe in self.proof_probes(experiment):
            if result.value(probe) is None and UNDEFINED not in self.options:
                advice = f"If that is the point, name the option `{UNDEFINED}`."
                yield UnfitExperimentError(f"{UndefinedError(probe)} {advice}", "probe")

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        return (self.probe,)

    def choices(self, experiment: Experiment) -> dict[str, str]:
        return self.options or {"yes": "Yes", "no": "No"}

    def guesses(self, experiment: Experiment) -> dict[str, str]:
        return _option_guesses(self.options) if self.options else {"yes": "yes", "no": "no"}

    def outcome(self, experiment: Experiment, result: Result) -> Answer:
        value = value_of(self.probe, result).value
        if value is None and not self.options.keys() & {UNDEFINED, OTHER}:
            raise UndefinedError(self.probe)
        if (key := self._option_for(value, experiment)) is None:
            raise TutorError(
                f"{self.probe} gives '{_as_key(value)}', which is none of the question's options.",
                probe=self.probe,
            )
        return self._answer(key, experiment)

    def grade(self, key: str, experiment: Experiment, result: Result) -> tuple[Mark, str]:
        answer, actual = value_of(self.probe, result), self.outcome(experiment, result).key
        possible = {self._option_for(each, experiment) for each in self._open_values(answer)}
        if key == actual or key not in possible:
            return super().grade(key, experiment, result)
        if answer.noise or answer.value in answer.ties:
            return "right", AS_GOOD
        return "fair", A_TIE

    def _open_values(self, answer: Value) -> list[object]:
        """Values that the run cannot rule out: enough of them to meet every such option."""
        if not answer.noise:
            return [*answer.ties]
        low, high = answer.value - answer.noise, answer.value + answer.noise
        limits = [limit for key in self.options for limit in limits_of(key) if low < limit < high]
        edges = sorted([low, *limits, high])
        return [*edges, *((left + right) / 2 for left, right in pairwise(edges))]

    def _option_for(self, value: object, experiment: Experiment) -> str | None:
        if value is None and UNDEFINED in self.options:
            return UNDEFINED
        return next((key for key in self.choices(experiment) if fits(key, _as_key(value))), None)

    def explains(self, key: str, outcome: str) -> bool:
        return key in (outcome, OTHER)

    def tell(self, outcome: Answer, result: Result) -> str:
        return f"The answer is {outcome.words}."

    def account(self, experiment: Experiment, outcome: str) -> str:
        return f"On $data, the run gives: {{{self.probe}}}."

    def _answer(self, key: str, experiment: Experiment) -> Answer:
        return Answer(key, _quoted(self.options[key]) if self.options else key.upper())


class Fault(OneOf, frozen=True, tag="fault"):
    can_vary = False
    hides_cause = True
    always_scored = True
    probe: str = "fault"
    inspect: dict[str, str] = field(default_factory=dict)
    """The name and the figure probe of each inspection."""

    def __post_init__(self) -> None:
        if len(self.options) < 2 or not self.inspect:
            raise ValueError("A fault question needs two or more `options`, and `inspect`")

    def inspections(self) -> dict[str, str]:
        return self.inspect


class CurveShape(QuestionKind, frozen=True, tag="curve"):
    account_by_outcome = True
    over: str
    values: tuple[Any, ...]
    of: Literal["score", "gap", "features", "density"] = "score"
    arm: str = "a"
    """Whose curve is asked about."""

    def __post_init__(self) -> None:
        if len(self.values) < 3:
            raise ValueError("`values` needs three or more points")

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        return (self._call("curve_shape", arm=self.arm),)

    def giveaways(self, experiment: Experiment) -> list[tuple[str, ...]]:
        return [self.asked(experiment), self.show(experiment)]

    def choices(self, experiment: Experiment) -> dict[str, str]:
        return {key: f"It {shape}" for key, shape in SHAPES.items()}

    def guesses(self, experiment: Experiment) -> dict[str, str]:
        return {f"the curve {shape}": key for key, shape in SHAPES.items()}

    def grade(self, key: str, experiment: Experiment, result: Result) -> tuple[Mark, str]:
        if key in value_of(self.asked(experiment)[0], result).ties:
            return "fair", A_TIE
        return super().grade(key, experiment, result)

    def tell(self, outcome: Answer, result: Result) -> str:
        if self._is_unclear(outcome.key):
            return "These splits show no clear shape. That counts as FLAT."
        return f"It {SHAPES[outcome.key].upper()}."

    def wording(self, experiment: Experiment) -> str:
        return f"On $data, as {self._sweep()}, what happens to {self._measure(experiment)}?"

    def account(self, experiment: Experiment, outcome: str) -> str:
        measure = self._measure(experiment)
        if self._is_unclear(outcome):
            return (
                f"On $data, as {self._sweep()}, the two ends are too close to call. A point "
                f"between them may be higher or lower, but luck could explain how it differs "
                f"from at least one end. So these splits give {measure} no clear shape."
            )
        return f"On $data, as {self._sweep()}, {measure} {SHAPES.get(outcome, '')}."

    def show(self, experiment: Experiment) -> tuple[str, ...]:
        return (self._call("curve"),)

    def swept(self) -> tuple[str, tuple[Any, ...]]:
        return self.over, self.values

    def _is_unclear(self, outcome: str) -> bool:
        """A curve of scores is called flat when luck hides its shape, even if it is not level."""
        return outcome == "flat" and self.of in ("score", "gap")

    def _measure(self, experiment: Experiment) -> str:
        if self.of != "gap" and len(experiment.arms) > 1:
            return f"{_MEASURES[self.of]} for {self.arm.upper()}"
        return _MEASURES[self.of]

    def _sweep(self) -> str:
        name = "the training fraction" if self.over == "train" else self.over.rpartition("__")[2]
        return verbatim(f"{name} goes from {self._points()[0]} to {self._points()[-1]}")

    def _points(self) -> tuple[Any, ...]:
        return tuple(tuple(v) if isinstance(v, list) else v for v in self.values)

    def _call(self, name: str, **options: str) -> str:
        return str(Step(name, {"of": self.of, **options}, (self.over, self._points())))

    def _answer(self, key: str, experiment: Experiment) -> Answer:
        return Answer(key, f"it {SHAPES[key].upper()}")


class Judge(QuestionKind, frozen=True, tag="judge"):
    """The one kind with an answer key, for what no run can settle."""

    arms_needed = 0
    shows_setup = False
    can_vary = False
    options: dict[str, str]
    answer: str
    feedback: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.options) < 2 or self.answer not in self.options:
            raise ValueError("`answer` must be the key of one of two or more `options`")
        if differ := self.feedback.keys() ^ (self.options.keys() - {self.answer}):
            raise ValueError(
                f"`feedback` is for each wrong option and no other: see '{min(differ)}'"
            )

    def answer_key(self) -> object:
        return sorted(self.options), self.answer

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        return ()

    def giveaways(self, experiment: Experiment) -> list[tuple[str, ...]]:
        return []

    def choices(self, experiment: Experiment) -> dict[str, str]:
        return self.options

    def guesses(self, experiment: Experiment) -> dict[str, str]:
        return _option_guesses(self.options)

    def outcome(self, experiment: Experiment, result: Result) -> Answer:
        return self._answer(self.answer, experiment)

    def tell(self, outcome: Answer, result: Result) -> str:
        return f"The best answer is {outcome.words}."

    def _answer(self, key: str, experiment: Experiment) -> Answer:
        return Answer(key, _quoted(self.options[key]))


def _option_guesses(options: dict[str, str]) -> dict[str, str]:
    lengths = {key: (len(label),) for key, label in options.items()}
    by_word = {key: key for key in ("yes", "no") if key in options}
    return extremes(lengths, "the longest option", "the shortest option") | by_word


def _as_key(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


def _quoted(label: str) -> str:
    return f'"{label.removesuffix(".")}"'
