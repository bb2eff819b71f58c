"""A new worker loads SciPy ahead only if it was started early, and scikit-learn never."""

import os
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from support.jobs import job
from tutor.engine.client.process import WorkerProcess
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.protocol import Compute

PROBE = """
import sys
from tutor import Probe, Value, hookimpl, listed

def loaded(arm) -> Value:
    return listed([name for name in ("sklearn", "nltk", "scipy") if name in sys.modules])

@hookimpl
def register_probes():
    return [Probe(loaded, "nothing")]
"""
TRACE = job(["A dog"], "lowercase", "a.trace", "a.loaded")


@pytest.fixture
def unlisted(tmp_path):
    """An engine whose plugins have never been listed, as one of them is new."""
    (path := tmp_path / "loaded.py").write_text(PROBE)
    with Engine([path]) as engine:
        yield engine


def test_a_trace_on_a_cold_start_loads_neither_scikit_learn_nor_nltk(unlisted):
    # Whether SciPy is there depends on how long the listing took.
    assert unlisted.run(TRACE).value("a.loaded") in ([], ["scipy"])


def wait_until_ready(worker):
    """A worker that has loaded all that it will moves its standard input away from the pipe."""
    while Path(f"/proc/{worker._process.pid}/fd/0").readlink() != Path(os.devnull):
        time.sleep(0.01)


@pytest.mark.skipif(sys.platform != "linux", reason="It watches the worker through /proc.")
@pytest.mark.parametrize(("is_early", "loaded"), [(True, ["scipy"]), (False, [])])
def test_what_a_worker_loads_however_long_it_waits(unlisted, tmp_path, is_early, loaded):
    request = Compute(TRACE, unlisted.manifest(), str(tmp_path), {}, fresh=True)
    with closing(WorkerProcess(is_early=is_early)) as worker:
        wait_until_ready(worker)
        reply, _ = worker.ask(request)
    assert reply.result.value("a.loaded") == loaded
