import pytest

from tutor.course.kinds import Larger, Number, OneOf, Rank, Score, Word
from tutor.course.kinds.base import fits
from tutor.course.template import fill, placeholders, verbatim
from tutor.engine.model.records import Arm, Data, Experiment, Result, Value
from tutor.errors import TutorError

PAIR = Experiment(Data("x"), (Arm("count", "words"), Arm("tfidf")))
THREE = Experiment(Data("x"), (Arm("count"),) * 3)


def result_of(values):
    return Result({probe: Value(value, str(value)) for probe, value in values.items()})


def mark(kind, text, values, experiment=PAIR):
    stored = kind.read(text, experiment)
    assert kind.recall(stored.key, experiment) == stored
    return kind.grade(stored.key, experiment, result_of(values))[0]


@pytest.mark.parametrize(
    ("said", "verdict", "leader", "expected"),
    [
        ("b", "b", "b", "right"),
        ("too close", "b", "b", "wrong"),
        ("t", "too_close", "b", "right"),
        ("B", "too_close", "b", "fair"),
        ("A (words)", "too_close", "b", "fair"),
        ("a", "too_close", "tie", "fair"),
        ("a", "b", "b", "wrong"),
    ],
)
def test_either_side_of_a_tie_is_a_fair_call(said, verdict, leader, expected):
    assert mark(Score(), said, {"score_verdict": verdict, "leader": leader}) == expected


@pytest.mark.parametrize(
    ("kind", "said", "actual", "expected"),
    [
        (Number("a.features"), "27,271", 27271, "right"),
        (Number("a.features"), "27270", 27271, "wrong"),
        (Number("a.features", "10%"), "25k", 27271, "right"),
        (Number("a.features", "10%"), "24 000", 27271, "wrong"),
        (Number("a.score", 0.02), "82%", 0.8, "right"),
        (Number("a.score", 0.02), ".77", 0.8, "wrong"),
        (Number("a.density", 1), "2%", 1.5, "right"),
        (Number("a.density", 1), "2", 1.5, "right"),
        (Number("gap", "50%"), "\u22120.01", -0.012, "right"),
    ],
)
def test_numbers_are_graded_within_their_tolerance(engine, kind, said, actual, expected):
    kind = kind.with_units(engine.manifest())
    assert mark(kind, said, {kind.probe: actual}) == expected


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        *((Number("gap"), text) for text in ("", "nan", "inf", "0,820", "1,5", "1 2", "9" * 400)),
        (Number("a.score"), "82"),
        (Number("a.training_score"), "82"),
        (Word("x"), "  "),
        (Score(), ""),
        (Score(), "c"),
        (Rank(), "a"),
        (Rank(), "a a"),
        (OneOf("p", {"x": "It rises", "y": "It falls"}), "it"),
    ],
)
def test_malformed_answers_are_refused(engine, kind, text):
    with pytest.raises(TutorError):
        kind.with_units(engine.manifest()).read(text, PAIR)


@pytest.mark.parametrize(
    ("said", "actual", "expected"),
    [
        ('"argu"', "argu", "right"),
        ("Argu", "argu", "wrong"),
        ("Nothing", "", "right"),
        ("don,  t", "don t", "right"),
        ("positive_word", "<POSITIVE_WORD>", "right"),
    ],
)
def test_words(said, actual, expected):
    assert mark(Word("x"), said, {'b.becomes("x")': actual}) == expected


def test_values_that_differ_by_rounding_are_equal():
    kind = Larger(("one", "p"), ("other", "q"))
    assert mark(kind, "equal", {"p": 0.1 + 0.2, "q": 0.3}) == "right"
    assert mark(kind, "other", {"p": 0.3, "q": 0.3001}) == "right"


@pytest.mark.parametrize(
    ("said", "expected"), [("b > c > a", "right"), ("cba", "right"), ("b, a, c", "wrong")]
)
def test_a_ranking_may_swap_arms_that_are_too_close(said, expected):
    values = {"a.score": 0.6, "b.score": 0.81, "c.score": 0.8}
    verdicts = {("a", "b"): "b", ("a", "c"): "c", ("b", "c"): "too_close"}
    values |= {f'score_verdict("{x}", "{y}")': v for (x, y), v in verdicts.items()}
    assert mark(Rank(), said, values, THREE) == expected


def test_a_choice_takes_the_first_option_that_fits():
    kind = OneOf("p", {"< 10": "few", "10..20": "some", "other": "many"})
    outcomes = [kind.outcome(PAIR, result_of({"p": value})).key for value in (9.9, 10, 20, 21)]
    assert outcomes == ["< 10", "10..20", "10..20", "other"]
    with pytest.raises(TutorError, match="none of the question's options"):
        OneOf("p").outcome(PAIR, result_of({"p": "maybe"}))
    assert [fits(key, "5") for key in (">= 5", "> 5", "<=5", "5.0", "> -1", "x")] == [
        *(True, False, True, True, True, False)
    ]


def test_filled_in_values_are_never_markup():
    result = result_of({'a.becomes("}")': "*[x]`\x1b", "gap": 0.125})
    text = '{a.becomes("}")} `{a.becomes("}")}` {gap:.0%} {{$data}} $5\n```\n{code}\n```'
    assert [*placeholders(text)] == ['a.becomes("}")', 'a.becomes("}")', "gap"]
    assert fill(text, {"data": "a_b"}, result) == (
        "\\*\\[x\\]\\`\\\\x1b `*[x]'\\x1b` 12% {a\\_b} $5\n```\n{code}\n```"
    )
    assert fill(verbatim("{gap} $data"), {"data": "x"}, result) == "{gap} $data"
