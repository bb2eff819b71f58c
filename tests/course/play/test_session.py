import os
import signal
import time

import msgspec
import pytest

from support.lessons import EVERY_KIND, TOY, play, predict_block, write_lesson
from tutor.course.format.lesson import Lesson, Question
from tutor.course.kinds import FeatureCount
from tutor.course.pages import Asking, Finished, Reading, Reveal, Trouble, Waiting
from tutor.course.play.course import Course
from tutor.course.play.session import Session
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Predicted, Revealed
from tutor.course.template import escape
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Arm, Data, Experiment, Job
from tutor.errors import TutorError


def recorded(kind):
    return [record for record in Journal.open().records() if isinstance(record, kind)]


def test_a_lesson_plays_to_the_end_without_its_optional_part(terminal):
    reveals, end = play(terminal())
    assert {name: reveal.outcome for name, reveal in reveals.items()} == {
        "toy": "fewer",
        "df": "3",
        "stem": "run",
        "idf": "second",
        "column": "no",
        "floor": "falls",
        "score": "a",
        "rank": "a > c > b",
        "fault": "same",
        "challenge": "too_close",
        "judge": "no",
    }
    assert sum(end.marks.values()) == len(recorded(Revealed)) == 11
    assert len(end.surprises) == end.marks["wrong"]
    assert terminal(at="extra").wait() == Reading("Add the data to play this part.")


@pytest.mark.parametrize(
    ("texts", "mark", "explanation"),
    [
        ('"Cats nap", "cats purr"', "right", "4 became 3."),
        ('"cats nap", "dogs"', "wrong", "Still 3."),
    ],
)
def test_changing_the_data_flips_the_outcome_and_the_grading(
    terminal, tmp_path, texts, mark, explanation
):
    fields = TOY.replace('"Cats nap", "cats purr"', texts) + 'explain.same = "Still {b.features}."'
    session = terminal(write_lesson(tmp_path, predict_block(fields)))
    session.predict("fewer")
    assert (session.wait().mark, session.wait().explanation) == (mark, explanation)


def test_an_unexplained_outcome_gets_the_computed_values(terminal, tmp_path, engine):
    session = terminal(write_lesson(tmp_path, predict_block(TOY.replace("Cats", "cats"))))
    session.predict("fewer")
    reveal = session.wait()
    account = engine.run(Job(reveal.experiment, ("features_account",))).text("features_account")
    values = "On these documents, A has 3 features and B has 3."
    assert reveal.explanation == f"{values}\n\n{escape(account)}"


def test_nothing_of_the_result_is_reachable_before_the_prediction_is_on_disk(terminal):
    session = terminal(at="toy")
    before = session.wait()
    assert isinstance(before, Asking)
    assert b"became" not in msgspec.json.encode(before)
    assert not session.forward()
    session.recompute()
    assert session.wait() == before
    session.predict("more", "certain")
    assert [(each.answer, each.confidence) for each in recorded(Predicted)] == [("more", "certain")]
    reveal = session.wait()
    assert reveal.headline == "You said MORE. It is FEWER."
    assert reveal.explanation == "6 columns became 4."
    assert [bar.value for bar in reveal.figures[0].bars] == [6, 4]
    assert reveal.details and reveal.experiment.arms[1].label == "lowercased"


def test_quitting_before_the_reveal_allows_no_new_prediction(terminal):
    terminal(at="toy").predict("more")
    again = terminal()
    with pytest.raises(TutorError, match="stands"):
        again.predict("fewer")
    assert again.wait().said == "MORE"


def test_the_earlier_of_two_terminals_counts(terminal):
    first, second = terminal(at="toy"), terminal(at="toy")
    first.predict("more")
    second.predict("fewer")
    assert "another terminal" in second.take_notices()[0]
    assert first.wait().said == second.wait().said == "MORE"


def test_a_malformed_answer_costs_nothing(terminal):
    session = terminal(at="df")
    with pytest.raises(TutorError, match="Type a number"):
        session.predict("lots")
    assert not recorded(Predicted)
    session.predict("3")
    assert session.wait().mark == "right"


def test_hints_come_one_at_a_time_and_are_remembered(terminal):
    session = terminal(at="toy")
    assert (session.wait().hints, session.wait().hints_left) == ((), 2)
    assert [session.hint() for _ in range(3)] == [True, True, False]
    session = terminal()
    assert session.wait().hints == ("Look at the capitals.", "A has 6 columns.")
    session.skip()
    reveal = session.wait()
    assert (reveal.mark, reveal.actual) == ("skipped", "FEWER")
    assert [(each.mark, each.hints) for each in recorded(Revealed)] == [("skipped", 2)]


def test_going_back_rereads_but_never_shows_what_follows_an_open_question(terminal):
    with pytest.raises(TutorError, match="Unknown question"):
        terminal(at="toy+1")
    session = terminal(at="df")
    assert session.back()
    assert session.wait().id == "toy"
    session.predict("same")
    session.forward()
    assert session.wait() == Reading("That left 4 columns.")
    session.back()
    assert isinstance(session.wait(), Reveal)
    assert session.back() and not session.back()


