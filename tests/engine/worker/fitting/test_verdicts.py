"""Verdicts allow for luck, grids never see a fixed test set, and programs agree with both."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from support.chance import hashing, noise
from support.jobs import answer, corpus, job
from support.programs import exported_output
from tutor.engine.export import results
from tutor.engine.model import studies
from tutor.engine.model.records import Arm, Data, Experiment
from tutor.errors import TutorError

WIDTHS = [*range(30, 36)]
GRID = [hashing(64), hashing(WIDTHS)]
TRAIN, TEST = Data("questions", part=(0, 0.1)), Data("questions", part=(0.9, 0.92))


def experiment(data, pipelines, **settings):
    return Experiment(data, tuple(map(Arm, pipelines)), "naive_bayes", **settings)


def by_case(size):
    """Training and test data on which `count` is always wrong, and `lowercase | count` right."""
    train = Data(texts=("good", "good", "bad", "bad", "bad"), labels=tuple("yynnn"))
    test = Data(texts=tuple(f"GOOD n{n}" for n in range(size)), labels=("y",) * size)
    return experiment(train, ["count", "lowercase | count"], test_data=test)


LUCKY_GRID = experiment(noise(90, 18), GRID, split="kfold(3)", seed=18)
LUCKY_ON_ONE_SPLIT = experiment(
    noise(90, 38), GRID, split="shuffle(train=0.5, repeats=1)", metric="f1_macro", seed=38
)
LUCKY_FOLDS = experiment(noise(40, 2), [hashing(37), hashing(64)], split="kfold(2)", seed=2)


def outcome_of(engine, planned):
    study = studies.as_study(planned)
    result = engine.run(study.job())
    return study.outcomes(result)[0], result.notes


@pytest.mark.parametrize(("size", "winner"), [(1, None), (3, None), (5, None), (6, "b"), (30, "b")])
def test_a_winner_needs_as_many_documents_as_the_sign_test_does(engine, size, winner):
    [verdict] = outcome_of(engine, by_case(size))[0].verdicts
    assert (verdict.gap, verdict.winner) == (1, winner or "too_close")
    assert verdict.interval[0] < verdict.interval[1] == 1


def test_arms_that_always_agree_get_an_interval_with_a_width(engine):
    found = answer(engine, noise(30, 0), ["count", "count"], "interval", model="naive_bayes")
    assert found == pytest.approx([-0.095, 0.095], abs=0.001)  # About 3 / 30: the rule of three.


@pytest.mark.parametrize(
    ("lucky", "test"),
    [
        (LUCKY_GRID, "nested cross-validation"),
        (LUCKY_ON_ONE_SPLIT, "nested cross-validation"),
        (LUCKY_FOLDS, "paired permutation test"),
    ],
)
def test_a_lucky_lead_is_too_close_and_the_figures_agree(engine, lucky, test):
    outcome, notes = outcome_of(engine, lucky)
    (a, b), [verdict] = outcome.arms, outcome.verdicts
    low, high = verdict.interval
    assert (verdict.winner, verdict.test) == ("too_close", test)
    assert verdict.gap == pytest.approx(b.score - a.score)
    assert low <= 0 < verdict.gap < high
    assert any("was widened" in note and test in note for note in notes)
    assert "widened to cover" in results.render(engine, lucky, "markdown")


def test_the_nested_check_is_grid_search_inside_cross_validation(engine):
    def model(width):
        vectorizer = HashingVectorizer(n_features=width, alternate_sign=False, norm=None)
        return make_pipeline(vectorizer, MultinomialNB())

    folds, data = StratifiedKFold(3, shuffle=True, random_state=18), LUCKY_GRID.data
    search = GridSearchCV(model(1), {"hashingvectorizer__n_features": WIDTHS}, cv=folds)
    a, b = (cross_val_score(m, data.texts, data.labels, cv=folds) for m in (model(64), search))
    margin = 4.302653 * np.std(b - a, ddof=1) * np.sqrt(1 / 3 + 1 / 2)
    [verdict] = outcome_of(engine, LUCKY_GRID)[0].verdicts
    assert verdict.interval[0] == pytest.approx(np.mean(b - a) - margin)


@pytest.mark.parametrize(("metric", "seed"), [("accuracy", 0), ("f1_macro", 1), ("f1_weighted", 2)])
def test_a_grid_with_test_data_is_grid_search(engine, metric, seed):
    grid = {"countvectorizer__min_df": [1, 2, 4], "multinomialnb__alpha": [0.01, 0.3, 3]}
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    plain = make_pipeline(CountVectorizer(), MultinomialNB())
    search = GridSearchCV(plain, grid, cv=folds, scoring=metric).fit(*corpus(engine, TRAIN))
    text = "lowercase | count(min_df=[1, 2, 4]) | naive_bayes(alpha=[0.01, 0.3, 3])"
    settings = {"test_data": TEST, "metric": metric, "seed": seed}
    result = engine.run(job(TRAIN, text, "a.summary", "grid", **settings))
    found = result.value("a.summary")
    assert found["params"] == {k.split("__")[1]: v for k, v in search.best_params_.items()}
    assert found["scores"] == pytest.approx([search.score(*corpus(engine, TEST))])
    means = [f"{mean:.3f}" for mean in search.cv_results_["mean_test_score"]]
    assert [row[1] for row in result.answers["grid"].rows] == means
    assert any("tested once" in note for note in result.notes)


def test_a_grid_needs_training_data_that_can_be_folded(engine):
    text, test = "count | naive_bayes(alpha=[1, 2])", noise(4, 1)
    assert answer(engine, noise(4, 0), text, "a.params", test_data=test)["alpha"] in (1, 2)
    with pytest.raises(TutorError, match="only one document"):
        answer(engine, noise(2, 0), text, "a.score", test_data=test)


TUNED = ["count(min_df=[1, 3])", "count | naive_bayes(alpha=[0.1, 9])"]
PROGRAMS = [
    LUCKY_ON_ONE_SPLIT,
    LUCKY_FOLDS,
    by_case(5),
    experiment(TRAIN, TUNED, test_data=TEST, metric="f1_macro"),
    experiment(TRAIN, TUNED, test_data=TEST, fit_on="all"),
    experiment(noise(90, 18), GRID, split="kfold(3)", seed=18, fit_on="all"),
]


@pytest.mark.parametrize(
    "planned", [LUCKY_GRID, *(pytest.param(each, marks=pytest.mark.slow) for each in PROGRAMS)]
)
def test_a_program_gives_the_same_verdict(engine, tmp_path, planned):
    exported_output(engine, planned, tmp_path)
