"""The kinds of question, by the name that a lesson gives in `ask`.

A new kind is a subclass of QuestionKind in a module of this folder, listed in `_ALL`.
"""

from tutor.course.kinds.base import Answer, QuestionKind
from tutor.course.kinds.challenge import PipelineChallenge
from tutor.course.kinds.comparisons import FeatureCount, Larger, Rank, Score
from tutor.course.kinds.fool import Fool
from tutor.course.kinds.options import CurveShape, Fault, Judge, OneOf
from tutor.course.kinds.typed import Number, Word

__all__ = [
    "KINDS",
    "Answer",
    "CurveShape",
    "Fault",
    "FeatureCount",
    "Fool",
    "Judge",
    "Larger",
    "Number",
    "OneOf",
    "PipelineChallenge",
    "QuestionKind",
    "Rank",
    "Score",
    "Word",
]

_ALL = (
    FeatureCount,
    Score,
    Number,
    Word,
    Larger,
    OneOf,
    Rank,
    CurveShape,
    Fault,
    PipelineChallenge,
    Fool,
    Judge,
)
KINDS: dict[str, type[QuestionKind]] = {str(kind.__struct_config__.tag): kind for kind in _ALL}
