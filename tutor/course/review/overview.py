"""A learner's progress at a glance: what the progress screen and `text-tutor progress` show."""

from collections.abc import Sequence

from msgspec import Struct

from tutor.course.pages import CONFIDENCES, Confidence, LessonListing, Markdown
from tutor.course.play.course import Course
from tutor.course.progress.history import (
    first_tries,
    held,
    is_confident_tie,
    is_review,
    is_tie,
    predictions,
    surprise,
    tasks_tried,
)
from tutor.course.progress.records import Revealed
from tutor.course.review.reviewer import Reviewer
from tutor.course.review.schedule import Standing


class Accuracy(Struct, frozen=True):
    held: int
    predictions: int
    """Skips are not predictions."""
    hinted: int
    skipped: int
    ties: int = 0
    """Predictions that picked a side where it was too close to call. They did not hold."""
    confident_ties: int = 0
    tasks: int = 0
    tasks_done: int = 0


class ExerciseCounts(Struct, frozen=True):
    """Of the exercises in the course, in the latest attempt at each lesson."""

    total: int
    passed: int


class Surprise(Struct, frozen=True, kw_only=True):
    at: float
    title: str
    concept: str
    question: Markdown
    setup: str
    headline: str
    confidence: Confidence | None
    explanation: Markdown


class Overview(Struct, frozen=True, kw_only=True):
    profile: str
    lessons_done: int
    lessons: list[LessonListing]
    first_tries: Accuracy
    reviews: Accuracy
    exercises: ExerciseCounts
    calibration: dict[Confidence, Accuracy]
    concepts: list[Standing]
    due: list[str]
    unreviewable: list[str]
    """Concepts that have been met, and for which no installed lesson has review questions."""
    surprises: list[Surprise]
    """The surest first, and then the latest."""


def overview(course: Course) -> Overview:
    reviewer = Reviewer(course)
    tries, listings = first_tries(course.journal.records()), course.listings()
    missed = sorted(filter(surprise, tries), key=lambda each: (-surprise(each), -each.at))
    return Overview(
        profile=course.journal.profile,
        lessons_done=sum(listing.status == "done" for listing in listings),
        lessons=listings,
        first_tries=accuracy([each for each in tries if not is_review(each)]),
        reviews=accuracy([each for each in tries if is_review(each)]),
        exercises=ExerciseCounts(
            sum(listing.exercises for listing in listings),
            sum(listing.exercises_passed for listing in listings),
        ),
        calibration={
            level: accuracy([each for each in tries if each.confidence == level])
            for level in CONFIDENCES
        },
        concepts=reviewer.standings,
        due=[each.concept for each in reviewer.due()],
        unreviewable=[s.concept for s in reviewer.standings if not reviewer.can_review(s.concept)],
        surprises=[
            Surprise(**{name: getattr(each, name) for name in Surprise.__struct_fields__})
            for each in missed
        ],
    )


def accuracy(reveals: Sequence[Revealed]) -> Accuracy:
    made = predictions(reveals)
    tasks = tasks_tried(reveals)
    return Accuracy(
        held=sum(map(held, made)),
        predictions=len(made),
        hinted=sum(reveal.hints > 0 for reveal in made),
        skipped=sum(reveal.mark == "skipped" for reveal in reveals),
        ties=sum(map(is_tie, made)),
        confident_ties=sum(map(is_confident_tie, made)),
        tasks=len(tasks),
        tasks_done=sum(reveal.mark == "right" for reveal in tasks),
    )
