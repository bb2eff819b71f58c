"""Probes: every measurement and picture that can be asked of an experiment. They run in the worker.

A probe is a function marked `@probe` in any public module here. Its first parameter is `run`, for
the whole experiment, or `arm`; the others take literals. It returns a `Value` or a figure.
"""

from collections.abc import Callable
from typing import TypeVar

from tutor.engine.model.records import ProbeResult

_Probe = TypeVar("_Probe", bound=Callable[..., ProbeResult])


def probe(function: _Probe) -> _Probe:
    """Marks a probe for `probe_index`, which reads the source."""
    return function
