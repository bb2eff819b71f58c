"""How a learner's code is judged, and what comes of it, as plain data."""

import csv
import io
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from tutor.engine.model.records import Data

Order = Literal["fixed", "any", "any_columns"]
ScriptCheck = Literal["same_numbers", "no_leak", "one_model", "true_score"]
Finding = Literal[
    "passed",
    "blank",
    "forbidden",
    "missing",
    "error",
    "differs",
    "untested",
    "leak",
    "false_score",
    "low_score",
    "exit",
    "input",
    "flood",
    "time",
    "memory",
    "crash",
]


class KnownMistake(Struct, frozen=True, forbid_unknown_fields=True):
    """A wrong solution. An attempt that behaves as it does gets its message."""

    code: str
    message: str


class ScriptRules(Struct, frozen=True, forbid_unknown_fields=True):
    """What a whole script is given, and what it must do."""

    data: Data
    checks: Annotated[tuple[ScriptCheck, ...], Meta(min_length=1)]
    file: Annotated[str, Meta(pattern=r"^(\w[\w-]*\.csv)?$")] = ""
    """The CSV file that it reads. Without one, it is given `texts` and `labels`."""
    at_least: float = 0


class Rubric(Struct, frozen=True, kw_only=True):
    """All that the judge knows of an exercise. docs/exercises.md explains the fields."""

    reference: str
    provided: str = ""
    call: tuple[str, ...] = ()
    inputs: tuple[dict[str, Any], ...] = ()
    generate: dict[str, str] = {}
    cases: Annotated[int, Meta(ge=1, le=1000)] = 40
    valid: str = ""
    tolerance: Annotated[float, Meta(ge=0)] = 1e-6
    order: Order = "fixed"
    forbid: tuple[str, ...] = ()
    wrong: tuple[KnownMistake, ...] = ()
    script: ScriptRules | None = None
    seconds: Annotated[float, Meta(ge=0, le=600)] = 0

    @property
    def codes(self) -> tuple[str, ...]:
        """All its code that can import a library."""
        return self.provided, self.reference, *(mistake.code for mistake in self.wrong)

    @property
    def time_limit(self) -> float:
        return self.seconds or (30 if self.script else 3)


class Ruling(Struct, frozen=True, kw_only=True, tag=True):
    """What one check found. All its texts are plain text, and never markup."""

    finding: Finding
    message: str
    """What happened, in words for a beginner."""
    advice: str = ""
    """The message of the known mistake that the attempt behaves like, if there is one."""
    line: int = 0
    """The line of the learner's code that it is about, from 1. It is 0 if there is none."""
    source: str = ""
    """That line."""
    error: str = ""
    """Python's own words, such as "NameError: name 'x' is not defined"."""
    given: tuple[str, ...] = ()
    """The smallest input that fails, as lines of Python: `text = 'a'`."""
    call: str = ""
    got: str = ""
    expected: str = ""
    printed: str = ""
    """What the code printed: at its top level, and for the input that is shown."""

    @property
    def passed(self) -> bool:
        return self.finding == "passed"


class Examine(Struct, frozen=True, tag=True):
    """A request to the judge's process. A script comes with its documents."""

    rubric: Rubric
    code: str
    texts: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()


class Preload(Struct, frozen=True, tag=True):
    """Asks the judge's process to import the libraries that this code names. None of it is run."""

    codes: tuple[str, ...]


class Unjudged(Struct, frozen=True, tag=True):
    """A reply without a ruling. With a `problem`, the exercise itself is at fault."""

    problem: str = ""


def script_file(texts: Sequence[str], labels: Sequence[str]) -> bytes:
    """The CSV file that a script reads."""
    file = io.StringIO()
    csv.writer(file).writerows([("text", "label"), *zip(texts, labels, strict=True)])
    return file.getvalue().encode()
