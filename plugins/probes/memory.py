"""How much memory a fitted vectorizer holds on to."""

import sys
from typing import Any

import numpy as np

from tutor import ArmView, Bar, Bars, Probe, RunView, Value, hookimpl

_UNITS = (("GB", 1e9), ("MB", 1e6), ("kB", 1e3))


def _bytes_in(thing: Any, seen: set[int]) -> int:
    """Python's own account of an object and of everything that it holds."""
    if id(thing) in seen or callable(thing):
        return 0
    seen.add(id(thing))
    if isinstance(thing, np.ndarray):
        return thing.nbytes
    if isinstance(thing, dict):
        parts = [*thing, *thing.values()]
    elif isinstance(thing, list | tuple | set | frozenset):
        parts = [*thing]
    else:
        parts = [vars(thing)] if hasattr(thing, "__dict__") else []
    return sys.getsizeof(thing) + sum(_bytes_in(part, seen) for part in parts)


def _measure(arm: ArmView) -> int:
    if len(arm.parts) > 1:
        return sum(map(_measure, arm.parts)) + _bytes_in(arm.transformers, set())
    if arm.only_counts and hasattr(arm.counter, "n_features"):
        # Fitting would leave a hashing vectorizer as it is, so the data need not be hashed.
        return _bytes_in([arm.counter, []], set())
    size = _bytes_in([arm.counter, arm.transformers], set())
    if arm.counter is not None and arm.terms is not None:
        # The engine counts without scikit-learn's dictionary of terms, so one is built to weigh.
        vocabulary = {term: index for index, term in enumerate(arm.terms)}
        size += sum(map(sys.getsizeof, [vocabulary, *vocabulary, *vocabulary.values()]))
    return size


def memory(arm: ArmView) -> Value:
    """What the fitted vectorizer and matrix steps keep, in megabytes. The matrix is left out."""
    size = arm.remember("bytes", lambda: _measure(arm))
    unit, scale = next((each for each in _UNITS if size >= each[1]), _UNITS[-1])
    places = 1 if size < 10 * scale else 0
    return Value(size / 1e6, f"{size / scale:.{places}f} {unit}")


def memory_bars(run: RunView) -> Bars:
    """A bar for the memory that each arm's vectorizer keeps."""
    sizes = [(arm, memory(arm)) for arm in run.arms]
    bars = tuple(Bar(arm.title, size.value, size.text, arm=arm.index) for arm, size in sizes)
    return Bars(bars, title="Memory kept by the fitted vectorizer")


def _usual(arm: ArmView) -> str | None:
    """It weighs only the vocabulary, and so leaves out the kilobyte or two of the settings."""
    if arm.counter is None or len(arm.parts) > 1 or _bytes_in(arm.transformers, set()) > 2000:
        return None
    return """
        import sys
        vocabulary = getattr(vectorizer, "vocabulary_", {{}})
        parts = [vocabulary, *vocabulary, *vocabulary.values()]
        megabytes = sum(map(sys.getsizeof, parts)) / 1e6
        megabytes
    """


@hookimpl
def register_probes() -> list[Probe]:
    return [Probe(memory, "features", seed=False, usual=_usual), Probe(memory_bars, "features")]
