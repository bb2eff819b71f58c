"""A class that takes lesson 5 together, each learner in the real app on a pseudo-terminal."""

import os
import random
import re
import select
import statistics
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field

import psutil
from measure import TUTOR, heading, line, measure, new_home, percentile, pss

from support.terminal import Terminal

LESSON, LEARNERS = "5", 30
READING = (1, 4)
"""The seconds that a learner spends on a page: far fewer than a real one does."""
PATIENCE = 1800
RIGHT = b"\x1b[C"
COLUMNS = (
    "Learners", "Reveals", "Median, s", "95%, s", "Slowest, s", "PSS a learner, MB",
    "Most workers", "Saw the queue", "Errors", "All done, s",
)  # fmt: skip
_PLACE = re.compile(r"question +\d+ of \d+|  exercise")
_ROW = re.compile(r"\x1b\[(\d+);\d+H")
_STYLE = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]")


@dataclass
class Learner:
    number: int
    terminal: Terminal | None = None
    reveals: list[float] = field(default_factory=list)
    """The seconds from each answer's last key to its reveal on the screen."""
    rows: dict[int, str] = field(default_factory=dict)
    queued: bool = False

    def play(self, home, questions):
        """Goes by the keys in the footer, as a learner does. Stops after that many questions."""
        chance = random.Random(self.number)
        folders = {f"XDG_{n}_HOME": f"{home}/{self.number}/{n}" for n in ("CACHE", "DATA")}
        with Terminal("learn", LESSON, **folders) as self.terminal:
            while len(self.reveals) != questions:
                self.until(lambda: _PLACE.search(self.text) and "cancel" not in self.bar)
                if "Finished:" in self.text:
                    break
                time.sleep(chance.uniform(*READING))
                self.look()
                if "skip" in self.bar and "later" not in self.bar:  # An exercise is left.
                    self.answer()
                else:
                    self.press(RIGHT)
            self.terminal.send(b"q")
            self.terminal.read()
            assert self.terminal.process.wait(60) == 0

    def answer(self):
        if "try it" in self.bar:  # A task has no one answer to give, so it is skipped.
            keys, words, last = b"\ts", "Skip?", b"y"
        else:
            keys, words, last = self.first_answer(), "How sure", b"2"
        self.terminal.send(keys)
        self.until(lambda: words in self.text)
        time.sleep(0.5)
        start = time.perf_counter()
        self.terminal.send(last)
        self.until(lambda: "d details" in self.bar and "▌ " in self.text)
        self.reveals.append(time.perf_counter() - start)

    def first_answer(self):
        if ordering := re.search(r"1-(\d) pick", self.bar):
            return b"123456789"[: int(ordering[1])]
        return b"1\r" if "enter predict" in self.bar else b"1"

    def press(self, key):
        before = self.text
        self.terminal.send(key)
        self.until(lambda: self.text != before)

    @property
    def text(self):
        return "\n".join(text for _, text in sorted(self.rows.items()))

    @property
    def bar(self):
        return self.rows.get(24, "cancel")

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline and "retry" not in self.bar, self.text
            assert self.terminal.process.poll() is None, self.text
            if select.select([self.terminal.line], [], [], 1)[0]:
                self.look()

    def look(self):
        _, *parts = _ROW.split(self.terminal.read(0.005).decode(errors="replace"))
        for row, painting in zip(parts[::2], parts[1::2], strict=True):
            if painting:  # Otherwise the cursor has only moved.
                self.rows[int(row)] = _STYLE.sub("", painting)
        self.queued |= "Waiting for a turn" in self.text


@contextmanager
def lab_machine():
    """A site and a queue of its own, and bytecode as an install has it, but outside the tree."""
    with new_home() as home:
        for name in ("site", "queue"):
            (home / name).mkdir()
            os.environ[f"TEXT_TUTOR_{name.upper()}"] = str(home / name)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(home / "bytecode")
        with Terminal("learn", LESSON) as terminal:
            terminal.expect("question")
        measure(TUTOR, "compare", "count", "lemmatize | count", "--data", "questions")
        yield home


def loaded_workers(apps):
    """Leaves out the small workers that only list the plugins, which take no turn."""
    found = [each.info for each in psutil.process_iter(["ppid", "memory_info"])]
    return sum(each["ppid"] in apps and each["memory_info"].rss > 60e6 for each in found)


def lesson_together(title, home, count, questions=None):
    learners = [Learner(number) for number in range(count)]
    start, memory, workers = time.perf_counter(), 0.0, 0
    with ThreadPoolExecutor(count) as pool:
        plays = [pool.submit(learner.play, home, questions) for learner in learners]
        while wait(plays, 2).not_done:
            apps = psutil.Process().children()
            # Shared pages cost the last few learners more, so the peak of the total counts.
            memory = max(memory, sum(map(pss, apps)) / count)
            workers = max(workers, loaded_workers({app.pid for app in apps}))
    errors = [error for play in plays if (error := play.exception())]
    times = [seconds for learner in learners for seconds in learner.reveals] or [float("nan")]
    summary = (statistics.median(times), percentile(times, 0.95), max(times))
    heading(title, *COLUMNS)
    line(
        count,
        sum(len(learner.reveals) for learner in learners),
        *(f"{seconds:.2f}" for seconds in summary),
        f"{memory:.0f}",
        workers,
        sum(learner.queued for learner in learners),
        len(errors),
        f"{time.perf_counter() - start:.0f}",
    )
    for error in errors:
        print(f"\n```\n{type(error).__name__}: {error}\n```")


def classroom(folder, learners=LEARNERS):
    """Thirty learners take lesson 5 at once, from a warmed site, up to its closing challenge."""
    with lab_machine() as home:
        measure(TUTOR, "warm", LESSON)
        lesson_together("A class in lesson 5, warmed", home, learners, "report")


def cold_classroom(folder, learners=LEARNERS):
    """The same with nothing cached, as far as the flagship's score, its third question."""
    with lab_machine() as home:
        lesson_together("A class in lesson 5, cold, to its third question", home, learners, 3)
