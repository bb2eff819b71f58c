"""An exercise as a page of a session."""

import shutil
from pathlib import Path

import pytest

from support.lessons import play, predict_block
from support.study import DAY
from support.writing import ADVICE, CAPITALS, RIGHT, WRITING, checked, install_writing, practice
from tutor.course.pages import Asking, Coding, Finished, QuestionMark, Reveal
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Completed, Practised, Revealed
from tutor.course.progress.transfer import export_progress, import_progress
from tutor.course.review.overview import overview
from tutor.course.review.recap import as_markdown, recap
from tutor.course.review.reviewer import Reviewer
from tutor.engine.model.records import Data
from tutor.errors import TutorError

RELEASED = Path(__file__).parents[2] / "released" / "0.1.0"


@pytest.fixture
def course(engine, tmp_path, monkeypatch):
    install_writing(tmp_path / "site", monkeypatch)
    return Course(engine, Journal.open())


def test_an_exercise_stands_in_its_place_and_never_blocks_the_lesson(course):
    with course.open("91") as session:
        assert session.forward() and isinstance(session.page(), Coding)
        assert session.forward() and isinstance(session.wait(), Asking)
        assert session.back() and session.page().solution == ""
        _, end = play(session)
    assert "You passed 0 of 1 exercise." in end.summary
    [listing] = course.listings()
    assert (listing.status, listing.exercises_left) == ("done", 1)


def test_hints_come_one_at_a_time_and_the_solution_only_after_a_skip(course):
    with course.open("91", at="words") as session:
        assert session.desk.hint()
        assert (len(session.page().hints), session.page().solution) == (1, "")
    with course.open("91") as session:
        assert session.desk.hint() and not session.desk.hint()
        session.desk.write("mine")
        session.desk.skip()
        page = session.page()
        assert "text.lower()" in page.solution and not page.has_payoff
        assert (page.status, len(page.hints), session.desk.code) == ("skipped", 2, "mine")
    with course.open("91", at="words", replay=True) as session:
        assert (session.page().status, session.desk.code) == ("new", "mine")


def test_checks_are_recorded_and_travel_without_the_code(course, tmp_path):
    secret = "# my diary\nprint('my diary')\n"
    with course.open("91", at="words") as session:
        for _ in range(2):
            page = checked(session, secret + CAPITALS)
        assert (page.status, page.ruling.advice, page.solution) == ("tried", ADVICE, "")
        assert "my diary" in page.ruling.printed
        assert checked(session, "raise ValueError('my diary')").ruling.line == 1
        page = checked(session, secret + RIGHT)
        assert page.ruling.passed and page.solution and page.has_payoff
        assert not checked(session, CAPITALS).has_payoff and session.page().status == "passed"
    export_progress(course.journal, tmp_path / "me.jsonl")
    assert "diary" not in (tmp_path / "me.jsonl").read_text()
    other = Course(course.engine, Journal.open("other"))
    import_progress(other.journal, tmp_path / "me.jsonl", confirm=lambda _: True)
    assert overview(other).exercises.passed == 1
    told = as_markdown(recap(other.journal, "91-writing")).replace("\\", "")
    assert "passed; 3 checks." in told and ADVICE in told


def test_a_draft_is_one_private_file_for_each_profile(course):
    with course.open("91", at="words") as session:
        path = Path(session.desk.file())
        assert "___" in path.read_text() and path.stat().st_mode & 0o077 == 0
        path.write_bytes("\ufeffcafé = 1\r\n".encode())
        assert session.desk.code == "café = 1\n"
    assert practice(Journal.open("other")).draft() is None


def test_code_that_cannot_be_saved_is_not_lost(course):
    with course.open("91", at="words") as session:
        drafts = session.desk.practice.draft_path.parents[2]
        drafts.write_text("a file, where the folder should be")
        with pytest.raises(TutorError, match="not being saved"):
            session.desk.write(RIGHT)
        assert session.desk.code == RIGHT
        drafts.unlink()
        assert Path(session.desk.file()).read_text() == RIGHT


