"""What every kind of question can do. A kind holds no answer: it reads one off a result."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, Self

from msgspec import Struct

from tutor.course.pages import Choice, Choose, Form, Mark, Trial
from tutor.course.template import value_of
from tutor.engine.model.figures import Bar, Bars, Figure
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Data, Experiment, Job, Result, Value, arm_name
from tutor.errors import TutorError, UnknownNameError

OTHER = "other"
A_TIE = "Luck could explain the difference, so your answer is neither right nor wrong."
AS_GOOD = "Luck could have given your answer, so it counts too."
_NUMBER = r"\s*(-?\d+(?:\.\d+)?(?:e-?\d+)?)\s*"


class Answer(Struct, frozen=True):
    """A prediction or an outcome: `key` is what is stored and compared, `words` what is shown."""

    key: str
    words: str


class UnfitExperimentError(TutorError):
    """A kind of question cannot be asked of an experiment. `field` is where to fix the block."""

    def __init__(self, message: str, field: str = "ask") -> None:
        super().__init__(message)
        self.field = field


class UndefinedError(TutorError):
    """What a question asks for has no value in this run, as with a precision of 0 / 0."""

    def __init__(self, probe: str) -> None:
        super().__init__(f"{probe} is undefined here, so it cannot be asked for.", probe=probe)


class QuestionKind(Struct, frozen=True, kw_only=True, tag_field="ask", forbid_unknown_fields=True):
    """A kind's fields are fields of its `predict` block, and its tag is the block's `ask`.

    No other code asks which kind it has: whatever differs between kinds is a member here. The
    defaults suit a kind that offers choices, one of which the run picks.
    """

    arms_needed: ClassVar[int] = 1
    can_vary: ClassVar[bool] = True
    can_swap: ClassVar[bool] = False
    """Whether it has two sides, which a variant may exchange."""
    open_ended: ClassVar[bool] = False
    """Whether the reveal runs the learner's own work, so that no outcome is known beforehand."""
    account_by_outcome: ClassVar[bool] = False
    """Whether `account` is written out once for each outcome, when a question is generated."""
    shows_setup: ClassVar[bool] = True
    hides_cause: ClassVar[bool] = False
    """Whether the setup would give the answer away, and is disguised until the reveal."""
    always_scored: ClassVar[bool] = False
    """Whether it turns on scores even if its probes do not say so."""
    data_fields: ClassVar[tuple[str, ...]] = ()
    """The fields that name data, as `data` does."""

    claim: str | float = ""
    """If the question quotes a claim: the answer of somebody who believes it."""
    test_is_dev: bool = False
    """Whether `test_data` is used to choose a setting, and so is shown as a development set."""

    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)

    # Reading and checking a lesson.

    def completed(self, experiment: Experiment) -> Experiment:
        """The block's experiment, with whatever the kind can supply that the author left out."""
        return experiment

    def check(self, experiment: Experiment) -> None:
        """Raises an UnfitExperimentError if the question cannot be asked of this experiment."""
        if len(experiment.arms) < self.arms_needed:
            needed = "the arms `a` and `b`" if self.arms_needed > 1 else "the arm `a`"
            raise UnfitExperimentError(f"A {self.name} question needs {needed}.")
        if self.arms_needed and not (experiment.data.name or experiment.data.texts):
            raise UnfitExperimentError(f"A {self.name} question needs `data` or `texts`.")
        if self.claim != "":
            self._check_claim(experiment)

    def _check_claim(self, experiment: Experiment) -> None:
        if (choices := self.choices(experiment)) and self.claim not in choices:
            error = UnknownNameError("answer", str(self.claim), choices)
            raise UnfitExperimentError(str(error), "claim")
        try:
            self.read(str(self.claim), experiment)
        except TutorError as unread:
            message = f"`claim` must be an answer to this question. {unread}"
            raise UnfitExperimentError(message, "claim") from None

    def explanation_keys(self, experiment: Experiment) -> list[str]:
        """The keys that `explain` may have. If this is empty, any key will do."""
        outcomes = self.choices(experiment)
        return [*outcomes, OTHER] if outcomes else []

    def swapped(self) -> Self | None:
        """The kind with its sides exchanged, or None if its sides are the arms a and b."""
        return None

    def answer_key(self) -> object | None:
        """What decides the outcome, if no run does. Progress stores a hash of it."""
        return None

    # Before the prediction.

    def with_units(self, manifest: Manifest) -> Self:
        """The kind, with what its probes declare about their units filled in."""
        return self

    def starting(self, experiment: Experiment) -> Experiment:
        """The experiment as it stands when the question is asked."""
        return experiment

    def inspections(self) -> dict[str, str]:
        """The name and the figure probe of each thing that the learner may look at first."""
        return {}

    def development_data(self, experiment: Experiment) -> Data | None:
        return None

    def target(self, experiment: Experiment) -> str:
        """A template that follows the question, and says what there is to beat."""
        return ""

    # An open-ended kind. The learner's `work` is a pipeline or a sentence, and is empty for a skip.

    def first_tries(self, experiment: Experiment) -> tuple[str, ...]:
        """The work that every learner is likely to try."""
        return ()

    def tidied(self, work: str) -> str:
        """The one spelling under which the work is stored, or a TutorError."""
        raise TutorError("This question has nothing to try.")

    def trial(self, experiment: Experiment, work: str) -> Job:
        raise NotImplementedError

    def tried(self, work: str, result: Result) -> Trial:
        """What the learner is told of the `trial` job's result."""
        raise NotImplementedError

    def chosen(self, work: str, trials: Iterable[Trial]) -> str:
        """The work that an answer commits to, if any, or a TutorError."""
        return ""

    def handed_in(self, work: str) -> Self:
        """The kind that makes the reveal."""
        return self

    def committed(self, experiment: Experiment, work: str) -> Experiment:
        """The experiment that the reveal runs."""
        return experiment

    def proof_probes(self, experiment: Experiment) -> tuple[str, ...]:
        """The probes that `faults` reads."""
        return ()

    def faults(self, experiment: Experiment, result: Result) -> Iterator[UnfitExperimentError]:
        """What the run shows to be wrong with the question, such as a task that is impossible."""
        return iter(())

    # The question and its reveal.

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        """The probes that decide the outcome and the mark."""
        raise NotImplementedError

    def grading(self, experiment: Experiment) -> tuple[str, ...]:
        """Further probes that tell noise from a difference. They are no part of a fingerprint."""
        return ()

    def giveaways(self, experiment: Experiment) -> list[tuple[str, ...]]:
        """Sets of probes, any of which would tell the answer if it were shown whole."""
        return [self.asked(experiment)]

    def choices(self, experiment: Experiment) -> dict[str, str]:
        """Every possible outcome and its label, where they can be listed."""
        return {}

    def guesses(self, experiment: Experiment) -> dict[str, str]:
        """The answer of each fixed strategy that is particular to this kind, by its name."""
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

    def forecast(self, key: str, experiment: Experiment, result: Result) -> Mark | None:
        """The mark of the prediction, for a kind whose own mark is for the learner's work."""
        return None

    def headline(self, said: Answer | None, outcome: Answer, result: Result) -> str:
        """What was said, beside what happened. An answer that was the outcome is not repeated."""
        told = self.tell(outcome, result)
        if said is None:
            return f"You skipped this one. {told}"
        return told if said == outcome else f"You said {self.quote(said)}. {told}"

    def quote(self, answer: Answer) -> str:
        """The answer as it stands within a sentence."""
        return answer.words

    def tell(self, outcome: Answer, result: Result) -> str:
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

    def swept(self) -> tuple[str, tuple[Any, ...]] | None:
        """What the question varies, and over which values."""
        return None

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


