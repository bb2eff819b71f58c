"""The search: its figures, what it may see, and what it does with other people's steps."""

import json
import random
import time

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import (
    GroupShuffleSplit,
    StratifiedGroupKFold,
    StratifiedKFold,
    StratifiedShuffleSplit,
    cross_val_score,
)
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from support.chance import noise
from support.jobs import answer, corpus
from support.lab import reviews, write_csv
from support.plugins import write_plugin
from support.programs import exported_output
from support.reference import logistic
from tutor import TrainingText
from tutor.engine.client.contests import tuning
from tutor.engine.client.scheduler import Engine
from tutor.engine.client.searching import PipelineSearch
from tutor.engine.export import results
from tutor.engine.model.records import Data, Experiment
from tutor.engine.model.search import Budget, parse_budget
from tutor.engine.model.syntax import parse_pipeline
from tutor.engine.worker.searching.space import offers
from tutor.errors import TutorError

DATA = Data("questions", sample=250)
PLAIN = {
    "lowercase | count | logreg": (CountVectorizer(), logistic(1)),
    "lowercase | count | naive_bayes": (CountVectorizer(), MultinomialNB()),
    "lowercase | tfidf(sublinear_tf=True) | svm": (TfidfVectorizer(sublinear_tf=True), LinearSVC()),
}


def started(engine, data, budget, options=None, **settings):
    budget = Budget(candidates=budget) if isinstance(budget, int) else budget
    plan = tuning(Experiment(data, **settings), engine.manifest(), budget, **options or {})
    return PipelineSearch(engine, plan)


def tuned(engine, *arguments, **settings):
    study = started(engine, *arguments, **settings).study()
    return json.loads(results.render(engine, study, "json"))


def written(rows):
    return Data(texts=tuple(text for text, _ in rows), labels=tuple(label for _, label in rows))


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize("metric", ["accuracy", "f1_macro"])
def test_the_figures_are_scikit_learns(engine, metric):
    found = tuned(engine, DATA, 9, {"bet": "lowercase | count | naive_bayes"}, metric=metric)
    texts, labels = map(np.array, corpus(engine, DATA))
    [(train, test)] = StratifiedShuffleSplit(1, train_size=0.8, random_state=0).split(texts, labels)
    trials = {each["pipeline"]: each["score"] for each in found["search"]["trials"]}
    folds, rows = StratifiedKFold(5, shuffle=True, random_state=0), np.sort(train)
    held_out = []
    for pipeline, steps in PLAIN.items():
        model = make_pipeline(*steps)
        inner = cross_val_score(model, texts[rows], labels[rows], cv=folds, scoring=metric)
        assert trials[pipeline] == pytest.approx(inner.mean())
        held_out += [*cross_val_score(model, texts, labels, cv=[(train, test)], scoring=metric)]
    assert [found["baseline"], found["bet"]["score"]] == pytest.approx(held_out[:2])
    assert 6 < found["tried"] <= 9 and found["held_out"] == 50 and found["above_chance"]
    _, simpler, richer = PLAIN
    probe, once = f"a.worth((('all', {simpler!r}),))", "shuffle(repeats=1)"
    [choice] = answer(engine, DATA, richer, probe, metric=metric, split=once)
    assert choice["worth"] == pytest.approx(trials[richer] - trials[simpler])


def test_the_folds_keep_groups_whole_and_use_the_metric(engine, tmp_path):
    data = noise(80, 3)
    texts, labels, groups = np.array(data.texts), np.array(data.labels), np.arange(80) % 15 + 10
    rows = zip(texts, labels, groups, strict=True)
    path = write_csv(tmp_path / "authors.csv", rows, ("text", "label", "author"))
    search = started(engine, Data(str(path), group_column="author"), 1, metric="roc_auc")
    [(train, _)] = GroupShuffleSplit(1, train_size=0.8, random_state=0).split(texts, labels, groups)
    expected = cross_val_score(
        make_pipeline(*PLAIN["lowercase | count | logreg"]),
        texts[train],
        labels[train],
        groups=groups[train],
        cv=StratifiedGroupKFold(5, shuffle=True, random_state=0),
        scoring="roc_auc",
    )
    assert search.study().search.winner.score == pytest.approx(expected.mean())


