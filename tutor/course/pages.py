"""What a session hands to a face. A face draws these records, and never computes or grades.

A field typed `Markdown` is CommonMark in which every computed value is already escaped. Any other
string is plain text, and may be a learner's own.
"""

from typing import Any, Literal

from msgspec import Struct

from tutor.engine.client.task import Task
from tutor.engine.model.exercises import Ruling
from tutor.engine.model.figures import Figure, Lines
from tutor.engine.model.records import Experiment

Markdown = str
Confidence = Literal["guess", "fairly_sure", "certain"]
CONFIDENCES: dict[Confidence, str] = {
    "guess": "a guess",
    "fairly_sure": "fairly sure",
    "certain": "certain",
}
SURE: tuple[Confidence, ...] = ("fairly_sure", "certain")
Mark = Literal["right", "fair", "wrong", "skipped"]
"""`fair` picked a side where it was too close to call. It is no error, and it did not hold."""
ExerciseStatus = Literal["new", "tried", "skipped", "passed"]
STOPPED = "Stopped. Nothing is lost."
"""What the learner is told after cancelling a run or a check."""


class Choice(Struct, frozen=True):
    key: str
    label: str


class Choose(Struct, frozen=True):
    """Answer with one choice's key. Its label, or the start of either, will do too."""

    choices: tuple[Choice, ...]


class Type(Struct, frozen=True):
    """Answer with typed text. `prompt` says what kind, as in "a number, to within 10%"."""

    prompt: str


class Order(Struct, frozen=True):
    """Answer with every item's key, the highest first, joined by spaces: "b a c"."""

    items: tuple[Choice, ...]


class Trial(Struct, frozen=True):
    """A pipeline that the learner tried on the development set, and its score there.

    For a `Writing` form, `pipeline` is the sentence, and `score` is 1 if it does the task.
    """

    pipeline: str
    score: float
    text: str


class Challenge(Struct, frozen=True):
    """Try pipelines, from `start` on; then answer with a number and one of the `trials`."""

    start: str
    prompt: str
    trials: tuple[Trial, ...] = ()


class Writing(Challenge, frozen=True):
    """Try sentences, from `start` on; then hand one in. `prompt` gives the goal and the rules.

    The sentence is both the answer and the `pipeline`. Nobody is asked how sure they are.
    """


Form = Choose | Type | Order | Challenge


class Reading(Struct, frozen=True):
    """Something to read and look at. Nothing is graded."""

    text: Markdown
    figures: tuple[Figure, ...] = ()
    notes: tuple[str, ...] = ()


class Asking(Struct, frozen=True, kw_only=True):
    """A question that waits for a prediction. Show `setup`, `figures`, `question`, then `form`."""

    id: str
    question: Markdown
    form: Form
    setup: Lines | None = None
    """The data, pipelines, model and split, in a few lines."""
    figures: tuple[Figure, ...] = ()
    hints: tuple[Markdown, ...] = ()
    """Those given so far."""
    hints_left: int = 0
    inspections: tuple[str, ...] = ()
    """What `Session.inspect` can open before the learner answers."""


class Reveal(Struct, frozen=True, kw_only=True):
    """What happened. Show `headline` and `remark`, `figures`, `explanation`, then `notes`."""

    id: str
    headline: str
    """As in "You said MORE. It is FEWER."."""
    remark: str
    """The mark in words, as in "Right."."""
    mark: Mark
    is_task: bool = False
    """Whether the mark is for a pipeline or a sentence, and not for a prediction."""
    forecast: Mark | None = None
    """The mark of the prediction that came with a task, if one did."""
    said: str
    """Empty after a skip."""
    actual: str
    outcome: str
    """The computed outcome as a key, such as "fewer" or "too_close"."""
    confidence: Confidence | None = None
    figures: tuple[Figure, ...] = ()
    explanation: Markdown = ""
    notes: tuple[str, ...] = ()
    """Those that could change the conclusion, and that the lesson has not shown before."""
    minor_notes: tuple[str, ...] = ()
    """The rest: read already, or unable to change the conclusion. Only the details show them."""
    details: tuple[Figure, ...] = ()
    """For the details key, with `question` and `setup`."""
    question: Markdown = ""
    setup: Lines | None = None
    experiment: Experiment | None = None
    """For the lab and code keys. None when nothing was run."""
    scored: bool = False
    """Whether the question turned on scores, and not on the features alone."""
    has_model: bool = False
    """Whether a model was trained, so that the learner can try a sentence on it."""
    query: str = ""
    """What a search that is shown looked for, so that the learner can type another query."""
    asked: tuple[str, ...] = ()
    """The probes that decided the outcome."""
    swept: tuple[str, tuple[Any, ...]] | None = None
    """What a curve varied, and over which values."""
    cached: bool = False
    seconds: float = 0


