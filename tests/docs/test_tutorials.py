"""Follows the tutorials as a reader would: save each titled block, and type each command."""

import re
import shlex
import shutil
import subprocess
import sys

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from support import ROOT
from support.jobs import answer
from tutor.engine.client.scheduler import Engine

DOCS = ROOT / "docs"
BLOCK = re.compile(r'(?ms)^(`{3,})(\w+)(?: title="([^"]+)")?\n(.*?)^\1$')


def blocks(page):
    return [found[1:] for found in BLOCK.findall((DOCS / page).read_text())]


def save(folder, title, text):
    """A second block with one title adds to the file."""
    (folder / title).parent.mkdir(parents=True, exist_ok=True)
    with (folder / title).open("a") as file:
        file.write(text + "\n")


@pytest.mark.slow
@pytest.mark.parametrize("page", ["plugins.md", "probes.md", "encoders.md", "writing-lessons.md"])
def test_every_command_runs_and_prints_what_the_page_shows(page, cli, tmp_path):
    shutil.copytree(DOCS / "examples", tmp_path / "examples")
    commands = 0
    for language, title, text in blocks(page):
        if title and not title.startswith("examples/"):
            save(tmp_path, title, text)
        for part in text.split("$ text-tutor ")[1:] if language == "console" else ():
            command, *shown = part.splitlines()
            # In a lesson, 1 is an answer to every question.
            done = cli(*shlex.split(command), cwd=tmp_path, stdin="1\n" * 60)
            assert all(line in done.stdout for line in shown), done.stdout
            assert not command.startswith("learn") or "Finished:" in done.stdout, done.stdout
            commands += 1
    assert commands == (DOCS / page).read_text().count("\n$ ")


def test_the_quoted_example_is_the_real_file():
    [(title, text)] = [
        (t, text) for _, t, text in blocks("plugins.md") if t.startswith("examples/")
    ]
    assert (DOCS / title).read_text() == text


def test_the_three_plugins_of_the_tutorial_compute_what_they_say(tmp_path):
    for _, title, text in blocks("plugins.md"):
        if title.endswith(".py") and "/" not in title:
            save(tmp_path, title, text)
    texts = ["gr8 great colour", "color a4 paper paper paper", "poor colour"]
    tf = CountVectorizer().fit_transform(
        ["great great color", "color " + "paper " * 3, "poor color"]
    )
    tf, df = tf.toarray(), (tf > 0).toarray().sum(axis=0)
    damping = 1.5 * (0.25 + 0.75 * tf.sum(axis=1, keepdims=True) / tf.sum(axis=1).mean())
    expected = np.log(1 + (3 - df + 0.5) / (df + 0.5)) * tf * 2.5 / (tf + damping)
    with Engine(sorted(tmp_path.glob("*.py"))) as engine:
        rows = answer(engine, texts, "spelling(drop_digits=True) | bm25", "a.rows")
        kept = answer(engine, "questions", "lowercase | bm25 | anova(percent=1)", "a.names")
    np.testing.assert_allclose(rows, expected)
    assert {"who", "where", "many"} <= set(kept) and len(kept) < 100


@pytest.mark.slow
def test_the_example_passes_its_own_tests(tmp_path):
    folder = shutil.copytree(DOCS / "examples" / "word-vectors", tmp_path / "word-vectors")
    done = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
