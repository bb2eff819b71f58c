"""Questions that set things side by side: feature counts, scores, two values, several arms."""

import math
import re
from itertools import combinations
from typing import Literal, Self

from msgspec.structs import replace

from tutor.course.kinds.base import (
    Answer,
    QuestionKind,
    UnfitExperimentError,
    arm_titles,
    bars_of,
    number_of,
)
from tutor.course.pages import Choice, Form, Mark, Order
from tutor.course.template import value_of, verbatim
from tutor.engine.model.figures import Bars, Figure
from tutor.engine.model.records import Experiment, Result
from tutor.errors import TutorError

_SIZES = {
    "features": "features",
    "nonzeros": "non-zero cells",
    "tokens": "tokens",
    "types": "distinct words",
}
SCORE_ACCOUNTS = {
    "a": "A is ahead by more than chance would explain.",
    "b": "B is ahead by more than chance would explain.",
    "too_close": "Chance alone could explain a gap of that size.",
}


class _TwoArms(QuestionKind, frozen=True):
    """A question that sets arm b against arm a, and has three outcomes."""

    arms_needed = 2
    can_swap = True
    account_by_outcome = True

    def check(self, experiment: Experiment) -> None:
        if len(experiment.arms) > 2:
            message = f"A {self.name} question has two arms. Remove one with c = false."
            raise UnfitExperimentError(message)
        super().check(experiment)

    def explanation_keys(self, experiment: Experiment) -> list[str]:
        return [*self.choices(experiment)]


class FeatureCount(_TwoArms, frozen=True, tag="features"):
    of: Literal["features", "nonzeros", "tokens", "types"] = "features"

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        return (self._call("features_verdict"),)

    def giveaways(self, experiment: Experiment) -> list[tuple[str, ...]]:
        alone = ("features_verdict", "feature_change", "feature_bars")
        return [*((self._call(probe),) for probe in alone), (f"a.{self.of}", f"b.{self.of}")]

    def choices(self, experiment: Experiment) -> dict[str, str]:
        return {"more": "More", "fewer": "Fewer", "same": "The same"}

    def wording(self, experiment: Experiment) -> str:
        return f"On $data, will B have more {_SIZES[self.of]} than A, fewer, or the same number?"

    def account(self, experiment: Experiment, outcome: str) -> str:
        return f"On $data, A has {{a.{self.of}}} {_SIZES[self.of]} and B has {{b.{self.of}}}."

    def show(self, experiment: Experiment) -> tuple[str, ...]:
        return (self._call("feature_bars"), "merges")

    def _call(self, probe: str) -> str:
        return probe if self.of == "features" else f'{probe}("{self.of}")'

    def _answer(self, key: str, experiment: Experiment) -> Answer:
        return Answer(key, self.choices(experiment)[key].upper())


class Score(_TwoArms, frozen=True, tag="score"):
    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        return ("score_verdict", "leader")

    def giveaways(self, experiment: Experiment) -> list[tuple[str, ...]]:
        alone = ("score_verdict", "leader", "gap", "interval", "splits", "score_bars", "grid")
        return [*((probe,) for probe in alone), ("split_scores",), ("a.score", "b.score")]

    def choices(self, experiment: Experiment) -> dict[str, str]:
        labels = arm_titles(experiment)
        return {"a": labels["a"], "b": labels["b"], "too_close": "Too close to call"}

    def grade(self, key: str, experiment: Experiment, result: Result) -> tuple[Mark, str]:
        if result.value("score_verdict") == "too_close" and key == result.value("leader"):
            return "fair", f"{key.upper()} has the higher mean, but the gap could be chance."
        return super().grade(key, experiment, result)

    def wording(self, experiment: Experiment) -> str:
        return "On $data, which will score higher, or will it be too close to call?"

    def account(self, experiment: Experiment, outcome: str) -> str:
        return "On $data, A scores {a.score} and B {b.score}. " + SCORE_ACCOUNTS.get(outcome, "")

    def show(self, experiment: Experiment) -> tuple[str, ...]:
        return ("splits",)

    def _answer(self, key: str, experiment: Experiment) -> Answer:
        return Answer(
            key, "TOO CLOSE TO CALL" if key == "too_close" else arm_titles(experiment)[key]
        )


