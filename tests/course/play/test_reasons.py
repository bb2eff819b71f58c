"""A reason is shown only when the run bears it out."""

import runpy
from pathlib import Path

import pytest

from support.lab import write_csv
from support.lessons import TOY, play, predict_block, reveal_of, write_lesson
from tutor.authoring.check import LessonChecker
from tutor.course.format.catalogue import items_in
from tutor.course.format.reader import read_lesson
from tutor.course.format.variants import all_variants
from tutor.course.pages import Consent, Reading
from tutor.course.play.course import Course
from tutor.course.play.warming import plan
from tutor.course.progress.journal import Journal
from tutor.course.review.reviewer import Reviewer
from tutor.course.template import unescape
from tutor.engine.model.records import Data, Job

CONCEPT = 'concepts = ["case"]'
REVIEWED = TOY + 'concept = "case"\nprinciple = "Case splits columns."\n'
REASONS = """
usual = "fewer"
reason.fewer = [
  { text = "Absent.", holds = ['a.idf("zebra") > 0'] },
  { text = "Halved.", holds = ["b.features <= a.features / 2"] },
  { text = "$b merged {a.features} into {b.features}.", holds = ["b.features < a.features"] },
]
"""
ON_DATA = """
id = "q"
data = "questions"
a = "count"
question = "?"
"""


def written(tmp_path, fields):
    return write_lesson(tmp_path / "pack", predict_block(fields), CONCEPT)


def own_file(tmp_path, rare="bad"):
    rows = [(f"good thing {n}", "good") for n in range(12)]
    rows += [(f"poor thing {n}", rare) for n in range(8)]
    return Data(str(write_csv(tmp_path / "own.csv", rows)))


@pytest.mark.parametrize(
    ("fact", "answer", "expected"),
    [
        ("b.features < a.features", "fewer", "4 became 3."),
        ("b.features < a.features", "same", "4 became 3."),
        ("b.features < a.features", "more", "About your answer: Not 3 more.\n\n4 became 3."),
        ("b.features < a.features / 2", "more", None),
    ],
)
def test_the_explanation_and_the_feedback_need_their_facts(
    terminal, tmp_path, engine, fact, answer, expected
):
    fields = f'holds.fewer = ["{fact}"]\nfeedback.more = "Not {{b.features}} more."\n'
    session = terminal(written(tmp_path, TOY + fields + 'feedback.fewer = "Never shown."'))
    session.predict(answer)
    reveal = session.wait()
    if expected:
        assert reveal.explanation == expected
    else:
        account = engine.run(Job(reveal.experiment, ("features_account",))).text("features_account")
        assert unescape(reveal.explanation).endswith(account)
        assert "4 became 3." not in reveal.explanation and "Not 3" not in reveal.explanation


@pytest.mark.parametrize(
    ("answer", "start"),
    [("9", "About your answer: Many."), ("1", "About your answer: Few."), ("4", "So.")],
)
def test_feedback_on_a_number_goes_by_bounds(terminal, tmp_path, answer, start):
    fields = """ask = "number"\nprobe = "a.features"\ntexts = ["aa bb cc dd"]\nexplain = "So."
feedback."> 3" = "Many."\nfeedback.other = "Few."
"""
    session = terminal(written(tmp_path, ON_DATA.replace('data = "questions"', fields)))
    session.predict(answer)
    assert session.wait().explanation.startswith(start)


@pytest.mark.parametrize(("size", "is_shown"), [(2, True), (3, False)])
def test_a_show_block_needs_its_facts(terminal, tmp_path, size, is_shown):
    block = 'id = "s"\ntexts = ["aa bb"]\na = "count"\ntext = "Claim."\n'
    block += f'holds = ["a.features == {size}"]'
    page = terminal(write_lesson(tmp_path, f"```show\n{block}\n```\n")).wait()
    assert (page.text == "Claim.") is is_shown


def test_check_names_the_false_item_its_line_and_both_values(engine, tmp_path):
    path = written(
        tmp_path, TOY + 'holds.fewer = [\n"b.features > 1",\n"a.features < b.features",\n]'
    )
    (flaw,) = LessonChecker(engine).check(path).flaws
    assert path.read_text().split("\n")[flaw.line - 1] == '"a.features < b.features",'
    assert "a.features < b.features. Here a.features is 4 and b.features is 3" in flaw.message


