import re

import pytest

from support.exercises import exercise_block
from support.lessons import EVERY_KIND, TOY, predict_block, write_lesson
from tutor.course.format.reader import read_lesson
from tutor.course.format.source import LessonError
from tutor.course.format.variants import all_variants
from tutor.engine.model.records import Arm, Data
from tutor.errors import TutorError


def test_prose_is_cut_into_screens_but_code_is_not(tmp_path):
    body = "# Title\n## Part\nOne.\n\n## Next\nTwo.\n```sh\n# comment\n---\n```\n---\nThree."
    blocks = read_lesson(write_lesson(tmp_path, body)).blocks
    assert [(block.id, block.source.line, block.text.strip()) for block in blocks] == [
        ("+1", 6, "# Title\n## Part\nOne."),
        ("+2", 10, "## Next\nTwo.\n```sh\n# comment\n---\n```"),
        ("+3", 17, "Three."),
    ]


def test_blocks_inherit_from_the_defaults_or_an_earlier_block():
    blocks = {block.id: block.experiment for block in read_lesson(EVERY_KIND).blocks}
    assert blocks["toy"].data.texts[0] == "Cats nap"
    assert blocks["floor"].arms == (Arm("count", "as written"),)
    assert (blocks["rank"].data, blocks["rank"].model) == (
        Data("questions", sample=600),
        "naive_bayes",
    )
    assert len(blocks["rank"].arms) == 3


def test_files_are_found_beside_the_lesson(tmp_path):
    fields = re.sub("texts = .*", 'data = "mine.csv"', TOY).replace('"count"', "'x(f=\"$here/w\")'")
    experiment = read_lesson(write_lesson(tmp_path, predict_block(fields))).blocks[0].experiment
    assert experiment.data.name == str(tmp_path / "mine.csv")
    assert experiment.arms[0].pipeline == f'x(f="{tmp_path}/w")'


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(tmp_path):
    path = write_lesson(tmp_path, f"Hello.\n{predict_block()}")
    clean = read_lesson(path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert read_lesson(path) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "Upgrade"),
        ("minutes = 5", 'minutes = "five"', "minutes: Expected `int`"),
        ("core = true", "cor = true", "Did you mean 'core'"),
        ("sample = 600", "sampel = 600", "Did you mean 'sample'"),
        ('ask = "word"', 'ask = "wrod"', "Did you mean 'word'"),
        ('id = "df"', 'id = "toy"', "has the id 'toy' too"),
        ("details =", "detail =", "Did you mean 'details'"),
        ('details = ["b.matrix"]', 'details = "b.matrix"', "details: Expected `array`"),
        ('word = "Running"', "word = Running", "not valid TOML"),
        ('explain.same = "No', 'explain.sane = "No', "Did you mean 'same'"),
        ('explain.same = "No', 'explain.other = "No', "Unknown outcome"),
        ('concept = "case"', 'concept = "cases"', "Did you mean 'case'"),
        ("hold *$word*", "hold *$wrod*", "Unknown variable"),
        ("b = false", 'fit_on = "test"', "fit_on: Invalid"),
        ("b = false", 'd = "count"', "no arm c"),
        ("b = false", 'like = "later"', "earlier block"),
        ("b = false", "unstable = true", "add explain.rises"),
        ("values = [1, 2, 3]", "values = [1]", "three or more"),
        ('answer = "no"', 'answer = "maybe"', "`answer` must be"),
        ("Lowercasing merges columns.", "{a.features}", "no placeholders"),
        ('vary.word = ["nap", "cats", "purr"]', "vary.swap = true", "sides to swap"),
        ("```show", "```shwo", "Did you mean 'show'"),
    ],
)
def test_each_flaw_is_reported_with_its_file_and_line(tmp_path, old, new, message):
    text = EVERY_KIND.read_text()
    path = tmp_path / "flawed.md"
    path.write_text(text.replace(old, new, 1))
    with pytest.raises(LessonError) as caught:
        read_lesson(path)
    line = text.count("\n", 0, text.index(old)) + 1
    assert str(caught.value).startswith(f"{path}:{line}: ")
    assert message in caught.value.flaws[0].message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Just prose.", ":1: A lesson starts with a header"),
        (b"+++\n\n\xff", ":3: This is not UTF-8"),
        (b'+++\nformat = 1\ntitle = "x"\n+++\n```predict\n', ":5: This block is never closed"),
        (b'+++\nformat = 1\ntitle = "x"\n+++\n', "nothing after the header"),
    ],
)
def test_a_file_that_is_no_lesson_is_refused(tmp_path, content, message):
    (tmp_path / "x.md").write_bytes(content)
    with pytest.raises(LessonError, match=message):
        read_lesson(tmp_path / "x.md")


def test_variants_differ_from_each_other_and_from_the_lesson():
    toy, df = read_lesson(EVERY_KIND).questions[:2]
    variants = all_variants(toy)
    assert len({repr(each.experiment) for each in [toy, *variants]}) == 5
    assert not any(each.explain or each.hints or each.question for each in variants)
    assert len(variants) == 4 and all_variants(toy) == variants
    assert len(all_variants(df)) == 2
    assert {(each.kind.probe, each.question) for each in all_variants(df)} == {
        (f'b.df("{word}")', f"How many documents hold *{word}*?") for word in ("cats", "purr")
    }


CHALLENGE = 'id = "c"\nask = "challenge"\ndata = "questions"\na = "count"\nquestion = "Beat it."\n'
GUESS = 'id = "n"\nask = "number"\ntexts = ["a cat"]\na = "count"\nprobe = "a.features"\n'
SCRIPT = 'solution = "print(1)"\n[script]\ndata = "questions"\nchecks = ["no_leak"]\n'


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (predict_block(CHALLENGE + 'test_data = "sentences"'), "needs `dev_data` too"),
        (predict_block(GUESS + 'question = "How many?"\nclaim = "lots"'), "`claim` must be"),
        (exercise_block(SCRIPT + "at_least = 0.9"), "`at_least` needs the check `true_score`"),
    ],
    ids=["test_data", "claim", "at_least"],
)
def test_a_field_that_would_be_ignored_is_refused(tmp_path, block, message):
    with pytest.raises(TutorError, match=message):
        read_lesson(write_lesson(tmp_path, block))
