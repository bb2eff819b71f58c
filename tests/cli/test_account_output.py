"""The computed account in the commands and their exports."""

import csv
import io
import json

import pytest

from support.lab import write_csv
from tutor.engine.export import results
from tutor.engine.model import studies
from tutor.engine.model.records import Arm, Data, Experiment

HOSTILE = "<b>[x](y)\x1b[31m"
ARMS = "count", "stopwords | count"


@pytest.fixture
def data(tmp_path):
    rows = [(f"{HOSTILE} not tasty n{n}", "neg") for n in range(20)]
    rows += [(f"{HOSTILE} tasty p{n}", "pos") for n in range(40)]
    return write_csv(tmp_path / "food.csv", rows)


def experiment(data, *pipelines):
    return Experiment(Data(str(data)), tuple(map(Arm, pipelines)))


def test_compare_prints_the_account_and_gives_it_as_json(cli, data):
    shown = " ".join(cli("compare", *ARMS, "--data", data).stdout.split())
    assert "Of 60 test documents, B fixed none and broke 20." in shown
    assert "<b>[x](y)" in shown and "\x1b" not in shown
    account = json.loads(cli("compare", *ARMS, "--data", data, "--json").stdout)["account"]
    assert (account["fixed"], account["broken"], account["collapsed"]) == (0, 20, {"b": "pos"})


def test_the_exports_hold_the_account_as_text(engine, data):
    study = studies.comparison(experiment(data, *ARMS))
    page = results.render(engine, study, "markdown")
    assert "## What changed" in page and r"\<b\>\[x\](y)" in page and "\x1b" not in page
    first, second = csv.DictReader(io.StringIO(results.render(engine, study, "csv")))
    assert not first["account"] and "especially 'not'" in second["account"]


def test_an_ablation_has_an_account_for_each_step(engine, data):
    whole = experiment(data, "lowercase | stopwords | count")
    study = studies.ablation(whole, engine.manifest())
    without = json.loads(results.render(engine, study, "json"))["without"]
    assert [each["account"]["fixed"] for each in without] == [0, 20]
    assert without[1]["account"]["text"].startswith("A has all the steps, and C has no stopwords.")


def test_a_sweep_has_an_account_from_its_first_value_to_its_last(engine, data):
    study = studies.sweep(experiment(data, "count"), engine.manifest(), "min_df", (1, 2, 25))
    account = json.loads(results.render(engine, study, "json"))["account"]
    assert account["text"].startswith("A has count__min_df=1, and B has count__min_df=25.")
    assert account["causes"][0]["features"] == [["not"]]
