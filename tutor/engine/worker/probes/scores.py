"""Scores, and the verdict between two arms."""

import math
from fractions import Fraction

from msgspec.structs import replace

from tutor.api import hookimpl
from tutor.engine.model.figures import Bar, Bars, Series, Splits, Table
from tutor.engine.model.records import Value
from tutor.engine.model.syntax import literal
from tutor.engine.model.values import (
    change,
    change_range,
    decimal,
    listed,
    settings_text,
    whole,
    word,
)
from tutor.engine.worker.fitting import noise
from tutor.engine.worker.fitting.scoring import Floats
from tutor.engine.worker.plugins.recipe import Point
from tutor.engine.worker.run import ArmRun, Run, are_paired, compare, score_arms
from tutor.errors import UnknownNameError
from tutor.probe_api import Probe
from tutor.wording import counted


def _two(run: Run, first: str, second: str) -> tuple[ArmRun, ArmRun]:
    arms = {arm.name: arm for arm in run.arms}
    for name in (first, second):
        if name not in arms:
            raise UnknownNameError("arm", name, arms)
    return arms[first], arms[second]


def _option_at(point: Point, option: str) -> Value:
    if option not in point.params:
        raise UnknownNameError("grid", option, point.params)
    value = point.params[option]
    return Value(value if isinstance(value, int | float) else str(value), str(value))


def point_label(point: Point) -> str:
    return settings_text(point.params) or "(no grid)"


def best_option(arm: ArmRun, table: Floats, winner: int, option: str) -> Value:
    """An option's value at a grid's best point, with its values at the points that are as good."""
    level = (arm.points[index] for index in noise.level_points(arm, table, winner))
    values = tuple(dict.fromkeys(_option_at(point, option).value for point in level))
    return replace(_option_at(arm.points[winner], option), ties=values if len(values) > 1 else ())


def score(arm: ArmRun) -> Value:
    """The mean score over the splits, at the best point of any grid."""
    return replace(decimal(arm.evaluation.mean), noise=noise.score_noise(arm))


def scores(arm: ArmRun) -> Value:
    """The score on each split."""
    values = arm.evaluation.scores
    return Value(values, listed([f"{value:.3f}" for value in values]).text)


def score_range(arm: ArmRun) -> Value:
    """The best split's score minus the worst's."""
    return decimal(max(arm.evaluation.scores) - min(arm.evaluation.scores))


def params(arm: ArmRun) -> Value:
    """The best point of the grid."""
    return Value(arm.point.params, settings_text(arm.point.params) or "no grid")


def best(arm: ArmRun, option: str) -> Value:
    """The value that one option has at the best point of the grid."""
    _option_at(arm.points[0], option)  # An unknown option is refused before anything is run.
    return best_option(arm, arm.evaluation.table, arm.evaluation.best, option)


def columns(arm: ArmRun) -> Value:
    """How many columns the models were given, on average."""
    return whole(arm.evaluation.columns)


def train_size(arm: ArmRun) -> Value:
    """How many documents the first split trains on."""
    return whole(len(arm.splits[0][0]))


def test_size(arm: ArmRun) -> Value:
    """How many documents the first split tests on."""
    return whole(len(arm.splits[0][1]))


def majority(run: Run) -> Value:
    """The score of always answering the commonest class."""
    from tutor.engine.worker.caveats import majority_score

    return decimal(majority_score(run.arms[0])[1])


def summary(arm: ArmRun) -> Value:
    """The arm's features, score, scores and params, as `compare --json` gives them."""
    evaluation = arm.evaluation
    width = arm.width
    record = {
        "features": width,
        "score": evaluation.mean,
        "scores": evaluation.scores,
        "params": arm.point.params,
    }
    return Value(record, f"{evaluation.mean:.3f} with {counted(width, 'feature')}")


def score_verdict(run: Run, first: str = "a", second: str = "b") -> Value:
    """The name of the better arm, or `too_close`."""
    verdict = compare(*_two(run, first, second)).verdict
    if verdict == "too_close":
        return Value(verdict, "too close to call", ties=(first, second))
    name = first if verdict == "a" else second
    return Value(name, name.upper())


def leader(run: Run) -> Value:
    """The arm with the highest mean, however slightly, or `tie`."""
    means = [round(evaluation.mean, 12) for evaluation in score_arms(run.arms)]
    if means.count(max(means)) > 1:
        return Value("tie", "neither")
    top = run.arms[means.index(max(means))]
    level = tuple(
        arm.name
        for arm, mean in zip(run.arms, means, strict=True)
        if max(means) - mean <= _gap_noise(top, arm)
    )
    return Value(top.name, top.name.upper(), ties=level if len(level) > 1 else ())


def _gap_noise(a: ArmRun, b: ArmRun) -> float:
    if are_paired(a, b):
        return noise.paired_noise(a, b)
    return math.hypot(noise.score_noise(a), noise.score_noise(b))


def gap(run: Run, first: str = "a", second: str = "b") -> Value:
    """B's mean score minus A's."""
    arms = _two(run, first, second)
    a, b = score_arms(arms)
    return replace(change(b.mean - a.mean), noise=_gap_noise(*arms))


