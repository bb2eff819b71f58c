"""The face, the engine's thread and the count of due reviews all parse Python."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.exercises import DOUBLE, exercise_of
from tutor.engine.model.syntax import parse_pipeline

STEPS = " | ".join(f"step{n}(size={n})" for n in range(100))


@pytest.mark.parametrize(
    "read",
    [lambda: parse_pipeline(STEPS), lambda: exercise_of(f'{DOUBLE}provided = "{STEPS}"').rubric],
    ids=["a pipeline", "an exercise"],
)
def test_two_threads_can_parse_at_once(read):
    def parse(depth):
        return parse(depth - 1) if depth else read()

    def let_the_other_thread_run(*_):
        time.sleep(0.0001)

    # The threads take turns at each collection, which conftest.py has made rare.
    threshold = gc.get_threshold()
    gc.set_threshold(100)
    gc.callbacks.append(let_the_other_thread_run)
    try:
        with ThreadPoolExecutor(2) as pool:
            assert list(pool.map(parse, range(40))) == [read()] * 40
    finally:
        gc.callbacks.remove(let_the_other_thread_run)
        gc.set_threshold(*threshold)
