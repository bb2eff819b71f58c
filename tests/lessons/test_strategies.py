"""No fixed way of guessing does well over the course."""

import pytest

from tutor.authoring.check import LessonChecker
from tutor.authoring.strategies import AGREE, DISAGREE, tally
from tutor.course.format.catalogue import Catalogue

REQUIRED = {"too close", "A", "B", "more", "fewer", "the same", "yes", "no", AGREE, DISAGREE}
REQUIRED |= {"position 1", "position 2", "position 3", "the longest option", "the fancier arm"}


@pytest.mark.slow
def test_no_fixed_strategy_holds_on_over_three_fifths_of_its_questions(engine, pretrained):
    checker = LessonChecker(engine, seeds=1, variants=0)
    reports = [checker.check(item.path) for item in Catalogue(engine.manifest()).items]
    scores = tally(each.strategies for report in reports for each in report.checked)
    assert {name: score for name, score in scores.items() if score.pays} == {}
    assert REQUIRED - scores.keys() == set()
    # A question that does not run would be missing from the tally.
    assert [str(flaw) for report in reports for flaw in report.flaws] == []
