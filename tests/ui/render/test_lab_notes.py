"""The lab gives no advice in the words of the commands."""

import pytest

from support.lab import reviews
from tutor.data.reading.read import preview
from tutor.ui.render.lab import note_for_app, note_for_plain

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