def test_a_draft_that_cannot_be_shown_is_not_written_over(course):
    with course.open("91", at="words") as session:
        path = Path(session.desk.file())
        path.write_text("x" * 300_000)
        with pytest.raises(TutorError, match="too large"):
            session.desk.write("y")
        assert path.stat().st_size == 300_000 and session.desk.code == "y"


def test_a_pass_in_another_terminal_shows_here(course):
    with course.open("91", at="words") as session:
        practice(Journal.open()).add_check(True)
        assert session.page().status == "passed"


@pytest.mark.slow
def test_the_payoff_is_recorded_but_is_neither_a_question_nor_the_end_of_the_lesson(course):
    with course.open("91", at="words") as session:
        with pytest.raises(TutorError, match="just passed"):
            session.payoff()
        checked(session, RIGHT)
        with session.payoff().result() as payoff:
            assert isinstance(payoff.wait(), Asking)
            payoff.predict("same", "certain")
            assert isinstance(page := payoff.wait(), Reveal) and page.mark == "right"
            assert payoff.forward() and isinstance(payoff.page(), Finished)
    kinds = [type(record) for record in course.journal.records()]
    assert Revealed in kinds and Completed not in kinds
    assert course.listings()[0].answered == 0
    with course.open("91") as session:
        assert isinstance(session.page(), Coding)


def test_other_data_leaves_out_an_exercise_that_is_not_a_script(course, tmp_path):
    lesson = tmp_path / "on-a-corpus.md"
    asked = 'id = "size"\nask = "features"\ndata = "sentences"\na = "count"\nb = "stem | count"'
    words = 'question = "More or fewer?"\nexplain.fewer = "Fewer."'
    lesson.write_text(WRITING.read_text() + predict_block(f"{asked}\n{words}"))
    with course.open(str(lesson), data=Data(name="sentences", sample=20)) as session:
        assert [type(m) for part in session.outline() for m in part.marks] == [QuestionMark]


def test_a_skipped_exercise_is_due_and_comes_back_in_review(course):
    start = course.journal.clock()
    practice(course.journal).add_skip()
    course.journal.clock = lambda: start + DAY
    assert [(each.concept, each.mastery) for each in Reviewer(course).due()] == [
        ("tokens", "shaky")
    ]
    with Reviewer(course).open() as session:
        session.forward()
        session.wait()
        session.skip()
        session.forward()
        assert checked(session, RIGHT).ruling.passed
    assert course.listings()[0].exercises_passed == 1
    assert {r.lesson for r in course.journal.records() if type(r) is Practised} == {"91-writing"}
    with Reviewer(course).open("tokens", 1) as session:
        assert play(session)[1].exercises == 0


def test_a_pass_does_not_make_up_for_a_confident_error(course):
    start = course.journal.clock()
    with course.open("91", at="count") as session:
        session.predict("9", "certain")
        session.wait()
    course.journal.clock = lambda: start + DAY
    practice(course.journal).add_check(True)
    assert [each.confident_error for each in Reviewer(course).due()] == [True]


def test_a_lesson_finished_under_the_first_release_stays_so_and_offers_its_exercise(
    engine, tmp_path, monkeypatch
):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    exercise = "```exercise" + WRITING.read_text().split("```exercise")[1].split("```")[0] + "```"
    lesson = tmp_path / "lessons" / "scaffolded.md"
    lesson.write_text(lesson.read_text() + "\n" + exercise.replace('concept = "tokens"\n', ""))
    (tmp_path / "playlist.txt").write_text("scaffolded\n")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(tmp_path))
    course = Course(engine, Journal.open())
    assert [(each.status, each.exercises_left) for each in course.listings()] == [("done", 1)]
    with course.open_exercise("scaffolded") as session:
        assert checked(session, RIGHT).ruling.passed
    assert [(each.status, each.exercises_left) for each in course.listings()] == [("done", 0)]
    assert not course.take_notices()
