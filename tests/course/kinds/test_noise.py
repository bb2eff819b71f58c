"""Noise is never graded, and an undefined value is never asked for."""

import pytest
from scipy.stats import binomtest

from support.lessons import predict_block, write_lesson
from tutor.authoring.check import LessonChecker
from tutor.course.kinds import CurveShape, Larger, Number, OneOf, Rank
from tutor.engine.model.records import Arm, Data, Experiment, Job, Result, Value

DATA = Data("questions", sample=400)
PAIR = Experiment(DATA, (Arm("count"), Arm("count(max_features=700)")))


def marks(kind, answers, result, experiment=PAIR):
    return [kind.grade(kind.read(a, experiment).key, experiment, result)[0] for a in answers]


def run(engine, kind, experiment=PAIR):
    return engine.run(Job(experiment, (*kind.asked(experiment), *kind.grading(experiment))))


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (0.784, ["fair", "fair", "right"]),
        (0.786, ["fair", "fair", "right"]),
        (0.85, ["wrong", "right", "wrong"]),
    ],
)
def test_the_sign_of_a_small_difference_decides_nothing(second, expected):
    result = Result({"p": Value(0.785, "", noise=0.01), "q": Value(second, "", noise=0.01)})
    assert marks(Larger(("p", "p"), ("q", "q")), ["first", "second", "equal"], result) == expected


def test_two_scores_are_compared_by_their_verdict(engine):
    kind = Larger(("x", "a.score"), ("y", "b.score"))
    result = run(engine, kind)
    assert result.value("a.score") != result.value("b.score")
    assert marks(kind, ["first", "second", "equal"], result) == ["fair", "fair", "right"]
    far = Experiment(DATA, (Arm("count"), Arm("count(max_features=2)")))
    found = marks(kind, ["first", "second", "equal"], run(engine, kind, far), far)
    assert found == ["right", "wrong", "wrong"]


def test_a_tolerance_is_no_tighter_than_the_noise(engine):
    kind = Number("a.score", 0.001)
    result = run(engine, kind)
    score = result.value("a.score")
    low, high = binomtest(round(score * 400), 400).proportion_ci(method="wilson")
    near, far = 0.9 * (high - low) / 2, high - low
    answers = [f"{score + miss:.4f}" for miss in (-near, near, -far, far)]
    assert marks(kind, answers, result) == ["right", "right", "wrong", "wrong"]


@pytest.mark.parametrize("value", [0.799, 0.801])
def test_every_option_within_the_noise_is_right(value):
    options = {"< 0.7": "low", "0.7..0.8": "fair", "0.8..0.805": "narrow", "other": "high"}
    result = Result({"p": Value(value, "", noise=0.01)})
    assert marks(OneOf("p", options), options, result) == ["wrong", "right", "right", "right"]


def test_ranks_by_any_noisy_probe_allow_either_order():
    result = Result({f"{arm}.p": Value(v, "", noise=0.05) for arm, v in (("a", 0.5), ("b", 0.52))})
    assert marks(Rank("p"), ["ab", "ba"], result) == ["right", "right"]


def test_no_shape_is_wrong_on_a_flat_curve_but_flat_is_wrong_on_a_steep_one(engine):
    flat = CurveShape("count__max_features", (1200, 1300, 1400))
    found = marks(flat, ["flat", "rises", "falls", "peak", "valley"], run(engine, flat))
    assert found == ["right", "fair", "fair", "fair", "fair"]
    steep = CurveShape("count__max_features", (1, 1200, 1400))
    found = marks(steep, ["flat", "rises", "falls", "peak"], run(engine, steep))
    assert found == ["wrong", "right", "wrong", "fair"]


def test_grid_points_that_are_as_good_as_the_best_count(engine):
    grid = Experiment(DATA, (Arm("count(max_features=[1, 5000, 6000])"),))
    kind = OneOf('a.best("max_features")', {"1": "x", "5000": "y", "6000": "z"})
    assert marks(kind, "xyz", run(engine, kind, grid), grid) == ["wrong", "right", "right"]


NEVER_SAID = """
id = "q"
data = { name = "questions", sample = 400 }
a = "count(max_features=1)"
question = "What?"
explain = "So."
"""
PRECISION = "'a.precision(\"abbreviation\")'"


@pytest.mark.parametrize(
    ("fields", "fails"),
    [
        (f'ask = "number"\nprobe = {PRECISION}', True),
        (f'ask = "larger"\nfirst = ["p", {PRECISION}]\nsecond = ["s", "a.score"]', True),
        (f'ask = "choice"\nprobe = {PRECISION}\noptions = {{ 0 = "x", other = "y" }}', True),
        (f'ask = "choice"\nprobe = {PRECISION}\noptions = {{ 0 = "x", undefined = "y" }}', False),
    ],
)
def test_check_fails_a_question_that_asks_for_zero_over_zero(engine, tmp_path, fields, fails):
    path = write_lesson(tmp_path, predict_block(NEVER_SAID + fields))
    flaws = LessonChecker(engine, seeds=1).check(path).flaws
    assert ["is undefined" in str(flaw) for flaw in flaws] == ([True] if fails else [])
