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
from judging import read_lessons
from measure import TUTOR, heading, line, measure, new_home, percentile, pss
from screen import SELECT_ALL

from support.terminal import Terminal
from tutor.course.format.lesson import Exercise, Question

LESSON, LEARNERS = "5", 30
READING = (1, 4)
"""The seconds that a learner spends on a page: far fewer than a real one does."""
WRITING = (5, 15)
"""The seconds that a learner spends on each of two tries at an exercise."""
PATIENCE = 240
RIGHT, CHECK = b"\x1b[C", b"\x12"
_ROW = re.compile(rb"\x1b\[(\d+);\d+H(.*?)(?=\x1b\[\d+;\d+H|\Z)", re.DOTALL)
_STYLE = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]")


@dataclass
class Learner:
    number: int
    terminal: Terminal | None = None
    reveals: list[float] = field(default_factory=list)
    """The seconds from each answer's last key to its reveal on the screen."""
    checks: list[float] = field(default_factory=list)
    """The seconds from the key that checks an exercise to the result on the screen."""
    rows: dict[int, str] = field(default_factory=dict)
    last_row: int = 0
    """Where it begins, in all that the terminal has received."""
    queued: bool = False

    def play(self, home, lesson, questions):
        """Turns one page for each block, however late it is drawn. Stops after so many reveals."""
        chance = random.Random(self.number)
        folders = {f"XDG_{n}_HOME": f"{home}/{self.number}/{n}" for n in ("CACHE", "DATA")}
        with Terminal("learn", LESSON, **folders) as self.terminal:
            for block in sorted([*lesson.blocks, *lesson.exercises], key=lambda b: b.source.line):
                if isinstance(block, Exercise):
                    self.solve(block, chance)
                elif isinstance(block, Question):
                    self.answer(chance)
                self.until(lambda: "enter next" in self.bar or "enter more" in self.bar)
                if len(self.reveals) == questions:
                    return
                time.sleep(chance.uniform(*READING))
                self.press(RIGHT)
            self.until(lambda: "Finished:" in self.text)

    def answer(self, chance):
        self.until(lambda: "predict" in self.bar or "try it" in self.bar or "pick" in self.bar)
        time.sleep(chance.uniform(*READING))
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

    def solve(self, exercise, chance):
        """Checks a known wrong answer, and then the solution."""
        self.until(lambda: "enter write" in self.bar)
        self.terminal.send(b"\r")
        tries = (exercise.rubric.wrong[0].code, "Result 1"), (exercise.solution, "It works")
        for code, result in tries:
            time.sleep(1)
            self.terminal.send(SELECT_ALL + b"\x1b[200~%b\x1b[201~" % code.encode())
            time.sleep(chance.uniform(*WRITING))
            self.look()
            start = time.perf_counter()
            self.terminal.send(CHECK)
            self.until(lambda result=result: result in self.text)
            self.checks.append(time.perf_counter() - start)

    def first_answer(self):
        if ordering := re.search(r"1-(\d) pick", self.bar):
            return b"123456789"[: int(ordering[1])]
        return b"1\r" if "enter predict" in self.bar else b"1"

    def press(self, key):
        self.look()
        before = self.top
        self.terminal.send(key)
        self.until(lambda: self.top != before)

    @property
    def top(self):
        """The first lines of the page, which tell it from the next one."""
        return [self.rows.get(row, "").strip() for row in range(3, 7)]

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
        self.terminal.read(0.005)
        # On a busy machine a row may arrive in pieces, so the last one is read again.
        for found in _ROW.finditer(self.terminal.received, self.last_row):
            self.last_row, (row, painting) = found.start(), found.groups()
            if text := _STYLE.sub("", painting.decode(errors="replace")):
                self.rows[int(row)] = text
            elif b"K" in painting:  # Otherwise the cursor has only moved.
                self.rows[int(row)] = ""
        self.queued |= "Waiting for a turn" in self.text


@contextmanager
def lab_machine():
    """A site and a queue of its own."""
    with new_home() as home:
        for name in ("site", "queue"):
            (home / name).mkdir()
            os.environ[f"TEXT_TUTOR_{name.upper()}"] = str(home / name)
        yield home


def lesson_together(title, home, count, questions=None):
    learners, [lesson] = [Learner(number) for number in range(count)], read_lessons(LESSON)
    start, memory, this = time.perf_counter(), 0.0, psutil.Process()
    with ThreadPoolExecutor(count) as pool:
        plays = [pool.submit(learner.play, home, lesson, questions) for learner in learners]
        while wait(plays, 2).not_done:
            memory = max(memory, pss(this) - this.memory_full_info().pss / 1e6)
    heading(title, "Wait", "How many", "Median, s", "95%, s", "Slowest, s")
    for name, times in {
        "Answer to reveal": [seconds for each in learners for seconds in each.reveals],
        "Checking an exercise": [seconds for each in learners for seconds in each.checks],
    }.items():
        if times:
            summary = statistics.median(times), percentile(times, 0.95), max(times)
            line(name, len(times), *(f"{seconds:.2f}" for seconds in summary))
    print(
        f"\n{count} learners used {memory:,.0f} MB in all at the peak, "
        f"{sum(each.queued for each in learners)} of them saw the queue, "
        f"and all were done in {time.perf_counter() - start:.0f} s."
    )
    for play in plays:
        play.result()


def classroom(inputs):
    """Thirty learners take lesson 5 at once from a warmed site, and solve its exercises."""
    with lab_machine() as home:
        measure(TUTOR, "warm", LESSON)
        lesson_together("A class in lesson 5, warmed", home, inputs.pick(LEARNERS, 2))


def cold_classroom(inputs):
    """The same with nothing cached, as far as the lesson's first reveal."""
    with lab_machine() as home:
        title = "A class in lesson 5, with nothing cached, to its first reveal"
        lesson_together(title, home, inputs.pick(LEARNERS, 2), questions=1)
