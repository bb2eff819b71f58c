"""The lab's commands in plain mode."""

import json

import pytest

from support.lab import reviews, write_csv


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
