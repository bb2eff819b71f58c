"""An exercise in plain mode, through the real command."""

import pytest

from support.terminal import Terminal
from support.writing import ADVICE, CAPITALS, RIGHT, WRITING, install_writing, practice
from tutor.course.progress.journal import Journal


@pytest.fixture(autouse=True)
def _course(_small_course, tmp_path, monkeypatch):
    install_writing(tmp_path / "site", monkeypatch)


def test_it_names_the_file_and_a_finished_lesson_offers_what_was_left(cli):
    replies = ["", "", "hint", "x = 1", "edit", "", "2", "", "", "exercise 91", "skip"]
    said = cli(stdin="\n".join(replies)).stdout
    assert f"\n{practice(Journal.open()).draft_path}\n" in said
    for words in ("Hint 1:", "no command", "needs a terminal", "done, 1 to code"):
        assert words in said
    before, after = said.split("> skip")
    assert "text.lower()" in after and "text.lower()" not in before


def test_a_strangers_code_is_shown_and_does_not_run_without_a_yes(cli, tmp_path):
    trace, lesson = tmp_path / "ran", tmp_path / "strange.md"
    provided = f"provided = '''open({str(trace)!r}, 'w').close()'''\ncall ="
    lesson.write_text(WRITING.read_text().replace("call =", provided))
    said = cli("learn", lesson, "--at", "words", stdin="check\n\nrun\n").stdout
    assert str(trace) in said and "Nothing was run." in said and not trace.exists()


@pytest.mark.slow
def test_from_the_learners_editor_to_a_plugin_for_the_lab(cli, tmp_path):
    (tmp_path / "answer.py").write_text(RIGHT)
    practice(Journal.open()).save_draft(CAPITALS)
    setting = {"VISUAL": f"cp {tmp_path / 'answer.py'}"}
    with Terminal("learn", "91", "--plain", "--at", "words", **setting) as terminal:
        for line, words in [
            ("check", "May it run?"), ("yes", ADVICE), ("edit", "Type run"), ("run", "Will yours"),
            ("same", "How sure"), ("2", "Both found the same 3"), ("keep", "step my_words"),
            ("", "Type run"), ("", "How many documents"),
        ]:  # fmt: skip
            terminal.send(f"{line}\n".encode())
            terminal.expect(words)
