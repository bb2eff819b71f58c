import pytest

from support.jobs import drain
from support.lessons import EVERY_KIND
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal


@pytest.fixture
def terminal(engine):
    """Opens a lesson as a new run of the tutor would, with a journal of its own."""
    sessions = []

    def open_lesson(path=EVERY_KIND, **options):
        sessions.append(Course(engine, Journal.open()).open(str(path), **options))
        return sessions[-1]

    yield open_lesson
    drain(engine)
    for session in sessions:
        session.close()
