"""Questions that take a typed answer: a number or a word."""

import re
from typing import Self

from msgspec.structs import replace

from tutor.course.kinds.base import AS_GOOD, Answer, QuestionKind, arm_titles, defined, number_of
from tutor.course.pages import Form, Mark, Type
from tutor.course.template import value_of
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Data, Experiment, Result
from tutor.engine.model.syntax import literal, parse_probe
from tutor.errors import TutorError

NOTHING = "nothing"
_TYPED_NUMBER = re.compile(
    r"(?i)([-+]?(?:(?:[1-9]\d{0,2}(?:[, _]\d{3})+|\d{1,15})(?:\.\d*)?|\.\d+)(?:e[-+]?\d\d?)?)"
    r"\s*(%|k|m|)"
)
_SCALES = {"%": 0.01, "k": 1e3, "m": 1e6, "": 1}


class Number(QuestionKind, frozen=True, tag="number"):
    probe: str
    tolerance: float | str = 0
    """Absolute, or a share of the true value such as "10%"."""
    percent: bool = False
    """The probe's value is in per cent."""
    bounds: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\d+(\.\d+)?%|\d+(\.\d+)?(e-\d+)?", str(self.tolerance)) or (
            isinstance(self.tolerance, str) and not self.tolerance.endswith("%")
        ):
            raise ValueError('`tolerance` is a number such as 0.02, or a share such as "10%"')

    def with_units(self, manifest: Manifest) -> Self:
        try:
            info = manifest.probe(parse_probe(self.probe).call.name)
        except TutorError:  # A probe that cannot be read is reported when it is run.
            return self
        if info and info.unit == "percent":
            return replace(self, percent=True)
        if info and info.unit == "fraction":
            return replace(self, bounds=self.bounds or (0, 1))
        return self

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        return (self.probe,)

    def form(self, experiment: Experiment) -> Type:
        what = "a percentage" if self.percent else "a number"
        if bounds := self.bounds:
            what += f" from {self._words(bounds[0])} to {self._words(bounds[1])}"
        if isinstance(self.tolerance, str):
            return Type(f"{what}, to within {self.tolerance}")
        margin = self._words(self.tolerance).removesuffix("%")  # Not a share of the answer.
        return Type(f"{what}, to within {margin}" if self.tolerance else what)

    def read(self, text: str, experiment: Experiment) -> Answer:
        if match := _TYPED_NUMBER.fullmatch(text.strip().replace("\u2212", "-")):
            unit = "" if self.percent and match[2] == "%" else match[2].lower()
            number = float(re.sub("[, _]", "", match[1])) * _SCALES[unit]
            bounds = self.bounds
            if not bounds or bounds[0] <= number <= bounds[1]:
                return Answer(f"{number:.15g}", self._words(number))
        raise TutorError(f"Type {self.form(experiment).prompt}.")

    def recall(self, key: str, experiment: Experiment) -> Answer:
        try:
            return Answer(key, self._words(float(key)))
        except ValueError:
            raise TutorError(f"'{key}' is not a number.") from None

    def outcome(self, experiment: Experiment, result: Result) -> Answer:
        return Answer(f"{number_of(self.probe, result):.15g}", value_of(self.probe, result).text)

    def grade(self, key: str, experiment: Experiment, result: Result) -> tuple[Mark, str]:
        actual = number_of(self.probe, result)
        margin = self.tolerance
        if isinstance(margin, str):
            margin = abs(actual) * float(margin[:-1]) / 100
        # The slack keeps an answer on the very edge from being lost to rounding.
        miss, answer = abs(float(key) - actual) - 1e-9, value_of(self.probe, result)
        if miss <= margin:
            return "right", ""
        if miss <= answer.noise or float(key) in answer.ties:
            return "right", AS_GOOD
        return "wrong", ""

    def agrees(self, key: str, experiment: Experiment, result: Result) -> bool:
        return self.grade(key, experiment, result)[0] == "right"

    def account(self, experiment: Experiment, outcome: str) -> str:
        return f"On $data, the run gives {{{self.probe}}}."

    def _words(self, number: float) -> str:
        return f"{number:,.10g}%" if self.percent else f"{number:,.10g}"


class Word(QuestionKind, frozen=True, tag="word"):
    word: str = ""
    probe: str = ""

    def __post_init__(self) -> None:
        if bool(self.word) == bool(self.probe):
            raise ValueError("Give either `word` or `probe`")

    def completed(self, experiment: Experiment) -> Experiment:
        if self.word and experiment.data == Data():
            return replace(experiment, data=Data(texts=(self.word,)))
        return experiment

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        return (self.probe or self._of_last_arm("becomes", experiment),)

    def giveaways(self, experiment: Experiment) -> list[tuple[str, ...]]:
        return [(probe,) for probe in self.asked(experiment) + self.show(experiment)]

    def form(self, experiment: Experiment) -> Form:
        return Type(f"the word or words, or {NOTHING}")

    def read(self, text: str, experiment: Experiment) -> Answer:
        words = [word.strip("\"'`") for word in re.split(r",?\s+", text.strip())]
        if not any(words):
            raise TutorError(f"Type what it becomes, or '{NOTHING}' if it is dropped.")
        return _words([] if " ".join(words).lower() in (NOTHING, "-") else words)

    def outcome(self, experiment: Experiment, result: Result) -> Answer:
        value = defined(self.asked(experiment)[0], result).value
        return _words(value if isinstance(value, list | tuple) else str(value or "").split())

    def grade(self, key: str, experiment: Experiment, result: Result) -> tuple[Mark, str]:
        actual = self.outcome(experiment, result).key
        # Nobody should lose on the brackets and capitals of a marker such as <POSITIVE_WORD>.
        if actual.startswith("<") and key.strip("<>").upper() == actual.strip("<>").upper():
            return "right", ""
        return super().grade(key, experiment, result)

    def tell(self, outcome: Answer, result: Result) -> str:
        return f"It becomes {outcome.words}." if self.word else super().tell(outcome, result)

    def account(self, experiment: Experiment, outcome: str) -> str:
        return f"The pipeline gives: {{{self.asked(experiment)[0]}}}."

    def show(self, experiment: Experiment) -> tuple[str, ...]:
        return (self._of_last_arm("trace", experiment),) if self.word else ()

    def _of_last_arm(self, probe: str, experiment: Experiment) -> str:
        return f"{[*arm_titles(experiment)][-1]}.{probe}({literal(self.word)})"


def _words(words: list[str] | tuple[str, ...]) -> Answer:
    key = " ".join(map(str, words))
    return Answer(key, f'"{key}"') if key else Answer(NOTHING, NOTHING.upper())
