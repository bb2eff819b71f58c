"""A bet on a tie, from the reveal to the class report."""

import pytest

from support.lessons import TIE, predict_block, write_lesson
from tutor.cli import main
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.course.review.overview import overview
from tutor.course.review.recap import as_markdown, recap
from tutor.ui.render.progress import progress_lines


@pytest.fixture
def bet(engine, tmp_path):
    def play(answer, confidence):
        path = write_lesson(
            tmp_path, predict_block(TIE + 'concept = "gaps"'), 'concepts = ["gaps"]'
        )
        course = Course(engine, Journal.open(""))
        with course.open(str(path)) as session:
            session.predict(answer, confidence)
            reveal = session.wait()
            session.forward()
            return course, reveal, session.wait()

    return play


@pytest.mark.parametrize("side", "ab")
def test_a_confident_bet_on_a_tie_shows_everywhere_and_did_not_hold(bet, side, tmp_path, capfd):
    course, reveal, finished = bet(side, "certain")
    assert reveal.mark == "fair" and reveal.remark.startswith(
        "You were confident, but it is a tie."
    )
    assert finished.summary.startswith("0 of your 1 prediction held. You picked a side on 1 tie.")
    found = overview(course)
    certain, concept = found.calibration["certain"], found.concepts[0]
    assert (certain.held, certain.predictions, certain.confident_ties) == (0, 1, 1)
    assert (concept.mastery, concept.interval, concept.confident_tie) == ("shaky", 1, True)
    text = " ".join("".join(span.text for span in line) for line in progress_lines(found, 100))
    assert "1 bet on a tie (1 confident)" in text and "(sure, a tie)" in text
    assert "A confident bet on a tie" in as_markdown(recap(course.journal, "trial"))
    export = str(tmp_path / "me.jsonl")
    assert main(["progress", "--export", export]) == main(["report", export]) == 0
    report = " ".join(capfd.readouterr().out.split())
    assert "0 confident errors, 1 confident bet on a tie" in report
    assert "Right unaided: 0 of 1" in report


@pytest.mark.parametrize(("answer", "held"), [("a", 0), ("too close", 1)])
def test_a_guess_on_a_tie_is_no_error(bet, answer, held):
    found = overview(bet(answer, "guess")[0])
    assert (found.first_tries.held, found.first_tries.confident_ties) == (held, 0)
    assert found.concepts[0].mastery == "learning" and not found.surprises
