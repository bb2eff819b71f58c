import pytest

from tutor.course.play.pager import Pager


@pytest.fixture(autouse=True)
def _no_forks(one_process):
    """These tests use one process. It is `text-tutor check` that runs the lessons in several."""


@pytest.fixture(autouse=True)
def _nothing_computed_ahead(monkeypatch):
    """A test answers at once, so its session would close in mid-job, which kills the worker.

    Starting another costs more than most experiments do. A page still computes all that it shows.
    """
    monkeypatch.setattr(Pager, "prefetch", lambda self, blocks: None)
