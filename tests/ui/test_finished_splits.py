"""Outside lessons, a split's score shows while the other splits are still being fitted."""

import json
import re

import pytest

from support.jobs import job
from support.lab import open_lab, reviews, write_csv
from support.terminal import Terminal
from tutor.course.pages import Waiting
from tutor.engine.client.scheduler import Engine
from tutor.lab.lab import StudyPlan

HELD_BACK = '''
import os
import time

from tutor import Model, hookimpl


def held_back() -> object:
    """Naive Bayes, whose fits after the first wait until the folder `go` exists."""
    from sklearn.naive_bayes import MultinomialNB

    class HeldBack(MultinomialNB):
        def fit(self, matrix, labels):
            while os.path.exists("began") and not os.path.exists("go"):
                time.sleep(0.02)
            os.makedirs("began", exist_ok=True)
            return super().fit(matrix, labels)

    return HeldBack()


@hookimpl
def register_models():
    return [Model(held_back)]
'''
OPTIONS = "--data", "food.csv", "--model", "held_back", "--plugin", "held_back.py"


@pytest.fixture
def folder(tmp_path, monkeypatch, empty_cache):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "held_back.py").write_text(HELD_BACK)
    write_csv(tmp_path / "food.csv", reviews())
    return tmp_path


def test_a_command_shows_the_first_split_before_the_others_are_fitted(folder):
    with Terminal("score", "count", *OPTIONS, "--json", size=(40, 24)) as terminal:
        terminal.expect("count  1.000")
        (folder / "go").mkdir()
        assert terminal.process.wait(60) == 0
        terminal.read()
    progress, result = terminal.received.decode().split("\r{", 1)
    assert max(map(len, progress.split("\r"))) < 40
    assert json.loads("{" + result.splitlines()[0])["scores"][0] == 1


@pytest.mark.slow
def test_the_lab_shows_it_in_the_app(folder):
    with Terminal("lab", "count", *OPTIONS) as terminal:
        terminal.expect("use it")
        terminal.send(b"\r")
        terminal.expect("labelled")
        terminal.send(b"o")
        terminal.expect("how well")
        terminal.send(b"r")
        assert re.search(rb"so far.*count.*1\.000", terminal.expect("1.000"), re.DOTALL)


@pytest.mark.slow
def test_the_lab_says_it_in_plain_mode(folder):
    with Terminal("lab", "count", *OPTIONS, "--plain") as terminal:
        terminal.send(b"score a\nskip\n")
        terminal.expect("count scores 1.000 on split 1.")


def test_the_lab_shows_no_split_while_a_prediction_is_still_to_come(folder):
    # The features of a grid are those of its best point, so their reveal waits for the fits.
    pipelines = "count(min_df=[1, 2])", "lowercase | count"
    with (
        Engine([folder / "held_back.py"]) as engine,
        open_lab(engine, "food.csv", *pipelines, model="held_back") as lab,
        lab.run(lab.study(StudyPlan(), lab.survey().result())) as run,
    ):
        run.predict(run.wait().form.choices[0].key)
        assert isinstance(page := run.page(), Waiting) and not page.shows_splits
        run.decline()
        assert run.page().shows_splits


def test_the_scores_on_the_way_are_those_of_the_result(engine):
    pipelines, seen = ["count", "lowercase | count"], []
    settings = {"model": "naive_bayes", "metric": "f1_macro", "seed": 77}
    asked = job("questions", pipelines, "score_verdict", "a.scores", "b.scores", **settings)
    result = engine.submit(asked, seen.append, fresh=True).result()
    for arm in "ab":
        own = {s.number: s.score for s in seen[-1].splits if s.arm.startswith(arm.upper())}
        assert [own[number] for number in range(1, 6)] == result.value(f"{arm}.scores")