class Larger(QuestionKind, frozen=True, tag="larger"):
    can_swap = True
    first: tuple[str, str]
    """A label and a probe."""
    second: tuple[str, str]

    def swapped(self) -> Self:
        return replace(self, first=self.second, second=self.first)

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        return (self.first[1], self.second[1])

    def choices(self, experiment: Experiment) -> dict[str, str]:
        return {"first": self.first[0], "second": self.second[0], "equal": "They are equal"}

    def outcome(self, experiment: Experiment, result: Result) -> Answer:
        first, second = (number_of(probe, result) for probe in self.asked(experiment))
        if _equal(first, second):
            return self._answer("equal", experiment)
        return self._answer("first" if first > second else "second", experiment)

    def tell(self, outcome: Answer) -> str:
        return "They are EQUAL." if outcome.key == "equal" else f"The larger is {outcome.words}."

    def account(self, experiment: Experiment, outcome: str) -> str:
        sides = (f"{verbatim(label)}: {{{probe}}}" for label, probe in (self.first, self.second))
        return f"The run gives {'; '.join(sides)}."

    def figures(self, experiment: Experiment, result: Result) -> tuple[Figure, ...]:
        return (bars_of((self.first, self.second), result),)

    def _answer(self, key: str, experiment: Experiment) -> Answer:
        return Answer(key, "EQUAL" if key == "equal" else self.choices(experiment)[key])


class Rank(QuestionKind, frozen=True, tag="rank"):
    arms_needed = 2
    probe: str = "score"

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        pairs = combinations(arm_titles(experiment), 2) if self.probe == "score" else ()
        return (*self._values(experiment).values(), *(_verdict(*pair) for pair in pairs))

    def giveaways(self, experiment: Experiment) -> list[tuple[str, ...]]:
        values = tuple(self._values(experiment).values())
        return (
            [values, ("splits",), ("split_scores",), ("score_bars",)]
            if self.probe == "score"
            else [values]
        )

    def form(self, experiment: Experiment) -> Form:
        return Order(tuple(Choice(*each) for each in arm_titles(experiment).items()))

    def read(self, text: str, experiment: Experiment) -> Answer:
        order, letters = list(re.sub(r"[\s,;>]", "", text.lower())), list(arm_titles(experiment))
        if sorted(order) != letters:
            raise TutorError(
                f"Give each letter once, the highest first, as in: {' '.join(letters)}"
            )
        return _ordered(order)

    def outcome(self, experiment: Experiment, result: Result) -> Answer:
        values = self._values(experiment)
        return _ordered(sorted(values, key=lambda arm: -number_of(values[arm], result)))

    def grade(self, key: str, experiment: Experiment, result: Result) -> tuple[Mark, str]:
        value = {arm: number_of(p, result) for arm, p in self._values(experiment).items()}
        swapped = [
            sorted((above, below))
            for above, below in combinations(key.split(" > "), 2)
            if value[above] < value[below] and not _equal(value[above], value[below])
        ]
        if not swapped:
            return "right", ""
        if self.probe == "score" and all(
            value_of(_verdict(*pair), result).value == "too_close" for pair in swapped
        ):
            pairs = ", ".join(f"{x.upper()} and {y.upper()}" for x, y in swapped)
            return "fair", f"Too close to call: {pairs}."
        return "wrong", ""

    def agrees(self, key: str, experiment: Experiment, result: Result) -> bool:
        return self.grade(key, experiment, result)[0] != "wrong"

    def explains(self, key: str, outcome: str) -> bool:
        leads = outcome.replace(" ", "").startswith(key.replace(" ", ""))
        return leads or super().explains(key, outcome)

    def wording(self, experiment: Experiment) -> str:
        return f"On $data, put these in order of {verbatim(self.probe)}, the highest first."

    def account(self, experiment: Experiment, outcome: str) -> str:
        each = (f"{arm.upper()} {{{probe}}}" for arm, probe in self._values(experiment).items())
        return f"On $data, the run gives {', '.join(each)}."

    def figures(self, experiment: Experiment, result: Result) -> tuple[Figure, ...]:
        labels = arm_titles(experiment).values()
        bars = bars_of(zip(labels, self._values(experiment).values(), strict=True), result).bars
        return (Bars(tuple(replace(bar, arm=index) for index, bar in enumerate(bars))),)

    def _values(self, experiment: Experiment) -> dict[str, str]:
        return {arm: f"{arm}.{self.probe}" for arm in arm_titles(experiment)}


def _equal(first: float, second: float) -> bool:
    """Two routes to one number may differ in the last bits."""
    return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-12)


def _verdict(first: str, second: str) -> str:
    return f'score_verdict("{first}", "{second}")'


def _ordered(letters: list[str]) -> Answer:
    return Answer(" > ".join(letters), " > ".join(letters).upper())
