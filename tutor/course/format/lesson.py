"""A lesson as plain data, whether it was read from a file or built in memory."""

import re
from pathlib import Path
from typing import Any

from msgspec import Struct

from tutor.course.kinds import QuestionKind
from tutor.engine.model.exercises import Rubric
from tutor.engine.model.records import Data, Experiment
from tutor.engine.pretrained import is_name

NO_EXPERIMENT = Experiment(Data())


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    """Blocks that need a dataset or pretrained models, and what to say when those are not there."""

    missing: str
    needs: str = ""
    downloads: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not (self.needs or self.downloads):
            raise ValueError("A part must name a dataset in needs, or models in downloads")
        # A learner is told to type these into a shell.
        if not all(map(is_name, self.downloads)):
            raise ValueError("Each of downloads must be a short name, or OWNER/MODEL")

    @property
    def wants(self) -> str:
        return ", ".join(filter(None, (self.needs, *self.downloads)))


class LessonText(Struct, frozen=True):
    """Where a block stands in its file."""

    line: int = 0
    text: str = ""
    path: Path | None = None
    """The lesson's file, as an absolute path. None for a block that the tutor made itself."""

    def line_of(self, *clues: str) -> int:
        """The line of the first clue that is there, as a field if it can be, or else the first."""
        for clue in clues:
            field = rf"(?m)^[ \t]*(\w+\.)*\"?{re.escape(clue)}\"?[ \t]*[.=]"
            if match := re.search(field, self.text) or re.search(
                rf"(?<!\w){re.escape(clue)}(?!\w)", self.text
            ):
                return self.line + self.text.count("\n", 0, match.start())
        return self.line


class _AnyBlock(Struct, frozen=True, kw_only=True):
    id: str
    experiment: Experiment = NO_EXPERIMENT
    let: dict[str, Any] = {}
    """Variables, which any of the block's strings may use as `$name`."""
    part: Part | None = None
    source: LessonText = LessonText()


class Passage(_AnyBlock, frozen=True, kw_only=True):
    """A screen of prose, with any figures. Its text is a template."""

    text: str = ""
    show: tuple[str, ...] = ()
    holds: tuple[str, ...] = ()
    """What must be true of the run for the text to be shown."""


class Reason(Struct, frozen=True, forbid_unknown_fields=True):
    """Why an outcome came about, in words for any data, and what must be true for it to be so."""

    text: str
    holds: tuple[str, ...] = ()


class Question(_AnyBlock, frozen=True, kw_only=True):
    """The fields of a `predict` block; docs/lesson-format.md explains them."""

    kind: QuestionKind
    question: str = ""
    """Empty for the kind's standard words."""
    hints: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    show: tuple[str, ...] | None = None
    details: tuple[str, ...] = ()
    explain: dict[str, str] = {}
    """Where none fits the outcome and holds, a `reason` or the computed account is shown."""
    holds: dict[str, tuple[str, ...]] = {}
    """What must be true of the run for the explanation with the same key to be shown."""
    feedback: dict[str, str] = {}
    unstable: bool = False
    concept: str = ""
    principle: str = ""
    review: str = ""
    reason: dict[str, tuple[Reason, ...]] = {}
    usual: str = ""
    pick: dict[str, str] = {}
    """The probe that fills each of these variables when the data is not the lesson's."""
    fits: tuple[str, ...] = ()
    """What must be true of other data for the question to be asked of it."""
    vary: dict[str, Any] = {}
    optional: bool = False
    """Pass it over if the data cannot answer it."""
    suits_other_data: bool = True
    """False for `fits = false`."""
    needs_fitting: bool = False
    """It is not the author's own experiment, so it may not suit its data."""
    picked: dict[str, str] = {}
    """The values that `pick` found. They come from the data, so they are text and never markup."""
    is_swapped: bool = False
    """Its sides are the other way round from those that `reason` and `usual` are written for."""
    with_account: bool = False
    """The computed account follows its explanation, which gives no cause."""


class Payoff(Struct, frozen=True):
    """A question about an experiment in which the learner's code runs as a step."""

    step: str
    plugin: str
    """The code that follows the learner's, and registers the step."""
    question: Question


class Exercise(_AnyBlock, frozen=True, kw_only=True):
    """The fields of an `exercise` block; docs/exercises.md explains them.

    Its texts are Markdown with no placeholders or variables, since they often quote code.
    """

    title: str
    task: str
    solution: str
    rubric: Rubric
    starter: str = ""
    hints: tuple[str, ...] = ()
    explain: str = ""
    concept: str = ""
    payoff: Payoff | None = None
    after: int = 0
    """How many of the lesson's `blocks` come before it."""

    @property
    def statement(self) -> str:
        """The task as the learner reads it, with the names that may not be used."""
        task = self.task.strip()
        if not self.rubric.forbid:
            return task
        names = ", ".join(f"`{name}`" for name in self.rubric.forbid)
        return f"{task}\n\nWrite it yourself. Do not use {names}."


Block = Passage | Question


class LessonHeader(Struct, frozen=True, kw_only=True):
    id: str
    title: str
    summary: str = ""
    chapter: str = ""
    minutes: int = 0
    core: bool = False
    builds_on: tuple[str, ...] = ()
    concepts: tuple[str, ...] = ()
    requires: dict[str, str] = {}
    glossary: dict[str, str] = {}


class Lesson(LessonHeader, frozen=True, kw_only=True):
    blocks: tuple[Block, ...]
    path: Path | None = None
    exercises: tuple[Exercise, ...] = ()

    @property
    def questions(self) -> list[Question]:
        return [block for block in self.blocks if isinstance(block, Question)]
