"""Lesson 1 promises that every question has hints."""

from support import ROOT
from tutor.course.format.reader import read_lesson


def test_every_question_exercise_and_payoff_has_a_hint():
    blocks = []
    for lesson in map(read_lesson, ROOT.glob("lessons/*.md")):
        payoffs = [each.payoff.question for each in lesson.exercises if each.payoff]
        blocks += [(lesson.id, each) for each in (*lesson.questions, *lesson.exercises, *payoffs)]
    assert blocks
    assert [(lesson, block.id) for lesson, block in blocks if not block.hints] == []
