"""Writes the points of an arm's grid as the arguments of scikit-learn's GridSearchCV."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen import objects
from tutor.engine.worker.codegen.copying import Copier
from tutor.engine.worker.codegen.expressions import (
    Brackets,
    Expression,
    call,
    comprehension,
    dict_of,
    list_of,
)
from tutor.engine.worker.codegen.pipelines import StageWriter
from tutor.engine.worker.run import ArmRun

Settings = dict[str, list[Expression]]
"""For each parameter of the search, its value at every point."""


def search_arguments(
    stages: StageWriter, points: list[list[Expression]]
) -> tuple[Expression, Expression]:
    """The estimator to search, and its grid. A point is a list of stages, with the model last."""
    if len({len(point) for point in points}) > 1:
        points = [[stages.as_one(point[:-1]), point[-1]] for point in points]
    *features, models = zip(*points, strict=True)
    if not features and (settings := _changing_parameters(models)) is not None:
        return _without(models[0], settings), _parameter_grid(settings, len(points))
    named = {f"features{number}": each for number, each in enumerate(features, 1)}
    if len(features) == 1:
        named = {"features": features[0]}
    steps, settings = [], {}
    for name, versions in (named | {"model": models}).items():
        parameters = _changing_parameters(versions)
        if parameters is None:
            settings[name] = list(versions)
        else:
            settings |= {f"{name}__{key}": values for key, values in parameters.items()}
        steps.append(call("", literal(name), _without(versions[0], parameters or {})))
    pipeline = call(stages.page.imported("sklearn.pipeline", "Pipeline"), list_of(steps))
    return pipeline, _parameter_grid(settings, len(points))


def named_points(copier: Copier, arm: ArmRun, grid: Expression) -> Expression:
    """Each point's options as the learner wrote them, or "" if the grid has the same names."""
    points = [
        {axis: str(objects.write(copier, value)) for axis, value in point.params.items()}
        for point in arm.points
    ]
    axes = {axis: dict.fromkeys(point[axis] for point in points) for axis in points[0]}
    if str(grid) == str(dict_of((literal(axis), list_of(each)) for axis, each in axes.items())):
        return ""
    return list_of(dict_of((literal(axis), each[axis]) for axis in each) for each in points)


def _changing_parameters(versions: Sequence[Expression]) -> Settings | None:
    """What differs between the versions of a stage. None if they are not of one class."""
    if len({str(each) for each in versions}) == 1:
        return {}
    calls = [each for each in versions if isinstance(each, Brackets) and each.defaults]
    if len(calls) < len(versions) or len({each.opening for each in calls}) > 1:
        return None
    given = [{**each.defaults, **dict(each.items)} for each in calls]
    settings = {}
    for prefix in dict.fromkeys(prefix for each in calls for prefix, _ in each.items):
        if any(prefix not in each for each in given):
            return None
        values = [each[prefix] for each in given]
        if len({str(value) for value in values}) > 1:
            settings[prefix.removesuffix("=")] = values
    return settings


def _without(stage: Expression, settings: Settings) -> Expression:
    """The stage without the parameters that the search will set, where they have defaults."""
    if isinstance(stage, str):
        return stage
    left_out = {f"{name}=" for name in settings} & stage.defaults.keys()
    return replace(stage, items=tuple(item for item in stage.items if item[0] not in left_out))


def _changes(values: list[Expression]) -> int:
    return sum(str(before) != str(after) for before, after in pairwise(values))


def _parameter_grid(settings: Settings, size: int) -> Expression:
    """A grid that scikit-learn goes through in the tutor's order, which decides a tie."""
    names = sorted(settings)
    points = [tuple(str(settings[name][index]) for name in names) for index in range(size)]
    distinct = [{str(value): value for value in settings[name]} for name in names]
    if list(product(*distinct)) == points:
        return dict_of(
            (literal(name), list_of(values.values()))
            for name, values in zip(names, distinct, strict=True)
        )
    # scikit-learn would sort the names, so the loops that give the tutor's order are written out.
    by_speed = sorted(names, key=lambda name: _changes(settings[name]))
    axes = {name: distinct[names.index(name)] for name in by_speed}
    variables = {name: name.rpartition("__")[2] for name in by_speed}
    in_order = [tuple(point[names.index(name)] for name in by_speed) for point in points]
    if list(product(*axes.values())) == in_order and len({*variables.values()}) == len(names):
        point = dict_of((literal(name), f"[{each}]") for name, each in variables.items())
        loops = (
            f"for {variables[name]} in {list_of(each.values())}" for name, each in axes.items()
        )
        return comprehension(point, *loops)
    return list_of(
        dict_of((literal(name), list_of([settings[name][index]])) for name in names)
        for index in range(size)
    )
