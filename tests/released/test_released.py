"""What users stored with 0.1.0 opens whole.

That release wrote every file in `0.1.0/`, so never edit one. `expected/` holds what it printed
about them, except paths and dates. The lab saved `lessons/from-the-lab.md`, and `new` wrote the
other lesson and the plugins.
"""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest

from support.lessons import play
from tutor.authoring.testing import check_plugin
from tutor.cli import main
from tutor.course.pages import Consent
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Job
from tutor.lab.history import History

RELEASED = Path(__file__).parent / "0.1.0"
PLUGINS = sorted(path.name for path in (RELEASED / "plugins").glob("old_*"))


@pytest.fixture(autouse=True)
def _upgraded_user(tmp_path, monkeypatch):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tutor(capfd):
    def run(*arguments):
        assert main([*arguments]) == 0
        return capfd.readouterr().out

    return run


def text(name):
    return Path(name).read_text(encoding="utf-8-sig")


def assert_holds(today, then, place=""):
    """Today's value may have more fields, but none is lost or changed."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(today[key], then[key], f"{place}.{key}")
    elif isinstance(then, list):
        for new, old in zip(today, then, strict=True):
            assert_holds(new, old, place)
    else:
        assert today == (pytest.approx(then) if isinstance(then, float) else then), place


def records(name):
    return [json.loads(line) for line in text(name).splitlines()]


def test_progress_keeps_its_first_tries_replay_and_review(tutor):
    today = json.loads(tutor("progress", "--json", "--plugin", "lessons"))
    assert_holds(today, json.loads(text("expected/progress.json")))
    assert tutor("progress", "--recap", "--plugin", "lessons") == text("expected/recap.md")
    tutor("progress", "--export", "again.jsonl")
    assert_holds(records("again.jsonl")[1:], records("export.jsonl")[1:])


def test_an_export_is_reported_and_imported(tutor):
    today = json.loads(tutor("report", "export.jsonl", "--json"))
    assert_holds(today, json.loads(text("expected/report.json")))
    shutil.rmtree("home")
    imported = json.loads(tutor("progress", "--import", "export.jsonl", "--json"))
    assert imported["imported"] == len(records("export.jsonl")) - 1


def test_every_run_of_the_labs_history_opens_and_runs(engine):
    folder = Path("home/text-tutor/history/default")
    history, stored = History(folder), records(next(folder.iterdir()))[1:]
    entries = history.entries()
    assert not history.take_notices()
    assert {entry.kind for entry in entries} == {"compare", "score", "sweep", "ablate"}
    assert {each.id: list(each.findings) for each in entries} == {
        each["id"]: each["findings"] for each in stored
    }
    for entry in entries:
        assert engine.run(Job(entry.experiment, ("a.score",))).value("a.score") > 0.9


@pytest.mark.parametrize("name", ["shop", "notes"])
def test_an_added_dataset_has_the_same_documents(tutor, name):
    assert tutor("datasets", "export", name, "-") == text(f"expected/{name}.jsonl")


def test_the_lessons_play(engine):
    asked = {}
    for path in Path("lessons").glob("*.md"):
        with Course(engine, Journal.open("new")).open(str(path)) as session:
            # The lab's lesson reads an added dataset, which the learner must now allow.
            if isinstance(session.wait(), Consent):
                session.allow()
            asked[path.stem] = list(play(session)[0])
        assert asked[path.stem] == re.findall(r'(?m)^id = "(.*)"', text(path))
    assert set(asked) == {"scaffolded", "from-the-lab"}


def test_exported_results_keep_their_fields_and_figures(tutor):
    command = ("compare", "count", "lowercase | count", "--data", "shop", "--format")
    then = json.loads(text("results/compare.json"))
    today = json.loads(tutor(*command, "json"))
    assert today["versions"].keys() >= then.pop("versions").keys()
    del then["notes"]
    assert_holds(today, then)
    rows = csv.DictReader(tutor(*command, "csv").splitlines())
    for new, old in zip(
        rows, csv.DictReader(text("results/compare.csv").splitlines()), strict=True
    ):
        assert new.keys() >= old.keys()
        assert all(new[key] == old[key] for key in ("pipeline", "features", "score", "data_sha256"))
    table = [line for line in text("results/compare.md").splitlines() if line.startswith("|")]
    assert "\n".join(table) in tutor(*command, "markdown")


def test_every_plugin_loads():
    with Engine([Path("plugins", name) for name in PLUGINS]) as engine:
        manifest = engine.manifest()
    assert not manifest.given_problems()
    assert {Path(each.origin).name for each in manifest.entries} >= set(PLUGINS)


@pytest.mark.slow
@pytest.mark.parametrize("name", PLUGINS)
def test_every_plugin_runs_and_exports(name):
    """The kit runs each step, and compares its exported program's figures with the tutor's."""
    assert check_plugin(Path("plugins", name))