def test_check_wants_a_fact_on_four_of_five_seeds(engine, tmp_path):
    fields = ON_DATA + 'sample = 30\nask = "number"\nprobe = "size"\nexplain = "So."\n'
    experiment = read_lesson(written(tmp_path, fields)).questions[0].experiment
    features = engine.run(Job(experiment, ("a.features",))).value("a.features")
    path = written(tmp_path, fields + f'holds = ["a.features == {features}", "a.features > 9"]')
    (flaw,) = LessonChecker(engine).check(path).flaws
    assert f"of 5 seeds: a.features == {features}. With seed" in flaw.message
    assert not LessonChecker(engine, seeds=1).check(path).flaws


@pytest.mark.parametrize(
    "field", ["holds.fewer = [ITEM]", "fits = [ITEM]", 'reason.more = {text = "x", holds = [ITEM]}']
)
def test_a_file_in_a_fact_is_asked_about(terminal, tmp_path, field):
    item = f"""'vary(data="{own_file(tmp_path).name}").size > 0'"""
    assert isinstance(
        terminal(written(tmp_path, TOY + field.replace("ITEM", item))).wait(), Consent
    )


def test_warm_runs_the_facts_and_the_reasons(engine, tmp_path):
    fields = 'holds.fewer = ["a.tokens > 1"]\nvary.data = [{ texts = ["Aa aa"] }]'
    (item,) = items_in(written(tmp_path, REVIEWED + REASONS + fields).parent)
    needs = plan(item, engine.manifest(), variants=1).needs.values()
    optional = {probe: need.optional for need in needs for probe in need.job.probes}
    assert (optional["a.tokens"], optional['a.idf("zebra")']) == (False, True)


def test_a_variant_takes_the_first_true_reason_whichever_way_its_arms_stand(engine, tmp_path):
    fields = 'vary.data = [{ texts = ["Aa aa bb"] }]\nvary.swap = true'
    (question,) = read_lesson(written(tmp_path, REVIEWED + REASONS + fields)).questions
    reveals = [reveal_of(each, engine) for each in all_variants(question)]
    assert {(each.outcome, each.explanation) for each in reveals} == {
        ("fewer", "B merged 3 into 2."),
        ("more", "A merged 3 into 2."),
    }


@pytest.mark.parametrize(
    ("fields", "ending"),
    [
        (REASONS, "does not show the usual pattern. The usual pattern: Case splits columns."),
        ("", "which this run does not test: Case splits columns."),
        ('reason.same = { text = "No.", holds = ["a.features > 5"] }\n', ""),
    ],
)
def test_the_principle_is_never_given_as_the_cause(engine, tmp_path, fields, ending):
    path = written(tmp_path, REVIEWED + fields + 'vary.data = [{ texts = ["aa bb"] }]')
    text = reveal_of(all_variants(read_lesson(path).questions[0])[0], engine).explanation
    assert text.startswith("On these documents, A has 2 features") and text.endswith(ending)
    assert ("Case splits" in text) is bool(ending) and "No." not in text


@pytest.mark.parametrize("label", ["bad", 'a "b" *c* {size} $data \\'])
def test_a_class_comes_from_the_data_and_stays_text(terminal, tmp_path, label):
    fields = """ask = "number"
let.class = "abbreviation"
pick.class = "class_at(-1)"
probe = 'a.recall("$class")'
review = "What is the recall of $class?"
reason.other = { text = '$class has {a.recall("$class"):.1f}.', holds = ['a.recall("$class") > 0'] }
"""
    session = terminal(written(tmp_path, ON_DATA + fields), data=own_file(tmp_path, label))
    reveal = play(session)[0]["q"]
    assert unescape(reveal.question) == f"What is the recall of {label}?"
    assert unescape(reveal.explanation) == f"{label} has 1.0."


