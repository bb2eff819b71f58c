"""How much memory a fitted vectorizer holds on to."""

import sys
from typing import Any

import numpy as np

from tutor.engine.model.figures import Bar, Bars
from tutor.engine.model.records import Value
from tutor.engine.worker.probes import probe
from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text import counting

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


def _measure(arm: ArmRun) -> int:
    arm.check()
    parts = counting.take_apart(arm.recipe.vectorizer.estimator(arm.experiment.seed))
    if parts and parts.hashes and not parts.after and not arm.recipe.matrix_steps:
        # Fitting would leave it as it is, so the data need not be hashed.
        return _bytes_in([parts.counter, []], set())
    features = arm.features
    size = _bytes_in([features.counter, features.transformers], set())
    if features.counter is not None and features.terms is not None:
        # The engine counts without scikit-learn's dictionary of terms, so one is built to weigh.
        vocabulary = {term: index for index, term in enumerate(features.terms)}
        size += sum(map(sys.getsizeof, [vocabulary, *vocabulary, *vocabulary.values()]))
    return size


@probe
def memory(arm: ArmRun) -> Value:
    """What the fitted vectorizer and matrix steps keep, in megabytes. The matrix is left out."""
    size = store.remember(f"memory-{arm.whole.key}-{arm.recipe.key}", lambda: _measure(arm))
    unit, scale = next((each for each in _UNITS if size >= each[1]), _UNITS[-1])
    return Value(size / 1e6, f"{size / scale:.{int(size < 10 * scale)}f} {unit}")


@probe
def memory_bars(run: Run) -> Bars:
    """A bar for the memory that each arm's vectorizer keeps."""
    sizes = [(arm, memory(arm)) for arm in run.arms]
    bars = tuple(Bar(arm.title, size.value, size.text, arm=arm.index) for arm, size in sizes)
    return Bars(bars, title="Memory kept by the fitted vectorizer")
