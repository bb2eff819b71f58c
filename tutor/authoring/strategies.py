"""Fixed ways of guessing. A course is fair if none of them does well without understanding."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from tutor.course.pages import Choose, Mark, Order
from tutor.course.play.prepared import PreparedQuestion
from tutor.engine.model.figures import Table
from tutor.engine.model.records import Result
from tutor.wording import share

LIMIT = 0.6
AGREE, DISAGREE = "agree with the quotation", "disagree with the quotation"


class StrategyScore(Struct, frozen=True):
    held: int
    """The answers that were marked right. Choosing a side in a tie does not count."""
    ties: int
    questions: int

    @property
    def pays(self) -> bool:
        return self.held > LIMIT * self.questions


def strategy_marks(prepared: PreparedQuestion, result: Result) -> dict[str, Mark]:
    """The mark of each strategy that applies to a question, given the result of its reveal."""
    kind, experiment = prepared.kind, prepared.experiment
    if kind.open_ended:
        return {}
    marks = {
        name: kind.grade(prepared.read(answer).key, experiment, result)[0]
        for name, answer in _answers(prepared)
    }
    if AGREE in marks:
        # This assumes that whoever disagrees picks the best other answer, so it is an upper limit.
        marks[DISAGREE] = "wrong" if marks[AGREE] == "right" else "right"
    return marks


def _answers(prepared: PreparedQuestion) -> Iterator[tuple[str, str]]:
    kind, form = prepared.kind, prepared.kind.form(prepared.experiment)
    if kind.claim != "":
        yield AGREE, str(kind.claim)
    yield from kind.guesses(prepared.experiment).items()
    if isinstance(form, Order):
        letters = [item.key for item in form.items]
        yield "the order given", " ".join(letters)
        yield "the reverse order", " ".join(reversed(letters))
    if isinstance(form, Choose):
        keys = [choice.key for choice in form.choices]
        yield from ((f"position {number}", key) for number, key in enumerate(keys, 1))
        yield "the last position", keys[-1]


def tally(questions: Iterable[Mapping[str, Mark]]) -> dict[str, StrategyScore]:
    """The best strategy first."""
    marks: defaultdict[str, list[Mark]] = defaultdict(list)
    for question in questions:
        for name, mark in question.items():
            marks[name].append(mark)
    scores = {
        name: StrategyScore(each.count("right"), each.count("fair"), len(each))
        for name, each in marks.items()
    }
    return dict(sorted(scores.items(), key=lambda item: -item[1].held / item[1].questions))


def tally_table(questions: Iterable[Mapping[str, Mark]]) -> Table:
    rows = tuple(
        (name, share(each.held, each.questions), str(each.ties), "too high" if each.pays else "")
        for name, each in tally(questions).items()
    )
    note = f"Over a whole course, none should hold on more than {LIMIT:.0%} of its questions."
    return Table(("strategy", "held", "on a tie", ""), rows, title="Fixed strategies", note=note)