def extremes(sizes: Mapping[str, tuple[int, ...]], most: str, least: str) -> dict[str, str]:
    """Under these names, the keys with the greatest size and the smallest, if each is alone."""
    found = {}
    for name, size in ((most, max(sizes.values())), (least, min(sizes.values()))):
        if len(keys := [key for key in sizes if sizes[key] == size]) == 1:
            found[name] = keys[0]
    return found


def is_same_number(first: float, second: float) -> bool:
    """Two routes to one number may differ in the last bits."""
    return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-12)


def is_bound(key: str) -> bool:
    return bool(re.fullmatch(f"[<>]=?{_NUMBER}|{_NUMBER}\\.\\.{_NUMBER}", key))


def limits_of(key: str) -> list[float]:
    """The numbers in a key such as "< 5", "10..100" or "3"."""
    if not (is_bound(key) or re.fullmatch(_NUMBER, key)):
        return []
    return [float(each) for each in re.findall(_NUMBER, key)]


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
    if number == limit:
        return "=" in key
    return number < limit if key.startswith("<") else number > limit


def defined(probe: str, result: Result) -> Value:
    answer = value_of(probe, result)
    if answer.value is None:
        raise UndefinedError(probe)
    return answer


def number_of(probe: str, result: Result) -> float:
    answer = defined(probe, result)
    if not isinstance(answer.value, int | float):
        raise TutorError(f"{probe} should give a number, and gives: {answer.text}", probe=probe)
    return answer.value


def bars_of(labelled: Iterable[tuple[str, str]], result: Result) -> Bars:
    """A bar for each pair of a label and a probe."""
    return Bars(
        tuple(Bar(label, number_of(p, result), value_of(p, result).text) for label, p in labelled)
    )
