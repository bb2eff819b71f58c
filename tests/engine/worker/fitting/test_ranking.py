"""A ranking has scikit-learn's scores, and allows for the number of its pipelines."""

import json

import numpy as np
import pytest
from scipy import stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from support.chance import hashing, noise
from support.jobs import corpus
from support.programs import run_program
from tutor.engine.client.contests import ranking
from tutor.engine.export import program, results
from tutor.engine.model.records import Arm, Data, Experiment
from tutor.errors import TutorError

DATA = Data("subjectivity", sample=300)
WIDTHS = [3, None, 2000, 30]


def ranked(engine, data, *pipelines, models=(), **settings):
    experiment = Experiment(data, tuple(map(Arm, pipelines)), "naive_bayes", **settings)
    return ranking(experiment, engine.manifest(), models)


def arms_of(engine, study):
    return json.loads(results.render(engine, study, "json"))["arms"]


def test_the_scores_and_intervals_are_those_of_scikit_learn_and_scipy(engine):
    arms = arms_of(engine, ranked(engine, DATA, f"count(max_features={WIDTHS})"))
    texts, labels = corpus(engine, DATA)
    folds, expected = StratifiedKFold(5, shuffle=True, random_state=0), {}
    for name, width in zip("abcd", WIDTHS, strict=True):
        model = make_pipeline(CountVectorizer(lowercase=False, max_features=width), MultinomialNB())
        expected[name] = cross_val_score(model, texts, labels, cv=folds)
    assert [arm["arm"] for arm in arms] == sorted(expected, key=lambda k: -expected[k].mean())
    assert [arm["verdict"] for arm in arms[:2]] == ["best", "too_close"]
    for arm in arms:
        assert arm["scores"] == pytest.approx(expected[arm["arm"]])
    gaps = expected["a"] - expected[arms[0]["arm"]]
    error = gaps.std(ddof=1) * (1 / 5 + 1 / 4) ** 0.5
    interval = stats.t.interval(1 - 0.05 / 3, 4, gaps.mean(), error)
    assert (arms[-1]["low"], arms[-1]["high"]) == pytest.approx(interval)
    assert arms[-1]["verdict"] == "worse"


def test_more_pipelines_than_letters_are_ranked_up_to_a_limit(engine):
    study = ranked(engine, noise(40, 0), hashing([*range(20, 48)]), split="kfold(2)")
    table = results.render(engine, study, "markdown")
    assert "| B2 |" in table and "5% / 27" in table and "Gap to the best" in table
    with pytest.raises(TutorError, match="at most 100 pipelines"):
        engine.run(ranked(engine, DATA, hashing([*range(1, 102)])).job())
    with pytest.raises(TutorError, match="two or more"):
        ranked(engine, DATA, "count")


def test_each_pipeline_meets_each_model_unless_it_has_its_own(engine):
    study = ranked(engine, DATA, "count", "tfidf | forest", models=["svm", "logreg(C=[1, 2])"])
    assert [arm.pipeline for arm in study.experiment.arms] == [
        *("count | svm", "count | logreg(C=1)", "count | logreg(C=2)", "tfidf | forest")
    ]


@pytest.mark.slow
@pytest.mark.parametrize("split", ["kfold(5)", "shuffle(repeats=1)"])
def test_the_program_prints_the_scores_and_the_verdicts(engine, tmp_path, split):
    study = ranked(engine, DATA, f"count(max_features={WIDTHS})", split=split)
    printed = run_program(program.save(engine, study, tmp_path).path).stdout
    best, *others = arms_of(engine, study)
    for arm in others:
        name, first = arm["arm"].upper(), best["arm"].upper()
        verdict = f"{first} scores higher" if arm["verdict"] == "worse" else "too close to call"
        interval = f"98.33% interval {arm['low']:+.3f} to {arm['high']:+.3f}"
        assert f"{name} - {first}: {arm['gap']:+.3f}, {interval}: {verdict}" in printed
        assert f"{name}: accuracy {arm['score']:.3f}" in printed


def wrongly_worse(engine, seeds, count):
    """For each seed, how many of `count` equally useless pipelines are called worse."""
    found = []
    for seed in range(seeds):
        study = ranked(engine, noise(100, seed), hashing([*range(40, 40 + count)]), seed=seed)
        [outcome] = study.outcomes(engine.run(study.job(pictures=False)))
        found.append(sum(verdict.effect == "worse" for verdict in outcome.verdicts))
    return np.array(found)


@pytest.mark.slow
def test_among_equals_hardly_any_is_called_worse(engine):
    assert np.count_nonzero(wrongly_worse(engine, 20, 8)) <= 2