def test_of_equals_the_simplest_wins_and_the_search_ends_early(engine):
    report = started(engine, written(reviews()), Budget(600)).study().search
    assert report.winner.pipeline == "count | logreg" and report.winner.score == 1
    assert report.ending == "finished" and len(report.trials) < 12


def test_on_random_labels_it_reports_chance(engine):
    study = started(engine, noise(150, 1), 8).study()
    assert "is not clearly better than chance" in results.render(engine, study, "markdown")


def test_copies_share_no_folds_and_those_in_the_held_out_part_are_told_of(engine, tmp_path):
    data = noise(60, 2)
    rows = [*zip(data.texts, data.labels, strict=True)] * 2
    path = write_csv(tmp_path / "twice.csv", rows)
    study = started(engine, Data(str(path)), 1, duplicates="keep").study()
    found = json.loads(results.render(engine, study, "json"))
    texts, labels = map(np.array, zip(*rows, strict=True))
    [(train, test)] = StratifiedShuffleSplit(1, train_size=0.8, random_state=0).split(texts, labels)
    model, train = make_pipeline(*PLAIN["lowercase | count | logreg"]), np.sort(train)
    firsts = np.sort(train[np.unique(texts[train], return_index=True)[1]])
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    expected = cross_val_score(model, texts[firsts], labels[firsts], cv=folds).mean()
    assert found["search"]["score"] == pytest.approx(expected)
    unseen = test[~np.isin(texts[test], texts[train])]
    assert found["held_out_copies"] == len(test) - len(unseen) > 0
    score = model.fit(texts[train], labels[train]).score(texts[unseen], labels[unseen])
    said = results.render(engine, study, "markdown")
    assert f"On the others, the winner scores {score:.3f}." in said


def test_the_held_out_part_is_left_out_of_a_separate_corpus(engine, tmp_path):
    train, test, other = (
        [*zip(*corpus(engine, Data("sentences", part=part)), strict=True)]
        for part in ((0, 0.01), (0.1, 0.12), (0.2, 0.22))
    )
    scores = []
    for name, rows in ("apart.csv", other), ("mixed.csv", other + test):
        path = write_csv(tmp_path / name, rows)
        options = {"baseline": f"cooccurrence(corpus={str(path)!r}, n_components=10)"}
        search = started(engine, written(train), 1, options, test_data=written(test))
        scores.append(search.study().search.winner.score)
    assert scores[0] == scores[1]


def test_a_kept_model_is_the_only_one_tried(engine):
    search = started(engine, noise(40, 1), 6, {"keeps_model": True}, model="naive_bayes(alpha=2)")
    models = {parse_pipeline(each.pipeline)[-1].name for each in search.study().search.trials}
    assert models == {"naive_bayes"}


@pytest.mark.parametrize(
    ("options", "settings", "words"),
    [
        ({}, {"fit_on": "all"}, "cannot fit on all"),
        ({"bet": "count | logreg(C=[1, 2])"}, {}, "Give C one value"),
        ({"bet": "cuont"}, {}, "cuont"),
    ],
)
def test_what_would_spoil_the_test_is_refused_before_the_search(engine, options, settings, words):
    with pytest.raises(TutorError, match=words):
        started(engine, DATA, 5, options, **settings)


def test_budgets_are_read_from_text():
    assert parse_budget("30") == parse_budget("30 seconds") == Budget(30)
    assert parse_budget("40 candidates") == Budget(candidates=40)
    for text in ("0", "soon", "0 candidates", "-1", "5 minutes"):
        with pytest.raises(TutorError):
            parse_budget(text)


@pytest.mark.parametrize(
    ("text", "script", "stem"),
    [
        ("the cat is on the mat, and it will not move", "Latin", "stem"),
        (
            "он не знал, что она уже дома",
            "Cyrillic",
            'stem(algorithm="snowball", language="russian")',
        ),
        ("der Hund ist nicht mit mir", "Latin", 'stem(algorithm="snowball", language="german")'),
        ("猫坐在垫子上", "Han", None),
    ],
)
def test_the_steps_suit_the_language(engine, text, script, stem):
    found, problems = offers(engine.manifest(), TrainingText([text], 1, 40, [1, 1], script))
    assert not problems and "embed" not in found
    assert (str(found["stem"].start) if "stem" in found else None) == stem
    for name in ("lemmatize", "negation", "lexicon", "treebank", "keep_pos"):
        assert (name in found) == (stem == "stem")


