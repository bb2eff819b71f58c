"""Settings, the learner's own folders, and the machine's queue and memory."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from tutor.cli.checkup import Finding
from tutor.cli.checkup.access import can_write, nearest_existing
from tutor.cli.shared import megabytes
from tutor.engine.cache import Cache
from tutor.engine.machine import memory
from tutor.engine.machine.queue import turn_count
from tutor.engine.machine.tickets import State, Ticket, others, queue_folder
from tutor.settings import Settings, data_dir, settings, settings_files
from tutor.wording import counted

PROGRESS_ROOM = 5e6
COURSE_MEMORY = 1.5e9
"""What the lessons need, with some to spare."""


def chosen_settings() -> Iterator[Finding]:
    chosen, usual = settings(), Settings()
    changed = [
        f"{name} = {getattr(chosen, name)}"
        for name in Settings.__struct_fields__
        if getattr(chosen, name) != getattr(usual, name)
    ]
    files = [str(path) for path in settings_files() if path.exists()]
    read = f"; read from {', '.join(files)}" if files else ""
    yield Finding("settings", (", ".join(changed) or "the defaults") + read)


def progress() -> Iterator[Finding]:
    folder = data_dir()
    if not (can_write(folder) and can_write(folder / "progress")):
        fix = "Make that folder writable, or set XDG_DATA_HOME to one that is."
        yield Finding("progress", f"Answers cannot be saved in {folder}", "problem", fix)
    elif (free := _free(folder)) < PROGRESS_ROOM:
        fix = "Make room, for instance with: text-tutor cache clear"
        yield Finding("progress", f"Only {megabytes(free)} is free for {folder}", "problem", fix)
    else:
        yield Finding("progress", f"{folder}, {megabytes(free)} free")


def cache() -> Iterator[Finding]:
    own = Cache.personal()
    size, limit = own.size(), own.limit or 0
    detail = f"{own.folder}, {megabytes(size)} of {megabytes(limit)}"
    if not can_write(own.folder):
        fix = "Make that folder writable, or set XDG_CACHE_HOME to one that is."
        yield Finding("cache", f"No result can be kept in {own.folder}", "warning", fix)
    elif (free := _free(own.folder)) < limit - size:
        fix = "Lower the setting cache_mb, or set XDG_CACHE_HOME to a disk with more room."
        yield Finding("cache", f"{detail}, but {megabytes(free)} free", "warning", fix)
    else:
        yield Finding("cache", detail)


def queue() -> Iterator[Finding]:
    try:
        Ticket(State.BACKGROUND).close()
    except OSError as error:
        yield Finding(
            "queue",
            f"Heavy work takes no turns, since {queue_folder()} cannot be used: {error.strerror}.",
            "warning",
            "Point the setting queue at a local folder that has mode 1777, as /tmp has.",
        )
        return
    states = [place.state for place in others()]
    running = states.count(State.RUNNING)
    now = f"{running} running, {len(states) - running} waiting"
    yield Finding("queue", f"{turn_count()} at a time, {now}, in {queue_folder()}")


def capacity() -> Iterator[Finding]:
    cap = memory.job_cap()
    cores = counted(os.cpu_count() or 1, "core")
    detail = f"{cores}, {megabytes(memory.installed())}; a job may use "
    if cap < COURSE_MEMORY:
        fix = "Raise the setting memory_mb, or have the lessons warmed where it is higher."
        yield Finding("machine", f"{detail}only {megabytes(cap)}", "warning", fix)
    else:
        yield Finding("machine", detail + megabytes(cap))


def _free(folder: Path) -> int:
    return shutil.disk_usage(nearest_existing(folder)).free
