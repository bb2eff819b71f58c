"""Waiting and cancelling, for a job and for a function in a thread."""

import threading
from concurrent.futures import CancelledError

import pytest

from tutor.engine.client.task import Promise, Task
from tutor.engine.model.records import Progress
from tutor.errors import TutorError


def test_a_derived_task_shares_the_work():
    promise = Promise()
    task = Task(promise).then(len).then(str)
    promise.report(Progress("Counting"))
    assert (task.done, task.progress.stage) == (False, "Counting")
    promise.settle("four")
    assert (task.ready.done(), task.failed, task.result()) == (True, False, "4")


def test_a_face_that_stops_waiting_does_not_stop_the_work():
    task = Task(Promise())
    task.ready.cancel()
    assert not task.done and not task.ready.done()
    task.cancel()
    assert task.cancelled and task.failed and task.ready.result() is None


def test_a_function_shows_the_progress_of_what_it_waits_for():
    first, second, between = Promise(), Promise(), threading.Event()
    first.report(Progress("Reading"))
    first.settle(1)

    def both():
        one = Task(first).result()
        between.set()
        Task(second).result()
        return one

    task = Task.in_thread(both)
    between.wait()
    second.report(Progress("Writing"))
    second.settle(2)
    assert (task.result(), task.progress.stage) == (1, "Writing")


def test_cancelling_a_function_cancels_what_it_goes_on_to_wait_for():
    job, go = Task(Promise()), threading.Event()
    task = Task.in_thread(lambda: go.wait() and job.result())
    task.cancel()
    assert not task.done
    go.set()
    with pytest.raises(CancelledError):
        task.result(30)
    assert job.cancelled and task.failed


def test_what_the_system_refuses_is_explained(tmp_path):
    with pytest.raises(TutorError, match=r"Cannot use .*absent"):
        Task.in_thread((tmp_path / "absent").read_text).result()
