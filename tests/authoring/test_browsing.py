"""The listing, the browser in both faces, and the lesson that every step gets."""

import json
import subprocess
import sys

import pytest

from support.lessons import play
from support.play import learning
from tutor.course.play.course import Course
from tutor.course.play.mini_lesson import has_mini_lesson
from tutor.course.progress.journal import Journal
from tutor.errors import TutorError
from tutor.ui.render.plugins import lesson_name


def test_the_listing_describes_every_plugin_and_imports_nothing_heavy(cli, engine):
    listed = {each["name"]: each for each in json.loads(cli("plugins", "--json").stdout)}
    assert listed.keys() == {entry.name for entry in engine.manifest().registered}
    stem = listed["stem"]
    assert (stem["kind"], stem["origin"], stem["error"]) == ("technique", "text-tutor", None)
    assert stem["version"] and stem["example"] and stem["options"][0]["default"] == '"porter"'
    code = "import sys; from tutor.cli import main; main(['plugins']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    modules = set(done.stdout.splitlines()[-1].split())
    assert "tutor.cli.commands.plugins" in modules and not modules & {
        "numpy",
        "pluggy",
        "textual",
        "rich",
    }


def test_one_plugin_runs_its_example_with_any_options(cli):
    assert "length     rain\n" in cli("plugins", "length(min=4)").stdout
    [described] = json.loads(cli("plugins", "length", "--json").stdout)
    assert described["worked_example"][0]["lines"][-1] == ["length", "fun sit the rain"]
    assert "Did you mean 'length'?" in cli("plugins", "lenght", status=2).stderr


def test_the_plain_mode_browses_and_plays(cli):
    printed = cli("learn", stdin="plugins\nplugins length\nlength\n\nfun sit the rain\n2\n").stdout
    assert "select (matrix step): Keep only" in printed
    assert "min: int = 3" in printed and "Right." in printed


async def test_the_browser_finds_a_plugin_shows_it_and_opens_its_lesson(engine):
    async with learning(engine) as player:
        await player.press("b")
        assert "strip_html" in player.text
        await player.type("lengt")
        assert "strip_html" not in player.text
        await player.press("enter")
        await player.until(lambda: "fun sit the rain" in player.text)
        assert "a word step, from text-tutor" in player.text
        await player.press("enter")
        assert "What length does" in player.text


def played(engine, name):
    journal = Journal.open("")
    with Course(engine, journal).open(name) as session:
        reveals, _ = play(session)
    assert list(reveals) == ["example", "features", "small", "large"] and not journal.records()
    return reveals


@pytest.mark.parametrize(
    ("name", "outcome"),
    [("length(min=1)", "same"), ("select", "fewer"), ("count(ngram_range=(1, 2))", "more")],
)
def test_a_generated_lesson_explains_whatever_happens(engine, name, outcome):
    reveal = played(engine, name)["features"]
    assert reveal.outcome == outcome
    assert {"same": "Both have", "fewer": "fewer weights", "more": "one more"}[
        outcome
    ] in reveal.explanation


@pytest.mark.slow
def test_every_technique_and_vectorizer_has_a_lesson_that_plays(engine):
    manifest = engine.manifest()
    for entry in filter(has_mini_lesson, manifest.entries):
        # The conformance kit runs the lessons of steps that need a download.
        if not any(option.model_files for option in entry.options):
            played(engine, lesson_name(entry, manifest))


def test_a_written_lesson_keeps_its_name_and_a_model_has_none(engine):
    course = Course(engine, Journal())
    assert course.catalogue.named("hashing")
    assert (
        lesson_name(engine.manifest().find("hashing", "step", "vectorizer"), engine.manifest())
        == "hashing()"
    )
    with pytest.raises(TutorError, match="text-tutor plugins svm"):
        course.open("svm")
