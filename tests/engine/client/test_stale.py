"""No cache serves a figure after something that a plugin imported or read has changed."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from support.jobs import answer, job
from support.plugins import write_plugin, write_step
from tutor.engine.cache import Cache
from tutor.engine.client.scheduler import Engine
from tutor.engine.export.program import script
from tutor.engine.model.records import Data
from tutor.engine.worker.text.chain import MANY_WORDS

BECOMES = 'a.becomes("my")'
TOP = """
import functools, importlib, runpy, sqlite3, sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
HERE = Path(__file__).parent
sys.path.insert(0, str(HERE))
"""
HELPER = """
import functools, pathlib
@functools.cache
def read():
    return (pathlib.Path(__file__).parent / "words.txt").read_text()
"""
# What the plugin does as it loads, what it adds to a word, and the file that is then edited.
WAYS = {
    "helper": ("import ending", "ending.VALUE", "ending.py"),
    "helper_by_name": ("", "importlib.import_module('ending').VALUE", "ending.py"),
    "run_as_a_script": ("", "runpy.run_path(str(HERE / 'ending.py'))['VALUE']", "ending.py"),
    "as_it_loads": ("TEXT = (HERE / 'words.txt').read_text()", "TEXT", "words.txt"),
    "remembered": (
        "read = functools.cache(Path.read_text)",
        "read(HERE / 'words.txt')",
        "words.txt",
    ),
    "relative": ("", "Path('words.txt').read_text()", "words.txt"),
    "in_a_helper": ("import reader", "reader.read()", "words.txt"),
    "in_a_thread": (
        "",
        "ThreadPoolExecutor().submit((HERE / 'words.txt').read_text).result()",
        "words.txt",
    ),
}


def becomes(engine, step):
    result = engine.run(job(["my"], step, BECOMES))
    return result.value(BECOMES), result.cached


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ending.py").write_text("VALUE = 'old'")
    (tmp_path / "words.txt").write_text("old")
    (tmp_path / "reader.py").write_text(HELPER)
    return tmp_path


def step(folder, name, value, top=""):
    return write_step(folder, name, f"return word + {value}", TOP + top)


def edit(path):
    path.write_text(path.read_text().replace("old", "new"))


def test_an_edit_reaches_a_running_worker_however_the_file_was_read(folder):
    plugins = [step(folder, name, value, top) for name, (top, value, _) in WAYS.items()]
    with Engine(plugins) as engine:
        assert {becomes(engine, name) for name in WAYS} == {("myold", False)}
        assert {becomes(engine, name) for name in WAYS} == {("myold", True)}
        for edited in ("words.txt", "ending.py"):
            edit(folder / edited)
            for name in [name for name in WAYS if WAYS[name][2] == edited]:
                assert becomes(engine, name) == ("mynew", False), name


def test_two_plugins_depend_on_what_their_helper_read_once_and_a_third_does_not(folder):
    plugins = [step(folder, name, "reader.read()", "import reader") for name in ("one", "two")]
    with Engine([*plugins, step(folder, "other", "'s'")]) as engine:
        assert [becomes(engine, name)[0] for name in ("one", "two", "other")] == [
            "myold",
            "myold",
            "mys",
        ]
        edit(folder / "words.txt")
        assert becomes(engine, "two") == ("mynew", False)
        assert becomes(engine, "other") == ("mys", True)


def test_a_listed_folder_a_database_and_a_file_that_was_missing_count(folder):
    def store(ending):
        with closing(sqlite3.connect(folder / "words.db")) as database, database:
            database.execute(f"create table {ending} (a)")

    query = "select max(name) from sqlite_master"
    plugins = [
        step(folder, "listed", "''.join(p.stem for p in (HERE / 'lists').glob('*'))"),
        step(
            folder, "asked", f"sqlite3.connect(HERE / 'words.db').execute({query!r}).fetchone()[0]"
        ),
        step(folder, "needy", "open(HERE / 'later.txt').read()"),
    ]
    (folder / "lists").mkdir()
    store("x")
    with Engine(plugins) as engine:
        assert [becomes(engine, name)[0] for name in ("listed", "asked")] == ["my", "myx"]
        with pytest.raises(Exception, match=r"later\.txt"):
            becomes(engine, "needy")
        (folder / "lists" / "y").touch()
        (folder / "later.txt").write_text("y")
        store("y")
        assert {becomes(engine, name)[0] for name in ("listed", "asked", "needy")} == {"myy"}


def test_another_working_folder_and_another_copy_of_the_plugin_have_their_own_files(
    folder, monkeypatch
):
    plugins = [
        step(folder, "relative", "Path('words.txt').read_text()"),
        step(folder, "resolved", "Path('words.txt').resolve().read_text()"),
        step(folder, "beside", "(HERE / 'words.txt').read_text()"),
    ]
    (other := folder / "other").mkdir()
    (other / "words.txt").write_text("new")
    with Engine(plugins) as engine:
        assert {becomes(engine, each.stem)[0] for each in plugins} == {"myold"}
        monkeypatch.chdir(other)
        assert [becomes(engine, each.stem)[0] for each in plugins] == ["mynew", "mynew", "myold"]
    monkeypatch.chdir(folder)
    shutil.copy(plugins[2], other)
    with Engine([other / "beside.py"]) as engine:
        assert becomes(engine, "beside")[0] == "mynew"


def test_what_a_plugin_writes_does_not_spoil_the_cache(folder):
    value = "str((HERE / 'log').write_text('x')) + (HERE / 'log').read_text()"
    with Engine([step(folder, "logs", value)]) as engine:
        assert becomes(engine, "logs") == ("my1x", False)
        (folder / "log").unlink()
        assert becomes(engine, "logs") == ("my1x", True)


def test_fixing_a_helper_fixes_the_plugin(folder):
    (folder / "ending.py").write_text("VALUE = (")
    with Engine([step(folder, "ends", "ending.VALUE", "import ending")]) as engine:
        assert engine.manifest().given_problems()
        (folder / "ending.py").write_text("VALUE = 'new'")
        assert becomes(engine, "ends")[0] == "mynew"


def test_the_shared_cache_serves_others_until_the_file_changes(
    folder, tmp_path_factory, monkeypatch
):
    plugin = step(folder, "beside", "(HERE / 'words.txt').read_text()")
    shared, home = (tmp_path_factory.mktemp(name) for name in ("shared", "home"))
    with Engine([plugin], Cache(shared, public=True)) as teacher:
        becomes(teacher, "beside")
    monkeypatch.chdir(home)
    monkeypatch.setenv("HOME", str(home))
    os.utime(folder / "words.txt", (1, 1))
    with Engine([plugin], Cache(home / "cache", [shared])) as learner:
        assert becomes(learner, "beside") == ("myold", True)
        edit(folder / "words.txt")
        assert becomes(learner, "beside") == ("mynew", False)


@pytest.mark.slow
def test_a_plugins_dataset_and_its_copy_for_programs_follow_its_file(folder, empty_cache):
    code = TOP + "def mine():\n    return Corpus([(HERE / 'words.txt').read_text()])"
    plugin = write_plugin(folder / "mine.py", code, "Dataset(mine)")
    for text in ("old", "new"):
        (folder / "words.txt").write_text(text)
        with Engine([plugin]) as engine:
            assert answer(engine, "mine", "count", "a.names") == [text]
            script(engine, job(Data("mine"), "count").experiment)
        assert json.loads(next(empty_cache.glob("data-*")).read_text()) == {"text": text}


def install(site, version, body):
    shutil.rmtree(site, ignore_errors=True)
    (site / "cutter").mkdir(parents=True)
    (site / "cutter" / "__init__.py").write_text(f"def cut(text):\n    return {body}\n")
    (record := site / f"word_cutter-{version}.dist-info").mkdir()
    (record / "METADATA").write_text(f"Name: word-cutter\nVersion: {version}\n")
    (record / "RECORD").write_text("cutter/__init__.py,,\n")


@pytest.mark.slow
def test_upgrading_a_library_renews_stored_streams_and_scores_and_the_export_cites_it(
    cli, folder, monkeypatch, empty_cache
):
    """There are enough documents for streams to be stored, and for children to make them."""
    rows = (f"{word} w{number},{word}\n" for number in range(300) for word in ("good", "bad"))
    (folder / "data.csv").write_text("text,label\n" + "".join(rows))
    code = "def wrapped(text):\n    import cutter\n    return cutter.cut(text)"
    plugin = write_plugin(folder / "wrapped.py", code, 'Technique(wrapped, "tokenizer")')
    monkeypatch.setenv("PYTHONPATH", str(folder / "site"))
    command = ("score", "wrapped | count", "--data", "data.csv", "--plugin", plugin, "--format")
    for version, body, features in [("1.0", "text.split()", 302), ("2.0", "text.split()[1:]", 300)]:
        install(folder / "site", version, body)
        record = json.loads(cli(*command, "json").stdout)
        assert record["versions"]["word-cutter"] == version
        assert record["arms"][0]["features"] == features
        assert (record["arms"][0]["score"] == 1) == (version == "1.0")
    assert "word-cutter 2.0" in cli(*command, "markdown").stdout


@pytest.mark.slow
def test_recompute_renews_what_no_key_can_see(cli, folder):
    plugin = step(folder, "moody", "os.environ['MOOD']", "import os")

    def shown(mood, *options):
        command = ("matrix", "moody | count", "--data", "words.txt", "--plugin", plugin)
        return cli(*command, *options, env=os.environ | {"MOOD": mood}).stdout

    assert "oldglad" in shown("glad")
    assert "oldglad" in shown("sad")
    assert "oldsad" in shown("sad", "--recompute")
    assert "oldsad" in shown("glad")


def test_all_the_tutors_code_is_in_the_key(tmp_path, monkeypatch):
    import tutor

    shutil.copytree(tutor.__path__[0], tmp_path / "tutor")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Engine() as engine:
        before = engine.manifest().digest
        with (tmp_path / "tutor" / "safe.py").open("a") as file:
            file.write("# An edit outside the engine.\n")
        assert engine.manifest().digest != before


def test_a_step_on_many_words_is_kept_on_disk_until_its_file_changes(folder):
    top = "TEXT = (HERE / 'words.txt').read_text()\nLOG = open(HERE / 'calls', 'a', buffering=1)"
    plugin = step(folder, "longer", "(print(file=LOG) or TEXT)", top)
    texts = [" ".join(f"w{number}" for number in range(MANY_WORDS))]

    def first_name(vectorizer):
        with Engine([plugin]) as engine:
            return answer(engine, texts, f"longer | {vectorizer}", "a.names")[0]

    assert first_name("count") == "w0old"
    (folder / "calls").write_text("")
    assert first_name("tfidf") == "w0old"
    assert len((folder / "calls").read_text()) < MANY_WORDS
    edit(folder / "words.txt")
    assert first_name("count(binary=True)") == "w0new"
