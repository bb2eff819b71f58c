import pytest

from support import ROOT
from tutor.course.format.reader import read_lesson


@pytest.fixture
def check(examiner):
    def ruling(exercise, code):
        examiner.allow(exercise)
        return examiner.check(exercise, code).result()

    return ruling


@pytest.fixture(scope="session")
def tokenize():
    exercises = read_lesson(ROOT / "lessons" / "01-bag-of-words.md").exercises
    return next(each for each in exercises if each.id == "tokenize")
