"""Questions that take the learner's own work: a sentence that fools a model, and a pipeline."""

import tomllib

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from support.lessons import TASKS
from tutor.authoring.check import LessonChecker
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.course.review.overview import overview
from tutor.course.review.recap import as_markdown, recap
from tutor.errors import TutorError

ODD = """=film "bad" it's {a.score} $data *x* [b](c) \\"""


@pytest.fixture
def course(engine):
    return Course(engine, Journal.open(""))


def hand_in(session, work, answer=None, confidence=None):
    session.wait()
    session.try_pipeline(work).result()
    session.predict(answer or work, confidence, pipeline=work)
    return session.wait()


def test_the_sum_is_scikit_learns(course):
    notes = tomllib.loads(TASKS.read_text().split("+++")[1])["corpora"]["notes"]
    counter = CountVectorizer()
    model = LogisticRegression().fit(counter.fit_transform(notes["texts"]), notes["labels"])
    with course.open(str(TASKS)) as session:
        reveal = hand_in(session, "film bad bad zebra")
    rows = {name: cells for name, *cells in reveal.figures[0].rows}
    weight = model.coef_[0, counter.vocabulary_["bad"]]
    total = model.decision_function(counter.transform(["film bad bad zebra"]))[0]
    assert [*map(float, rows["bad"])] == pytest.approx([2, weight, 2 * weight], abs=0.01)
    assert float(rows["sum"][-1]) == pytest.approx(total, abs=0.01)
    assert "zebra" in reveal.figures[0].note
    assert (reveal.mark, reveal.outcome) == ("right", "fooled")
    assert "cannot tell what a sentence means" in reveal.explanation
    assert "the film is not bad" in reveal.explanation


@pytest.mark.parametrize(
    ("sentence", "rule"),
    [("bad bad films", 'Use "film"'), ("bad film", "3 words"), ("film, BAD plot", "Do not use")],
)
def test_a_sentence_that_breaks_a_rule_is_tried_but_not_handed_in(course, sentence, rule):
    with course.open(str(TASKS)) as session:
        trial = session.try_pipeline(sentence).result()
        assert trial.score == 0 and "says neg" in trial.text and rule in trial.text
        with pytest.raises(TutorError, match=rule):
            session.predict(sentence, pipeline=sentence)


@pytest.mark.parametrize("sentence", [" ", "film " * 100])
def test_an_empty_or_endless_sentence_is_refused(course, sentence):
    with course.open(str(TASKS)) as session, pytest.raises(TutorError, match=r"Type a|too long"):
        session.try_pipeline(sentence)


def test_a_miss_or_a_skip_does_not_block_the_lesson(course):
    with course.open(str(TASKS)) as session:
        assert hand_in(session, "a good film").mark == "wrong"
        assert session.forward()
        session.replay()
        session.skip()
        assert '"the film is not bad", the model says neg' in session.wait().headline
        assert session.forward()
    found = overview(course)
    assert (found.first_tries.predictions, found.first_tries.tasks, found.surprises) == (0, 1, [])


def test_a_sentence_stays_text_and_survives_a_restart(course, engine):
    with course.open(str(TASKS)) as session:
        reveal = hand_in(session, ODD)
    assert ODD in reveal.headline
    with Course(engine, Journal.open("")).open(str(TASKS)) as session:
        assert session.wait().headline == reveal.headline
    assert r"\*x\* \[b\](c)" in as_markdown(recap(course.journal, "tasks"))


@pytest.mark.parametrize(
    ("old", "new", "flaw"),
    [
        ("", "", ""),
        ('"the film is not bad"', '"the film is good"', "does not reach the goal"),
        ('"the film is not bad"', '"it is not bad"', "breaks a rule"),
        ('start = "a good film"', 'start = "a bad film"', "already does the task"),
        ("min_words = 3", 'b = "count"\nb_says = "pos"', "A says neg and B says neg"),
        ("min_words = 3", 'b_says = "pos"', "needs the arm `b`"),
        ('example = "count"', 'example = "count(max_features=5)"', "does not beat A"),
    ],
)
def test_check_proves_that_a_task_can_be_done_and_is_not_done_yet(engine, tmp_path, old, new, flaw):
    path = tmp_path / "tasks.md"
    path.write_text(TASKS.read_text().replace(old, new))
    flaws = [str(each) for each in LessonChecker(engine).check(path).flaws]
    assert len(flaws) == (1 if flaw else 0) and all(flaw in each for each in flaws)


@pytest.mark.parametrize(
    ("pipeline", "mark"),
    [("count", "right"), ("count(max_features=5)", "fair"), ("count(max_features=1)", "wrong")],
)
def test_a_challenge_marks_the_pipeline_and_the_forecast_apart(course, pipeline, mark):
    with course.open(str(TASKS), at="beat") as session:
        asking = session.wait()
        assert session.try_pipeline(asking.form.start).result().text in asking.question
        missed = hand_in(session, pipeline, "0", "certain")
    with course.open(str(TASKS), at="beat", replay=True) as session:
        held = hand_in(session, pipeline, missed.actual)
    assert [(each.mark, each.forecast) for each in (missed, held)] == [
        (mark, "wrong"),
        (mark, "right"),
    ]
    assert ("One pipeline that beats A" in held.explanation) == (mark != "right")
    assert ("fixed" in held.explanation) or mark == "fair"
    assert overview(course).calibration["certain"].held == 0


def test_a_short_challenge_cuts_its_data_into_three_parts(course):
    with course.open(str(TASKS), at="beat") as session:
        lines = dict(session.wait().setup.lines)
    parts = [lines[name].partition("from ")[2] for name in ("Train", "Dev", "Test")]
    assert parts == ["0% to 18%", "18% to 24%", "24% to 30%"]
