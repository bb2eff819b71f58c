"""What the app costs on a real pseudo-terminal: python tests/benchmarks/screen.py"""

import statistics
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from measure import new_home

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.terminal import Terminal

DOWN, IDLE_SECONDS = b"\x1b[B", 10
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
    print(f"First frame, {name}: {seconds:.2f} s ({cpu:.2f} s of CPU)")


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
        terminal.expect("lessons done")
        terminal.read()
        moves = [sent(DOWN) for _ in range(4)]
        screens = [sent(b"\r")]
    with Terminal("learn", "5", "--at", QUESTION, "--replay", size=size) as terminal:
        screens.append(len(terminal.expect("Fewer") + terminal.read()))
        moves += [sent(DOWN), sent(DOWN)]
        sent(b"\r")
        terminal.send(b"2")
        screens += [len(terminal.expect("more merges") + terminal.read()), sent(b"d"), sent(b"g")]
        process = psutil.Process(terminal.process.pid)
        wait_for_background_work(process)
        before = sum(process.cpu_times()[:2])
        idle = len(terminal.read(IDLE_SECONDS))
        cpu = (sum(process.cpu_times()[:2]) - before) / IDLE_SECONDS
        print(
            f"At {size[0]}x{size[1]}: a selection {max(moves):,} bytes at most, a screen "
            f"{max(screens):,}; idle {idle} bytes and {cpu:.1%} of a core; "
            f"{process.memory_full_info().pss / 1e6:.0f} MB PSS"
        )


def main():
    cold = []
    for _ in range(5):
        with new_home():
            cold.append(first_frame("Getting ready"))
    report("empty cache", cold)
    with new_home():
        first_frame("lessons done")
        report("the course", [first_frame("lessons done") for _ in range(5)])
        report("a lesson", [first_frame("page 1", "learn", "1") for _ in range(5)])
        for size in ((80, 24), (140, 45)):
            traffic(size)


if __name__ == "__main__":
    main()
