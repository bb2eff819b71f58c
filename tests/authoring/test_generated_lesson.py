"""A plugin chooses the data of its generated lesson, and `check` is brief about many plugins."""

import pytest

from support.plugins import write_plugin, write_step
from tutor.authoring.conformance import PluginChecker
from tutor.course.play.examples import specimens
from tutor.course.play.mini_lesson import mini_lesson
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Data
from tutor.errors import TutorError

CODE = "def chosen(word): return word[:4]\ndef lost(word): return word"


@pytest.mark.slow
def test_the_lesson_and_the_kit_use_the_data_that_a_plugin_names(tmp_path):
    write_plugin(
        tmp_path / "named.py",
        CODE,
        'Technique(chosen, "word", lesson_data="sentences", lesson_sample=120)',
        'Technique(lost, "word", lesson_data="sentenses")',
    )
    write_plugin(
        tmp_path / "few.py", "def few(word): ...", 'Technique(few, "word", lesson_sample=5)'
    )
    with Engine(sorted(tmp_path.glob("*.py"))) as engine:
        [chosen], [lost] = (specimens(name, engine.manifest()) for name in ("chosen", "lost"))
        _, *real = mini_lesson(chosen).questions
        assert [each.experiment.data for each in real] == [Data("sentences", sample=120)] * 3
        checks = PluginChecker(engine, chosen).checks()
        assert checks["lesson"]() == "4 questions"
        assert checks["speed"]().endswith("of sentences")
        with pytest.raises(TutorError, match="sentenses"):
            PluginChecker(engine, lost).checks()["lesson"]()
        with pytest.raises(TutorError, match="lesson_sample of few must be 100 or more"):
            specimens("few", engine.manifest())


@pytest.mark.slow
def test_check_gives_one_line_to_each_of_several_plugins_that_passes(cli, tmp_path):
    broken = write_step(tmp_path, "broken", "return word.missing")
    lines = cli("check", "questions", broken, status=1).stdout.splitlines()
    assert lines[0].split()[:3] == ["questions", "dataset", "passed"] and lines[1] == "broken"
    assert lines[3].split()[:3] == ["example", "technique", "failed"]
    alone = cli("check", "questions").stdout.splitlines()
    assert alone[0] == "questions" and alone[1].split()[0] == "import-time"
