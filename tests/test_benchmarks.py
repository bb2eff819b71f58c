"""The benchmarks still load, and the scripts that the tutor is timed against give its figures."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.jobs import corpus, job
from tutor.engine.model.records import Data

FOLDER = Path(__file__).with_name("benchmarks")


def script(name, argument):
    return subprocess.check_output([sys.executable, FOLDER / name, argument], text=True)


def test_every_section_loads():
    assert "flagship" in script("run.py", "--help")


@pytest.mark.slow
@pytest.mark.parametrize("fit_on", ["train", "all"])
@pytest.mark.parametrize("name", ["peer.py", "count_once.py"])
def test_the_script_leaves_out_copies_and_ends_negations_as_the_tutor_does(
    engine, tmp_path, name, fit_on
):
    rows = zip(*corpus(engine, Data("pros_cons", sample=2000)), strict=True)
    path = tmp_path / "remarks.jsonl"
    path.write_text("".join(json.dumps({"text": t, "label": label}) + "\n" for t, label in rows))
    arms = {"a": "lowercase | count", "b": "lowercase | negation | count"}
    settings = {"model": "naive_bayes", "fit_on": fit_on}
    row = arms | settings | {"train": None, "path": str(path)}
    theirs = json.loads(script(name, json.dumps(row)))
    probes = [f"{arm}.{figure}" for arm in arms for figure in ("features", "score")]
    ours = engine.run(job(path, list(arms.values()), *probes, **settings))
    assert any("duplicates" in note for note in ours.notes)
    for probe in probes:
        arm, figure = probe.split(".")
        assert ours.value(probe) == pytest.approx(theirs[arm][figure])
