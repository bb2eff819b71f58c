from itertools import pairwise

import pytest

from support.lessons import TOY, play, predict_block, write_lesson
from support.study import DAY, WORDS, Student, counting_question, install_course
from tutor.course.progress.journal import Journal
from tutor.course.review.overview import overview
from tutor.course.review.reviewer import Reviewer
from tutor.errors import TutorError


@pytest.fixture(autouse=True)
def lessons(tmp_path, monkeypatch):
    return install_course(tmp_path, monkeypatch)


@pytest.fixture
def student(engine):
    return Student(engine)


def concepts(words):
    return [word[:3] for word in words]


def test_a_month_brings_confident_errors_back_first_and_spaces_out_what_is_known(student):
    student.learn("81", ant="right certain", bee="wrong guess", cat="wrong fairly_sure")
    student.learn("82", dog="wrong certain")
    assert student.due == []
    rounds, words = {}, []
    for day in range(1, 31):
        student.now += DAY
        if student.due:
            # The belief about dog survives three reviews.
            asked = student.review(ant="right certain", dog="wrong certain" if day < 4 else "right")
            rounds[day], words = concepts(asked), words + asked
            assert student.due == []
    days = {name: [day for day in rounds if name in rounds[day]] for name in student.standings}
    assert rounds[1] == ["dog", "cat", "bee"]
    assert days["dog"][:4] == [1, 2, 3, 4]
    assert all(rounds[day][0] == "dog" for day in range(1, 5))
    assert len(days["ant"]) == 1 and days["ant"][0] >= 7
    assert len(days["ant"]) < len(days["bee"]) < len(days["dog"])
    for known in (days["bee"], days["cat"], days["dog"][3:]):
        gaps = [later - earlier for earlier, later in pairwise(known)]
        assert gaps == sorted(gaps) and gaps[-1] > 2 * gaps[0]
    assert len(set(words)) == len(words) and not {"ant1", "bee1", "cat1", "dog1"} & set(words)
    assert student.standings["ant"].mastery == "mastered"
    assert not any(each.confident_error for each in student.standings.values())


def test_a_confident_error_in_a_long_known_concept_is_due_the_next_day(student):
    student.learn("82", dog="right certain")
    for _ in range(2):
        student.now += student.standings["dog"].due_in * DAY
        student.review(dog="right certain")
    student.review("dog", 1, dog="wrong certain")
    assert (student.standings["dog"].due_in, student.standings["dog"].mastery) == (1, "shaky")
    student.now += DAY
    student.review(dog="skip")
    assert student.standings["dog"].confident_error


def test_hints_guesses_and_skips_come_back_sooner_and_are_not_errors(student):
    student.learn("81", ant="hint certain", bee="right guess", cat="skip")
    student.learn("82", dog="right fairly_sure")
    found = student.standings
    assert [found[name].due_in for name in ("ant", "bee", "cat", "dog")] == [1, 1, 1, 2]
    assert not any(each.surprise for each in found.values())


def test_neither_cramming_nor_a_remembered_answer_passes_for_mastery(student):
    student.learn("82", dog="wrong certain")
    student.review("dog", 5, dog="right certain")
    student.now += DAY
    student.learn("82", replay=True, dog="right certain")
    assert student.due == ["dog"] and student.standings["dog"].confident_error


def test_an_evening_is_not_due_at_midnight_and_a_fast_clock_hides_nothing(student):
    student.now += 8.5 * 3600
    student.learn("82", dog="wrong")
    student.now += 3600
    assert student.due == []
    student.now -= 1000 * DAY
    assert student.standings["dog"].due_in == 1


def test_no_experiment_returns_while_others_remain_and_then_the_oldest_does(engine):
    Student(engine).learn("82")
    words = [word for _ in range(20) for word in Student(engine).review("dog", 1)]
    assert sorted(words[: WORDS - 1]) == sorted(f"dog{n}" for n in range(2, WORDS + 1))
    assert words[WORDS - 1 :] == words[: 20 - WORDS + 1]
    assert len(Student(engine).review("dog", 50)) == WORDS - 1


