"""The lab's commands in plain mode."""

import json

import pytest

from support.lab import reviews, write_csv
from tutor.ui.plain.lab import COMMANDS


def said(cli, *lines):
    options = ("count", "lowercase | count", "--model", "naive_bayes")
    return " ".join(cli("lab", *options, stdin="\n".join(lines) + "\n").stdout.split())


def test_table_test_table_and_encoding_choose_what_is_read(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records = [{"text": text, "label": label} for text, label in reviews()]
    (tmp_path / "food.json").write_text(json.dumps({"first": records[:28], "second": records[28:]}))
    lines = ["text,label", *(f"žluťoučký {text},{label}" for text, label in reviews())]
    (tmp_path / "czech.csv").write_bytes("\n".join(lines).encode("cp1250"))
    words = said(
        cli,
        *("data czech.csv", "encoding cp1250", "documents žluťoučký", "encoding"),
        *("data food.json", "table first", "test-table second"),
        *("test-data food.json", "test-table second"),
    )
    assert "Found 40 of 40 documents" in words and "The data has 28 documents" in words
    assert words.count("There is no test data yet") == 1
    assert "a fixed test set: food.json (second)" in words


@pytest.mark.slow
def test_sentences_are_tried_line_by_line_in_the_lab_and_at_a_reveal(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path / "food.csv", reviews())
    lines = ["data food.csv", "try LOVED it", "try", "awful", "", "score b", "skip", "try", "tasty"]
    in_lab, at_reveal = said(cli, *lines).split("You skipped")
    assert "Tokens LOVED it No column LOVED it" in in_lab and "B says good" in in_lab
    assert "A says bad" in in_lab and "trained on all 40 documents" in in_lab
    assert "A says good" in at_reveal and "trained on 32 documents" in at_reveal
    assert "Pulls towards good (+) and bad (-)" in at_reveal


def test_an_empty_line_asks_again(cli):
    words = said(cli, "", "")
    assert "Unknown command" not in words
    assert words.count("Type a setting and its value") == 3


def test_the_sweep_in_the_help_runs_on_the_first_bench(cli, tmp_path):
    write_csv(tmp_path / "food.csv", reviews())
    example = COMMANDS["sweep OPTION VALUES"].removeprefix("as in: ").partition(";")[0]
    lines = [f"data {tmp_path / 'food.csv'}", example, "skip", "classes good"]
    words = " ".join(cli("lab", stdin="\n".join(lines) + "\n").stdout.split())
    assert "You skipped" in words
    assert words.count("That is no command on this page") == 1


def test_a_search_that_finds_no_mistake_saves_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path / "food.csv", reviews())
    save = "save-mistakes none.csv"
    words = said(cli, "data food.csv", "mistakes a zebra", save, "mistakes a given:zebra", save)
    assert "No mistake fits the search 'zebra'" in words
    assert words.count("Nothing was saved") == 2
    assert not (tmp_path / "none.csv").exists()
