"""The main screens as a real terminal shows them. UPDATE_SNAPSHOTS=1 rewrites the stored ones."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from support.lessons import play
from support.terminal import COMMAND
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")]
SNAPSHOTS = Path(__file__).parent / "snapshots"
# The keys, and words that show that the screen after them has come.
TOUR = [
    ([], "0 of 2 lessons done"),
    (["Enter"], "Neither knows"),
    (["Enter", "h", "Down"], "> 1"),
    (["Enter"], "How sure"),
    (["3"], "It is FEWER"),
    (["Enter", "x"], "> x"),
    (["Escape"], "1 of 2"),
    (["Down", "Enter"], "Which scores"),
    (["2", "1"], "95% interval"),
    (["?"], "look up a term"),
]
COLOUR = re.compile(r"\x1b\[(\d+;)*([349][0-8]|10[0-7])[;m]")


@pytest.fixture
def tmux():
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        base = ["tmux", "-u", "-f", os.devnull, "-S", f"{folder}/tmux"]
        yield lambda *arguments: subprocess.check_output([*base, *arguments], encoding="utf-8")
        subprocess.run([*base, "kill-server"], check=True)


@pytest.fixture(autouse=True)
def _cached(engine, _small_course):
    """A reveal says where its result came from, which must not depend on the tests before."""
    for lesson in ("71", "72"):
        with Course(engine, Journal()).open(lesson) as session:
            play(session)


def screen_with(tmux, words):
    deadline, before = time.monotonic() + 120, None
    while (screen := tmux("capture-pane", "-p")) != before or words not in screen:
        assert time.monotonic() < deadline, screen
        before = screen
        time.sleep(0.15)
    return screen


@pytest.mark.parametrize(
    ("setting", "snapshot", "coloured"),
    [
        ("TERM=xterm-256color", "unicode", True),
        ("TERM=tmux-256color", "unicode", True),
        ("TERM=linux", "unicode", True),
        ("NO_COLOR=1", "unicode", False),
        ("LC_ALL=C", "ascii", True),
        ("TERM=vt100", "ascii", False),
    ],
)
def test_the_main_screens(tmux, setting, snapshot, coloured):
    command = ["env", "-u", "NO_COLOR", "LC_ALL=C.UTF-8", setting, *COMMAND]
    tmux("new-session", "-d", "-x", "80", "-y", "24", shlex.join(command))
    screens = []
    for keys, words in TOUR:
        for key in keys:
            tmux("send-keys", key)
        screens.append(screen_with(tmux, words))
        assert bool(COLOUR.search(tmux("capture-pane", "-p", "-e"))) == coloured
    tour, stored = ("=" * 80 + "\n").join(screens), SNAPSHOTS / f"{snapshot}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        stored.write_text(tour, encoding="utf-8")
    assert tour == stored.read_text(encoding="utf-8")
    assert tour.isascii() == (snapshot == "ascii")