def test_an_edit_loses_nobodys_place(terminal, tmp_path):
    body = f"One.\n{predict_block()}Two.\n\n---\nThree.\n"
    session = terminal(write_lesson(tmp_path, body))
    session.forward(), session.skip(), session.forward(), session.forward()
    assert terminal(write_lesson(tmp_path, f"New.\n\n---\n{body}")).wait() == Reading("Three.")


def test_reload_shows_an_edit_and_survives_a_broken_one(terminal, tmp_path):
    session = terminal(write_lesson(tmp_path, predict_block()))
    session.predict("fewer")
    assert not session.reload()
    write_lesson(tmp_path, predict_block(TOY.replace("became", "shrank to")))
    assert session.reload()
    assert session.wait().explanation == "4 shrank to 3."
    write_lesson(tmp_path, predict_block(TOY + "oops"))
    with pytest.raises(TutorError, match=r"trial\.md:14"):
        session.reload()
    assert not session.reload()
    assert session.wait().explanation == "4 shrank to 3."


def test_a_question_that_changed_its_kind_is_asked_again(terminal, tmp_path):
    terminal(write_lesson(tmp_path, predict_block())).predict("fewer")
    fields = TOY.replace('"features"', '"number"\nprobe = "b.features"').replace(".fewer", "")
    session = terminal(write_lesson(tmp_path, predict_block(fields)))
    session.predict("3")
    assert session.wait().mark == "right"


def test_a_replay_asks_again_and_keeps_the_first_attempt(terminal, tmp_path):
    path = write_lesson(tmp_path, predict_block())
    play(terminal(path))
    assert isinstance(terminal(path).wait(), Finished)
    session = terminal(path, replay=True)
    session.predict("fewer")
    session.wait()
    assert [(r.attempt, r.mark) for r in recorded(Revealed)] == [(0, "wrong"), (1, "right")]


def test_a_cached_reveal_says_so_and_can_be_recomputed(terminal, tmp_path):
    path = write_lesson(tmp_path, predict_block())
    play(terminal(path))
    session = terminal(path, at="toy")
    assert session.wait().cached
    session.recompute()
    assert not session.wait().cached
    assert len(recorded(Revealed)) == 1


def test_a_fault_is_hidden_behind_labels_and_can_be_inspected(terminal):
    session = terminal(at="fault")
    page = session.wait()
    assert b"min_df" not in msgspec.json.encode(page)
    assert page.inspections == ("Matrix shapes",)
    first, second = session.inspect("Matrix shapes").result().figures[0].bars
    assert first.value == second.value
    session.predict("the stems")
    assert session.wait().mark == "right"
    assert ("B", "stems: count(min_df=1)") in session.wait().setup.lines


def test_the_challenge_has_many_tries_and_one_look(terminal):
    session = terminal(at="challenge")
    with pytest.raises(TutorError, match="Did you mean 'count'"):
        session.try_pipeline("cuont")
    with pytest.raises(TutorError, match="have tried"):
        session.predict("0.5", pipeline="count")
    weak, strong = (session.try_pipeline(p).result() for p in ("count(max_features=1)", "count"))
    assert weak.score < strong.score
    session = terminal()
    assert session.wait().form.trials == (weak, strong)
    session.predict("1%", pipeline=" count ")
    reveal = session.wait()
    scores = {bar.label: bar.value for bar in reveal.figures[0].bars}
    assert scores["B (yours), development"] == strong.score != scores["B (yours), test"]
    assert (reveal.mark, reveal.actual) == ("right", f"{scores['B (yours), test']:.3f}")
    assert reveal.remark.endswith("Your forecast missed.")
    with pytest.raises(TutorError, match="No question is open"):
        session.try_pipeline("tfidf")


def test_a_wrong_judgement_gets_its_own_feedback(terminal):
    session = terminal(at="judge")
    session.predict("yes")
    expected = "About your answer: It was one corpus.\n\nA gap belongs to its data."
    assert session.wait().explanation == expected
    assert session.wait().experiment is None


def test_a_lesson_with_open_questions_is_not_done(terminal, tmp_path, engine, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(tmp_path))
    body = predict_block() + predict_block(TOY.replace('"toy"', '"last"'))
    session = terminal(write_lesson(tmp_path / "lessons", body), at="last")
    assert "1 open question" in play(session)[1].summary
    listing = Course(engine, Journal.open()).listings()[-1]
    assert (listing.status, listing.answered, listing.questions) == ("started", 1, 2)


def test_a_lesson_in_memory_plays_and_records_nothing(engine):
    experiment = Experiment(Data(texts=("[b]Hi[/] hi",)), (Arm("count"), Arm("lowercase | count")))
    question = Question(id="q", kind=FeatureCount(), experiment=experiment)
    with Session(Lesson(id="lab", title="Lab", blocks=(question,)), engine) as session:
        assert "will B have more features" in session.wait().question
        assert play(session)[0]["q"].outcome == "fewer"
    assert not Journal.open().records()


