"""Times whole processes, and prints the table."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

TUTOR = str(Path(sys.executable).with_name("text-tutor"))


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


def measure(*command):
    peak, finished = 0.0, threading.Event()

    def watch():
        nonlocal peak
        while not finished.wait(0.2):
            peak = max(peak, pss(process))

    start = time.perf_counter()
    process = psutil.Popen([*map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    threading.Thread(target=watch).start()
    output, errors = process.communicate()
    seconds = time.perf_counter() - start
    finished.set()
    if process.returncode:
        raise SystemExit(f"{command} failed:\n{errors.decode()}")
    return Measured(seconds, peak, output.decode())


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
