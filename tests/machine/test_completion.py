"""The Tab key, in real shells."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.terminal import Terminal
from tutor.cli.parser import COMMANDS

PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
SHELLS = {
    "bash": (["bash", "--norc", "--noprofile"], 'eval "$(text-tutor completion bash)"'),
    "zsh": (
        ["zsh", "-f"],
        'autoload -U compinit; compinit -uD; eval "$(text-tutor completion zsh)"',
    ),
    "zsh from a file": (
        ["zsh", "-f"],
        "text-tutor completion zsh >_text-tutor; fpath+=($PWD); autoload -U compinit; compinit -uD",
    ),
}
COMPLETED = {
    "compl": "completion",
    "learn 05": "learn 05-does-lemmatising-help",
    "compare 'lowercase | count' count --data=pol": "--data=polarity",
    "score count --data odd": r"--data odd\ \$\(name\)",
    "learn --plugin my_p": "--plugin my_plugin.py",
}


@pytest.fixture
def folder(small_site, tmp_path, monkeypatch, engine):
    engine.manifest()
    (small_site / "datasets" / "odd $(name).txt").write_text("one\ntwo\n")
    (tmp_path / "my_plugin.py").touch()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def offered(typed, folder):
    """What the command answers when a shell asks, in argcomplete's protocol."""
    line, answer = f"text-tutor {typed}", folder / ".answer"
    asking = {
        "_ARGCOMPLETE": "1",
        "_ARGCOMPLETE_SHELL": "fish",
        "_ARGCOMPLETE_IFS": "\n",
        "_ARGCOMPLETE_SUPPRESS_SPACE": "1",
        "_ARGCOMPLETE_STDOUT_FILENAME": str(answer),
        "COMP_LINE": line,
        "COMP_POINT": str(len(line)),
    }
    subprocess.run([sys.executable, "-m", "tutor"], env=os.environ | asking, check=True)
    return answer.read_text().splitlines()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("learn pe", ["pets"]),
        ("learn 1a", ["1a"]),
        ("learn 01b", ["01b-is-the-gap-real"]),
        ("learn my_", ["my_plugin.py"]),
        ("--plugin x.py learn --plain pe", ["pets"]),
        ("learn pets --rep", ["--replay"]),
        ("--rep", ["--replay"]),
        ("warm 1 2 pe", ["pets"]),
        ("score lemm", ["lemmatize"]),
        ("compare a b --test-data 'no", ["notes"]),
        ("compare a b --metric=f1_", ["--metric=f1_macro", "--metric=f1_weighted"]),
        ("compare a b --model na", ["naive_bayes"]),
        ("compare a b --model my_", []),
        ("compare a b --seed ", []),
        ("datasets ex", ["export"]),
        ("datasets export im", ["imdb"]),
        ("datasets remove ", ["notes", "odd $(name)"]),
        ("plugins lemm", ["lemmatize"]),
        ("review lemma-c", ["lemma-columns"]),
        ("cache c", ["clear"]),
    ],
)
def test_suggestions(folder, line, words):
    assert offered(line, folder) == words


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_offers_its_options(command, tmp_path):
    assert {"--help", "--plugin"} <= {*offered(f"{command} --", tmp_path)}


@pytest.mark.parametrize(
    "shell",
    ["bash", *(pytest.param(name, marks=pytest.mark.slow) for name in ("zsh", "zsh from a file"))],
)
def test_tab_in_a_real_shell(folder, shell):
    command, loading = SHELLS[shell]
    if not shutil.which(command[0]):
        pytest.skip(f"there is no {command[0]}")
    with Terminal(command=command, size=(200, 24), PATH=PATH, HOME=str(folder)) as terminal:
        # Keys sent before the next prompt would go to the terminal, not to the line editor.
        terminal.send(f"{loading}; PS1=rea''dy\n".encode())
        terminal.expect("ready")
        for number, (typed, completed) in enumerate(COMPLETED.items()):
            # The completed line is written to a file instead of being run.
            before = f"PS1=rea''dy{number}; cat >line <<'END'\x16\n"
            terminal.send(f"text-tutor {typed}\t\x01{before}\x05\x16\nEND\n".encode())
            terminal.expect(f"ready{number}")
            assert (folder / "line").read_text().rstrip().endswith(completed)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("fish"), reason="there is no fish")
@pytest.mark.parametrize("typed", COMPLETED)
def test_fish(folder, typed):
    script = "text-tutor completion fish | source; complete -C $argv[1]"
    done = subprocess.run(
        ["fish", "--no-config", "-c", script, f"text-tutor {typed}"],
        env=os.environ | {"PATH": PATH, "HOME": str(folder)},
        capture_output=True,
        text=True,
    )
    (offered,) = {line.partition("\t")[0] for line in done.stdout.splitlines()}
    assert COMPLETED[typed].replace("\\", "").endswith(offered) and not done.stderr