def test_a_failing_run_is_reported_and_the_lesson_goes_on(terminal, tmp_path):
    fields = TOY.replace('"count"', '"count(min_df=2)"')
    session = terminal(write_lesson(tmp_path, predict_block(fields)))
    session.predict("more")
    assert "min_df" in session.wait().message
    assert session.forward()
    assert isinstance(session.wait(), Finished)


STALLING = """
import os, pathlib, time
from tutor import Technique, hookimpl

def stall(word: str, gate: str = "") -> str:
    '''Waits until a file exists.'''
    pathlib.Path(gate + ".pid").write_text(str(os.getpid()))
    while not os.path.exists(gate):
        time.sleep(0.01)
    return word.lower()

@hookimpl
def register_techniques():
    return [Technique(stall, "word")]
"""


@pytest.mark.slow
def test_work_starts_unasked_and_can_be_cancelled_or_killed_and_retried(tmp_path):
    (tmp_path / "stalling.py").write_text(STALLING)
    gate, started = tmp_path / "gate", tmp_path / "gate.pid"
    fields = TOY.replace("lowercase", f"stall(gate='{gate}')")
    path = write_lesson(tmp_path, f"Read this first.\n{predict_block(fields)}")

    def worker():
        deadline = time.monotonic() + 60
        while not (started.exists() and started.read_text()):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return int(started.read_text())

    with Engine([tmp_path / "stalling.py"]) as engine:
        session = Course(engine, Journal.open()).open(str(path))
        worker()
        session.forward()
        session.predict("fewer")
        assert isinstance(waiting := session.page(), Waiting)
        assert waiting.said == "FEWER"
        session.cancel()
        assert waiting.work.ready.done() and session.page().cancelled
        started.unlink()
        session.retry()
        os.kill(worker(), signal.SIGKILL)
        assert isinstance(trouble := session.wait(), Trouble) and not trouble.cancelled
        gate.touch()
        session.retry()
        assert session.wait().mark == "right"


def test_a_missing_plugin_says_what_to_install(terminal, tmp_path):
    path = write_lesson(tmp_path, "Hello.", 'requires.vectors = "pip install vectors"')
    with pytest.raises(TutorError, match=r"'vectors'\. Install it with: pip install vectors"):
        terminal(path)


def test_own_data_replaces_the_corpus_and_the_authors_words(terminal, tmp_path):
    rows = [f"{word} thing {n},{word}" for n in range(10) for word in ("good", "bad")]
    (tmp_path / "my_[data].csv").write_text("\n".join(["text,label", *rows]))
    session = terminal(EVERY_KIND, data=Data(str(tmp_path / "my_[data].csv")))
    assert "passed over" in session.wait().text
    reveals, _ = play(session)
    assert [*reveals] == ["score", "rank", "extra"]
    assert reveals["score"].outcome == "too_close"
    # The lesson's sample is larger than this file, so nothing is sampled.
    assert r"On my\_\[data\].csv, A scores 1.000 and B 1.000" in reveals["score"].explanation
    assert "too few" not in reveals["score"].explanation
    assert not Journal.open().records()


def test_own_data_tells_of_one_question_in_the_singular(terminal, tmp_path):
    on_a_corpus = TOY.replace('texts = ["Cats nap", "cats purr"]', 'data = "questions"')
    body = predict_block() + predict_block(on_a_corpus.replace('"toy"', '"real"'))
    text = terminal(write_lesson(tmp_path, body), data=Data("sentences")).wait().text
    assert "1 of its 2 questions belongs to" in text and "and is passed over." in text


def test_own_data_passes_over_what_it_cannot_answer(terminal, tmp_path):
    (tmp_path / "bare.csv").write_text("text\nno labels here at all\nnor on this line here\n")
    session = terminal(EVERY_KIND, data=Data(str(tmp_path / "bare.csv")))
    assert [*play(session)[0]] == ["extra"]
    session = terminal(EVERY_KIND, at="score", data=Data(str(tmp_path / "bare.csv")))
    assert "passed over" in session.wait().text and "label" in session.wait().text


@pytest.mark.parametrize(
    ("probe", "shown"),
    [
        ("a.features", None),
        ('a.weight("good")', "logreg"),
        ("a.score", "logreg, kfold(5), accuracy"),
    ],
)
def test_the_setup_names_only_what_the_question_uses(terminal, tmp_path, probe, shown):
    fields = f"""
id = "model"
ask = "number"
texts = ["good", "bad"]
labels = ["pos", "neg"]
a = "count"
probe = '{probe}'
question = "What is it?"
"""
    page = terminal(write_lesson(tmp_path, predict_block(fields))).wait()
    assert dict(page.setup.lines).get("Model") == shown


@pytest.mark.parametrize(
    ("b", "line"),
    [
        ("tfidf", ("Model", "logreg, kfold(5), accuracy")),
        ("tfidf | naive_bayes", ("Score", "kfold(5), accuracy")),
    ],
)
def test_the_setup_names_the_model_only_if_a_pipeline_uses_it(terminal, tmp_path, b, line):
    fields = f'''
id = "own"
question = "Which?"
ask = "score"
data = "questions"
a = "count | svm"
b = "{b}"
'''
    page = terminal(write_lesson(tmp_path, predict_block(fields))).wait()
    assert page.setup.lines[-1] == line