def gap_size(run: Run, first: str = "a", second: str = "b") -> Value:
    """The gap without its sign."""
    found = gap(run, first, second)
    return replace(change(abs(found.value), sign=""), noise=found.noise)


def interval(run: Run, first: str = "a", second: str = "b") -> Value:
    """The 95% interval of the gap."""
    low, high = compare(*_two(run, first, second)).interval
    return Value([low, high], change_range(low, high))


def interval_width(run: Run) -> Value:
    """The upper end of the gap's interval minus its lower end."""
    low, high = interval(run).value
    return change(high - low, sign="")


def test_name(run: Run) -> Value:
    """The test behind the verdict."""
    return word(run.comparison.test)


def wins(run: Run) -> Value:
    """On how many splits B is ahead of A."""
    return whole(sum(difference > 0 for difference in run.comparison.differences))


def splits(run: Run) -> Splits:
    """A bar for each arm's score, and for a pair the gap's interval and the verdict."""
    evaluations = score_arms(run.arms)
    series = tuple(
        Series(arm.title, tuple(evaluation.scores), arm=arm.index, given_mean=evaluation.mean)
        for arm, evaluation in zip(run.arms, evaluations, strict=True)
    )
    count = len(series[0].values)
    where = " on the test set" if count == 1 else f", the mean of {count} splits"
    title = run.metric_name + where
    if len(run.arms) != 2 or not are_paired(*run.pair):
        return Splits(series, title=title)
    comparison = run.comparison
    return Splits(series, tuple(comparison.differences), comparison.interval, title=title)


def split_scores(run: Run) -> Table:
    """Each arm's score on each split, with their mean, and the highest minus the lowest."""
    return splits(run).by_split()


def score_bars(run: Run) -> Bars:
    """A bar for each arm's mean score."""
    bars = tuple(
        Bar(arm.title, each.mean, f"{each.mean:.3f}", settings_text(arm.point.params), arm.index)
        for arm, each in zip(run.arms, score_arms(run.arms), strict=True)
    )
    return Bars(bars, title=run.metric_name)


def grid(run: Run) -> Table:
    """The mean score at each point of each arm's grid, with the best marked."""
    score_arms(run.arms)
    # A score on the test set does not belong beside scores on folds of the training data.
    arms = [arm for arm in run.arms if arm.is_tuned] or run.arms
    where = ", on folds of the training data" if arms[0].is_tuned else ""
    means = [
        {
            point_label(point): f"{row.mean():.3f}"
            for point, row in zip(arm.points, arm.evaluation.table, strict=True)
        }
        for arm in arms
    ]
    labels = list(dict.fromkeys(label for each in means for label in each))
    return Table(
        ("", *(arm.title for arm in arms)),
        tuple((label, *(each.get(label, "") for each in means)) for label in labels),
        marked_cells=tuple(
            (labels.index(point_label(arm.point)), column) for column, arm in enumerate(arms, 1)
        ),
        title=f"{run.metric_name}: the mean at each point of the grid{where}",
    )


def _usual_majority(arm: ArmRun) -> str | None:
    from tutor.engine.worker.caveats import majority_score

    if arm.experiment.metric != "accuracy":
        return None
    commonest = literal(majority_score(arm)[0]).replace("{", "{{").replace("}", "}}")
    return f"""
        from sklearn.dummy import DummyClassifier
        dummy = DummyClassifier(strategy="constant", constant={commonest})
        cross_val_score(dummy, texts, labels, cv=splits).mean()
    """


def _usual_width(arm: ArmRun) -> str | None:
    """It follows B's scores, and is written only where the usual test decides the interval."""
    from tutor.engine.worker.fitting.comparison import T_TEST

    if arm.index != 1 or arm.experiment.metric != "accuracy" or arm.run.arms[0].points[0].params:
        return None
    if arm.run.comparison.test != T_TEST or len(arm.splits) < 2:
        return None
    sizes = [sum(len(split[side]) for split in arm.splits) for side in (0, 1)]
    count, overlap = len(arm.splits), Fraction(min(sizes), max(sizes))
    share = f"{overlap.numerator} / {overlap.denominator}"
    return f"""
        from scipy import stats
        error = (scores - scores_a).std(ddof=1) * (1 / {count} + {share}) ** 0.5
        2 * error * stats.t.ppf(0.975, df={count - 1})
    """


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(score, "splits", unit="fraction"),
        Probe(scores, "splits"),
        Probe(score_range, "splits", usual=lambda _: "scores.max() - scores.min()"),
        Probe(params, "splits"),
        Probe(best, "splits"),
        Probe(columns, "splits", unit="count"),
        Probe(train_size, "splits", unit="count"),
        Probe(test_size, "splits", unit="count"),
        Probe(majority, "splits", unit="fraction", usual=_usual_majority),
        Probe(summary, "splits"),
        Probe(score_verdict, "splits"),
        Probe(leader, "splits"),
        Probe(gap, "splits"),
        Probe(gap_size, "splits"),
        Probe(interval, "splits"),
        Probe(interval_width, "splits", usual=_usual_width),
        Probe(test_name, "splits"),
        Probe(wins, "splits", unit="count"),
        Probe(splits, "splits"),
        Probe(split_scores, "splits"),
        Probe(score_bars, "splits"),
        Probe(grid, "splits"),
    ]
