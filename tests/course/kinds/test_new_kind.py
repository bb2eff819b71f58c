"""A kind of question owns its behaviour, so a new one needs no change anywhere else."""

import ast
from pathlib import Path

import tutor
from support.lessons import predict_block, write_lesson
from tutor.course.format.reader import read_lesson
from tutor.course.kinds import KINDS, Answer, QuestionKind
from tutor.course.play.session import Session
from tutor.course.template import value_of


class Parity(QuestionKind, frozen=True, tag="parity"):
    probe: str

    def asked(self, experiment):
        return (self.probe,)

    def choices(self, experiment):
        return {"odd": "Odd", "even": "Even"}

    def outcome(self, experiment, result):
        key = "odd" if value_of(self.probe, result).value % 2 else "even"
        return Answer(key, self.choices(experiment)[key])

    def inspections(self):
        return {"Matrix": "a.matrix"}


def test_a_new_kind_is_read_and_played(engine, tmp_path, monkeypatch):
    monkeypatch.setitem(KINDS, "parity", Parity)
    fields = """
id = "q"
question = "Odd or even?"
ask = "parity"
probe = "a.features"
texts = ["aa bb cc"]
a = "count"
explain = "That is all."
feedback.even = "Count again: there are {a.features}."
"""
    with Session(read_lesson(write_lesson(tmp_path, predict_block(fields))), engine) as session:
        assert session.wait().inspections == ("Matrix",)
        session.predict("even")
        reveal = session.wait()
    assert (reveal.mark, reveal.outcome) == ("wrong", "odd")
    assert reveal.explanation.startswith("About your answer: Count again: there are 3.")


def test_no_other_code_asks_which_kind_it_has():
    root, names = Path(tutor.__file__).parent, {kind.__name__ for kind in KINDS.values()}
    found = []
    for path in root.rglob("*.py"):
        if path.parent == root / "course" / "kinds":
            continue
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance":
                asked = node.args[1]
            elif isinstance(node, ast.MatchClass):
                asked = node.cls
            else:
                continue
            if names & {each.id for each in ast.walk(asked) if isinstance(each, ast.Name)}:
                found.append(f"{path.name}:{node.lineno}")
    assert found == []
