"""How much memory the machine has, how much a job may use, and how much it does use.

What is in use is read from /proc. Where there is none, it counts as nothing.
"""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from tutor.settings import settings

_PAGE = os.sysconf("SC_PAGE_SIZE")
_ROOMY = 4_500_000_000
"""Enough for the largest experiments that are meant to work: 250,000 reviews, character n-grams."""


@cache
def installed() -> int:
    """The machine's memory in bytes, or its container's if that is less."""
    total = os.sysconf("SC_PHYS_PAGES") * _PAGE
    with suppress(OSError, ValueError):
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def job_cap() -> int:
    """The most bytes that one job may use, over all its processes."""
    chosen = int(settings().memory_mb * 1e6)
    return chosen or max(installed() // 2, min(_ROOMY, installed() * 9 // 10))


def is_scarce() -> bool:
    available = _field("/proc/meminfo", "MemAvailable:")
    return 0 < available < min(installed() // 4, _ROOMY)


def uses_more_than(process: int, limit: int) -> bool:
    """Whether the process and its descendants do, with the pages that they share counted once."""
    members = family(process)
    # Resident sizes count shared pages many times, but cost nothing to read.
    return (
        sum(_field(f"/proc/{each}/status", "VmRSS:") for each in members) > limit
        and sum(_field(f"/proc/{each}/smaps_rollup", "Pss:") for each in members) > limit
    )


def family(process: int) -> list[int]:
    """The process, and then its descendants."""
    members = [process]
    for each in members:
        with suppress(OSError):
            members += map(int, Path(f"/proc/{each}/task/{each}/children").read_text().split())
    return members


def _field(path: str, name: str) -> int:
    with suppress(OSError, IndexError):
        return 1024 * int(Path(path).read_text(errors="replace").partition(name)[2].split()[0])
    return 0
