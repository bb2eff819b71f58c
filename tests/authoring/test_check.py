import json
import re

import pytest

from support import ROOT
from support.lessons import EVERY_KIND, TOY, predict_block, write_lesson
from tutor.authoring.check import LessonChecker

LOTTERY = """
id = "lottery"
ask = "number"
texts = ["aa", "aa bb", "aa bb cc", "aa bb cc dd", "aa bb cc dd ee", "aa bb cc dd ee ff"]
sample = 1
a = "count"
probe = "a.features"
question = "How many?"
explain = "It depends on the draw."
"""


def test_a_sound_lesson_passes_and_tries_seeds_only_where_they_matter(engine):
    report = LessonChecker(engine).check(EVERY_KIND)
    assert report.flaws == ()
    checked = {each.id: each for each in report.checked}
    assert (checked["toy"].seeds, checked["score"].seeds) == ((), ("a",) * 5)
    assert sorted(checked["df"].variants) == ["1", "2"]
    assert checked["extra"].note == "not run: it needs not_installed"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"lowercase | count"', '"lowercse | count"', "Did you mean 'lowercase'"),
        ('a = "count"', 'a = "count(mindf=1)"', "Did you mean 'min_df'"),
        ('texts = ["Cats nap", "cats purr"]', 'data = "imbd"', "Did you mean 'imdb'"),
        ("{b.features}", "{b.featurs}", "Did you mean 'features'"),
        ("{b.features}", "{c.features}", "Unknown arm"),
        ("{b.features}", "{b.matrix}", "gives a figure"),
        ("{b.features}", "{b.names:.2f}", "cannot take the format"),
        ("{b.features}", "{b.df('cats', 1, 2)}", "df"),
        ("explain.fewer", 'show = ["b.tokens"]\nexplain.fewer', "gives a value"),
        ("explain.fewer", "explain.more", "'fewer', and there is no explanation"),
        ("explain.fewer", 'given = ["feature_bars"]\nexplain.fewer', "given away"),
        ("More or fewer?", "{a.features} or {b.features}?", "given away"),
    ],
)
def test_each_flaw_is_found_with_its_line(engine, tmp_path, old, new, message):
    path = write_lesson(tmp_path, predict_block(TOY.replace(old, new)))
    (flaw,) = LessonChecker(engine).check(path).flaws
    assert message in flaw.message
    assert new.split("\n")[0] in path.read_text().split("\n")[flaw.line - 1]


def test_an_answer_shown_on_an_earlier_screen_is_given_away(engine, tmp_path):
    later = TOY.replace('"toy"', '"later"').replace('"features"', '"number"\nprobe = "b.features"')
    path = write_lesson(tmp_path, predict_block() + predict_block(later.replace(".fewer", "")))
    (flaw,) = LessonChecker(engine).check(path).flaws
    assert "b.features is shown before it" in flaw.message


def test_an_outcome_that_depends_on_the_seed_must_say_so(engine, tmp_path):
    (flaw,) = LessonChecker(engine).check(write_lesson(tmp_path, predict_block(LOTTERY))).flaws
    assert re.search("only [123] of 5 seeds", flaw.message)
    path = write_lesson(tmp_path, predict_block(LOTTERY + "unstable = true"))
    assert LessonChecker(engine).check(path).flaws == ()


def test_a_review_variant_that_cannot_run_is_a_flaw(engine, tmp_path):
    review = 'concept = "c"\nprinciple = "Why."\nvary.count__min_df = [9]'
    path = write_lesson(tmp_path, predict_block(TOY + review), 'concepts = ["c"]')
    (flaw,) = LessonChecker(engine).check(path).flaws
    assert (flaw.line, "review variant" in flaw.message) == (16, True)


def test_the_header_names_real_lessons_and_plugins(engine, tmp_path):
    path = write_lesson(tmp_path, "Hello.", 'builds_on = ["nil"]\nrequires.gone = "pip install x"')
    assert [flaw.line for flaw in LessonChecker(engine).check(path).flaws] == [5, 4]


def test_the_manuals_example_passes(engine, tmp_path):
    manual = (ROOT / "docs" / "lesson-format.md").read_text()
    (tmp_path / "example.md").write_text(manual.split("````markdown\n")[1].split("````")[0])
    report = LessonChecker(engine, variants=1).check(tmp_path / "example.md")
    assert (report.flaws, report.checked[-1].pages[0].text[:19]) == ((), "That left 4 columns")


def test_the_command_prints_outcomes_and_exits_1_on_a_flaw(engine, cli, tmp_path):
    path = write_lesson(tmp_path, predict_block())
    LessonChecker(engine).check(path)  # With the result cached, the command needs no worker.
    printed = cli("check", path, "--explain").stdout
    assert re.search(r"toy +features +fewer +\d+\.\d s", printed)
    assert "4 became 3." in printed
    write_lesson(tmp_path, predict_block(TOY.replace(".fewer", ".more")))
    done = cli("check", tmp_path, "--json", status=1)
    assert done.stderr.startswith(f"{path}:13: ")
    assert json.loads(done.stdout)[0]["checked"][0]["outcome"] == "fewer"
    cli("check", "no-such-lesson", status=2)


def test_a_built_in_probe_is_checked_by_its_name(cli):
    assert "Checked 1: no flaws." in cli("check", "class_count").stdout
    assert "df needs its option term" in cli("check", "df", status=1).stderr
