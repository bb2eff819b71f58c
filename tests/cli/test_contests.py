"""`rank` and `tune` as commands, and in plain mode."""

import json

import pytest

from support.files import csv_rows
from support.lab import reviews, write_csv


@pytest.fixture
def food(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_csv(tmp_path / "food.csv", reviews())


def test_rank_prints_json_best_first_and_saves_a_table(cli, food):
    pipelines = "count(max_features=1)", "lowercase | count"
    done = cli("rank", *pipelines, "--data", food, "--json", "--output", "rank.csv")
    arms = json.loads(done.stdout)["arms"]
    found = [(arm["pipeline"], arm["score"], arm["verdict"]) for arm in arms]
    assert found == [(pipelines[1], 1, "best"), (pipelines[0], 0.5, "worse")]
    assert arms[1]["features"] == 1
    assert [row["verdict"] for row in csv_rows(food.with_name("rank.csv"))] == ["best", "worse"]


@pytest.mark.slow
def test_tune_ends_with_the_winner_its_test_and_its_code(cli, food):
    options = "--data", food, "--candidates", "10", "--bet", "count(max_features=1)"
    said = " ".join(cli("tune", *options).stdout.split())
    assert "The winner: count | logreg" in said and "On 8 held-out documents" in said
    assert "Your bet scores 0.500" in said and "CountVectorizer(lowercase=False)" in said
    found = json.loads(cli("tune", *options, "--json").stdout)
    assert (found["pipeline"], found["score"], found["baseline"]) == ("count | logreg", 1, 1)
    assert 1 < found["tried"] <= 10
    assert "from 1 to" in cli("tune", "--data", food, "--seconds", "0", status=2).stderr


@pytest.mark.slow
def test_plain_mode_ranks_and_takes_a_bet(cli, food):
    lines = ["rank count(max_features=1), svm", "skip", "", "tune 8 candidates", "b", "skip", ""]
    lines += ["export search.md", "history"]
    done = cli("lab", "count", "tfidf", "--data", food, stdin="\n".join(lines) + "\n")
    said = " ".join(done.stdout.split())
    assert "count(max_features=1) | svm" in said and "ranking of 3 pipelines" in said
    assert "Which pipeline do you bet" in said and "Your bet scores 1.000" in said
    assert "# Search" in food.with_name("search.md").read_text()


def test_a_model_that_is_kept_keeps_its_options_and_may_not_differ_from_the_baselines(cli):
    search = ("tune", "--data", "pros_cons", "--sample", 200, "--candidates", 12, "--json")
    found = json.loads(cli(*search, "--model", "svm(C=1.01)").stdout)
    assert all(each["pipeline"].endswith("svm(C=1.01)") for each in found["search"]["trials"])
    done = cli(*search, "--model", "naive_bayes", "--baseline", "count | svm", status=2)
    assert "keep the model naive_bayes, but the baseline ends in svm" in done.stderr
