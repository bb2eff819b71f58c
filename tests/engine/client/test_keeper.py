"""A cancelled job kills the worker, and the next job must not be sent to it."""

from support.jobs import job
from tutor.engine.client.keeper import WorkerKeeper
from tutor.engine.client.task import Promise


def test_a_job_that_comes_straight_after_a_kill_gets_a_new_worker(engine):
    keeper, manifest = WorkerKeeper(), engine.manifest()
    asked = job(["A dog"], "lowercase", 'a.becomes("A dog")')
    try:
        for _ in range(3):
            keeper.stop_if_unfit(asked, manifest)
            result = keeper.compute(asked, manifest, False, Promise(), {})
            assert result.value('a.becomes("A dog")') == "dog"
            keeper.kill()
    finally:
        keeper.stop()
