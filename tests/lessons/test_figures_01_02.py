"""The figures of lessons 1a, 1b and 2, against plain scikit-learn."""

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline

from support.jobs import answer, corpus
from tutor.course.pages import Asking, Reveal
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.model.records import Data


def plain(**options):
    counter = CountVectorizer(**{"lowercase": False} | options)
    return make_pipeline(counter, LogisticRegression(max_iter=1000))


def gap(engine, data, splits, **options):
    a, b = (
        cross_val_score(model, *corpus(engine, data), cv=splits).mean()
        for model in (plain(), plain(**options))
    )
    return b - a


@pytest.mark.parametrize(
    ("counts", "with_start", "mark", "feedback"),
    [
        ({"good": 2, "cold": 1}, True, "right", ""),
        ({"good": 1, "cold": 1}, True, "wrong", "only once"),
        ({"good": 2, "cold": 1}, False, "wrong", "left out the starting weight"),
        ({"good": 2, "cold": -1}, True, "wrong", "makes the sum smaller"),
    ],
)
def test_a_sum_from_rounded_weights_is_right_and_each_slip_is_named(
    engine, counts, with_start, mark, feedback
):
    texts = ["good soup", "good tea", "hot tea", "cold soup", "bad tea"]
    counter, model = plain().fit(texts, ["pos", "pos", "pos", "neg", "neg"])
    weights = dict(zip(counter.get_feature_names_out(), model.coef_[0].round(2), strict=True))
    total = sum(count * weights[word] for word, count in counts.items())
    if with_start:
        total += model.intercept_[0].round(2)
    with Course(engine, Journal()).open("1a", at="the-sum") as session:
        assert isinstance(session.wait(), Asking)
        session.predict(f"{total:.2f}")
        reveal = session.wait()
    assert isinstance(reveal, Reveal)
    assert reveal.mark == mark
    assert feedback in reveal.explanation


@pytest.mark.slow
def test_cutting_at_spaces_loses_a_little_on_all_the_notes(engine):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    expected = gap(engine, Data("pros_cons"), folds, token_pattern=r"\S+")
    found = answer(engine, "pros_cons", ["count", "whitespace | count"], "gap", duplicates="keep")
    assert found == pytest.approx(expected, abs=0.001)
    assert -0.02 < expected < 0


@pytest.mark.slow
def test_lowercasing_helps_logistic_regression_on_few_notes(engine):
    splits = StratifiedShuffleSplit(5, train_size=0.01, random_state=0)
    expected = gap(engine, Data("pros_cons"), splits, lowercase=True)
    settings = {"split": "shuffle(train=0.01, repeats=5)", "duplicates": "keep"}
    found = answer(engine, "pros_cons", ["count", "lowercase | count"], "gap", **settings)
    assert found == pytest.approx(expected, abs=0.001)
    assert expected > 0.01
