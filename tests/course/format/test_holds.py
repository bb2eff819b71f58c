import pytest

from support.lessons import TOY, predict_block, write_lesson
from tutor.course.format.holds import Fact
from tutor.course.format.reader import read_lesson
from tutor.engine.model.records import Result, Value
from tutor.errors import TutorError

VALUES = {
    "a.features": 10,
    "b.features": 4,
    "gap": -0.3,
    "vary(train=0.1).gap": -(0.1 + 0.2),
    "score_verdict": "a",
    'a.becomes("not good")': ["not", "good"],
    "a.same_rows(1, 2)": True,
    "a.precision": None,
}
RESULT = Result({probe: Value(value, str(value)) for probe, value in VALUES.items()})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("b.features < a.features", True),
        ("3 < b.features < a.features <= 10", True),
        ("3 < b.features < a.features < 10", False),
        ("(a.features - b.features) / 2 * 3 + 1 == 10", True),
        ("abs(gap) > 0.2", True),
        ("gap > -0.2", False),
        ("vary(train=0.1).gap == gap", True),
        ("vary(train=0.1).gap < gap", False),
        ('score_verdict == "a"', True),
        ('score_verdict != "a"', False),
        ('"not" in a.becomes("not good")', True),
        ('"no" not in a.becomes("not good")', True),
        ('a.becomes("not good") == "not good"', True),
        ("a.same_rows(1, 2) == True", True),
        ("a.precision != 1", False),
        ("gap / (b.features - 4) != 1", False),
    ],
)
def test_a_fact_is_judged_by_the_result(text, expected):
    assert Fact(text).is_true(RESULT) is expected


@pytest.mark.parametrize(
    "text",
    [
        "gap",
        "1 < 2",
        "gap ** 2 > 1",
        "gap > 0 and gap < 1",
        "gap is gap",
        "[gap][0] > 1",
        "open('x').read.close() == 1",
        "gap <",
        "-" * 900 + "gap > 1",
    ],
)
def test_other_text_is_refused(text):
    with pytest.raises(TutorError):
        Fact(text)


def test_a_word_is_not_compared_with_a_number():
    with pytest.raises(TutorError, match='needs a number where it has "a"'):
        Fact("score_verdict != 1").is_true(RESULT)


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ('holds.more = ["gap > 0"]', "no explain.more"),
        ('holds.fewer = ["gap"]', "not a comparison"),
        ('holds.fewer = ["gap > $n"]', "Unknown variable 'n'"),
        ('feedback.mor = "No."', "Did you mean 'more'"),
        ('reason.less.text = "So."', "Unknown outcome 'less'"),
        ('usual = "less"', "Unknown outcome 'less'"),
        ('pick.word = "word_at(1)"', "let.word"),
    ],
)
def test_a_bad_field_is_reported_with_its_line(tmp_path, field, message):
    path = write_lesson(tmp_path, predict_block(TOY + field))
    line = path.read_text().split("\n").index(field) + 1
    with pytest.raises(TutorError, match=f"md:{line}: .*{message}"):
        read_lesson(path)
