import json

import pytest

from support.lessons import play, predict_block, write_lesson
from support.writing import WRITING
from tutor.cli import main
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.errors import TutorError


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(tmp_path))
    write_lesson(tmp_path / "lessons", predict_block(), 'glossary.Zebra = "First."', "71-zebras")
    write_lesson(tmp_path / "lessons", "Prose.", 'glossary.zebra = "Second."', "72-yaks")
    write_lesson(tmp_path / "lessons", "Prose.", "", "73-not-set")
    (tmp_path / "playlist.txt").write_text("# Week 1\n72\n71-zebras\n")
    return tmp_path


@pytest.fixture
def course(site, engine):
    return Course(engine, Journal.open())


def test_a_lesson_is_found_by_number_id_or_path(course, site):
    for name in (
        "71",
        "071",
        "71-zebras",
        "zebras",
        site / "lessons/71-zebras.md",
        site / "lessons",
    ):
        assert course.catalogue.find(str(name))[0].header.id == "71-zebras"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("71-zerbas", "Did you mean '71-zebras'"),
        ("zebr", "Did you mean '71-zebras'"),
        ("99", "no lesson 99"),
        ("gone.md", "no file gone.md"),
        ("x" * 300, "Unknown lesson"),
    ],
)
def test_an_unknown_lesson_gets_the_nearest_name(course, name, message):
    with pytest.raises(TutorError, match=message):
        course.open(name)


def test_the_course_follows_the_playlist_and_the_learner(course):
    assert course.current().name == "72-yaks"
    session = course.open("71")
    assert (course.current().name, course.current().status) == ("71-zebras", "started")
    play(session)
    assert [(each.number, each.status) for each in course.listings()] == [(72, "new"), (71, "done")]
    assert course.current().name == "72-yaks"
    play(course.open("72"))
    assert course.current() is None
    course.reset("71")
    assert (course.current().name, course.current().status) == ("71-zebras", "new")


def test_the_first_definition_of_a_term_wins(course):
    assert course.glossary()["Zebra"] == "First."
    assert "zebra" not in course.glossary()


def test_a_lesson_has_its_own_terms_and_earlier_ones_but_no_later_ones(course):
    terms = course.terms_so_far("02-lowercasing")
    assert {"token", "merge"} <= terms.keys() and not {"shape", "Zebra"} & terms.keys()
    assert course.terms_so_far("72-yaks")["Zebra"] == "First."
    assert course.terms_so_far("no lesson of the course") == course.glossary()


def test_a_bad_file_or_playlist_line_spoils_nothing_else(site, cli):
    (site / "lessons" / "74-broken.md").write_text("no header")
    write_lesson(site / "lessons", "Prose.", 'id = "72-yaks"', "75-copy")
    (site / "playlist.txt").write_text("71\n72-yask\n74\n")
    done = cli("lessons", "--json")
    listed = json.loads(done.stdout)
    assert [(each["name"], bool(each["problem"])) for each in listed] == [
        ("71-zebras", False),
        ("74-broken", True),
    ]
    assert "playlist.txt:2: Unknown lesson '72-yask'. Did you mean '72-yaks'?" in done.stderr
    assert "75-copy.md is left out" in done.stderr
    assert "74-broken.md:1: A lesson starts" in cli("lessons").stdout


def test_a_lesson_may_have_a_letter_after_its_number(site, engine):
    write_lesson(site / "lessons", "Prose.", "", "071a-foals")
    (site / "playlist.txt").write_text("71\n71a\n72\n")
    course = Course(engine, Journal.open())
    assert [(each.name, each.number) for each in course.listings()] == [
        ("71-zebras", 71),
        ("071a-foals", None),
        ("72-yaks", 72),
    ]
    for name in ("71a", "071a", "71A", "foals", "071a-foals"):
        assert course.catalogue.find(name)[0].header.id == "071a-foals"
    with pytest.raises(TutorError, match="no lesson 71b"):
        course.open("71b")


@pytest.mark.parametrize("opening", ["```", "````", "~~~", "``` "])
def test_a_listing_counts_the_blocks_that_the_lesson_has(site, engine, opening):
    text = WRITING.read_text().replace("```\n", f"{opening}\n")
    text = text.replace("```exercise", f"{opening}exercise").replace('id = "words"', ' id="words"')
    text = text.replace("```predict", f"{opening}predict")
    quoted = f"`````markdown\n{predict_block()}`````\n"
    (site / "lessons" / "91-writing.md").write_text(text + quoted)
    (site / "playlist.txt").write_text("91\n")
    course = Course(engine, Journal.open())
    assert [(each.questions, each.exercises) for each in course.listings()] == [(1, 1)]
    assert course.catalogue.named("91").exercises == ("words",)


def test_a_block_that_is_never_closed_is_reported_when_the_lesson_opens(site, engine):
    write_lesson(site / "lessons", predict_block() + "```predict\n", "", "71-zebras")
    course = Course(engine, Journal.open())
    assert course.catalogue.named("71").header.title == "Trial"
    with pytest.raises(TutorError, match="never closed"):
        course.open("71")


@pytest.mark.parametrize("name", ["74-wild-horses", "74_wild-horses", "74 wild-horses"])
def test_the_class_report_knows_a_lesson_by_the_name_that_opens_it(site, engine, capfd, name):
    write_lesson(site / "lessons", predict_block(), "", name)
    with Course(engine, Journal.open()).open("wild-horses") as session:
        play(session)
    export = str(site / "me.jsonl")
    assert main(["progress", "--export", export]) == 0
    capfd.readouterr()
    assert main(["report", export, "--lesson", "wild-horses", "--json"]) == 0
    assert [row["lesson"] for row in json.loads(capfd.readouterr().out)["lessons"]] == [name]
