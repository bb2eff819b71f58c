"""Every snippet of the course, run in plain scikit-learn and NLTK, prints its reveal's figures."""

from contextlib import suppress

import pytest

from support.lessons import play
from support.snippets import assert_figures, length, measured, run_snippets
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.export.program import save, script
from tutor.engine.model.records import Job
from tutor.lab.run import study_of

pytestmark = pytest.mark.slow
MOST_LINES = 12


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


def test_every_snippet_prints_the_figures_and_most_are_short(engine, models, tmp_path):
    studies = {}
    for listing in Course(engine, Journal()).listings():
        studies |= studies_in(engine, listing.name)
    results = run_snippets(engine, studies.values(), tmp_path)
    long, measures = [], 0
    for (name, study), (source, output) in zip(studies.items(), results, strict=True):
        assert_figures(engine, study, source, output)
        for printed in measured(output):
            answers = engine.run(Job(study.experiment, study.probes)).answers.values()
            assert any(agrees(printed, each) for each in answers), f"{name}\n{source}"
            measures += 1
        if length(source) > MOST_LINES:
            long.append(f"{name} ({length(source)})")
    print(f"{len(studies)} snippets print {measures} measures. {len(long)} are long:", *long)
    assert len(studies) > 100 and measures > 30
    assert len(long) < len(studies) / 2


def test_the_programs_of_lesson_5_are_under_70_lines(engine, tmp_path):
    studies = studies_in(engine, "05-does-lemmatising-help").values()
    grids = [each for each in studies if each.scored and "[" in each.experiment.model]
    assert grids
    for number, study in enumerate(grids):
        saved = save(engine, study, tmp_path / str(number)).path.read_text()
        for source in (saved, script(engine, study)):
            assert len(source.splitlines()) < 70
            assert "WordNetLemmatizer" in source and "stats.t.interval" in source