def test_a_picked_label_cannot_name_a_file(terminal, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("one two\nthree four\n")
    fields = """ask = "number"
let.other = "questions"
pick.other = "class_at(-1)"
probe = 'vary(data="$other").size'
review = "?"
"""
    session = terminal(written(tmp_path, ON_DATA + fields), data=own_file(tmp_path, str(secret)))
    assert play(session)[0] == {}


@pytest.mark.parametrize(
    ("fields", "is_asked"),
    [
        ("""probe = 'a.df("good")'""", True),
        ("""probe = 'a.df("zebra")'""", False),
        ("""probe = 'a.precision("bad")'\nmodel = "logreg(C=0.00001)" """, False),
        ("""probe = 'a.recall("abbreviation")'""", False),
        ("""probe = 'a.df("good")'\nfits = ['a.df("good") > 50']""", False),
        ("""probe = 'a.df("good")'\nshow = ['a.histogram']""", True),
    ],
)
def test_a_question_that_does_not_fit_is_never_asked(terminal, tmp_path, fields, is_asked):
    path = written(tmp_path, ON_DATA + 'ask = "number"\nreview = "?"\n' + fields)
    session = terminal(path, data=own_file(tmp_path))
    session.forward()
    page = session.wait()
    if is_asked:
        assert page.id == "q"
    else:
        assert page == Reading("This question is passed over. It does not fit this data.")


def test_a_picture_of_other_words_is_left_out(tmp_path):
    fields = """ask = "number"
let.word = "who"
probe = 'a.df("$word")'
show = ['a.term_table(("who", "how"))', 'a.spread("$word")', "class_bars"]
concept = "case"
principle = "So."
vary.word = ["how", "why"]
"""
    variants = all_variants(read_lesson(written(tmp_path, ON_DATA + fields)).questions[0])
    assert {each.show for each in variants} == {
        ('a.term_table(("who", "how"))', 'a.spread("how")', "class_bars"),
        ('a.spread("why")', "class_bars"),
    }


def test_review_takes_no_default_or_swap_for_a_new_experiment(engine, tmp_path):
    fields = "vary.logreg__C = [1, 1.0, 2]\nvary.count__min_df = [1]\nvary.swap = true"
    path = written(tmp_path, REVIEWED + fields)
    with Reviewer(Course(engine, Journal())).open(str(path), 5) as session:
        assert [each.experiment.model for each in session.lesson.questions] == ["logreg(C=2)"]


def test_a_score_has_the_account_in_its_details_and_as_its_last_reason(terminal, tmp_path, engine):
    path = written(tmp_path, ON_DATA + 'ask = "score"\nb = "count(max_features=1)"')
    reveal = play(terminal(path, data=own_file(tmp_path)))[0]["q"]
    result = engine.run(Job(reveal.experiment, ("account", "account_details")))
    assert unescape(reveal.explanation).endswith(result.text("account"))
    assert result.answers["account_details"] in reveal.details


def test_a_ranking_gets_the_account_of_its_best_rival(terminal, tmp_path, engine):
    arms = 'b = "count(max_features=1)"\nc = "tfidf"'
    path = written(tmp_path, f'{ON_DATA}ask = "rank"\n{arms}')
    reveal = play(terminal(path, data=own_file(tmp_path)))[0]["q"]
    result = engine.run(Job(reveal.experiment, ('account("c")',)))
    assert unescape(reveal.explanation).endswith(result.text('account("c")'))


def test_a_review_question_that_does_not_fit_moves_no_schedule(engine, tmp_path):
    fields = 'vary.data = [{ texts = ["aa bb"] }]\nfits = ["size > 1"]'
    course = Course(engine, Journal())
    with Reviewer(course).open(str(written(tmp_path, REVIEWED + fields)), 1) as session:
        assert play(session)[0] == {}
    assert Reviewer(course).standings == []


def test_check_finds_a_reason_that_could_never_be_shown(engine, tmp_path):
    path = written(tmp_path, TOY + 'reason.fewer.text = "See {a.matrix}."')
    (flaw,) = LessonChecker(engine).check(path).flaws
    assert "a.matrix gives a figure" in flaw.message


def test_check_finds_a_vary_that_makes_no_new_experiment(engine, tmp_path):
    (flaw,) = LessonChecker(engine).check(written(tmp_path, REVIEWED + "vary.seed = [0]")).flaws
    assert "has nothing new in its `vary`" in flaw.message


def test_the_script_prints_whole_reveals(tmp_path, capsys):
    path = written(tmp_path, REVIEWED + REASONS + 'vary.data = [{ texts = ["Aa aa bb"] }]')
    runpy.run_path(str(Path(__file__).parents[2] / "print_reveals.py"))["main"]([str(path)])
    printed = capsys.readouterr().out
    assert "WHY: B merged 3 into 2." in printed and printed.endswith("Reveals: 1\n")


def test_a_tie_is_not_said_to_go_against_the_usual_pattern(engine, tmp_path):
    fields = """
id = "q"
ask = "score"
data = { name = "sentences", sample = 100 }
a = "lowercase | count"
b = "count"
question = "?"
explain.too_close = "It is a tie."
concept = "case"
usual = "a"
principle = "Case splits columns."
vary.seed = [1]
"""
    reveal = reveal_of(all_variants(read_lesson(written(tmp_path, fields)).questions[0])[0], engine)
    assert reveal.explanation.endswith("not settle it. The usual pattern: Case splits columns.")
