"""The course's reveals stay true, and readable, on data that they were not written for."""

import csv
from pathlib import Path

import pytest
from msgspec.structs import replace

import tutor_lessons
from support.lab import write_csv
from support.lessons import reveal_of
from tutor.course.format.lesson import Lesson
from tutor.course.format.own_data import on_own_data
from tutor.course.format.reader import read_lesson
from tutor.course.format.variants import all_variants
from tutor.course.pages import Consent
from tutor.course.play.session import Session
from tutor.engine.model.figures import Series, Splits
from tutor.engine.model.records import Arm, Data, Experiment, Job
from tutor.engine.model.values import change, percent
from tutor.ui.render.figures import as_text

LESSONS = Path(tutor_lessons.__file__).parent


def question_of(lesson, name):
    return next(each for each in lesson.questions if each.id == name)


def lesson_of(number):
    return read_lesson(next(LESSONS.glob(f"{number:02}-*.md")))


@pytest.fixture
def small_letters(tmp_path):
    rows = [(f"good thing w{n}", "good") for n in range(30)]
    rows += [(f"poor thing v{n}", "bad") for n in range(30)]
    return Data(str(write_csv(tmp_path / "own.csv", rows)))


def test_gaps_that_could_all_be_zero_make_a_flat_curve(engine):
    arms = (Arm("count"), Arm("count(max_features=150)"))
    sizes, tried = (20, 150), 0
    for seed in range(6):
        data, split = Data("sentences", sample=200), "shuffle(train=20, repeats=3)"
        experiment = Experiment(data, arms, model="naive_bayes", split=split, seed=seed)
        verdicts = [f"vary(train={size}).score_verdict" for size in sizes]
        shape = f'curve_shape("train", {sizes}, of="gap")'
        result = engine.run(Job(experiment, (shape, *verdicts)))
        if {result.value(each) for each in verdicts} == {"too_close"}:
            tried += 1
            assert result.value(shape) == "flat"
    assert tried


def test_repeated_splits_are_not_told_as_one_test_set(engine, small_letters):
    arms = (Arm("count"), Arm("lowercase | count"))
    experiment = Experiment(small_letters, arms, split="shuffle(train=0.5, repeats=5)")
    account = engine.run(Job(experiment, ("account",))).text("account")
    assert "the same answer for each of the test documents of every split." in account


def test_text_with_no_capitals_gets_a_reason(engine, small_letters):
    question = question_of(on_own_data(lesson_of(2), small_letters), "already")
    assert "lowercasing has nothing to merge" in reveal_of(question, engine).explanation


def test_a_sure_model_gets_a_reason_on_short_texts(engine):
    variants = all_variants(question_of(lesson_of(12), "too-sure"))
    question = next(each for each in variants if each.experiment.data.name == "questions")
    assert "If we make the tokens independent" in reveal_of(question, engine).explanation


def test_no_arm_calls_the_tokens_of_a_learners_file_words(small_letters):
    labels = {
        arm.label
        for number in (3, 5, 7, 8)
        for question in on_own_data(lesson_of(number), small_letters).questions
        for arm in question.experiment.arms
    }
    assert {"tokens", "every token", "tokens and pairs"} <= labels
    assert [label for label in labels if "word" in label] == []


@pytest.mark.parametrize(("number", "name"), [(2, "toy"), (3, "capitals"), (15, "order")])
def test_only_typed_texts_are_shown_as_a_matrix(number, name):
    variants = all_variants(question_of(lesson_of(number), name))
    shown = {(bool(each.experiment.data.name), "matrix" in str(each.show)) for each in variants}
    assert shown == {(True, False), (False, True)}


def test_a_lesson_says_a_warning_of_arithmetic_in_plain_words(engine, small_letters):
    question = question_of(on_own_data(lesson_of(12), small_letters), "undefined")
    notes = " ".join(reveal_of(question, engine).notes)
    assert "a probability of exactly 0" in notes and "encountered" not in notes


@pytest.mark.parametrize(
    ("size", "text"),
    [(0.0123, "+0.012"), (-0.0004, "-0.0004"), (2e-5, "+0.00002"), (1e-17, "0.000")],
)
def test_a_change_is_never_rounded_to_none(size, text):
    assert change(size).text == text


def test_a_share_is_never_rounded_to_none():
    assert percent(1 / 100_000).text == "0.0010%"


def test_a_feature_that_both_arms_spell_alike_is_no_example_of_a_difference(engine):
    arms = (Arm("count"), Arm('count(analyzer="char_wb", ngram_range=(2, 3))'))
    experiment = Experiment(Data(texts=("to to be", "to be lonely truly sadly")), arms)
    account = engine.run(Job(experiment, ("features_account",))).text("features_account")
    assert "A has 'lonely', 'sadly', 'truly'; B has" in account and "'to'" not in account


def test_a_picture_shows_a_gap_that_is_nearly_zero():
    figure = Splits((Series("A", (0.5,)), Series("B", (0.5004,))), interval=(-0.002, 0.003))
    assert "+0.0004  (-0.002 to +0.003)" in as_text(figure, 80)


@pytest.mark.parametrize(
    ("second", "said"),
    [
        ("stopwords | lsa(n_components=2)", "Both have 2 columns of computed values"),
        ("lsa(n_components=3)", "A has 2 columns and B has 3. All are computed values"),
    ],
)
def test_what_both_arms_have_is_not_told_of_one_alone(engine, second, said):
    texts = ("the cat sat", "cats ran home", "a dog ran", "the dog sat down")
    experiment = Experiment(Data(texts=texts), (Arm("lsa(n_components=2)"), Arm(second)))
    account = engine.run(Job(experiment, ("features_account",))).text("features_account")
    assert account.startswith(said)


