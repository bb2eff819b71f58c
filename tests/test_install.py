"""Installed outside the checkout, in each way that users do, the tutor plays lesson 5."""

import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT
from support.play import plain_script

pytestmark = pytest.mark.slow
UV = Path(sys.executable).with_name("uv")


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    run("git", "clone", "--quiet", ROOT, folder / "clone")
    run(sys.executable, "-m", "build", "--outdir", folder, folder / "clone")
    return {"wheel": next(folder.glob("*.whl")), "git": f"git+{(folder / 'clone').as_uri()}"}


def test_the_wheel_is_under_25_mb(sources):
    assert sources["wheel"].stat().st_size < 25e6


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_an_install_plays_lesson_5(engine, sources, tmp_path, monkeypatch, installer):
    script, python = plain_script(engine, "5"), tmp_path / "env/bin/python"
    tutor = python.with_name("text-tutor")
    run(sys.executable, "-m", "venv", tmp_path / "env")
    if installer == "pip":
        install = (python, "-m", "pip", "install", "--no-compile")
        uninstall = (python, "-m", "pip", "uninstall", "--yes")
    else:
        install = (UV, "pip", "install", "--python", python)
        uninstall = (UV, "pip", "uninstall", "--python", python)
    # The second source finds the libraries there already. It may also use the results of the first,
    # but only if it has the same code and data, since those are in the key of every result.
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name, source in sources.items():
        run(*install, source)
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / name))
        printed = run(tutor, "learn", "5", input=script, cwd=tmp_path)
        assert "20,560" in printed and "Finished:" in printed, name
        run(*uninstall, "text-tutor")
        assert not tutor.exists()
