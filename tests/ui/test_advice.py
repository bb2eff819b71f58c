"""The lab gives no advice in the words of the commands."""

import pytest

from support.lab import open_lab, reviews
from support.lab_app import in_lab, see, words_of
from tutor.data.reading.read import preview
from tutor.ui.advice import error_for_app, note_for_app, note_for_plain

ROWS = "".join(f"{text} café,{text} again,{label}\n" for text, label in reviews())
FILES = {
    "two.csv": (f"text,more. words,label\n{ROWS}".encode(), "text-column", "t and a choose"),
    "old.csv": (f"text,more,label\n{ROWS}".encode("cp1252"), "encoding", "e names another"),
    "lines.txt": (
        "".join(f"{label} {text}\n" for text, label in reviews()).encode(),
        "label-column",
        "l chooses",
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_advice_on_reading_a_file_names_a_key_or_a_plain_command(tmp_path, name):
    contents, command, keys = FILES[name]
    (tmp_path / name).write_bytes(contents)
    notes = preview(tmp_path / name).notes
    assert f"--{command}" in " ".join(notes)
    in_app, in_plain = (" ".join(map(reword, notes)) for reword in (note_for_app, note_for_plain))
    assert "--" not in in_app and keys in in_app
    assert in_plain == " ".join(notes).replace("--", "")


def test_a_column_that_is_named_like_an_option_keeps_its_name():
    note = "Read 40 rows. The text is from '--table', and the labels are from 'kind'."
    assert note_for_app(note) == note_for_plain(note) == note


def test_doubt_about_a_column_is_told_in_whole_sentences(tmp_path):
    rows = "".join(f"{text},{label},{label}\n" for text, label in reviews())
    (tmp_path / "two.csv").write_text(f"text,mine,yours\n{rows}")
    message = error_for_app(preview(tmp_path / "two.csv").error.error())
    assert message.endswith("'yours'. In the file's preview, the key l chooses the labels.")


@pytest.fixture
def unlabelled(tmp_path, monkeypatch):
    """Each line starts with a word that the reader does not dare to take as its label."""
    monkeypatch.chdir(tmp_path)
    colours = {"good": "red", "bad": "blue"}
    lines = (f"{colours[label]} {text.lower()}\n" for text, label in reviews())
    (tmp_path / "lines.txt").write_text("".join(lines))
    return "lines.txt"


def test_the_plain_lab_names_its_own_commands_in_every_error(cli, unlabelled):
    lines = [f"data {unlabelled}", "try tasty", "mistakes a"]
    lines += ["data questions", "sample 300", "metric f1", "score a", "skip"]
    done = cli("lab", "count", "--model", "naive_bayes", stdin="\n".join(lines) + "\n")
    words = " ".join(done.stdout.split())
    assert words.count("Name the labels with label-column,") == 2
    assert "make two classes with classes." in words
    assert "--" not in words


@pytest.mark.slow
async def test_the_app_names_a_key_that_can_make_the_fix(engine, unlabelled):
    lab = open_lab(engine, unlabelled, "count")
    async with in_lab(engine, lab) as player:
        await player.press("t")
        await see(player, "the key l chooses the labels.")
        assert "--" not in words_of(player)
        await player.press("escape", "m")
        await see(player, "the key l chooses the labels.")
        assert "--" not in words_of(player)
        await player.press("enter", "enter")
        await see(player, "How it was read")
        await player.press("l")
        await see(player, "(the first word of each line)")
        await player.press("enter")
        await see(player, "Took the first word")
        await player.press("enter")
        await see(player, "labelled blue, red")


@pytest.mark.slow
async def test_a_run_that_fails_in_the_app_names_a_key(engine):
    lab = open_lab(engine, "questions", "count", metric="f1")
    async with in_lab(engine, lab) as player:
        await player.press("o")
        await player.press("r")
        await see(player, "make two classes with the key g")


def test_the_preview_offers_the_files_of_a_folder_as_labels(tmp_path):
    for name in ("red", "blue"):
        (tmp_path / f"{name}.txt").write_text("one line\nanother line\n")
    [source] = preview(tmp_path).label_sources
    assert preview(tmp_path, label_column=source).count == 4
