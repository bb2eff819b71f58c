"""A lesson reads only its own files unasked. Every private file here is a decoy."""

import io
import json
import shutil
import sys
from pathlib import Path

import pytest

import tutor_lessons
from support.lab import open_lab, reviews, write_csv
from support.lessons import TOY, play, predict_block, write_lesson
from support.play import learning
from tutor.authoring.check import LessonChecker
from tutor.cli import main
from tutor.course.pages import Asking, Consent, Finished, Reading
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Revealed
from tutor.course.review.reviewer import Reviewer
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Data
from tutor.lab.lab import StudyPlan
from tutor.lab.outputs import save_questions
from tutor.ui.render.prose import prose

READS_HOME = Path(__file__).parent / "fixtures" / "reads_home.md"
SECRET = "zebracode"


def show(fields, text="{a.features}"):
    arm = "" if "\na =" in f"\n{fields}" else 'a = "count"'
    data = "" if fields.startswith("data =") else 'texts = ["cats nap", "dogs run"]'
    return f"```show\nid = \"look\"\n{data}\n{arm}\n{fields}\ntext = '''{text} '''\n```\n"


def toy(fields):
    return predict_block(f"{TOY}\n{fields}")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    (home / "pack" / "tree" / "good").mkdir(parents=True)
    for name in ("decoy.txt", "notes", "pack/.secret.txt", "pack/own.txt", "pack/tree/good/1.txt"):
        (home / name).write_text(f"{SECRET} one\n{SECRET} two\n")
    (home / "pack" / "link.txt").symlink_to(home / "decoy.txt")
    (home / "pack" / "unhidden.txt").symlink_to(home / "pack" / ".secret.txt")
    (home / "pack" / "tree" / "good" / "2.txt").symlink_to(home / "decoy.txt")
    (home / "pack" / "up").symlink_to(home)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(home)
    return home


@pytest.fixture
def submitted(monkeypatch):
    """The jobs given to any engine. Without a job, no file is opened or even hashed."""
    jobs, submit = [], Engine.submit

    def spy(self, job, *arguments, **options):
        jobs.extend([job] if job.probes else [])
        return submit(self, job, *arguments, **options)

    monkeypatch.setattr(Engine, "submit", spy)
    return jobs


