"""The course as a whole: its size, and that no way of guessing does well."""

import os
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import pytest

import tutor_lessons
from support.lessons import play
from tutor.course.kinds import FeatureCount, Judge, Larger, Score
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.model.syntax import parse_pipeline

pytestmark = pytest.mark.slow
POSITIONS = {
    FeatureCount: ("more", "fewer", "same"),
    Score: ("a", "b", "too_close"),
    Larger: ("first", "second", "equal"),
}


@pytest.fixture(scope="module")
def played(engine, models_folder):
    """For each lesson, its computed questions with their reveals."""
    course, lessons = Course(engine, Journal()), {}
    for listing in course.listings():
        models = patch.dict(os.environ, TEXT_TUTOR_MODELS=str(models_folder))
        with models, course.open(listing.name) as session:
            reveals, _ = play(session)
            lessons[listing.name] = [
                (question, reveals[question.id])
                for question in session.lesson.questions
                if question.id in reveals and not isinstance(question.kind, Judge)
            ]
    return lessons


def outcomes(played, kind):
    return [each for lesson in played.values() for each in lesson if type(each[0].kind) is kind]


def test_every_lesson_is_played_and_they_hold_ninety_computed_predictions(played):
    print(sum(map(len, played.values())), "computed predictions")
    files = Path(tutor_lessons.__file__).parent.glob("*.md")
    assert list(played) == sorted(file.stem for file in files)
    assert min(map(len, played.values())) >= 4
    assert sum(map(len, played.values())) >= 90


@pytest.mark.parametrize("kind", POSITIONS)
def test_no_answer_is_a_safe_guess(played, kind):
    counts = Counter(reveal.outcome for _, reveal in outcomes(played, kind))
    print(kind.__name__, dict(counts))
    assert set(counts) <= set(POSITIONS[kind])
    assert max(counts.values()) < 0.55 * counts.total()


def fanciness(arm):
    steps = parse_pipeline(arm.pipeline)
    plain = any(step.name == "count" for step in steps)
    return len(steps), not plain, sum(len(step.options) for step in steps) + len(arm.changes)


def test_choosing_the_fancier_method_is_no_safe_guess(played):
    right = []
    for _, reveal in outcomes(played, Score):
        a, b = map(fanciness, reveal.experiment.arms[:2])
        right.append(reveal.outcome == ("a" if a > b else "b"))
    print(f"The fancier arm wins {sum(right)} of {len(right)}")
    assert sum(right) < 0.55 * len(right)
