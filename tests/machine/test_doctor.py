"""`doctor` finds each fault, and says what to do about it."""

import json
import os

from support.lessons import TOY, predict_block, write_lesson
from support.terminal import Terminal


def findings(cli, *arguments, status, **variables):
    done = cli("doctor", "--json", *arguments, status=status, env=os.environ | variables)
    found = json.loads(done.stdout)
    assert all(each["fix"] for each in found if each["status"] != "ok")
    return {each["name"]: each for each in found}


def test_a_sound_install_on_a_good_terminal_has_no_problem():
    with Terminal("doctor") as terminal:
        shown = (terminal.expect("warmth") + terminal.read()).decode()
        assert terminal.process.wait(60) == 0
    assert "xterm-256color, 80x24, colour" in shown and "scikit-learn" in shown
    assert "imdb" in shown and "PROBLEM" not in shown


def test_each_fault_is_named(cli, small_site, tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "bad.py").write_text("import nothing_by_this_name")
    write_lesson(small_site / "lessons", predict_block(TOY.replace("lowercase", "lowrcase")))
    small_site.chmod(0o700)
    nowhere = dict.fromkeys(("XDG_DATA_HOME", "TEXT_TUTOR_QUEUE"), str(tmp_path / "file"))
    arguments = ("--plugin", tmp_path / "bad.py")
    found = findings(cli, *arguments, status=1, LC_ALL="C", TEXT_TUTOR_MEMORY_MB="900", **nowhere)
    for name, status, words in [
        ("terminal", "warning", "plain mode"),
        ("locale", "warning", "ASCII"),
        ("machine", "warning", "only 900 MB"),
        ("queue", "warning", "takes no turns"),
        ("progress", "problem", "cannot be saved"),
        ("site", "warning", "Only its owner"),
        ("plugins", "problem", "nothing_by_this_name"),
        ("lessons", "problem", "lowrcase"),
        ("warmth", "warning", "0 of the lessons'"),
    ]:
        assert found[name]["status"] == status and words in found[name]["detail"], found[name]


def test_a_wrong_setting_is_a_finding_too(cli):
    found = findings(cli, status=1, TEXT_TUTOR_TURNS="-1")
    assert "turns" in found["settings"]["detail"]