@pytest.mark.slow
def test_stopping_keeps_the_best_so_far():
    with Engine() as engine:
        search = started(engine, Data("questions", sample=1500), Budget(600))
        while not (search.standing or search.task.done):
            time.sleep(0.02)
        search.stop()
        study = search.study()
    assert study.search.ending == "stopped" and study.search.winner.score > 0.4
    assert study.experiment.arms[1].pipeline == study.search.winner.pipeline


THEIRS = """
import os, time
from tutor import Needs

def prefix(word, letters: int = 8):
    return word[:letters]

def spy(text):
    with open(LOG, "a") as log:
        log.write(text + "\\n")
    return text

def hangs(word, very: bool = False):
    time.sleep(1000)

def crashes(word):
    os._exit(1)

def fails(word):
    raise RuntimeError("no")

def greek(word):
    return word

def shy(word):
    return word

def asks(data):
    with open(LOG, "a") as log:
        log.write("\\n".join(data.texts) + "\\n")
    return [{}]
"""


def prefixed(count, seed, mark):
    """Only the first four letters of the first word tell the classes apart."""
    draw = random.Random(seed)
    return [
        (f"{label}{''.join(draw.choices('bcdfg', k=9))} {mark}", label)
        for label in ["aaaa", "oooo"] * count
    ]


@pytest.mark.slow
def test_other_peoples_steps_are_searched_and_never_see_the_held_out_part(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_PATIENCE_SECONDS", "3")
    log = tmp_path / "seen.txt"
    plugin = write_plugin(
        tmp_path / "theirs.py",
        f"LOG = {str(tmp_path)!r} + '/seen.txt'\n{THEIRS}",
        *(f'Technique({name}, "word")' for name in ("prefix", "hangs", "crashes", "fails")),
        'Technique(spy, "text", tries=asks)',
        'Technique(greek, "word", needs=lambda: Needs(script="Greek"))',
        'Technique(shy, "word", tries=lambda data: 1 / 0)',
    )
    # One label in ten is wrong, so that no early candidate is perfect.
    rows = prefixed(20, 0, "seen") + [(text, "oooo") for text, _ in prefixed(4, 2, "seen")]
    train = Data(str(write_csv(tmp_path / "train.csv", rows)))
    test = Data(str(write_csv(tmp_path / "test.csv", prefixed(10, 1, "secret"))))
    with Engine([plugin]) as engine:
        search = started(engine, train, 400, {"keeps_model": True}, test_data=test)
        report = search.study().search
    assert "seen" in log.read_text() and "secret" not in log.read_text()
    tried = {step.name: each for each in report.trials for step in parse_pipeline(each.pipeline)}
    assert "too slow" in tried["hangs"].problem and "crashed" in tried["crashes"].problem
    assert "RuntimeError" in tried["fails"].problem and "greek" not in tried
    assert [each.pipeline for each in report.left_out] == ["shy"]
    assert any("prefix(letters=" in each.pipeline for each in report.scored)
    assert report.ending == "finished" and report.winner.score > 0.85


@pytest.mark.slow
def test_a_number_of_candidates_gives_one_search_whatever_is_held_out(tmp_path, monkeypatch):
    reports = []
    for cores, part in ("1", (0.5, 0.52)), ("2", (0.7, 0.73)):
        monkeypatch.setenv("TEXT_TUTOR_PROCESSES", cores)
        with Engine(recompute=True) as engine:
            train, test = Data("sentences", part=(0, 0.01)), Data("sentences", part=part)
            reports.append(started(engine, train, 25, test_data=test).study().search)
    assert reports[0] == reports[1]


@pytest.mark.slow
def test_the_program_reproduces_the_held_out_figures(engine, tmp_path):
    study = started(engine, DATA, 14, {"bet": "count | naive_bayes"}).study()
    assert "B - A" in exported_output(engine, study, tmp_path)
