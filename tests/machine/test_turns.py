"""Heavy work takes turns between processes, and nothing in the queue can stop it for ever."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from support.exercises import DOUBLE, exercise_block
from support.jobs import job
from support.lessons import write_lesson
from support.processes import until, workers
from tutor.course.format.reader import read_lesson
from tutor.course.judging.examiner import Examiner
from tutor.engine.client.scheduler import Engine
from tutor.engine.machine import queue as turns
from tutor.engine.machine import tickets
from tutor.engine.machine.queue import MachineQueue, ahead_of
from tutor.engine.machine.tickets import PREFIX, QueuePlace, State
from tutor.errors import TutorError

OTHER = """
import sys
from tutor.engine.machine.queue import MachineQueue
turn = MachineQueue()
for line in sys.stdin:
    print(turn.leave() if line == "leave\\n" else turn.ask(urgent=line == "now\\n"), flush=True)
"""
NAMED = job("questions", [], "size")


class Other(subprocess.Popen):
    """Another learner's process, as far as the queue can tell."""

    def __init__(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        super().__init__([sys.executable, "-c", OTHER], **pipes, text=True)

    def tell(self, what):
        print(what, file=self.stdin, flush=True)
        return self.stdout.readline().strip()


@pytest.fixture(autouse=True)
def queue(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("queue")
    monkeypatch.setenv("TEXT_TUTOR_QUEUE", str(folder))
    monkeypatch.setenv("TEXT_TUTOR_TURNS", "1")
    return folder


@pytest.fixture
def other():
    with ExitStack() as stack:

        def start(asks, ahead):
            process = stack.enter_context(Other())
            stack.callback(process.kill)
            assert process.tell(asks) == str(ahead)
            return process

        yield start


@pytest.fixture
def turn():
    yield (mine := MachineQueue())
    mine.leave()


def stage(task):
    return task.progress and task.progress.stage


def test_the_judge_gets_ready_in_its_turn_but_a_check_does_not_wait(other, engine, tmp_path):
    (exercise,) = read_lesson(write_lesson(tmp_path, exercise_block(DOUBLE))).exercises
    holder = other("now", 0)
    with Examiner(engine) as examiner:
        examiner.allow(exercise)
        overtaken = examiner.warm([exercise])
        until(lambda: stage(overtaken) == "Waiting for a turn: 1 ahead")
        assert examiner.check(exercise, exercise.solution).result(60).passed
        assert overtaken.cancelled

        patient = examiner.warm([exercise])
        until(lambda: stage(patient) == "Waiting for a turn: 1 ahead")
        holder.tell("leave")
        patient.result(60)


def test_first_come_first_served_and_background_work_last(other, turn):
    holder, prefetching, first = other("now", 0), other("later", 1), other("now", 1)
    assert turn.ask(urgent=True) == 2
    holder.tell("leave")
    assert (prefetching.tell("later"), turn.ask(urgent=True), first.tell("now")) == ("2", 1, "0")
    first.tell("leave")
    assert (prefetching.tell("later"), turn.ask(urgent=True)) == ("1", 0)


def test_a_turn_covers_a_few_jobs_and_then_passes_on(other, turn, monkeypatch):
    assert turn.ask(urgent=False) == 0
    waiting = other("now", 1)
    assert turn.ask(urgent=False) == 0
    monkeypatch.setattr(turns, "KEEP_SECONDS", 0)
    assert (turn.ask(urgent=True), waiting.tell("now")) == (1, "0")


def test_a_killed_or_stopped_holder_loses_its_turn(other, turn, queue, monkeypatch):
    holder = other("now", 0)
    assert turn.ask(urgent=True) == 1
    holder.kill()
    holder.wait()
    assert turn.ask(urgent=True) == 0
    turn.leave()
    assert not list(queue.iterdir())
    other("now", 0).send_signal(signal.SIGSTOP)
    assert turn.ask(urgent=True) == 1
    monkeypatch.setattr(tickets, "STALE_SECONDS", 0.1)
    until(lambda: turn.ask(urgent=True) == 0)


def test_a_holder_that_never_ends_is_waited_for_only_so_long(other, turn, monkeypatch):
    other("now", 0)
    monkeypatch.setenv("TEXT_TUTOR_WAIT_SECONDS", "0")
    assert turn.ask(urgent=False) == 1
    until(lambda: turn.ask(urgent=True) == 0)


def test_no_other_user_can_take_every_turn():
    many = [QueuePlace(State.RUNNING, 1, user=7, process=number) for number in range(50)]
    assert len(ahead_of(QueuePlace(State.WAITING, 2, user=8, process=99), many, turns=4)) == 3
    # A class may share one account.
    assert len(ahead_of(QueuePlace(State.WAITING, 2, user=7, process=99), many, turns=4)) == 50


def test_one_learner_does_not_wait_for_themselves(other, turn, monkeypatch):
    second_engine = MachineQueue()
    assert (turn.ask(urgent=True), second_engine.ask(urgent=True)) == (0, 0)
    monkeypatch.setenv("TEXT_TUTOR_TURNS", "2")
    other("now", 0)
    second_engine.leave()


def test_rubbish_in_the_folder_or_no_folder_stops_nobody(turn, queue, monkeypatch):
    os.mkfifo(queue / f"{PREFIX}pipe")
    (queue / f"{PREFIX}link").symlink_to(queue / f"{PREFIX}pipe")
    (queue / f"{PREFIX}short").write_text("x")
    (queue / f"{PREFIX}folder").mkdir()
    assert turn.ask(urgent=True) == 0
    monkeypatch.setenv("TEXT_TUTOR_QUEUE", str(queue / "absent"))
    assert MachineQueue().ask(urgent=True) == 0


def test_no_worker_starts_before_its_turn_and_an_idle_one_gives_way(other, empty_cache):
    holder = other("now", 0)
    before = workers()
    with Engine() as engine:
        prefetch = engine.submit(NAMED, background=True)
        until(lambda: stage(prefetch) == "Waiting for a turn: 1 ahead")
        wanted = engine.submit(job("sentences", [], "size"))
        until(lambda: stage(wanted) == "Waiting for a turn: 1 ahead")
        assert not workers(before)
        holder.tell("leave")
        assert prefetch.result().value("size") == 5952
        assert wanted.done
        assert holder.tell("now") == "0"
        # A few texts on a running worker need no turn.
        assert engine.run(job(["aa", "bb"], [], "size")).value("size") == 2
        (idle,) = workers(before)
        other("now", 1)
        until(lambda: idle not in workers(before), seconds=30)


def test_a_waiting_job_can_be_cancelled_or_be_answered_by_the_cache(other, empty_cache, queue):
    other("now", 0)
    with Engine() as engine:
        task = engine.submit(NAMED)
        until(lambda: stage(task))
        task.cancel()
        until(lambda: len(list(queue.iterdir())) == 1)
        task = engine.submit(NAMED)
        until(lambda: stage(task))
        with Engine() as elsewhere, pytest.MonkeyPatch.context() as patch:
            # Only the engine that computes is let past the queue.
            patch.setattr(elsewhere._machine, "ask", lambda urgent: 0)
            elsewhere.run(NAMED)
        assert task.result(60).cached


@pytest.mark.slow
def test_work_done_ahead_gives_way_to_what_is_wanted_now_and_is_done_later(tmp_path, empty_cache):
    plugin, gate = tmp_path / "gated.py", tmp_path / "gate"
    plugin.write_text(
        "import os, time\nfrom tutor import Technique, hookimpl\n"
        f"def gated(text):\n    while not os.path.exists({str(gate)!r}):\n"
        "        time.sleep(0.05)\n    return text\n"
        "@hookimpl\ndef register_techniques():\n    return [Technique(gated, 'text')]\n"
    )
    with Engine([plugin]) as engine:
        ahead = engine.submit(job(["aa bb"], "gated | count", "a.features"), background=True)
        until(lambda: stage(ahead))
        assert engine.submit(NAMED).result(40).value("size") == 5952
        assert not ahead.done
        gate.touch()
        assert ahead.result(40).value("a.features") == 2


@pytest.mark.slow
def test_many_who_ask_at_once_never_hold_more_than_the_turns(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_TURNS", "2")
    program = """
import time
from tutor.engine.machine.queue import MachineQueue
turn = MachineQueue()
for _ in range(40):
    while turn.ask(urgent=True):
        time.sleep(0.001)
    start = time.monotonic()
    time.sleep(0.005)
    print(start, time.monotonic())
    turn.leave()
"""
    command = [sys.executable, "-c", program]
    crowd = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(8)]
    lines = [line for each in crowd for line in each.communicate(timeout=120)[0].splitlines()]
    spans = [tuple(map(float, line.split())) for line in lines]
    assert len(spans) == 320
    assert max(sum(a <= start < b for a, b in spans) for start, _ in spans) == 2


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
def test_a_job_over_the_memory_cap_is_stopped_and_the_next_one_runs(tmp_path, monkeypatch):
    plugin = tmp_path / "hoard.py"
    plugin.write_text(
        "import time\nfrom tutor import Technique, hookimpl\n"
        "def hoard(text):\n    kept = b'x' * 500_000_000\n    time.sleep(50)\n    return text\n"
        "@hookimpl\ndef register_techniques():\n    return [Technique(hoard, 'text')]\n"
    )
    monkeypatch.setenv("TEXT_TUTOR_MEMORY_MB", "400")
    before = workers()
    with Engine([plugin]) as engine:
        with pytest.raises(TutorError, match=r"more memory than the 400 MB.*sample.*memory_mb"):
            engine.run(job(["aa bb"], "hoard | count", "a.features"))
        assert not workers(before)
        assert engine.run(job([str(time.time())], [], "size")).value("size") == 1


@pytest.mark.parametrize(("gigabytes", "cap"), [(2, 1.8), (4, 3.6), (8, 4.5), (64, 32)])
def test_the_default_cap_suits_the_machine(gigabytes, cap, monkeypatch):
    monkeypatch.setattr(turns.memory, "installed", lambda: gigabytes * 10**9)
    assert turns.memory.job_cap() == pytest.approx(cap * 1e9)
