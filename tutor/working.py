"""What a slow plugin may ask of the job that runs it. Both functions also work with no job."""

import os
from collections.abc import Callable

JOB: dict[str, Callable[..., int | None]] = {}
"""The worker puts its own way of doing each here."""


def report_progress(done: int, total: int) -> None:
    """Says how much of the current call is done. A plugin that does so does not count as hung."""
    if "report_progress" in JOB:
        JOB["report_progress"](done, total)


def cores() -> int:
    """How many threads or processes the plugin may use now."""
    return JOB.get("cores", os.cpu_count)() or 1
