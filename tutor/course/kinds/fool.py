"""Fool the model: write a sentence that gets a stated label, under rules that a run can check."""

import re
from collections.abc import Iterable, Iterator
from typing import Self

import msgspec
from msgspec.structs import replace

from tutor.course.kinds.base import OTHER, Answer, QuestionKind, UnfitExperimentError
from tutor.course.pages import Form, Mark, Trial, Writing
from tutor.course.template import verbatim
from tutor.decoding import with_joined_accents
from tutor.engine.model.figures import Figure, Table
from tutor.engine.model.reasoning import Reasoning
from tutor.engine.model.records import Experiment, Job, Result
from tutor.engine.model.syntax import literal
from tutor.errors import TutorError
from tutor.safe import printable
from tutor.wording import counted

LONGEST = 300
"""In characters."""
_PULLS_IN_A_TRY, _PULLS_IN_THE_SUM = 3, 6
_MEANING = "The tutor cannot tell what a sentence means, so judge that part yourself."


class Fool(QuestionKind, frozen=True, tag="fool"):
    can_vary = False
    open_ended = True
    goal: str
    """The label that arm a must give."""
    example: str
    start: str = ""
    """The sentence in the field. In the kind that `handed_in` returns, it is the learner's."""
    b_says: str = ""
    """The label that arm b must give, if there is a second model."""
    must_use: tuple[str, ...] = ()
    use_one_of: tuple[str, ...] = ()
    must_avoid: tuple[str, ...] = ()
    min_words: int = 1

    def check(self, experiment: Experiment) -> None:
        super().check(experiment)
        if self.b_says and len(experiment.arms) < 2:
            raise UnfitExperimentError("`b_says` needs the arm `b`.", "b_says")

    def explanation_keys(self, experiment: Experiment) -> list[str]:
        return [OTHER]

    def proof_probes(self, experiment: Experiment) -> tuple[str, ...]:
        return self._probes(self.example) + self._probes(self.start)

    def faults(self, experiment: Experiment, result: Result) -> Iterator[UnfitExperimentError]:
        if broken := self._broken_rule(self.example):
            yield UnfitExperimentError(f"The example breaks a rule. {broken}", "example")
        if not self._reaches_goal(self.example, result):
            said = self._labels(self.example, result)
            yield UnfitExperimentError(f"The example does not reach the goal: {said}.", "example")
        if self._reaches_goal(self.start, result) and not self._broken_rule(self.start):
            yield UnfitExperimentError("The starting text already does the task.", "start")

    def starting(self, experiment: Experiment) -> Experiment:
        return replace(experiment, arms=experiment.arms[: len(self._goals())])

    def tidied(self, work: str) -> str:
        sentence = " ".join(with_joined_accents(work).split())
        if not sentence:
            raise TutorError("Type a sentence.")
        if len(sentence) > LONGEST:
            raise TutorError(f"That is too long. Use at most {LONGEST} characters.")
        return printable(sentence)

    def trial(self, experiment: Experiment, work: str) -> Job:
        return Job(experiment, self._probes(work))

    def tried(self, work: str, result: Result) -> Trial:
        strongest = self._reasonings(work, result)[0].pulls[:_PULLS_IN_A_TRY]
        pulls = ", ".join(f"{each.name} {each.pull:+.2f}" for each in strongest if each.pull)
        text = self._labels(work, result)
        if pulls:
            text += f" ({pulls}; + is {self._reasonings(work, result)[0].towards})"
        if broken := self._broken_rule(work):
            return Trial(work, 0, f"{text}. {broken}")
        if self._reaches_goal(work, result):
            return Trial(work, 1, f"{text}. That reaches the goal.")
        return Trial(work, 0, f"{text}. Not yet.")

    def chosen(self, work: str, trials: Iterable[Trial]) -> str:
        sentence = self.tidied(work)
        if sentence not in [trial.pipeline for trial in trials]:
            raise TutorError("Try the sentence before you hand it in.")
        if broken := self._broken_rule(sentence):
            raise TutorError(broken)
        return sentence

    def handed_in(self, work: str) -> Self:
        return replace(self, start=work or self.example)

    def asked(self, experiment: Experiment) -> tuple[str, ...]:
        return self._probes(self.start)

    def giveaways(self, experiment: Experiment) -> list[tuple[str, ...]]:
        return []

    def form(self, experiment: Experiment) -> Form:
        rules = [f"Goal: {self._says(self._goals().values())}."]
        rules += [rule for rule, _ in self._rules("")]
        return Writing(self.start, " ".join(rules))

    def read(self, text: str, experiment: Experiment) -> Answer:
        sentence = self.tidied(text)
        return Answer(sentence, f'"{sentence}"')

    def outcome(self, experiment: Experiment, result: Result) -> Answer:
        key = "fooled" if self._reaches_goal(self.start, result) else "not_fooled"
        return Answer(key, self._labels(self.start, result))

    def grade(self, key: str, experiment: Experiment, result: Result) -> tuple[Mark, str]:
        if self._reaches_goal(self.start, result):
            return "right", "You reached the goal."
        return "wrong", f"Not this time. The goal was: {self._says(self._goals().values())}."

    def headline(self, said: Answer | None, outcome: Answer, result: Result) -> str:
        if said:
            return f"You wrote {said.words}, and {outcome.words}."
        return f'You skipped this one. For "{self.example}", {outcome.words}.'

    def account(self, experiment: Experiment, outcome: str) -> str:
        if self.start == self.example:
            return ""
        return f'{_MEANING} The lesson\'s own sentence is "{verbatim(self.example)}"'

    def figures(self, experiment: Experiment, result: Result) -> tuple[Figure, ...]:
        found = zip(self._names(), self._reasonings(self.start, result), strict=True)
        return tuple(_worked_sum(name, reasoning) for name, reasoning in found)

    def _goals(self) -> dict[str, str]:
        return {"a": self.goal, "b": self.b_says} if self.b_says else {"a": self.goal}

    def _names(self) -> list[str]:
        return ["A", "B"] if self.b_says else ["the model"]

    def _probes(self, sentence: str) -> tuple[str, ...]:
        return tuple(f"{arm}.reasoning({literal(sentence)})" for arm in self._goals())

    def _reasonings(self, sentence: str, result: Result) -> list[Reasoning]:
        return [msgspec.convert(result.value(p), Reasoning) for p in self._probes(sentence)]

    def _says(self, labels: Iterable[str]) -> str:
        pairs = zip(self._names(), labels, strict=True)
        return " and ".join(f"{name} says {label}" for name, label in pairs)

    def _labels(self, sentence: str, result: Result) -> str:
        return self._says(each.label for each in self._reasonings(sentence, result))

    def _reaches_goal(self, sentence: str, result: Result) -> bool:
        labels = [each.label for each in self._reasonings(sentence, result)]
        return labels == list(self._goals().values())

    def _rules(self, sentence: str) -> Iterator[tuple[str, bool]]:
        """Each rule in words, and whether the sentence keeps it."""
        words = _words(sentence)

        def has(phrase: str) -> bool:
            return f" {' '.join(_words(phrase))} " in f" {' '.join(words)} "

        if self.must_use:
            yield f"Use {_listed(self.must_use, 'and')}.", all(map(has, self.must_use))
        if self.use_one_of:
            yield f"Use {_listed(self.use_one_of, 'or')}.", any(map(has, self.use_one_of))
        if self.must_avoid:
            is_kept = not any(map(has, self.must_avoid))
            yield f"Do not use {_listed(self.must_avoid, 'or')}.", is_kept
        if self.min_words > 1:
            is_kept = len(words) >= self.min_words
            yield f"Write at least {counted(self.min_words, 'word')}.", is_kept

    def _broken_rule(self, sentence: str) -> str:
        if not _words(sentence):
            return "Write at least one word."
        return next((rule for rule, is_kept in self._rules(sentence) if not is_kept), "")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)*", text.casefold().replace("\u2019", "'"))


