"""Times whole processes, and prints the table."""

import os
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

TUTOR = str(Path(sys.executable).with_name("text-tutor"))
PATIENCE = 240
"""Seconds after which a single wait counts as a failure."""
failures = []


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    output: str


def pss(process):
    """Megabytes of a process and all its descendants, with shared pages counted once."""
    total = 0
    with suppress(psutil.Error):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                total += each.memory_full_info().pss
    return total / 1e6


def measure(*command, with_memory=False):
    """Sampling the memory slows a process, so a run that is timed against another does not."""
    peak, finished = 0.0, threading.Event()

    def watch():
        nonlocal peak
        while with_memory and not finished.wait(0.2):
            peak = max(peak, pss(process))

    start = time.perf_counter()
    process = psutil.Popen([*map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    threading.Thread(target=watch).start()
    try:
        output, errors = process.communicate(timeout=PATIENCE)
        seconds = time.perf_counter() - start
    finally:
        finished.set()
        if process.poll() is None:
            process.kill()
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{errors.decode()}{output.decode()}")
    return Measured(seconds, peak, output.decode())


def cold(*arguments, with_memory=False):
    """One command of the tutor, with an empty cache."""
    with new_home():
        return measure(TUTOR, *arguments, with_memory=with_memory)


@contextmanager
def attempt(name):
    """A failure is printed and noted, and costs only this part of the run."""
    try:
        yield
    except Exception:
        failures.append(name)
        print(f"FAILED: {name}\n{traceback.format_exc()}", file=sys.stderr, flush=True)


def median(runs):
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def percentile(values, share):
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


@contextmanager
def new_home():
    """An empty cache and no progress, for this process and those that it starts."""
    names = ("XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update({name: f"{folder}/{name}" for name in names})
        try:
            yield Path(folder)
        finally:
            os.environ.clear()
            os.environ.update(before)


def heading(title, *columns):
    print(f"\n### {title}\n")
    line(*columns)
    line(*["---"] * len(columns))


def line(*cells):
    print("| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |", flush=True)
