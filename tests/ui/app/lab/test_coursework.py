"""Classes, mistakes, new labels and the report, in the lab and in its plain mode."""

import pytest

from support.files import csv_rows
from support.jobs import answer
from support.lab import open_lab
from support.lab_app import answered, in_lab, see
from support.stars import SIDES, star_file
from tutor.engine.model.records import Data


@pytest.fixture
def stars(tmp_path):
    (tmp_path / "new.txt").write_text("great tasty great\nawful poor awful\n")
    return star_file(tmp_path)


def assert_saved(engine, stars):
    data = Data(str(stars), label_column="stars", classes=SIDES)
    found = answer(engine, data, "count | naive_bayes", 'a.mistakes("given:neg", count=None)')
    names = "mistakes", "labels", "report/classes"
    tables = {name: csv_rows(stars.parent / f"{name}.csv") for name in names}
    assert [row["text"] for row in tables["mistakes"]] == [m["text"] for m in found["mistakes"]]
    assert 0 < found["found"] < found["total"]
    assert [row["label"] for row in tables["labels"]] == ["positive", "negative"]
    assert [row["class"] for row in tables["report/classes"]] == ["negative", "positive"]


@pytest.mark.slow
async def test_in_the_app(engine, stars):
    lab = open_lab(engine, stars, "count")
    lab.use(Data(str(stars), label_column="stars"))
    async with in_lab(engine, lab) as player:
        await player.press("g")
        await see(player, "The data has: 1, 2, 3, 4, 5.")
        await player.type(SIDES)
        await player.press("enter")
        await see(player, "labelled negative, positive")
        await player.press("m")
        await see(player, "the surest first")
        await see(player, "misled by")
        await player.type("given:neg")
        await answered(player)
        await player.press("enter")
        await see(player, "given negative,")
        await player.press("escape", "ctrl+t", "enter")
        await see(player, "Saved")
        await player.press("escape", "n")
        await player.type("new.txt")
        await player.press("enter")
        await see(player, "Save the labels")
        await player.press("enter")
        await see(player, "and labelled 2")
        await player.press("e")
        await player.type("report")
        await player.press("enter")
        await see(player, "Wrote report")
    assert_saved(engine, stars)


@pytest.mark.slow
def test_in_plain_mode(engine, stars, cli):
    lines = [
        f"classes {SIDES}",
        "mistakes a given:neg",
        "save-mistakes mistakes.csv",
        "label-file a new.txt",
        "labels.csv",
        "group-column author",
        "metric f1",
        "positive negative",
        "report report",
    ]
    arguments = ["count", "--data", stars, "--label-column", "stars", "--model", "naive_bayes"]
    said = cli("lab", "--plain", *arguments, stdin="\n".join(lines) + "\n").stdout
    assert "misled by" in said
    assert_saved(engine, stars)
    report = (stars.parent / "report/report.md").read_text()
    assert "F1 of 'negative'" in report
    assert "grouped by `author`" in report
