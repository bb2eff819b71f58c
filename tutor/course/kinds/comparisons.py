"""Questions that set things side by side: feature counts, scores, two values, several arms."""

import math
import re
from contextlib import suppress
from itertools import combinations
from typing import Literal, Self

from msgspec.structs import replace

from tutor.course.kinds.base import (
    A_TIE,
    Answer,
    QuestionKind,
    UnfitExperimentError,
    arm_titles,
    bars_of,
    extremes,
    is_same_number,
    number_of,
)
from tutor.course.pages import Choice, Form, Mark, Order
from tutor.course.template import value_of, verbatim
from tutor.engine.model.dependence import uses_split
from tutor.engine.model.experiment import TEST_SETTINGS
from tutor.engine.model.figures import Bars, Figure
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Arm, Experiment, Result
from tutor.engine.model.syntax import parse_pipeline
from tutor.errors import TutorError

TOO_CLOSE = "TOO CLOSE TO CALL"
_SIZES = {
    "features": "features",
    "nonzeros": "non-zero cells",
    "tokens": "tokens",
    "types": "distinct words",
}
_A_SCORE = re.compile(r"(?P<vary>|vary\(.*\)\.)(?P<arm>[a-h])\.score")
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

    def guesses(self, experiment: Experiment) -> dict[str, str]:
        return {"more": "more", "fewer": "fewer", "the same": "same"}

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

    def grading(self, experiment: Experiment) -> tuple[str, ...]:
        return ("gap_size",)

    def tell(self, outcome: Answer, result: Result) -> str:
        if outcome.key == "too_close":
            return super().tell(outcome, result)
        return f"It is {outcome.words}, by {value_of('gap_size', result).text}."

    def giveaways(self, experiment: Experiment) -> list[tuple[str, ...]]:
        alone = ("score_verdict", "leader", "gap", "interval", "splits", "score_bars", "grid")
        return [*((probe,) for probe in alone), ("split_scores",), ("a.score", "b.score")]

    def choices(self, experiment: Experiment) -> dict[str, str]:
        labels = arm_titles(experiment)
        return {"a": labels["a"], "b": labels["b"], "too_close": "Too close to call"}

    def guesses(self, experiment: Experiment) -> dict[str, str]:
        sizes = dict(zip("ab", map(_fanciness, experiment.arms), strict=True))
        by_arm = extremes(sizes, "the fancier arm", "the plainer arm")
        return {"A": "a", "B": "b", "too close": "too_close", **by_arm}

    def grade(self, key: str, experiment: Experiment, result: Result) -> tuple[Mark, str]:
        if result.value("score_verdict") == "too_close" and key != "too_close":
            return "fair", A_TIE
        return super().grade(key, experiment, result)

    def wording(self, experiment: Experiment) -> str:
        return "On $data, which will score higher, or will it be too close to call?"

    def account(self, experiment: Experiment, outcome: str) -> str:
        return "On $data, A scores {a.score} and B {b.score}. " + SCORE_ACCOUNTS.get(outcome, "")

    def show(self, experiment: Experiment) -> tuple[str, ...]:
        return ("splits",)

    def _answer(self, key: str, experiment: Experiment) -> Answer:
        return Answer(key, TOO_CLOSE if key == "too_close" else arm_titles(experiment)[key])


class Larger(QuestionKind, frozen=True, tag="larger"):
    can_swap = True
    first: tuple[str, str]
    """A label and a probe."""
    second: tuple[str, str]
    tie: str = ""
    """The label of the third choice."""

    def with_units(self, manifest: Manifest) -> Self:
        with suppress(TutorError):  # A probe that cannot be read is reported when it is run.
            if not self.tie and any(uses_split(p, manifest) for _, p in (self.first, self.second)):
                return replace(self, tie="Equal, or too close to call")
        return self

    def swapped(self) -> Self:
        return replace(self, first=self.second, second=self.first)

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        return (self.first[1], self.second[1])

    def choices(self, experiment: Experiment) -> dict[str, str]:
        return {
            "first": self.first[0],
            "second": self.second[0],
            "equal": self.tie or "They are equal",
        }

    def guesses(self, experiment: Experiment) -> dict[str, str]:
        return {"the first value": "first", "the second value": "second", "equal": "equal"}

    def grading(self, experiment: Experiment) -> tuple[str, ...]:
        verdict = _paired_verdict(self.first[1], self.second[1], experiment)
        return (verdict,) if verdict else ()

    def outcome(self, experiment: Experiment, result: Result) -> Answer:
        first, second = (number_of(probe, result) for probe in self.asked(experiment))
        if is_same_number(first, second):
            return self._answer("equal", experiment)
        if _is_too_close(self.first[1], self.second[1], experiment, result):
            return Answer("equal", TOO_CLOSE)
        return self._answer("first" if first > second else "second", experiment)

    def grade(self, key: str, experiment: Experiment, result: Result) -> tuple[Mark, str]:
        if key != "equal" and _is_too_close(self.first[1], self.second[1], experiment, result):
            return "fair", A_TIE
        return super().grade(key, experiment, result)

    def tell(self, outcome: Answer, result: Result) -> str:
        if outcome.key == "equal":
            return f"They are {outcome.words}."
        return f"The answer is {self.quote(outcome)}."

    def quote(self, answer: Answer) -> str:
        return answer.words if answer.key == "equal" else f'"{answer.words}"'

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
        """An order has no way to say "too close", so either order of such a pair is right."""
        probes, close = self._values(experiment), []
        for above, below in combinations(key.split(" > "), 2):
            high, low = (number_of(probes[arm], result) for arm in (above, below))
            pair = sorted((above, below))
            if self.probe == "score":
                is_close = result.value(_verdict(*pair)) == "too_close"
            else:
                is_close = _is_too_close(probes[above], probes[below], experiment, result)
            if is_close:
                close.append(" and ".join(arm.upper() for arm in pair))
            elif high < low and not is_same_number(high, low):
                return "wrong", ""
        pairs = "; ".join(sorted(close))
        return "right", f"Too close to call, so either order counts: {pairs}." if close else ""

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


def _fanciness(arm: Arm) -> tuple[int, int]:
    """More steps, and then more options."""
    steps = parse_pipeline(arm.pipeline)
    return len(steps), sum(len(step.options) for step in steps) + len(arm.changes)


def _paired_verdict(first: str, second: str, experiment: Experiment) -> str:
    """The probe of the verdict, if these are the scores of two arms that have the same tests."""
    one, other = (_A_SCORE.fullmatch(probe.strip()) for probe in (first, second))
    if not (one and other) or one["vary"] != other["vary"]:
        return ""
    arms = dict(zip(arm_titles(experiment), experiment.arms, strict=True))
    names = sorted({one["arm"], other["arm"]} & arms.keys())
    tests = [[arms[name].changes.get(key) for key in TEST_SETTINGS] for name in names]
    if len(names) < 2 or tests[0] != tests[1]:
        return ""
    return one["vary"] + _verdict(*names)


def _is_too_close(first: str, second: str, experiment: Experiment, result: Result) -> bool:
    """Whether luck could explain the difference between the values of two probes."""
    if verdict := _paired_verdict(first, second, experiment):
        return bool(result.value(verdict) == "too_close")
    noise = math.hypot(value_of(first, result).noise, value_of(second, result).noise)
    return noise > 0 and abs(number_of(first, result) - number_of(second, result)) <= noise


def _verdict(first: str, second: str) -> str:
    return f'score_verdict("{first}", "{second}")'


def _ordered(letters: list[str]) -> Answer:
    return Answer(" > ".join(letters), " > ".join(letters).upper())
