import pytest

from tutor.course.play.pager import Pager


@pytest.fixture(autouse=True)
def _no_forks(one_process):
    """`text-tutor check` runs the lessons in several processes."""


@pytest.fixture(autouse=True)
def _nothing_computed_ahead(monkeypatch):
    """A test answers at once, so its session would close in mid-job, which kills the worker.

    Starting another costs more than most experiments do. A page still computes all that it shows.
    """
    monkeypatch.setattr(Pager, "prefetch", lambda self, blocks: None)
