"""Review over the real course."""

import re
from pathlib import Path

import msgspec
import pytest

import tutor_lessons
from support.lessons import play
from tutor.course.format.catalogue import items_in
from tutor.course.format.reader import read_lesson
from tutor.course.format.variants import all_variants
from tutor.course.kinds import FeatureCount, Larger, Number, Score
from tutor.course.play.course import Course
from tutor.course.play.fingerprint import gist
from tutor.course.progress.journal import Journal
from tutor.course.review.reviewer import Reviewer
from tutor.course.template import escape
from tutor.engine.model.records import Job

ITEMS = items_in(Path(tutor_lessons.__file__).parent)
CONCEPTS = sorted({concept for item in ITEMS for concept in item.header.concepts})
NEED_A_DOWNLOAD = {"encoders"}


def test_every_lesson_and_every_concept_has_review_questions(engine):
    reviewer = Reviewer(Course(engine, Journal()))
    assert ITEMS
    assert [item.header.id for item in ITEMS if not item.header.concepts] == []
    assert set(reviewer.concepts()) == set(CONCEPTS) - NEED_A_DOWNLOAD


def test_no_reason_calls_an_arm_b_if_a_review_may_swap_the_arms():
    questions = [each for item in ITEMS for each in read_lesson(item.path).questions]
    swappable = [each for each in questions if each.vary.get("swap")]
    reasons = [each.text for q in swappable for own in q.reason.values() for each in own]
    assert len(reasons) > 50
    assert [text for text in reasons if re.search(r"\bB\b", text)] == []


@pytest.mark.slow
@pytest.mark.parametrize("item", ITEMS, ids=lambda item: item.header.id)
def test_every_lesson_has_variants_of_its_own(item, engine):
    questions = read_lesson(item.path).questions
    manifest = engine.manifest()
    fresh = {gist(each, manifest) for question in questions for each in all_variants(question)}
    assert fresh - {gist(question, manifest) for question in questions}


@pytest.mark.slow
@pytest.mark.parametrize("concept", CONCEPTS)
def test_twenty_reviews_of_a_concept(engine, concept, request):
    if concept in NEED_A_DOWNLOAD:
        request.getfixturevalue("pretrained")
    course, experiments, answers = Course(engine, Journal.open()), set(), set()
    for _ in range(20):
        with Reviewer(course).open(concept, 1) as session:
            (question,) = session.lesson.questions
            reveal = play(session)[0].get(question.id)
        if reveal is None:  # It does not fit its data.
            continue
        assert_explained(engine, question, reveal)
        experiments.add(msgspec.json.encode((reveal.experiment, question.kind)))
        answers.add(reveal.outcome)
    assert len(experiments) >= 10, f"only {len(experiments)} different experiments"
    assert len(answers) > 1, f"the answer is always {answers}"


def assert_explained(engine, question, reveal):
    """The reveal is filled in, and without a written reason it tells this run's own values."""
    text, kind = reveal.explanation, question.kind
    assert text and not re.search(r"\{[\w.(]+.*\}|\$[a-z]", f"{reveal.question} {text}"), text
    assert not text.startswith(question.principle)
    if isinstance(kind, FeatureCount):
        asked = (f"a.{kind.of}", f"b.{kind.of}")
    elif isinstance(kind, Score):
        asked = ("a.score", "b.score")
    elif isinstance(kind, Larger | Number) and not question.pick:
        asked = kind.asked(reveal.experiment)
    else:
        return
    result = engine.run(Job(reveal.experiment, asked))
    if not question.reason:
        assert all(escape(result.text(probe)) in text for probe in asked), text
    if isinstance(kind, FeatureCount):
        a, b = map(result.value, asked)
        assert reveal.outcome == ("more" if b > a else "fewer" if b < a else "same"), text
    elif isinstance(kind, Score):
        a, b = map(result.value, asked)
        assert {"a": a >= b, "b": b >= a, "too_close": True}[reveal.outcome], text
