"""Files and folders that the user may not read. Root may read anything, so it runs as another."""

import json
import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.lab_machine import install_for_everyone

pytestmark = pytest.mark.slow
NOBODY = 65534


@pytest.fixture(scope="module")
def machine():
    umask = os.umask(0o022)
    # Not under pytest's own folder, which only its owner can enter.
    with tempfile.TemporaryDirectory(prefix="tutor-closed-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "home").mkdir()
        (folder / "home").chmod(0o777)
        (folder / "closed").mkdir(mode=0)
        (folder / "secret.csv").touch(mode=0)
        yield SimpleNamespace(folder=folder, tutor=install_for_everyone(folder / "install"))
    os.umask(umask)


@pytest.fixture
def run(machine):
    def as_learner(line, *, stdin="", inside=False, home="home"):
        home = machine.folder / home
        start = Path(tempfile.mkdtemp(dir=machine.folder))
        options = {}
        if os.geteuid() == 0:
            os.chown(start, NOBODY, NOBODY)
            options = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        done = subprocess.run(
            [*machine.tutor, *line.split()],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=start if inside else machine.folder,
            env={"HOME": str(home), "TEXT_TUTOR_QUEUE": str(home), "LC_ALL": "C.UTF-8"},
            preexec_fn=partial(os.chmod, ".", 0) if inside else None,
            **options,
        )
        assert "Traceback" not in done.stderr and "a bug" not in done.stderr, done.stderr
        return done

    return as_learner


@pytest.mark.parametrize(
    "line",
    [
        "score count --data closed/a.csv",
        "score count --data closed",
        "score count --data secret.csv",
        "score count --data questions --save closed/a",
        "score count --data sentences --sample 200 --output closed/a.md",
        "matrix count --text cats --plugin closed/a.py",
        "learn closed/a.md --plain",
        "learn closed --plain",
        "check closed/a.md",
        "check closed",
        "report closed",
        "progress --import closed/me.jsonl",
        "datasets add closed/a.csv",
        "datasets export questions closed/a.jsonl",
    ],
)
def test_a_closed_path_gets_a_message_that_names_the_cause(run, line):
    done = run(line)
    assert done.returncode in (1, 2)
    assert "Permission denied" in done.stdout + done.stderr


def test_in_a_closed_folder_only_what_needs_that_folder_fails(run):
    done = run("matrix stem|count --text cats --json", inside=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["names"] == ["cat"]
    done = run("learn 1 --plain", inside=True)
    assert done.returncode == 0, done.stderr
    for line in ("score count --data a.csv", "new lesson cats"):
        assert "Permission denied" in run(line, inside=True).stderr


def test_the_plain_lab_outlives_closed_paths(run):
    lines = "data closed/a.csv\ndata closed\ncode closed/a.py\ndata sentences\n"
    done = run("lab count --data questions --plain", stdin=lines)
    assert done.returncode == 0, done.stderr
    assert "Permission denied" in done.stdout and "10,662 documents" in done.stdout


@pytest.mark.parametrize("line", ["learn --plain", "progress", "cache", "datasets"])
def test_a_closed_home_folder_is_named(run, line):
    assert "Permission denied" in run(line, home="closed").stderr
