"""A grid's winner, chosen on a development set and then scored on documents that had no say.

For these probes alone, `test_data` is the development set, and every point is scored on it.
"""

from msgspec.structs import replace

from tutor.api import hookimpl
from tutor.engine.model.figures import Table
from tutor.engine.model.records import Value
from tutor.engine.model.values import decimal, whole
from tutor.engine.worker.fitting.noise import distinct_tests, share_noise
from tutor.engine.worker.probes.scores import best_option, point_label
from tutor.engine.worker.probing.columns import largest
from tutor.engine.worker.probing.retesting import on_part
from tutor.engine.worker.run import ArmRun
from tutor.probe_api import Probe


def _retested(arm: ArmRun, part: tuple[float, float]) -> list[Value]:
    """Each grid point's score on that part."""
    from tutor.engine.worker.fitting.evaluation import every_point_tested

    again = on_part(arm, part)
    return [_score(again, mean) for mean in every_point_tested(again).mean(axis=1).tolist()]


def _score(arm: ArmRun, mean: float) -> Value:
    return replace(decimal(mean), noise=share_noise(arm, mean, distinct_tests(arm)))


def grid_size(arm: ArmRun) -> Value:
    """How many combinations of options the arm tries."""
    return whole(len(arm.points))


def dev_score(arm: ArmRun) -> Value:
    """The highest score of any grid point on `test_data`, used as a development set."""
    from tutor.engine.worker.fitting.evaluation import every_point_tested

    return _score(arm, float(every_point_tested(arm).mean(axis=1).max()))


def dev_best(arm: ArmRun, option: str) -> Value:
    """The value that one option has at the best point on the development set."""
    from tutor.engine.worker.fitting.evaluation import best_point, every_point_tested

    table = every_point_tested(arm)
    return best_option(arm, table, best_point(table), option)


def retest(arm: ArmRun, part: tuple[float, float]) -> Value:
    """The score, on another part of its dataset, of the best point on the development set."""
    from tutor.engine.worker.fitting.evaluation import best_point, every_point_tested

    return _retested(arm, part)[best_point(every_point_tested(arm))]


def retest_table(arm: ArmRun, part: tuple[float, float], count: int = 5) -> Table:
    """The best grid points on the development set, and their scores on another part."""
    from tutor.engine.worker.fitting.evaluation import every_point_tested

    tests, means = _retested(arm, part), every_point_tested(arm).mean(axis=1)
    rows = tuple(
        (point_label(arm.points[i]), f"{means[i]:.3f}", tests[i].text)
        for i in largest(means.round(12), count)
    )
    which = f"the best {len(rows)} of" if len(rows) < len(means) else "all"
    return Table(
        ("", "development", "test"),
        rows,
        marked_cells=((0, 1), (0, 2)),
        title=f"{arm.scorer.name}: {which} {len(means)} tried",
    )


def _usual_retest(arm: ArmRun, **_: object) -> str | None:
    if arm.experiment.metric != "accuracy" or len(arm.points) == 1:
        return None
    return """
        from sklearn.base import clone
        from sklearn.model_selection import ParameterGrid
        tried = [clone(model).set_params(**each).fit(texts, labels) for each in ParameterGrid(grid)]
        winner = max(tried, key=lambda each: each.score(test_texts, test_labels))
        winner.fit(texts_2, labels_2).score(test_texts_2, test_labels_2)
    """


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(grid_size, "nothing", seed=False, unit="count"),
        Probe(dev_score, "splits", unit="fraction"),
        Probe(dev_best, "splits"),
        Probe(retest, "splits", unit="fraction", usual=_usual_retest),
        Probe(retest_table, "splits"),
    ]
