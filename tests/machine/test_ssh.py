"""An unprivileged learner, over real SSH, on an install and a site that they can only read."""

import os
import shlex
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from support.lab_machine import SSHD, install_for_everyone, run, sshd, unprivileged_user
from support.lessons import TOY, predict_block, write_lesson
from support.processes import living, until
from support.terminal import Terminal
from tutor.engine.machine.queue import MachineQueue

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (SSHD and shutil.which("ssh")), reason="there is no sshd"),
]
HEAVY = """
id = "heavy"
ask = "features"
data = "imdb"
a = "lowercase | count"
b = "lowercase | treebank | count"
question = "And with another tokenizer?"
explain.more = "{a.features} became {b.features}."
"""


@pytest.fixture(scope="module")
def lab():
    with ExitStack() as stack:
        stack.callback(os.umask, os.umask(0o022))
        # Not under pytest's own folder, which only its owner can enter.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tutor-lab-")))
        folder.chmod(0o755)
        tutor = install_for_everyone(folder / "install")
        (folder / "queue").mkdir()
        (folder / "queue").chmod(0o1777)
        (configured := folder / "install" / "etc" / "text-tutor").mkdir(parents=True)
        (configured / "settings.toml").write_text(
            f'site = "{folder}/site"\nqueue = "{folder}/queue"\nturns = 1\n'
        )
        for name, body in [("long", predict_block() + predict_block(HEAVY)), *_short_lessons()]:
            write_lesson(folder / "site" / "lessons", body, name=name)
        user = stack.enter_context(unprivileged_user(folder / "home"))
        server, ssh = stack.enter_context(sshd(folder / "ssh", user))
        yield SimpleNamespace(folder=folder, tutor=tutor, user=user, server=server, ssh=ssh)


def _short_lessons():
    return [(name, predict_block(TOY.replace("nap", name))) for name in ("warmed", "queued")]


@pytest.fixture
def connect(lab, request):
    home = lab.folder / "home" / request.node.name

    def log_in(*arguments):
        folders = [f"XDG_{name}_HOME={home}/{name}" for name in ("CACHE", "DATA", "CONFIG")]
        command = ["env", "LC_ALL=C.UTF-8", *folders, *map(str, lab.tutor), *arguments]
        return Terminal(shlex.join(command), command=lab.ssh)

    log_in.cache = home / "CACHE"
    return log_in


def learners_processes(lab):
    return psutil.Process(lab.server.pid).children(recursive=True)


def test_a_cut_connection_leaves_no_process_and_the_lesson_resumes(lab, connect):
    with connect("learn", "long") as terminal:
        terminal.expect("Fewer")
        terminal.send(b"23")
        terminal.expect("It is FEWER")
        terminal.send(b"\r")
        terminal.expect("another tokenizer")
        terminal.send(b"13")
        if b"Tokenising" not in terminal.expect("Now to find out"):
            terminal.expect("Tokenising")
        running = learners_processes(lab)
        assert {p.uids().real for p in running if "python" in p.name()} == {lab.user.pw_uid} != {0}
        assert any("tutor.engine.worker" in each.cmdline() for each in running)
        assert b"It is MORE" not in terminal.received
        terminal.process.kill()
        until(lambda: not living(running), seconds=2)
    if lab.user.pw_uid != os.geteuid():
        assert not living(
            p for p in psutil.process_iter(["uids"]) if lab.user.pw_uid in p.info["uids"]
        )
    with connect("learn", "long") as terminal:
        terminal.expect("It is MORE.")
        terminal.send(b"\x1b[C")
        terminal.expect("Finished")
        terminal.send(b"q")
        terminal.read()
        assert terminal.process.wait(30) == 0


def test_what_the_owner_warms_serves_another_user_with_no_worker(lab, connect):
    owner = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    run(*lab.tutor, "warm", "warmed", umask=0o077, env=owner)
    with connect("learn", "warmed") as terminal:
        terminal.expect("Fewer")
        terminal.send(b"23")
        assert b"cache" in terminal.expect("It is FEWER") + terminal.read()
        # Whatever a worker makes is kept here, the list of plugins included.
        assert not connect.cache.exists()
        terminal.send(b"r")
        until(lambda: list(connect.cache.glob("*/*")))
    with connect("doctor") as terminal:
        shown = terminal.expect("problems").decode()
    assert "0 problems" in shown and "ok       bytecode" in shown and "ok       site" in shown
    if lab.user.pw_uid != os.geteuid():
        assert "read-only" in shown
        with connect("warm") as terminal:
            terminal.expect("You cannot write")


def test_different_users_take_turns(lab, connect, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_QUEUE", str(lab.folder / "queue"))
    turn = MachineQueue()
    try:
        until(lambda: turn.ask(urgent=True) == 0)
        with connect("learn", "queued") as terminal:
            terminal.expect("Fewer")
            terminal.send(b"23")
            terminal.expect("Waiting for a turn: 1 ahead")
            assert not any("tutor.engine.worker" in p.cmdline() for p in learners_processes(lab))
            turn.leave()
            terminal.expect("It is FEWER")
    finally:
        turn.leave()
