from support.lessons import TIE, TOY, predict_block, write_lesson
from tutor.authoring.check import LessonChecker
from tutor.authoring.strategies import AGREE, DISAGREE, StrategyScore, tally
from tutor.cli import main

JUDGE = """
id = "judge"
ask = "judge"
question = "Why?"
options = { short = "No.", long = "Because of something long." }
answer = "long"
feedback.short = "No."
explain = "So."
"""


def test_each_strategy_is_marked_as_a_learner_would_be(engine, tmp_path, capfd):
    questions = TOY + 'claim = "more"', JUDGE, TIE + 'claim = "b"'
    path = write_lesson(tmp_path, "".join(map(predict_block, questions)))
    found = tally(each.strategies for each in LessonChecker(engine, 1).check(path).checked)
    assert found["position 2"] == StrategyScore(held=2, ties=1, questions=3)
    assert found["B"] == found["the fancier arm"] == StrategyScore(held=0, ties=1, questions=1)
    assert found[AGREE] == StrategyScore(held=0, ties=1, questions=2)
    paying = {name for name, score in found.items() if score.pays}
    assert paying == {
        DISAGREE,
        "fewer",
        "too close",
        "the longest option",
        "position 2",
        "the last position",
    }
    assert main(["check", str(path), "--strategies", "--seeds", "1"]) == 0
    assert f"{DISAGREE} 2 of 2 (100%) 0 too high" in " ".join(capfd.readouterr().out.split())


def test_a_claim_must_be_an_answer(engine, tmp_path):
    path = write_lesson(tmp_path, predict_block(TOY + 'claim = "mroe"'))
    assert "mroe" in str(LessonChecker(engine).check(path).flaws[0])
