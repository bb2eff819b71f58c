"""Times a plugin fairly on a busy machine."""

import time
from pathlib import Path


def own_seconds() -> float:
    """A clock that counts computing and sleeping but, on Linux, not the wait for a processor."""
    waits = Path("/proc/thread-self/schedstat")
    return time.perf_counter() - (int(waits.read_text().split()[1]) / 1e9 if waits.exists() else 0)