def _listed(words: Iterable[str], joiner: str) -> str:
    *others, last = (f'"{word}"' for word in words)
    return f"{', '.join(others)} {joiner} {last}" if others else last


def _worked_sum(name: str, found: Reasoning) -> Table:
    """The strongest pulls, then the rest, the start and the sum."""

    def signed(value: float | None) -> str:
        return "" if value is None else f"{value:+.2f}"

    shown, hidden = found.pulls[:_PULLS_IN_THE_SUM], found.pulls[_PULLS_IN_THE_SUM:]
    rows = [
        (each.name, f"{each.cell:.3g}", signed(each.weight), signed(each.pull)) for each in shown
    ]
    title = f"Why {name} says {found.label}"
    if found.total is None:
        note = "This model has no sum to show for this sentence, so only the row is shown."
        return Table(("column", "cell"), tuple(row[:2] for row in rows), title=title, note=note)
    if hidden:
        rest = found.rest + sum(each.pull or 0 for each in hidden)
        rows.append((f"{found.used - len(shown)} more", "", "", signed(rest)))
    if found.zeros:
        rows.append(("zero cells", "", "", signed(found.zeros)))
    rows += [("start", "", "", signed(found.start)), ("sum", "", "", signed(found.total))]
    note = f"A sum above 0 means {found.towards}, and below 0 means {found.against}."
    if found.without_column:
        note += f" No column: {', '.join(found.without_column)}."
    if found.method == "weights":
        return Table(("column", "cell", "weight", "pull"), tuple(rows), title=title, note=note)
    unweighted = tuple((column, cell, pull) for column, cell, _, pull in rows)
    return Table(("column", "cell", "pull"), unweighted, title=title, note=note)
