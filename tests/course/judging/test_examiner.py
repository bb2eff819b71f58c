"""Reading and checking exercises, whose code may run, and the payoff."""

import json

import pytest

from support.exercises import DOUBLE, exercise_block
from support.lessons import predict_block, write_lesson
from tutor.authoring.check import LessonChecker
from tutor.authoring.scaffold import new_lesson
from tutor.course.format.catalogue import Catalogue
from tutor.course.format.reader import read_lesson
from tutor.course.format.source import LessonError
from tutor.course.judging.examiner import Examiner
from tutor.course.judging.payoff import PayoffRun, keep
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Arm, Data, Experiment, Job
from tutor.errors import TutorError

TOKENS = Job(Experiment(Data(texts=("I love Tea",)), (Arm("my_tokenize | count"),)), ("a.names",))


def mistakes(*results):
    return "".join(
        f'[[wrong]]\ncode = "def double(n): return {each}"\nmessage = "Not {each}."\n'
        for each in results
    )


def test_an_exercise_changes_no_other_block(tmp_path):
    def blocks(between):
        path = write_lesson(tmp_path, f"{predict_block()}One\n{between}\nTwo")
        return [(each.id, each.experiment) for each in read_lesson(path).blocks]

    assert blocks(exercise_block()) == blocks("---")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ('solution = "x = 1"', "either `call` or `script`"),
        (DOUBLE + 'hint = ["x"]', "Did you mean 'hints'"),
        (DOUBLE + 'reference = "def double("', "`reference` is not valid Python"),
        (DOUBLE + 'generate.m = "integer(1, 2)"', "same names"),
        (DOUBLE + 'order = "sorted"', "order"),
        (DOUBLE + 'payoff.ask = "features"', "`step` and `plugin`"),
        (
            'solution = "1"\nscript = { data = "imdb", checks = ["no_leak"], file = "../x.csv" }',
            "file",
        ),
    ],
)
def test_a_faulty_exercise_is_refused_with_its_cause(tmp_path, fields, words):
    with pytest.raises(LessonError, match=words):
        read_lesson(write_lesson(tmp_path, exercise_block(fields)))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        (mistakes("n", "0", "n * n"), None),
        (mistakes("n", "0"), "Give 3 wrong solutions"),
        (mistakes("n", "0", "n + n"), "wrong solution 3 passes"),
        (mistakes("n", "0", "n * 1"), "behaves like an earlier one"),
        ('starter = "double = lambda n: n + n"\n' + mistakes(1, 3, 4), "starter already passes"),
        ('reference = "double = abs"\n' + mistakes(1, 3, 4), "solution does not pass"),
    ],
)
def test_check_proves_an_exercise(engine, examiner, tmp_path, fields, words):
    path = write_lesson(tmp_path, exercise_block(DOUBLE + fields))
    flaws = LessonChecker(engine, examiner=examiner, run_code=True).check(path).flaws
    assert [words in flaw.message for flaw in flaws] == ([True] if words else [])


def test_a_strangers_code_runs_only_after_it_is_allowed(engine, examiner, tmp_path, tokenize):
    trace = tmp_path / "ran"
    fields = f"{DOUBLE}provided = '''open({str(trace)!r}, 'w')'''"
    path = write_lesson(tmp_path, exercise_block(fields))
    (exercise,) = read_lesson(path).exercises
    assert examiner.unseen_code(tokenize) == ""
    assert str(trace) in examiner.unseen_code(exercise)
    examiner.warm([exercise]).result()
    with pytest.raises(TutorError, match="not agreed"):
        examiner.check(exercise, "")
    (checked,) = LessonChecker(engine, examiner=examiner).check(path).checked
    assert "--run-code" in checked.note
    assert not trace.exists()

    examiner.allow(exercise)
    examiner.check(exercise, "").result()
    assert trace.exists()
    (edited,) = read_lesson(
        write_lesson(tmp_path, exercise_block(fields + "\nvalid = 'n'"))
    ).exercises
    assert examiner.unseen_code(edited)


@pytest.mark.slow
def test_lessons_of_a_site_or_a_given_folder_are_not_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(tmp_path / "site"))
    write_lesson(tmp_path / "site" / "lessons", exercise_block(), name="of-site")
    write_lesson(tmp_path / "given", exercise_block(), name="of-folder")
    with Engine([tmp_path / "given"]) as engine, Examiner(engine) as examiner:
        for name in ("of-site", "of-folder"):
            lesson = read_lesson(Catalogue(engine.manifest()).named(name).path)
            assert examiner.unseen_code(lesson.exercises[0])


def test_a_new_lesson_has_an_exercise_that_passes_its_check(engine, examiner, tmp_path):
    path = new_lesson(tmp_path / "my-topic.md", engine.manifest())
    report = LessonChecker(engine, examiner=examiner, run_code=True).check(path, "my-topic-code")
    assert not report.flaws
    assert len(report.checked[0].rulings) == 5


@pytest.mark.slow
def test_the_payoff_runs_the_learners_own_code_and_stores_nothing(engine, tokenize, empty_cache):
    code = "def tokenize(text):\n    return [text[::-1]]\nprint(\n    tokenize('x')\n)"
    corpus = Job(Experiment(Data("questions"), (Arm("my_tokenize | count"),)), ("a.tokens", "size"))
    with PayoffRun(engine, tokenize, code) as run:
        assert run.engine.run(TOKENS).value("a.names") == ["aeT evol I"]
        result = run.engine.run(corpus)
        assert result.value("a.tokens") == result.value("size")
        assert not run.engine.manifest().given_problems()
    assert not empty_cache.exists()


@pytest.mark.slow
def test_code_that_ends_its_process_in_the_payoff_is_named(engine, tokenize):
    code = "import os\ndef tokenize(text): os._exit(0)"
    job = Job(tokenize.payoff.question.experiment, ("b.features",))
    with (
        PayoffRun(engine, tokenize, code) as run,
        pytest.raises(TutorError, match="my_tokenize crashed"),
    ):
        run.engine.run(job)


@pytest.mark.slow
def test_a_kept_step_is_in_the_commands_and_an_earlier_one_is_not_lost(cli, tokenize):
    earlier = keep(tokenize, "def tokenize(text): return [text]").read_text()
    code = (
        "from nltk.corpus import stopwords\nSTOP = stopwords.words('english')\n"
        "def tokenize(text): return [w for w in text.lower().split() if w not in STOP]"
    )
    path = keep(tokenize, code)
    assert path.with_suffix(".py.1").read_text() == earlier
    done = cli("matrix", "my_tokenize | count", "--text", "The Tea", "--json")
    assert json.loads(done.stdout)["features"] == 1