def test_editing_a_lesson_does_not_make_a_met_experiment_new(engine, lessons):
    def offer(*words):
        write_lesson(
            lessons, counting_question("dog", words=words), 'concepts = ["dog"]', "82-second"
        )
        return Student(engine).review("dog", 2)

    assert sorted(offer(2, 3)) == ["dog2", "dog3"]
    assert sorted(offer(5, 3, 4, 2)) == ["dog4", "dog5"]


def test_the_missed_question_is_varied_first_and_never_into_the_lessons_own(engine, lessons):
    body = counting_question("dog", "one", 1, (2, 3)) + counting_question("dog", "two", 2, (1, 4))
    write_lesson(lessons, body, 'concepts = ["dog"]', "82-second")
    student = Student(engine)
    with student.course.open("82") as session:
        for answer in ("1", "99"):
            session.predict(answer, "certain"), session.wait(), session.forward()
    assert student.review("dog", 5) == ["dog4", "dog3"]


def test_every_question_is_computed_before_it_is_reached(student, engine, monkeypatch):
    jobs, submit = [], engine.submit
    monkeypatch.setattr(
        engine, "submit", lambda job, **k: jobs.append(submit(job, **k)) or jobs[-1]
    )
    with Reviewer(student.course).open("81"):
        assert len(jobs) == 5
        assert all(task.result().answers for task in jobs)


def test_practice_is_there_at_any_time(student, lessons):
    assert concepts(student.review()) == ["ant", "bee", "cat", "ant", "bee"]
    assert concepts(student.review("82", 2, dog="wrong")) == ["dog", "dog"]
    assert student.due == []
    assert concepts(student.review(count=1)) == ["dog"]
    elsewhere = write_lesson(lessons.parent, counting_question("eel"), 'concepts = ["eel"]')
    assert concepts(student.review(str(elsewhere), 1)) == ["eel"]
    assert [each.status for each in student.course.listings()] == ["new", "new"]
    with pytest.raises(TutorError, match=r"Unknown concept 'dogg'\. Did you mean 'dog'"):
        student.review("dogg")


def test_what_cannot_be_reviewed_is_never_due_and_stops_nothing_else(engine, lessons):
    Student(engine).learn("81", bee="wrong certain"), Student(engine).learn("82", dog="wrong")
    path = lessons / "82-second.md"
    path.write_text(path.read_text() + predict_block("id = 3"))
    student = Student(engine)
    student.now += DAY
    assert (student.due, overview(student.course).unreviewable) == (["bee"], ["dog"])
    with pytest.raises(TutorError, match=r"82-second.md:\d+"):
        student.review("dog")


def test_two_terminals_review_at_once_and_both_count(engine):
    sessions = [Reviewer(Student(engine).course).open(name, 1) for name in ("ant", "bee")]
    for act in (lambda s: s.forward(), lambda s: s.predict("99", "certain"), lambda s: s.wait()):
        for session in sessions:
            act(session)
    assert {name for name, each in Student(engine).standings.items() if each.surprise} == {
        "ant",
        "bee",
    }
    assert not Journal.open().take_notices()


def test_a_detail_follows_its_arm_when_the_arms_are_swapped(engine, lessons):
    fields = """
details = ['a.weight_bars(("Cats",))']
labels = ["x", "y"]
concept = "case"
principle = "Case splits columns."
vary.data = [{ texts = ["Cats sleep", "cats eat"], labels = ["x", "y"] }]
vary.swap = true"""
    write_lesson(lessons, predict_block(TOY + fields), 'concepts = ["case"]', "82-second")
    seen = set()
    for _ in range(2):
        with Reviewer(Student(engine).course).open("case") as session:
            (reveal,) = play(session)[0].values()
        seen.add((reveal.outcome, reveal.details[0].bars[0].label))
    assert seen == {("more", "Cats"), ("fewer", "Cats")}
