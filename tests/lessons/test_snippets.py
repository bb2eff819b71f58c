"""Every snippet of the course, run in plain scikit-learn and NLTK, prints its reveal's figures."""

from contextlib import suppress
from pathlib import Path

import pytest

from support.lessons import play
from support.snippets import assert_figures, length, measured, run_snippets
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.export.program import save, script, snippet
from tutor.engine.model.records import Job
from tutor.lab.run import study_of

pytestmark = pytest.mark.slow
MOST_LINES = 12
LESSONS = sorted(each.stem for each in Path(__file__).parents[2].glob("lessons/[0-9]*.md"))


@pytest.fixture
def models(request):
    """The parts that need a download are played too, if their models are there."""
    with suppress(pytest.skip.Exception):
        request.getfixturevalue("pretrained")


def studies_in(engine, name):
    """What the code key shows at each reveal of a lesson."""
    with Course(engine, Journal()).open(name) as session:
        reveals, _ = play(session)
    return {
        f"{name}: {each.id}": study_of(each, each.experiment)
        for each in reveals.values()
        if each.experiment
    }


def agrees(printed, value):
    if isinstance(value.value, int | float):
        return float(printed) == pytest.approx(value.value, abs=1e-6)
    return printed in (value.text, value.value)


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_snippet_prints_the_figures(engine, models, tmp_path, lesson):
    studies = studies_in(engine, lesson)
    results = run_snippets(engine, studies.values(), tmp_path)
    for (name, study), (source, output) in zip(studies.items(), results, strict=True):
        assert_figures(engine, study, source, output)
        for printed in measured(output):
            answers = engine.run(Job(study.experiment, study.probes)).answers.values()
            assert any(agrees(printed, each) for each in answers), f"{name}\n{source}"


def test_nine_in_ten_are_short_up_to_lesson_16_and_five_in_six_in_all(engine, models):
    """Every reveal counts, even where two show the same snippet."""
    studies = {
        name: each for lesson in LESSONS for name, each in studies_in(engine, lesson).items()
    }
    sources = {name: snippet(engine, each).source for name, each in studies.items()}
    long = [f"{name} ({length(s)})" for name, s in sources.items() if length(s) > MOST_LINES]
    print(f"{len(long)} of {len(sources)} snippets are long:", *long, sep="\n")
    assert len(sources) > 150
    # Only the path of a file may make a line wider than a page.
    lines = {line for each in sources.values() for line in each.splitlines() if '"/' not in line}
    assert [line for line in lines if len(line) > 100] == []
    # From lesson 17, many steps are in neither scikit-learn nor NLTK, and so are written out.
    early = [name for name in sources if name < "17"]
    assert len([name for name in long if name < "17"]) <= len(early) / 10
    assert len(long) <= len(sources) / 6


def test_the_programs_of_lesson_5_are_under_70_lines(engine, tmp_path):
    studies = studies_in(engine, "05-does-lemmatising-help").values()
    grids = [each for each in studies if each.scored and "[" in each.experiment.model]
    assert grids
    for number, study in enumerate(grids):
        saved = save(engine, study, tmp_path / str(number)).path.read_text()
        for source in (saved, script(engine, study)):
            assert len(source.splitlines()) < 70
            assert "WordNetLemmatizer" in source and "stats.t.interval" in source
