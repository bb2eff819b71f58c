"""Odd names, a deleted folder, broken streams and Windows: a result or a message, never a crash."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.jobs import answer
from support.terminal import COMMAND, Terminal
from tutor.course.classroom.site import set_up

LONG = "n" * 300
TABLE = "text,label\n" + "".join(f"good {n}x,yes\nbad {n}x,no\n" for n in range(10))
MATRIX = ("matrix", "count", "--text", "cats nap", "--json")
needs_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


def in_shell(script, *arguments, **options):
    """Runs the command where the script says "$@"."""
    done = subprocess.run(
        ["sh", "-c", script, "sh", *COMMAND, *arguments], capture_output=True, text=True, **options
    )
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr, done.stderr
    return done


@pytest.mark.parametrize("name", ["~old.csv", "~$budget.csv", "~no one/~.csv"])
def test_a_name_that_starts_with_a_tilde_is_just_a_name(engine, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(TABLE)
    assert answer(engine, name, ["count"], "a.features") == 12


@pytest.mark.parametrize(
    "line",
    [
        "score count --data {}",
        "score count --data {}.csv",
        "score stopwords(file='{}')|count --data questions",
        "matrix count --text cats --plugin {}",
        "learn {} --plain",
        "check {}",
        "report {}",
        "progress --import {}",
        "datasets add {}",
        "datasets export questions {}",
        "score count --data questions --save {}",
    ],
)
def test_a_name_of_300_characters_gets_a_message(cli, tmp_path, line):
    done = cli(*line.format(LONG).split(), status=2, cwd=tmp_path)
    assert LONG in done.stderr and "a bug" not in done.stderr


@pytest.mark.slow
def test_the_plain_lab_outlives_odd_names(cli, tmp_path):
    (tmp_path / "~old.csv").write_text(TABLE)
    names = [LONG, f"{LONG}/a.csv", "a\0b.csv", "~nobody-here/a.csv"]
    lines = [f"{verb} {name}" for verb in ("data", "test-data", "keep") for name in names]
    lines += [f"code {LONG}", f"export {LONG}.md", f"question {LONG}.md", "data ~old.csv"]
    done = cli(
        "lab", "count", "--data", "questions", "--plain", stdin="\n".join(lines), cwd=tmp_path
    )
    assert "The data has 20 documents" in done.stdout


@pytest.mark.slow
def test_the_lab_outlives_odd_names_and_the_loss_of_its_folder(tmp_path, monkeypatch):
    (folder := tmp_path / "here").mkdir()
    (folder / "~old.csv").write_text(TABLE)
    monkeypatch.chdir(folder)
    with Terminal("lab", "count", "--data", "questions") as terminal:
        monkeypatch.chdir(tmp_path)
        terminal.expect("5,952 documents")
        terminal.send(b"\r\x1b[200~" + LONG.encode() + b".csv\x1b[201~\r\x15~old.csv\r")
        terminal.expect("good 0x", timeout=30)
        (folder / "~old.csv").unlink()
        folder.rmdir()
        for keys in (b"\r", b"\r", b"\x1b", b"\r", b"~old.csv\r", b"\x15"):
            terminal.send(keys)
            terminal.read(0.2)
        assert terminal.process.poll() is None, terminal.received[-3000:].decode(errors="replace")
        terminal.send(b"\x03")
        terminal.expect("\x1b[?1049l", timeout=30)
        assert terminal.process.wait(30) == 0, terminal.read()


def test_in_a_deleted_folder_only_what_needs_that_folder_fails(tmp_path, empty_cache):
    script = 'mkdir gone && cd gone && rmdir ../gone && "$@"'
    done = in_shell(script, "matrix", "stem | count", "--text", "cats nap", "--json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["names"] == ["cat", "nap"]
    for line in ("datasets export questions", "new lesson cats"):
        done = in_shell(script, *line.split(), cwd=tmp_path)
        assert done.returncode == 2 and "current folder has been deleted" in done.stderr, line


@pytest.mark.parametrize("arguments", [("--help",), MATRIX, ("learn", "1", "--plain")])
@pytest.mark.parametrize(
    ("redirection", "cause"),
    [
        pytest.param(">/dev/full", "No space left on device", marks=needs_full),
        (">&-", "it is closed"),
    ],
)
def test_output_that_cannot_be_written_is_one_line_of_error(arguments, redirection, cause):
    done = in_shell(f'"$@" </dev/null {redirection}', *arguments)
    assert done.returncode == 2
    assert done.stderr == f"text-tutor: Cannot write to standard output: {cause}.\n"


def test_a_reader_that_has_left_ends_the_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "--help"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("redirection", [pytest.param("2>/dev/full", marks=needs_full), "2>&- <&-"])
def test_without_standard_error_the_results_and_the_status_stand(redirection):
    done = in_shell(f'"$@" {redirection}', *MATRIX)
    assert (done.returncode, json.loads(done.stdout)["names"]) == (0, ["cats", "nap"])
    done = in_shell(f'"$@" {redirection}', "no-such-command")
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize("redirection", ["2>&-", pytest.param("2>/dev/full", marks=needs_full)])
def test_the_app_needs_no_standard_error(redirection):
    with Terminal(command=["sh", "-c", f'exec "$@" {redirection}', "sh", *COMMAND]) as terminal:
        terminal.expect("quit", timeout=30)
        terminal.send(b"q")
        terminal.expect("\x1b[?1049l", timeout=30)
        assert terminal.process.wait(30) == 0


@pytest.mark.parametrize("redirection", ["<&-", "0>/dev/null"])
def test_input_that_cannot_be_read_has_ended(redirection):
    done = in_shell(f'"$@" {redirection}', "learn")
    assert done.returncode == 0 and "a lesson's number" in done.stdout


@pytest.mark.parametrize("arguments", [(), ("--help",), ("score", "count", "--data", "imdb")])
def test_windows_gets_one_line_that_names_wsl(arguments):
    windows = (
        "import runpy, sys; sys.platform = 'win32';"
        "sys.modules.update(dict.fromkeys(['fcntl', 'termios', 'pwd', 'grp', 'resource']));"
        "runpy.run_module('tutor', run_name='__main__')"
    )
    done = subprocess.run(
        [sys.executable, "-c", windows, *arguments], capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "WSL" in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize("redirection", ["<&-", "0>/dev/null"])
def test_input_that_cannot_be_read_ends_the_live_view(redirection, tmp_path, monkeypatch):
    set_up(tmp_path / "site")
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(tmp_path / "site"))
    done = in_shell(f'"$@" {redirection}', "report", "--watch")
    assert (done.returncode, done.stderr) == (0, "") and "Nobody has answered" in done.stdout


def test_new_takes_a_leading_tilde_for_the_home_folder(cli, tmp_path):
    (home := tmp_path / "home").mkdir()
    cli("new", "lesson", "~/cats", cwd=tmp_path, env=os.environ | {"HOME": str(home)})
    assert (home / "cats.md").is_file() and not (tmp_path / "~").exists()


@pytest.mark.parametrize(("command", "name"), [("score", "out.json"), ("mistakes", "out.csv")])
def test_a_reader_that_has_left_loses_no_output_file(tmp_path, command, name):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = (command, "count", "--data", "pros_cons", "--sample", "60", "--output", name)
    done = subprocess.run([*COMMAND, *arguments], stdout=writer, cwd=tmp_path)
    os.close(writer)
    assert done.returncode == 141
    assert (tmp_path / name).stat().st_size


def test_a_profile_may_be_named_before_the_command(cli):
    assert json.loads(cli("--profile", "ann", "progress", "--json").stdout)["profile"] == "ann"