@pytest.fixture
def command(capsys, monkeypatch):
    def run(*arguments, status=0, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        assert main([*map(str, arguments)]) == status
        return " ".join(" ".join(capsys.readouterr()).split())

    return run


VARIED = 'vary(data="~/decoy.txt")'
WAYS = {
    "data": show('data = "../decoy.txt"'),
    "bare name": show('data = "notes"'),
    "variable": show('data = "$where"\nlet = { where = "~/decoy.txt" }'),
    "test data": show('test_data = "../decoy.txt"'),
    "corpus": show("a = 'cooccurrence(corpus=\"~/decoy.txt\")'"),
    "corpus in a grid": show('a = \'cooccurrence(corpus=["questions", "notes"])\''),
    "folder as corpus": show("a = 'cooccurrence(corpus=\"pack\")'"),
    "hidden": show('data = ".secret.txt"'),
    "link": show('data = "link.txt"'),
    "link to hidden": show('data = "unhidden.txt"'),
    "linked folder": show('data = "up/decoy.txt"'),
    "link in a folder": show('data = "./tree"'),
    "absent": show('data = "../absent.txt"'),
    "placeholder": show("", f"{{{VARIED}.a.names}}"),
    "table": show("", '{vary(test_data={"name": "~/decoy.txt"}).a.score}'),
    "prose": f"{{{VARIED}.size}}",
    "figure": show(f"show = ['{VARIED}.preview']"),
    "hint": toy(f"hints = ['{{{VARIED}.size}}']"),
    "details": toy(f"details = ['{VARIED}.preview']"),
    "missing part": f"```part\nneeds = 'absent'\nmissing = '{{{VARIED}.size}}'\n```\nHello.",
    "option": show("a = 'stopwords(file=\"~/decoy.txt\") | count'"),
    "grid": show("""a = 'stopwords(file=["$here/own.txt", "~/decoy.txt"]) | count'"""),
    "plain string": show("a = 'delimiter(separator=\"~/decoy.txt\") | count'"),
    "tuple": show("a = 'stopwords(extra=(\"notes\",)) | count'"),
    "varied option": show('a = "stopwords | count"', '{vary(stopwords__file="notes").a.names}'),
    "curve": show(
        """a = 'delimiter | count'\nshow = ['curve("delimiter__separator", (",", "notes"))']"""
    ),
    "arm's data": show('a = { pipeline = "count", changes = { data = "../decoy.txt" } }'),
    "arm's option": show(
        'a = { pipeline = "lexicon | count", changes = { lexicon__positive = "~/decoy.txt" } }'
    ),
    "development set": predict_block(
        'id = "c"\nask = "challenge"\ndata = "own.txt"\ntest_data = "own.txt"\na = "count"\n'
        'dev_data = "../decoy.txt"\nquestion = "Well?"\nexplain = "So."'
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_no_way_of_naming_a_file_reads_it_unasked(way, home, engine, submitted, command):
    path = write_lesson(home / "pack", WAYS[way])
    with Course(engine, Journal.open()).open(str(path)) as session:
        page = session.wait()
        assert isinstance(page, Consent) and len(page.files) == 1
        assert session.forward() and isinstance(session.wait(), Finished)
    assert "not the lesson's own" in command("check", path, status=1)
    assert "not the lesson's own" in command("warm", path, status=1)
    assert submitted == []


@pytest.mark.parametrize("folder", [".", "..", "Downloads", "Desktop", "mnt/Downloads"])
def test_a_lesson_that_lies_among_other_files_owns_none_of_them(folder, home, terminal):
    path = write_lesson(home / folder, show('data = "tax.txt"'))
    (home / folder / "tax.txt").write_text("one\ntwo\n")
    assert terminal(path).wait() == Consent((str((home / folder / "tax.txt").resolve()),))


def test_its_own_files_are_read_and_named(home, command):
    folder = home / "Downloads" / "pack"
    fields = """data = "texts/own.txt"\na = 'stopwords(file="$here/stop.txt") | count'"""
    path = write_lesson(folder, show(fields, "Columns: {a.names}"))
    (folder / "texts").mkdir()
    (folder / "texts" / "own.txt").write_text("cats nap\ndogs nap\n")
    (folder / "stop.txt").write_text("nap\n")
    text = command("learn", path, stdin="\n")
    assert "Columns: cats" in text and "nap" not in text
    assert "This lesson reads stop.txt, texts/own.txt." in text
    assert "no flaws" in command("check", path)


def test_a_separator_is_not_taken_for_a_folder(home, terminal):
    arms = """a = 'delimiter(separator="/") | count'\nb = 'delimiter(separator=".") | count'"""
    assert isinstance(terminal(write_lesson(home / "pack", show(arms))).wait(), Reading)


def test_plain_mode_takes_only_a_yes_and_the_export_hides_nothing(home, command, submitted):
    path = shutil.copy(READS_HOME, home / "pack")
    text = command("learn", path, stdin="\n1\nno\n")
    assert "decoy.txt" in text.replace(" ", "") and text.count("none of them") == 2
    assert "Finished" in text and submitted == []
    text = command("learn", path, "--replay", stdin="yes\nfewer\n3\n\n")
    assert "Two spellings share a column." in text and SECRET not in text
    command("progress", "--export", "me.jsonl")
    exported = Path("me.jsonl").read_text()
    assert "Two spellings share a column." in exported and SECRET not in exported


async def test_the_app_asks_and_enter_is_no_answer(home, engine, submitted):
    first = show('data = "../decoy.txt"', "Words: {a.names}")
    path = write_lesson(home / "pack", first + show('data = "notes"').replace("look", "more"))
    async with learning(engine, path) as player:
        await player.press("enter", "space")
        assert "Nothing has been read yet" in player.text and submitted == []
        await player.press("y")
        assert SECRET in player.text
        await player.press("enter")
        assert player.page == Consent((str(home / "notes"),))
        await player.press("n")
        assert isinstance(player.page, Finished)
    assert {Path(job.experiment.data.name).name for job in submitted} == {"decoy.txt"}


def test_an_edit_cannot_bring_in_a_file(home, terminal):
    session = terminal(write_lesson(home / "pack", show('data = "own.txt"')))
    assert isinstance(session.wait(), Reading)
    write_lesson(home / "pack", show('data = "../decoy.txt"'))
    assert session.reload() and isinstance(session.wait(), Consent)


def test_a_review_variant_asks_too(home, engine, submitted, command):
    fields = 'concept = "case"\nprinciple = "It merges."\nvary.data = ["../decoy.txt"]'
    path = write_lesson(home / "pack", toy(fields), 'concepts = ["case"]')
    with Reviewer(Course(engine, Journal.open())).open(str(path)) as session:
        assert session.forward() and session.wait() == Consent((str(home / "decoy.txt"),))
    assert "decoy.txt" in command("check", path, "--variants", 0, status=1)
    assert "decoy.txt" in command("warm", path, "--variants", 1, status=1)
    assert not any(job.experiment.data.name for job in submitted)


def test_added_datasets_are_private_and_the_site_s_are_not(home, command, terminal, monkeypatch):
    (home / "site" / "datasets").mkdir(parents=True)
    write_csv(home / "site" / "datasets" / "food.csv", reviews())
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(home / "site"))
    path = write_lesson(home / "site" / "lessons", show('data = "food"'))
    assert isinstance(terminal(path).wait(), Reading)
    write_csv(home / "mine.csv", reviews(extra=SECRET))
    command("datasets", "add", "mine.csv", "--name", "diary")
    path = write_lesson(home / "site" / "lessons", show('data = "diary"'))
    assert terminal(path).wait() == Consent(("your dataset 'diary'",))


def test_lesson_10_reads_recipes_but_a_copy_of_it_asks(home, command, engine, monkeypatch):
    command("datasets", "add", write_csv(home / "train.csv", reviews()), "--name", "recipes")
    # Whether it asks is known before anything runs, and this lesson's runs are long.
    monkeypatch.setattr("tutor.course.play.pager.Pager.prefetch", lambda *_: None)
    copy = shutil.copy(next(Path(tutor_lessons.__file__).parent.glob("10-*.md")), home / "pack")
    for name, expected in (("10", Asking), (copy, Consent)):
        with Course(engine, Journal()).open(name, at="recipes-defaults") as session:
            assert isinstance(session.wait(), expected)


def test_data_that_the_learner_gives_needs_no_consent_and_nothing_else_gains_it(home, terminal):
    data = Data(str(write_csv(home / "mine.csv", reviews(extra="Dish"))))
    fields = TOY.replace('texts = ["Cats nap", "cats purr"]', 'data = "imdb"')
    session = terminal(write_lesson(home / "pack", predict_block(fields)), data=data)
    assert play(session)[0]["toy"].outcome == "fewer"
    fields = fields.replace('"count"', "'stopwords(file=\"~/decoy.txt\") | count'")
    session = terminal(write_lesson(home / "pack", predict_block(fields)), data=data)
    assert session.forward() and session.wait() == Consent((str(home / "decoy.txt"),))


def test_a_lesson_from_the_lab_asks_nothing_of_its_author(home, engine, terminal, monkeypatch):
    pipelines = ("count", f'stopwords(file="{home}/decoy.txt") | count')
    with open_lab(engine, write_csv(home / "food.csv", reviews()), *pipelines) as lab:
        save_questions(engine, lab.study(StudyPlan(), lab.survey().result()), home / "mine.md")
    assert [*play(terminal(home / "mine.md"))[0]] == ["features", "score"]
    assert not LessonChecker(engine, seeds=1).check(home / "mine.md").flaws
    assert isinstance(terminal(shutil.copy(home / "mine.md", home / "copy.md")).wait(), Consent)
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "another-user"))
    assert isinstance(terminal(home / "mine.md").wait(), Consent)


