"""What is kept of a learner's progress. docs/progress-format.md describes each record."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from tutor.course.pages import Confidence, Mark


class _Record(Struct, frozen=True, kw_only=True, tag_field="type", omit_defaults=True, gc=False):
    id: str = ""
    """Unique across machines. The journal sets it, and `at`."""
    at: Annotated[float, Meta(ge=0, le=1e11)] = 0
    """Seconds since 1970, UTC. A time that no calendar can show is damage."""
    lesson: str
    attempt: int = 0
    step: str = ""
    """The id of a block. The stored format calls it a step."""
    fingerprint: str = ""
    """Which version of the question this is about. The records of 0.1.0 have none."""


class Place(_Record, frozen=True, kw_only=True, tag="place"):
    """The learner came to this block."""


class Hinted(_Record, frozen=True, kw_only=True, tag="hint"):
    """The learner took one more hint."""


class Tried(_Record, frozen=True, kw_only=True, tag="trial"):
    pipeline: str
    score: float
    text: str


class Predicted(_Record, frozen=True, kw_only=True, tag="prediction"):
    kind: str
    answer: str | None
    """None for a skip."""
    said: str = ""
    confidence: Confidence | None = None
    pipeline: str = ""
    hints: int = 0


class Revealed(_Record, frozen=True, kw_only=True, tag="reveal"):
    """Enough for a recap or a class report, with neither the lesson nor a run."""

    prediction: str
    """The id of the prediction that it grades."""
    title: str
    question: str
    setup: str = ""
    """The data and the arms that the question speaks of, a line each."""
    asked_setup: str = ""
    """`setup` as it was shown before the prediction, when it gave nothing away."""
    concept: str = ""
    said: str = ""
    actual: str
    outcome: str
    mark: Mark
    is_task: bool = False
    """Whether the mark is for a pipeline or a sentence, and not for a prediction."""
    forecast: Mark | None = None
    confidence: Confidence | None = None
    hints: int = 0
    headline: str
    explanation: str = ""


class Practised(_Record, frozen=True, kw_only=True, tag="exercise"):
    """One step in an exercise. It holds nothing that the learner wrote, or that their code gave."""

    event: Literal["fail", "pass", "hint", "skip"]
    title: str
    lesson_title: str = ""
    concept: str = ""
    mistake: str = ""
    """The author's message, if the check failed with one of the common mistakes."""


class Completed(_Record, frozen=True, kw_only=True, tag="completed"):
    """The learner reached the end, with every question answered or skipped."""


class Restarted(_Record, frozen=True, kw_only=True, tag="restarted"):
    """A new attempt begins. Earlier ones stay on record."""


Record = Place | Hinted | Tried | Predicted | Revealed | Practised | Completed | Restarted
