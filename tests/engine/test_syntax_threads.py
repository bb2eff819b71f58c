"""The face and the engine's own thread both parse pipelines."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

from tutor.engine.model.syntax import parse_pipeline


def test_two_threads_can_parse_at_once():
    pipeline = " | ".join(f"step{n}(size={n})" for n in range(100))

    def parse(depth):
        return parse(depth - 1) if depth else len(parse_pipeline(pipeline))

    def let_the_other_thread_run(*_):
        time.sleep(0.0001)

    # The threads take turns at each collection, which conftest.py has made rare.
    threshold = gc.get_threshold()
    gc.set_threshold(700)
    gc.callbacks.append(let_the_other_thread_run)
    try:
        with ThreadPoolExecutor(2) as pool:
            assert list(pool.map(parse, range(40))) == [100] * 40
    finally:
        gc.callbacks.remove(let_the_other_thread_run)
        gc.set_threshold(*threshold)
