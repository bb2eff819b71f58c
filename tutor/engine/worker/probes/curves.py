"""One experiment, repeated while a setting varies."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from tutor.api import hookimpl
from tutor.engine.model.figures import Curve, Series
from tutor.engine.model.manifest import STEP_KINDS
from tutor.engine.model.records import Value
from tutor.engine.model.studies import MAX_SWEEP_VALUES
from tutor.engine.model.syntax import literal
from tutor.engine.worker.probes.sizes import density
from tutor.engine.worker.run import Run, are_paired, compare, score_arms
from tutor.errors import TutorError, UnknownNameError
from tutor.probe_api import Probe

Measure = Literal["score", "gap", "features", "density"]
Above = Callable[[int, int], bool]
"""Whether one point of a curve is above another by more than the noise."""


def _runs(run: Run, over: str, values: tuple[Any, ...], of: Measure) -> list[Run]:
    if not 2 <= len(values) <= MAX_SWEEP_VALUES:
        raise TutorError(f"A curve needs from 2 to {MAX_SWEEP_VALUES} values, not {len(values)}.")
    step, _, option = over.partition("__")
    # The cache key is made without the probes' arguments, so they must bring in no new input.
    if over in ("data", "test_data", "model") or any(
        each.is_file and each.name == option
        for entry in run.manifest.of_kind(*STEP_KINDS)
        if entry.name == step
        for each in entry.options
    ):
        raise TutorError(f"A curve cannot vary {over}. Compare those as separate experiments.")
    runs = [run.vary({over: value}) for value in values]
    if of in ("score", "gap"):
        score_arms([arm for each in runs for arm in each.arms])
    return runs


def _series(runs: list[Run], of: Measure) -> list[Series]:
    if of == "gap":
        comparisons = [run.comparison for run in runs]
        # An interval may be lopsided. The side that faces zero is the one that gives the verdict.
        spreads = tuple(
            abs(each.gap - each.interval[0 if each.gap > 0 else 1]) for each in comparisons
        )
        return [
            Series("B - A", tuple(each.gap for each in comparisons), spreads, arm=len(runs[0].arms))
        ]
    series = []
    for arms in zip(*(run.arms for run in runs), strict=True):
        # Labels follow the pipelines, which may be the very thing that varies.
        label = arms[0].title if arms[0].title == arms[-1].title else arms[0].name.upper()
        if of == "score":
            means = tuple(arm.evaluation.mean for arm in arms)
            spreads = tuple(float(np.std(arm.evaluation.scores)) for arm in arms)
            series.append(Series(label, means, spreads))
        elif of == "density":
            series.append(Series(label, tuple(density(arm).value for arm in arms)))
        else:
            series.append(Series(label, tuple(arm.width for arm in arms)))
    return series


def _point_label(over: str, value: Any) -> str:
    if over == "train" and isinstance(value, float):
        return f"{100 * value:g}%"
    return f"{value:,}" if type(value) is int else literal(value).strip('"')


def curve(run: Run, over: str, values: tuple[Any, ...], of: Measure = "score") -> Curve:
    """The score, gap, features or density at each value of a setting, named as in `vary`."""
    runs = _runs(run, over, values, of)
    metric = runs[0].metric_name if of in ("score", "gap") else ""
    axes = {"train": "training part", "sample": "documents"}
    y_label, note = {
        "score": (metric, "A vertical line is the standard deviation: how much the splits differ."),
        "gap": (f"{metric}, B - A", "A vertical line shows the interval of the gap (95% sure)."),
        "features": ("Features", ""),
        "density": ("Cells that are not zero, %", ""),
    }[of]
    if over == "sample":
        # Every sample beyond the size of the data is the same point: all of it.
        by_size = {len(each.data): each for each in runs}
        if len(by_size) > 1:
            values, runs = tuple(by_size), list(by_size.values())
    series = tuple(_series(runs, of))
    return Curve(
        axes.get(over, over.rpartition("__")[2]),
        y_label,
        tuple(_point_label(over, value) for value in values),
        series,
        baseline=0 if of == "gap" else None,
        note=note if any(any(each.spreads) for each in series) else "",
    )


def curve_shape(
    run: Run, over: str, values: tuple[Any, ...], of: Measure = "score", arm: str = "a"
) -> Value:
    """`rises`, `falls`, `flat`, `peak` or `valley`. Differences within the noise do not count."""
    if arm not in (names := [each.name for each in run.arms]):
        raise UnknownNameError("arm", arm, names)
    runs, index = _runs(run, over, values, of), 0 if of == "gap" else names.index(arm)
    heights = _series(runs, of)[index].values

    def above(i: int, j: int) -> bool:
        return heights[i] > heights[j] and _clearly_apart(runs[i], runs[j], of, index)

    shape = _shape(heights, above)
    is_noisy = of in ("score", "gap")
    return Value(shape, shape, ties=_open_shapes(shape, heights, above) if is_noisy else ())


def _open_shapes(shape: str, heights: Sequence[float], above: Above) -> tuple[str, ...]:
    """The other shapes that differ from this one only by steps within the noise."""
    last = len(heights) - 1
    if shape == "flat":
        return ("rises", "falls", "peak", "valley")
    if shape in ("peak", "valley") or last < 2:
        return ()
    low_end, high_end = (0, last) if shape == "rises" else (last, 0)
    inner = sorted(range(1, last), key=lambda point: heights[point])
    shapes = []
    if above(inner[-1], low_end) and not above(high_end, inner[-1]):
        shapes.append("peak")
    if above(high_end, inner[0]) and not above(inner[0], low_end):
        shapes.append("valley")
    return tuple(shapes)


def _shape(heights: Sequence[float], above: Above) -> str:
    top, bottom, last = int(np.argmax(heights)), int(np.argmin(heights)), len(heights) - 1
    if above(top, 0) and above(top, last):
        return "peak"
    if above(0, bottom) and above(last, bottom):
        return "valley"
    change = heights[last] - heights[0]

    def lasts(high: int, low: int) -> bool:
        """A clear step gives the curve its direction only if the ends keep most of it."""
        return above(high, low) and abs(change) > (heights[high] - heights[low]) / 2

    rises = change > 0 and (lasts(top, 0) or lasts(last, bottom))
    falls = change < 0 and (lasts(0, bottom) or lasts(top, last))
    if not rises and not falls:
        # The highest and lowest points settle nothing, so the two ends decide.
        rises, falls = above(last, 0), above(0, last)
    if not rises and not falls:
        return "flat"
    return "rises" if rises else "falls"


def _clearly_apart(first: Run, second: Run, of: Measure, index: int) -> bool:
    if of in ("features", "density"):
        return True
    if of == "gap" and first.comparison.verdict == second.comparison.verdict == "too_close":
        return False  # Both gaps could be 0.
    one, other = first.arms[index], second.arms[index]
    if of == "score" and are_paired(one, other):
        return compare(one, other).verdict != "too_close"
    samples = (
        [first.comparison.differences, second.comparison.differences]
        if of == "gap"
        else [one.evaluation.scores, other.evaluation.scores]
    )
    # On different splits there is no pairing: two standard errors of the difference.
    error = np.sqrt(sum(np.var(each) / max(len(each) - 1, 1) for each in samples))
    return bool(abs(np.mean(samples[0]) - np.mean(samples[1])) > 2 * error)


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(curve, "splits", like="of"),
        Probe(curve_shape, "splits", like="of"),
    ]
