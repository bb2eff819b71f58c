"""What every kind of question can do. A kind holds no answer: it reads one off a result."""

import re
from collections.abc import Iterable
from typing import ClassVar

from msgspec import Struct

from tutor.course.pages import Choice, Choose, Form, Mark
from tutor.course.template import value_of
from tutor.engine.model.figures import Bar, Bars, Figure
from tutor.engine.model.records import Experiment, Result, arm_name
from tutor.errors import TutorError

OTHER = "other"
_NUMBER = r"\s*(-?\d+(?:\.\d+)?(?:e-?\d+)?)\s*"


class Answer(Struct, frozen=True):
    """A prediction or an outcome: `key` is what is stored and compared, `words` what is shown."""

    key: str
    words: str


class QuestionKind(Struct, frozen=True, tag_field="ask", forbid_unknown_fields=True):
    """The defaults suit a kind that offers choices, one of which the run picks."""

    arms_needed: ClassVar[int] = 1
    can_vary: ClassVar[bool] = True

    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        """The probes that decide the outcome and the mark."""
        raise NotImplementedError

    def giveaways(self, experiment: Experiment) -> list[tuple[str, ...]]:
        """Sets of probes, any of which would tell the answer if it were shown whole."""
        return [self.asked(experiment)]

    def choices(self, experiment: Experiment) -> dict[str, str]:
        """Every possible outcome and its label, where they can be listed."""
        return {}

    def form(self, experiment: Experiment) -> Form:
        return Choose(tuple(Choice(*each) for each in self.choices(experiment).items()))

    def read(self, text: str, experiment: Experiment) -> Answer:
        """What the learner meant, or a TutorError that says how to answer."""
        return self._answer(pick(text, self.choices(experiment)), experiment)

    def recall(self, key: str, experiment: Experiment) -> Answer:
        """The answer that was stored under a key, or a TutorError if there is no longer one."""
        return self.read(key, experiment)

    def outcome(self, experiment: Experiment, result: Result) -> Answer:
        return self._answer(value_of(self.asked(experiment)[0], result).value, experiment)

    def grade(self, key: str, experiment: Experiment, result: Result) -> tuple[Mark, str]:
        """The mark, and anything more that the learner should be told about it."""
        return ("right" if key == self.outcome(experiment, result).key else "wrong"), ""

    def agrees(self, key: str, experiment: Experiment, result: Result) -> bool:
        """Whether this result bears out the outcome of another seed."""
        return key == self.outcome(experiment, result).key

    def explains(self, key: str, outcome: str) -> bool:
        """Whether an explanation under that key is one for this outcome."""
        return fits(key, outcome)

    def tell(self, outcome: Answer) -> str:
        """The sentence that announces the outcome."""
        return f"It is {outcome.words}."

    def wording(self, experiment: Experiment) -> str:
        """The question in standard words that hold on any data, if there are such."""
        return ""

    def account(self, experiment: Experiment, outcome: str) -> str:
        """A template that says what was computed, and is true on any data."""
        return ""

    def show(self, experiment: Experiment) -> tuple[str, ...]:
        """The figure probes of a reveal whose author names none."""
        return ()

    def figures(self, experiment: Experiment, result: Result) -> tuple[Figure, ...]:
        """Figures that only lay out the asked values."""
        return ()

    def _answer(self, key: str, experiment: Experiment) -> Answer:
        return Answer(key, self.choices(experiment)[key])


def arm_titles(experiment: Experiment) -> dict[str, str]:
    """Each arm's letter, and how a learner is told of it: "B (lemmas)"."""
    letters = {arm_name(index): arm for index, arm in enumerate(experiment.arms)}
    return {k: k.upper() + (f" ({arm.label})" if arm.label else "") for k, arm in letters.items()}


def pick(text: str, choices: dict[str, str]) -> str:
    """The key of the one choice that the text names, in full or by its start."""
    if text in choices:
        return text

    def fold(words: str) -> str:
        return " ".join(words.replace("_", " ").casefold().split())

    typed = fold(text)
    for matches in (str.__eq__, str.startswith):
        found = [k for k in choices if matches(fold(k), typed) or matches(fold(choices[k]), typed)]
        if typed and len(found) == 1:
            return found[0]
    raise TutorError(f"Choose one of: {'; '.join(choices.values())}.")


def is_bound(key: str) -> bool:
    return bool(re.fullmatch(f"[<>]=?{_NUMBER}|{_NUMBER}\\.\\.{_NUMBER}", key))


def fits(key: str, outcome: str) -> bool:
    """Whether a key, which may be `other` or a bound such as "< 5", covers an outcome."""
    if key in (outcome, OTHER):
        return True
    try:
        number = float(outcome)
        if not is_bound(key):
            return number == float(key)
    except ValueError:
        return False
    if ".." in key:
        low, high = map(float, key.split(".."))
        return low <= number <= high
    limit = float(key.lstrip("<>="))
    return "=" in key if number == limit else (number < limit) == key.startswith("<")


def number_of(probe: str, result: Result) -> float:
    answer = value_of(probe, result)
    if not isinstance(answer.value, int | float):
        raise TutorError(f"{probe} should give a number, and gives: {answer.text}")
    return answer.value


def bars_of(labelled: Iterable[tuple[str, str]], result: Result) -> Bars:
    """A bar for each pair of a label and a probe."""
    return Bars(
        tuple(Bar(label, number_of(p, result), value_of(p, result).text) for label, p in labelled)
    )
