"""The Tab key, in real shells."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.terminal import Terminal
from tutor.cli import COMMANDS
from tutor.cli.suggestions import suggest

PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
SHELLS = {
    "bash": (["bash", "--norc", "--noprofile"], 'eval "$(text-tutor completion bash)"'),
    "zsh": (
        ["zsh", "-f"],
        'autoload -U compinit; compinit -uD; eval "$(text-tutor completion zsh)"',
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


@pytest.mark.parametrize(
    ("line", "words", "files"),
    [
        ("learn pe", ["pets"], True),
        ("--plugin x.py learn --plain pe", ["pets"], True),
        ("learn pets --rep", ["--replay"], False),
        ("--rep", ["--replay"], False),
        ("warm 1 2 pe", ["pets"], True),
        ("compare a b --test-data 'no", ["notes"], True),
        ("compare a b --metric=f", ["f1_macro", "f1_weighted"], False),
        ("compare a b --model na", ["naive_bayes"], False),
        ("compare a b --seed ", [], False),
        ("datasets ex", ["export"], False),
        ("datasets export im", ["imdb"], True),
        ("datasets remove ", ["notes", "odd $(name)"], False),
        ("plugins lemm", ["lemmatize"], False),
        ("review lemma-c", ["lemma-columns"], False),
        ("cache c", ["clear"], False),
        ("completion bash --li", [], False),
        ("nonsense ", [], False),
    ],
)
def test_suggestions(folder, line, words, files):
    assert suggest(f"text-tutor {line}") == (words, files)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_offers_its_options(command):
    assert {"--help", "--plugin"} <= {*suggest(f"text-tutor {command} --")[0]}


@pytest.mark.parametrize("shell", ["bash", pytest.param("zsh", marks=pytest.mark.slow)])
def test_tab_in_a_real_shell(folder, shell):
    if not shutil.which(shell):
        pytest.skip(f"there is no {shell}")
    command, loading = SHELLS[shell]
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
