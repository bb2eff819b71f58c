"""Waiting for things to happen, and finding the processes that a test has caused."""

import time
from contextlib import suppress

import psutil


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def living(processes):
    found = []
    for each in processes:
        with suppress(psutil.NoSuchProcess):
            if each.is_running() and each.status() != psutil.STATUS_ZOMBIE:
                found.append(each)
    return found


def workers(before=()):
    return living(each for each in psutil.Process().children(recursive=True) if each not in before)
