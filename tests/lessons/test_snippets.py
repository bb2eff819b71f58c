"""Every snippet of the course, run in plain scikit-learn and NLTK, prints its reveal's figures."""

from contextlib import suppress

import pytest
from msgspec.structs import replace

from support import ROOT
from support.lessons import play
from support.snippets import assert_figures, length, measured, run_snippets
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.export.program import save, script, snippet
from tutor.engine.model.records import Job, arm_name
from tutor.engine.model.syntax import parse_probe
from tutor.lab.run import study_of

pytestmark = pytest.mark.slow
MOST_LINES = 12
COMPARING = {"features_verdict", "feature_change", "curve_shape"}
"""These compare one figure of each arm, or at each point of a sweep."""
READ_FROM_PLAIN_FIGURES = {"features", "score", "gap", "score_verdict", "leader", "fault"}
LESSONS = sorted(each.stem for each in ROOT.glob("lessons/[0-9]*.md"))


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


def wanted(study):
    """The probes whose values a snippet must print, besides the features and the scores."""
    for changes in study.changes:
        for arm in map(arm_name, range(len(study.experiment.arms))):
            for text in study.probes:
                probe = parse_probe(text)
                name = probe.call.name
                if name in COMPARING:
                    name = probe.call.options.get("of", [*probe.call.arguments, "features"][0])
                    text = f"{arm}.{name}"
                # A challenge's snippet gives its final test, and not the learner's tries before it.
                is_second_test = probe.changes and "score_verdict" not in study.probes
                is_plain = name in READ_FROM_PLAIN_FIGURES and not is_second_test
                follows = "b" if name == "interval_width" else probe.arm
                if not is_plain and follows in (arm, None):
                    yield name, replace(study, probes=(text,)).asked(changes)[text]


def agrees(name, printed, value):
    if name == "slowdown":  # No two timings are the same.
        return float(printed) > 0
    if isinstance(value.value, int | float):
        # A snippet weighs the vocabulary, and not the kilobyte or two of the settings.
        return float(printed) == pytest.approx(value.value, abs=0.005 if name == "memory" else 1e-5)
    return {"True": "yes", "False": "no"}.get(printed, printed) in (value.text, value.value)


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_snippet_prints_the_figures_that_were_asked_for(engine, models, tmp_path, lesson):
    studies = studies_in(engine, lesson)
    results = run_snippets(engine, studies.values(), tmp_path)
    for (title, study), (source, output) in zip(studies.items(), results, strict=True):
        assert_figures(engine, study, source, output)
        probes, printed = [*wanted(study)], measured(output)
        assert len(printed) == len(probes), f"{title}: {probes}\n{source}"
        for (name, probe), each in zip(probes, printed, strict=True):
            value = engine.run(Job(study.experiment, (probe,))).answers[probe]
            assert agrees(name, each, value), f"{title}: {probe} is {value}, not {each}\n{source}"


def test_nine_in_ten_are_short(engine, models):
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
    assert len(long) <= len(sources) / 10


def test_the_programs_of_lesson_5_are_under_70_lines(engine, tmp_path):
    studies = studies_in(engine, "05-does-lemmatising-help").values()
    grids = [each for each in studies if each.scored and "[" in each.experiment.model]
    assert grids
    for number, study in enumerate(grids):
        saved = save(engine, study, tmp_path / str(number)).path.read_text()
        for source in (saved, script(engine, study)):
            assert len(source.splitlines()) < 70
            assert "WordNetLemmatizer" in source and "stats.t.interval" in source
