"""Which notes a reveal shows, and which wait under its details."""

import pytest

from support.lessons import play, predict_block, reveal_of, write_lesson
from tutor.course.format.reader import read_lesson
from tutor.course.format.variants import all_variants
from tutor.course.pages import Reveal

COMMONEST = (
    "The commonest class is 'y'. Always answering it scores 0.750, without reading anything."
)
IMBALANCED = "The classes are imbalanced: always answering 'y' scores 0.750."
WIDENED = (  # The arms score the same, so there is no lead to doubt.
    "The interval of the gap was widened to allow for luck in which documents were tested "
    "(a paired permutation test)."
)


def question(name, telling, size=40):
    """A quarter of the labels are n. Only telling texts give that away."""
    labels = ["y", "y", "y", "n"] * (size // 4)
    words = {"y": "good", "n": "bad" if telling else "good"}
    texts = [f"{words[label]} number{index}" for index, label in enumerate(labels)]
    return predict_block(
        f'id = "{name}"\nask = "score"\ntexts = {texts}\nlabels = {labels}\n'
        'a = "count"\nb = "count(binary=True)"\nquestion = "Which?"\nprinciple = "It varies."'
    )


@pytest.mark.parametrize(
    ("telling", "shown", "details"), [(False, (COMMONEST,), ()), (True, (), (IMBALANCED,))]
)
def test_imbalance_shows_only_beside_a_score_near_that_of_the_commonest_class(
    terminal, tmp_path, telling, shown, details
):
    reveals, _ = play(terminal(write_lesson(tmp_path, question("one", telling))))
    assert (reveals["one"].notes, reveals["one"].minor_notes) == (shown, (*details, WIDENED))


def test_a_topic_shows_on_the_first_step_where_it_matters_and_stays_there(terminal, tmp_path):
    body = question("clear", True) + question("first", False) + question("again", False, size=60)
    session = terminal(write_lesson(tmp_path, body))
    reveals, _ = play(session)
    assert [reveal.notes for reveal in reveals.values()] == [(), (COMMONEST,), ()]
    assert reveals["again"].minor_notes == (IMBALANCED, WIDENED)
    while getattr(session.wait(), "id", None) != "first":
        assert session.back()
    assert isinstance(page := session.wait(), Reveal) and page.notes == (COMMONEST,)


def test_a_review_variant_has_the_notes_that_its_experiment_has_in_a_lesson(
    terminal, tmp_path, engine
):
    """Copies that were left out are shown only if they are many. Here they are about 1%."""
    fields = """
id = "q"
ask = "score"
data = "questions"
model = "naive_bayes"
a = "count"
b = "count(binary=True)"
question = "Which?"
concept = "counts"
principle = "It varies."
vary.seed = [1]
"""
    header = 'concepts = ["counts"]'
    (asked,) = read_lesson(write_lesson(tmp_path, predict_block(fields), header)).questions
    in_review = reveal_of(all_variants(asked)[0], engine)
    path = write_lesson(tmp_path, predict_block(fields + "seed = 1"), header)
    in_lesson = play(terminal(path))[0]["q"]
    assert in_review.notes == in_lesson.notes
    for reveal in (in_review, in_lesson):
        assert "duplicates before splitting" in " ".join(reveal.minor_notes)


def test_a_curve_doubts_a_lead_only_at_a_point_that_has_one(terminal, tmp_path):
    """With a tiny C both arms always answer y. With a large one, B alone reads the capitals."""
    words = ["good"] * 10 + ["other"] * 5 + ["BAD", "Bad", "bAd", "baD", "BAd"]
    texts = [f"{word} number{index}" for index, word in enumerate(words)]
    block = predict_block(
        f'id = "one"\nask = "curve"\ntexts = {texts}\nlabels = {["y"] * 15 + ["n"] * 5}\n'
        'a = "count"\nb = "lowercase | count"\nmodel = "logreg"\nover = "logreg__C"\n'
        'values = [0.0001, 10, 100]\nof = "gap"\nquestion = "Which?"\nprinciple = "It varies."'
    )
    reveals, _ = play(terminal(write_lesson(tmp_path, block)))
    doubt = "At logreg__C=10: A lead like this one could be luck in which documents were tested."
    assert doubt in reveals["one"].notes