class Coding(Struct, frozen=True, kw_only=True):
    """An exercise. `Session.desk` has its draft and its actions, and `forward` always goes on."""

    id: str
    title: str
    task: Markdown
    starter: str
    status: ExerciseStatus
    hints: tuple[Markdown, ...] = ()
    """Those given so far."""
    hints_left: int = 0
    checking: Task[object] | None = None
    """The check that is running. When it is ready, ask for the page again."""
    ruling: Ruling | None = None
    """What the latest check found."""
    remark: str = ""
    """After a pass, how it came about, as in "You did it on the first check, with no hint."."""
    trouble: str = ""
    """Why the latest check has no ruling."""
    solution: str = ""
    """Empty, like `explanation`, until a pass or a skip."""
    explanation: Markdown = ""
    has_payoff: bool = False
    """Whether `Session.payoff` can run the code that has just passed."""


class Waiting(Struct, frozen=True):
    """The page is being computed. When `work.ready` is done, ask for the page again."""

    work: Task[object]
    said: str = ""
    """The prediction that has been made, if this wait is for its reveal."""
    shows_splits: bool = False
    """Whether each split's score may show as it finishes: in the lab, after the last prediction."""


class Trouble(Struct, frozen=True):
    """The work failed or was cancelled. Nothing is lost: `retry`, or go `back` or `forward`."""

    message: str
    cancelled: bool = False


class Consent(Struct, frozen=True):
    """The block would read files that are not the lesson's own: `allow` them, or go `forward`."""

    files: tuple[str, ...]


class Finished(Struct, frozen=True, kw_only=True):
    """The page after the last block."""

    title: str
    summary: str
    """One kind sentence on how the predictions went."""
    marks: dict[Mark, int]
    """Of the predictions. The summary tells of the tasks."""
    surprises: tuple[tuple[Markdown, str], ...] = ()
    """The question and the headline of each prediction that missed."""
    exercises: int = 0
    exercises_passed: int = 0


Page = Reading | Asking | Reveal | Coding | Waiting | Trouble | Consent | Finished


class Position(Struct, frozen=True):
    """Counted from 1. `question` is the current or latest question, and 0 before the first."""

    block: int
    blocks: int
    question: int
    questions: int


class LessonFinding(Struct, frozen=True):
    """A result that the learner has been shown."""

    question: Markdown
    headline: str
    explanation: Markdown
    mark: Mark
    is_task: bool


class QuestionMark(Struct, frozen=True):
    number: int
    finding: LessonFinding | None
    is_current: bool

    @property
    def mark(self) -> Mark | None:
        return self.finding.mark if self.finding else None


class ExerciseMark(Struct, frozen=True):
    title: str
    status: ExerciseStatus
    is_current: bool


class Section(Struct, frozen=True):
    """A part of a lesson's outline."""

    title: Markdown
    """Empty if it has no heading, or if the heading might give a result away."""
    marks: tuple[QuestionMark | ExerciseMark, ...]
    is_current: bool

    @property
    def questions(self) -> list[QuestionMark]:
        return [each for each in self.marks if isinstance(each, QuestionMark)]


class LessonListing(Struct, frozen=True, kw_only=True):
    """A lesson as the home screen and `lessons` show it."""

    name: str
    """Its id."""
    number: int | None
    title: str
    summary: str
    chapter: str = ""
    minutes: int
    core: bool
    builds_on: tuple[str, ...]
    concepts: tuple[str, ...]
    pack: str
    path: str
    questions: int
    answered: int
    status: Literal["new", "started", "done"]
    exercises: int = 0
    exercises_passed: int = 0
    problem: str = ""
    """Why it cannot be played: a fault in its header, or what to install."""

    @property
    def exercises_left(self) -> int:
        """Those that a finished lesson still offers."""
        return self.exercises - self.exercises_passed if self.status == "done" else 0
