"""The worker can be cancelled, killed and restarted, and the cache never changes a result."""

import os
from concurrent.futures import CancelledError

import psutil
import pytest

from support.jobs import answer, corpus, job
from support.processes import until, workers
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Data
from tutor.errors import WorkerDiedError

LONG = job("imdb", "count(ngram_range=(1, 2))", "a.score")
SHORT = job(["aa bb", "bb cc"], "count", "a.features")


def test_a_killed_worker_is_replaced_and_cancelling_leaves_no_process(empty_cache):
    others = workers()
    with Engine() as engine:
        task = engine.submit(LONG)
        until(lambda: task.progress and task.progress.stage != "Starting")
        next(each for each in psutil.Process().children() if each not in others).kill()
        with pytest.raises(WorkerDiedError, match="try again"):
            task.result()
        task, waiting = engine.submit(LONG), engine.submit(SHORT)
        until(lambda: task.progress and task.progress.stage != "Starting")
        running = workers(others)
        task.cancel()
        with pytest.raises(CancelledError):
            task.result()
        assert waiting.result().value("a.features") == 3
        assert not [each for each in running if each.is_running() and each.status() != "zombie"]
        # A cached result does not wait for the job in progress.
        task = engine.submit(LONG)
        until(lambda: task.progress)
        assert engine.run(SHORT).cached
        assert not task.done
    assert not workers(others)


def test_an_idle_worker_exits(empty_cache, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_IDLE_SECONDS", "0.1")
    others = workers()
    with Engine() as engine:
        assert answer(engine, ["aa bb"], [], "size") == 1
        until(lambda: not workers(others))
        assert answer(engine, ["aa", "bb"], [], "size") == 2


def test_damaged_entries_are_computed_again(empty_cache):
    asked = job(Data("questions"), "lowercase", "a.tokens")
    with Engine() as engine:
        first = engine.run(asked)
        assert engine.run(asked).cached
        assert not engine.submit(asked, fresh=True).result().cached
    for entry in empty_cache.iterdir():
        stored = bytearray(entry.read_bytes())
        stored[len(stored) // 2] ^= 1
        entry.write_bytes(stored)
    with Engine() as engine:
        again = engine.run(asked)
    assert not again.cached
    assert again.answers == first.answers


def test_an_edited_file_is_never_served_stale(engine, tmp_path):
    data, stops = tmp_path / "data.txt", tmp_path / "stops.txt"
    text = f"stopwords(file={str(stops)!r}) | count"
    for lines, stop, names in [
        ("cat dog\nhen\n", "cat", ["dog", "hen"]),
        ("cat pig\nhen\n", "cat", ["hen", "pig"]),
        ("cat pig\nhen\n", "hen", ["cat", "pig"]),
    ]:
        data.write_text(lines)
        stops.write_text(stop)
        assert answer(engine, data, text, "a.names") == names


def test_an_unwritable_cache_costs_only_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    with Engine() as engine:
        assert answer(engine, "questions", [], "size") == 5952


def test_a_folder_is_read_again_after_any_change(engine, tmp_path):
    for name, text in {"x/1.txt": "cat", "y/1.txt": "dog"}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    assert answer(engine, tmp_path, "count", "a.names") == ["cat", "dog"]
    (tmp_path / "y/1.txt").write_text("pig")
    assert answer(engine, tmp_path, "count", "a.names") == ["cat", "pig"]
    (tmp_path / "x/2.txt").write_text("hen")
    assert answer(engine, tmp_path, "count", "a.names") == ["cat", "hen", "pig"]


def test_what_the_reader_skips_in_a_folder_does_not_stop_a_job(engine, tmp_path):
    for name, text in {"x/1.txt": "cat", "y/1.txt": "dog"}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    (tmp_path / "x/loop").symlink_to(tmp_path)
    (tmp_path / "x/broken.txt").symlink_to(tmp_path / "absent")
    os.mkfifo(tmp_path / "y/pipe")
    assert answer(engine, tmp_path, "count", "a.names") == ["cat", "dog"]


def test_each_file_of_a_large_folder_keeps_its_text_and_its_label(engine, tmp_path):
    ways = {"cp1251": "Очень хороший номер и вкусный завтрак", "utf-16": "café", "utf-8": "naïve"}
    labels = [name for name in ways for _ in range(500)]
    texts = [f"{ways[label]} {number}" for number, label in enumerate(labels)]
    for number, (text, label) in enumerate(zip(texts, labels, strict=True)):
        (tmp_path / label).mkdir(exist_ok=True)
        (tmp_path / label / f"{number:04}.txt").write_text(text, encoding=label)
    assert corpus(engine, tmp_path) == (texts, labels)
