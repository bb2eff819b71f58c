"""What the app costs on a real pseudo-terminal."""

import statistics
import time
from contextlib import suppress

import psutil
from measure import attempt, heading, line, new_home

from support.terminal import Terminal

DOWN, UP, IDLE_SECONDS = b"\x1b[B", b"\x1b[A", 5
SELECT_ALL = b"\x1b[18~"
SIZES = (80, 24), (140, 45)
AT_AN_EXERCISE = "learn", "1", "--at", "tokenize"
LESSONS = 25
"""Enough moves to go down the whole list, which scrolls."""
QUESTION = "features"
"""Lesson 5's question on features, whose reveal is among the fullest screens."""


def first_frame(words, *arguments):
    start = time.perf_counter()
    with Terminal(*arguments) as terminal:
        terminal.expect(words)
        seconds = time.perf_counter() - start
        return seconds, sum(psutil.Process(terminal.process.pid).cpu_times()[:2])


def report(name, runs):
    seconds, cpu = (statistics.median(column) for column in zip(*runs, strict=True))
    line(name, f"{seconds:.2f}", f"{cpu:.2f}")


def wait_for_background_work(process):
    """The later questions are computed while the learner reads, and that is not idling."""

    def spent():
        with suppress(psutil.Error):
            return [sum(child.cpu_times()[:2]) for child in process.children(recursive=True)]

    before = None
    while (now := spent()) != before or now is None:
        before = now
        time.sleep(2)


def traffic(size):
    def sent(keys):
        terminal.send(keys)
        return len(terminal.read(0.6))

    with Terminal("--profile", f"w{size[0]}", size=size) as terminal:
        terminal.expect("Nothing is due")
        terminal.read()
        moves = [sent(key) for key in (DOWN, UP) for _ in range(LESSONS)]
        screens = [sent(b"\r")]
    with Terminal("learn", "5", "--at", QUESTION, "--replay", size=size) as terminal:
        screens.append(len(terminal.expect("Fewer") + terminal.read()))
        moves += [sent(DOWN), sent(DOWN)]
        sent(b"\r")
        terminal.send(b"2")
        screens += [len(terminal.expect("Why") + terminal.read()), sent(b"d"), sent(b"g")]
        process = psutil.Process(terminal.process.pid)
        wait_for_background_work(process)
        before = sum(process.cpu_times()[:2])
        idle = len(terminal.read(IDLE_SECONDS))
        cpu = (sum(process.cpu_times()[:2]) - before) / IDLE_SECONDS
        pss = process.memory_full_info().pss / 1e6
        sizes = (f"{max(moves):,}", f"{max(screens):,}", idle)
        line(f"{size[0]}x{size[1]}", *sizes, f"{cpu:.1%}", f"{pss:.0f}")


def writing():
    """Types into lesson 1's exercise, and checks an answer that has a mistake ten times."""
    with Terminal(*AT_AN_EXERCISE) as terminal:
        terminal.expect("Your code")
        process = psutil.Process(terminal.process.pid)
        wait_for_background_work(process)
        terminal.send(b"\r")
        terminal.read()
        keys, waits = [], []
        for key in b"text":
            terminal.send(bytes([key]))
            keys.append(len(terminal.read()))
        terminal.send(SELECT_ALL + b"def tokenize(text):\rreturn text.lower().split()")
        terminal.read()
        for _ in range(10):
            start = time.perf_counter()
            terminal.send(b"\x12")
            terminal.expect("Result")
            waits.append(time.perf_counter() - start)
            terminal.read()
        idle = len(terminal.read(IDLE_SECONDS))
        own, *others = (
            each.memory_full_info().pss / 1e6 for each in (process, *process.children(True))
        )
        times = (f"{each:.2f}" for each in (waits[0], statistics.median(waits), max(waits)))
        line("80x24", *times, max(keys), idle, f"{own:.0f}", f"{sum(others):.0f}")


def screen(inputs):
    """The app on a pseudo-terminal: the first frame, bytes sent, idle processor time and memory."""
    heading("The first frame", "Of", "s", "CPU, s")
    cold, runs = [], range(inputs.pick(5, 1))
    for _ in runs:
        with new_home():
            cold.append(first_frame("Getting ready"))
    report("The first start", cold)
    with new_home():
        first_frame("lessons done")
        report("The course", [first_frame("lessons done") for _ in runs])
        report("A lesson", [first_frame("question", "learn", "1") for _ in runs])
        report("An exercise", [first_frame("Your code", *AT_AN_EXERCISE) for _ in runs])
        checks = ("First check, s", "Median, s", "Slowest, s", "A key, most bytes")
        heading("An exercise", "Size", *checks, "Idle, bytes", "App, MB", "Its processes, MB")
        with attempt("screen: an exercise"):
            writing()
        most = ("A selection, most bytes", "A screen, most bytes")
        heading("On the wire", "Size", *most, "Idle, bytes", "Idle, CPU", "PSS, MB")
        for size in inputs.pick(SIZES, SIZES[:1]):
            traffic(size)