@pytest.mark.parametrize(
    "hidden",
    [
        f"[ref]: x '{SECRET}'",
        f"[//]: # ({SECRET})",
        f"[a link](there '{SECRET}')",
        f"![a picture]({SECRET}.png)",
        f"~~~ {SECRET}\ncode\n~~~",
        f"| one |\n|---|\n| cell | {SECRET} |",
        f"> - Deep.\n>\n>   [{SECRET}]: x",
    ],
)
def test_a_record_holds_only_what_the_screen_showed(hidden, home, terminal):
    text = f"## So\n\n*One* **two** `a_b` \\*3 <!-- seen -->\n\n7. x\n8. y\n\n{hidden}"
    fields = TOY.replace('"More or fewer?"', json.dumps(text))
    fields = fields.replace('"{a.features} became {b.features}."', json.dumps(text))
    page = play(terminal(write_lesson(home / "pack", predict_block(fields))))[0]["toy"]
    (record,) = [each for each in Journal.open().records() if isinstance(each, Revealed)]
    assert SECRET in page.explanation and SECRET not in repr(record)
    assert r"\<!-- seen --\>" in record.explanation
    for kept, seen in ((record.question, page.question), (record.explanation, page.explanation)):
        assert words_on_screen(kept) == words_on_screen(seen)


def words_on_screen(markdown):
    return ["".join(span.text for span in line) for line in prose(markdown, 80, bare=True)]
