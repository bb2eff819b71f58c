"""`warm` fills the shared cache, which is all that a learner then needs."""

import json
import os
import shutil

import pytest

from support.lessons import EVERY_KIND, TOY, play, predict_block, write_lesson
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.course.review.reviewer import Reviewer
from tutor.engine.client.scheduler import Engine
from tutor.engine.digest import stamp


@pytest.fixture
def warm(cli):
    def run(*arguments, **options):
        return json.loads(cli("warm", "--json", *arguments, **options).stdout)

    return run


@pytest.fixture
def no_worker(monkeypatch, tmp_path):
    """A new learner, in another folder, for whom starting a worker is an error."""

    def refuse(**_):
        raise AssertionError("A worker was started.")

    def become():
        monkeypatch.setattr("tutor.engine.client.process.WorkerProcess", refuse)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "learner"))
        monkeypatch.chdir(tmp_path)

    return become


def reveals(lesson):
    with Engine() as engine, Course(engine, Journal.open()).open(lesson) as session:
        return play(session)[0]


def counts(report):
    return [(each["computed"], each["present"]) for each in report["lessons"]]


def test_a_learner_needs_no_worker_and_sees_none_of_the_teachers_own_data(
    small_site, warm, no_worker, monkeypatch, tmp_path
):
    own = tmp_path / "teacher" / "text-tutor" / "datasets"
    own.mkdir(parents=True)
    (own / "notes.txt").write_text("Confidential marks\nconfidential\n")
    (tmp_path / "link").symlink_to(small_site)
    teacher = {"XDG_DATA_HOME": str(tmp_path / "teacher"), "TEXT_TUTOR_SITE": "link"}
    # Each of the two questions has a reveal, and the lines of code beside it.
    assert counts(warm("pets", umask=0o077, cwd=tmp_path, env=os.environ | teacher)) == [(4, 0)]
    entries = list((small_site / "cache").iterdir())
    assert (small_site / "cache").stat().st_mode & 0o777 == 0o755
    assert {entry.stat().st_mode & 0o777 for entry in entries} == {0o644}
    assert not any(b"onfidential" in entry.read_bytes() for entry in entries)
    assert counts(warm("pets")) == [(0, 4)]
    no_worker()
    shown = reveals("pets")
    assert shown["class-data"].explanation == "6 became 5."
    assert all(each.cached for each in shown.values())
    assert not (tmp_path / "learner").exists()


@pytest.mark.slow
def test_a_damaged_entry_is_computed_again_but_learners_never_write_to_the_site(
    small_site, warm, empty_cache
):
    warm("pets")
    for entry in (small_site / "cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    damaged = {entry: entry.read_bytes() for entry in (small_site / "cache").iterdir()}
    assert not any(each.cached for each in reveals("pets").values())
    assert {entry: entry.read_bytes() for entry in (small_site / "cache").iterdir()} == damaged
    assert counts(warm("pets")) == [(4, 0)]


@pytest.mark.slow
def test_every_kind_of_question_and_its_review_are_warmed(small_site, warm, no_worker):
    lesson = shutil.copy(EVERY_KIND, small_site / "lessons")
    warm(lesson, "--variants", 100)
    no_worker()
    assert len(reveals(lesson)) > 8
    with Engine() as engine:
        review = Reviewer(Course(engine, Journal.open()))
        with review.open(count=3) as session:
            assert [each.cached for each in play(session)[0].values()] == [True] * 3


@pytest.mark.slow
def test_only_what_no_lesson_needs_is_pruned(small_site, monkeypatch, capsys):
    from tutor.cli import main

    def run(*arguments, status=0):
        assert main(["warm", "--json", *arguments]) == status
        return json.loads(capsys.readouterr().out)

    # The built-in lessons would take minutes.
    monkeypatch.setattr("tutor.engine.model.manifest.Manifest.of_kind", _without_packs)
    reviewed = TOY + 'concept = "c"\nprinciple = "P."\nreview = "Again?"\nvary.swap = true'
    write_lesson(small_site / "lessons", predict_block(reviewed), 'concepts = ["c"]', name="more")
    run("--variants", "1")
    (small_site / "cache" / "README").write_text("not an entry")
    (small_site / "datasets" / "notes.txt").write_text("New words\nnew\n")
    assert run("--keep")["pruned"] == 0
    broken = write_lesson(small_site / "lessons", predict_block(TOY.replace("lowercase", "lowr")))
    assert run(status=1)["pruned"] == 0
    broken.unlink()
    assert run()["pruned"] == 2  # The result on the old notes, and its lines of code.
    assert counts(run("--variants", "1")) == [(0, 5), (0, 4)]
    assert (small_site / "cache" / "README").exists()


def _without_packs(manifest, *kinds):
    return [entry for entry in manifest.entries if entry.kind in {*kinds} - {"lessons"}]


@pytest.mark.slow
def test_without_a_site_it_fills_the_personal_cache_which_can_be_cleared(
    cli, warm, empty_cache, tmp_path
):
    assert warm(write_lesson(tmp_path, predict_block()))["cache"] == str(empty_cache)
    size = sum(entry.stat().st_size for entry in empty_cache.iterdir())
    shown = json.loads(cli("cache", "--json").stdout)
    assert (shown["bytes"], shown["limit"], shown["shared"]) == (size, 200_000_000, None)
    assert "Cleared" in cli("cache", "clear").stdout
    assert size and not list(empty_cache.iterdir())


def test_clearing_leaves_the_shared_cache_and_a_missing_site_is_named(cli, small_site, empty_cache):
    for folder in (small_site / "cache", empty_cache):
        folder.mkdir()
        (folder / "entry").write_bytes(bytes(10))
    shown = json.loads(cli("cache", "clear", "--json").stdout)
    assert (shown["freed"], shown["bytes"], shown["shared"]["bytes"]) == (10, 0, 10)
    shutil.rmtree(small_site)
    assert "There is no site folder" in cli("warm", status=2).stderr


def test_linking_a_file_into_another_environment_does_not_change_its_stamp(tmp_path):
    (original := tmp_path / "cached").write_text("one")
    (installed := tmp_path / "installed").hardlink_to(original)
    before = stamp(installed)
    (tmp_path / "another").hardlink_to(original)
    assert stamp(installed) == before
    installed.write_text("other")
    assert stamp(installed) != before
