import pytest

from support.lessons import EVERY_KIND
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.model.records import Data, Experiment, Job


@pytest.fixture
def terminal(engine):
    """Opens a lesson as a new run of the tutor would, with a journal of its own."""
    sessions = []

    def open_lesson(path=EVERY_KIND, **options):
        sessions.append(Course(engine, Journal.open()).open(str(path), **options))
        return sessions[-1]

    yield open_lesson
    # Cancelling a running job would cost the next test a new worker, so let the queue drain.
    engine.submit(Job(Experiment(Data(texts=("last",))), ()), background=True).result()
    for session in sessions:
        session.close()