def test_a_reveal_says_that_copies_in_a_learners_file_were_left_out(engine, small_letters):
    with Path(small_letters.name).open("a", newline="") as file:
        csv.writer(file).writerows([("good thing w0", "good"), ("poor thing v0", "bad")])
    question = question_of(on_own_data(lesson_of(3), small_letters), "reviews")
    assert "(60 of 62)" in " ".join(reveal_of(question, engine).notes)


def test_a_tie_between_two_thresholds_gets_its_own_reason(engine):
    question = question_of(on_own_data(lesson_of(21), Data("sentences", sample=150)), "strict")
    question = replace(question, let=question.let | {"one": 0.5, "two": 0.6})
    reveal = reveal_of(question, engine)
    assert reveal.outcome == "equal" and "luck could explain" in reveal.explanation


@pytest.mark.parametrize(
    ("fit_on", "said"), [("train", " In the whole corpus, B lacks 1 of"), ("all", ". B lacks 1 of")]
)
def test_an_account_says_when_its_columns_are_not_those_of_a_split(
    engine, small_letters, fit_on, said
):
    arms = (Arm("count"), Arm("count(max_df=0.9)"))
    experiment = Experiment(small_letters, arms, fit_on=fit_on)
    assert said in engine.run(Job(experiment, ("account",))).text("account")


def test_a_tie_with_uneven_counts_does_not_call_them_chance(engine):
    arms, uneven = (Arm("count"), Arm("count(max_features=30)")), 0
    for seed in range(4):
        data = Data("sentences", sample=600)
        experiment = Experiment(data, arms, model="naive_bayes", split="kfold(2)", seed=seed)
        result = engine.run(Job(experiment, ("account", "score_verdict", "fixed", "broken")))
        fixed, broken = result.value("fixed"), result.value("broken")
        if result.value("score_verdict") == "too_close":
            is_uneven = abs(fixed - broken) > 2 * (fixed + broken) ** 0.5
            uneven += is_uneven
            assert ("That looks uneven" in result.text("account")) == is_uneven
    assert uneven


def test_tokens_that_are_also_runs_are_not_said_to_differ(engine):
    arms = (Arm("count"), Arm('count(analyzer="char_wb", ngram_range=(2, 2))'))
    experiment = Experiment(Data(texts=("to be or", "it is lonely")), arms)
    account = engine.run(Job(experiment, ("features_account",))).text("features_account")
    assert account.startswith("They cut the text differently: A has 6 columns")


def test_a_token_is_not_said_to_differ_from_the_piece_that_is_that_word(engine):
    data = Data(texts=("to be or not",) * 3 + ("unseen, dullish rain",))
    experiment = Experiment(data, (Arm("count"), Arm("bpe(vocab_size=28) | count")))
    account = engine.run(Job(experiment, ("features_account",))).text("features_account")
    assert account.startswith("They cut the text differently: A has 7 columns")


def test_the_letters_lost_from_a_text_with_marks_have_a_reason(engine):
    variants = all_variants(question_of(lesson_of(18), "letters-kept"))
    tamil = next(each for each in variants if "tamil" in str(each.kind))
    assert "The pattern drops each mark" in reveal_of(tamil, engine).explanation


def test_a_curve_with_no_clear_shape_is_not_said_to_be_level(engine, small_letters):
    question = question_of(on_own_data(lesson_of(12), small_letters), "how-much")
    reveal = reveal_of(question, engine)
    assert reveal.outcome == "flat" and "no clear shape" in reveal.headline
    assert "the two ends are too close to call" in reveal.explanation
    assert "stays flat" not in reveal.explanation


def test_typos_are_not_asked_about_where_they_change_nothing(engine, small_letters):
    path = Path(small_letters.name)
    path.write_text(path.read_text().replace("thing", "tea"))  # Only long words get a typo.
    question = question_of(on_own_data(lesson_of(17), small_letters), "typos")
    with Session(Lesson(id="x", title="x", blocks=(question,)), engine) as session:
        if isinstance(session.wait(), Consent):
            session.allow()
        assert "It does not fit this data" in session.wait().text


def test_a_shuffled_label_is_not_called_true(engine):
    data = Data("sentences", sample=1000, shuffle_labels=True)
    fair = Arm("count | select(k=300)")
    arms = fair, replace(fair, changes={"fit_on": "all"})
    account = engine.run(Job(Experiment(data, arms, model="naive_bayes"), ("account",)))
    assert "its shuffled label" in account.text("account")


def test_a_table_of_the_lessons_own_words_is_left_out_on_other_data(small_letters):
    def tables(lesson):
        figures = [each for q in lesson.questions for each in (*(q.show or ()), *q.details)]
        return [each for each in figures if "word_table" in each and '"riveting"' in each]

    assert tables(lesson_of(17))
    assert not tables(on_own_data(lesson_of(17), small_letters))


@pytest.mark.parametrize(("number", "name"), [(14, "tuning"), (15, "lucky-winner")])
def test_a_set_that_chooses_a_setting_is_not_called_the_test(engine, number, name):
    lesson = Lesson(id="x", title="x", blocks=(question_of(lesson_of(number), name),))
    with Session(lesson, engine) as session:
        labels = [label for label, _ in session.wait().setup.lines]
    assert "Dev" in labels and "Test" not in labels


def test_two_routes_to_one_gap_are_written_alike():
    assert change(-0.0155 - 1e-17).text == change(-0.0155 + 1e-17).text
