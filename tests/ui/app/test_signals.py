"""However the tutor is ended in mid-computation, no process stays and no answer is lost."""

import signal

import psutil
import pytest

from support.processes import living, until
from support.terminal import Terminal
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Predicted
from tutor.engine.machine.tickets import others

pytestmark = pytest.mark.slow
SIGNALS = [signal.SIGHUP, signal.SIGTERM, signal.SIGKILL]


def end(terminal, number, processes):
    """Sends the signal once that many processes are at work."""
    tutor = psutil.Process(terminal.process.pid)
    until(lambda: others() and len(tutor.children(recursive=True)) >= processes)
    family = [tutor, *tutor.children(recursive=True)]
    tutor.send_signal(number)

    def are_gone():
        terminal.read(0)  # A full terminal would block the tutor's last writes.
        # A process looks dead a moment before its last thread lets go of its place in the queue.
        return not living(family) and not others()

    until(are_gone, seconds=2)


@pytest.mark.parametrize("number", SIGNALS)
@pytest.mark.parametrize(
    ("mode", "keys", "waiting"), [((), b"23", "cancel"), (("--plain",), b"2\n3\n", " ...")]
)
def test_a_lesson(gated, number, mode, keys, waiting):
    command = ("learn", gated.lesson, "--plugin", gated.plugin, *mode)
    with Terminal(*command) as terminal:
        terminal.expect("Fewer")
        terminal.send(keys)
        terminal.expect(waiting)
        end(terminal, number, processes=1)
        assert b"Traceback" not in terminal.received
    (saved,) = [each for each in Journal.open().records() if isinstance(each, Predicted)]
    assert (saved.answer, saved.confidence) == ("fewer", "certain")
    gated.gate.write_text("open")
    with Terminal(*command) as terminal:
        terminal.expect("It is FEWER.")


@pytest.mark.parametrize("number", SIGNALS)
@pytest.mark.skipif(psutil.cpu_count() < 2, reason="on one core the worker has no children")
def test_a_command_whose_worker_has_children(number, empty_cache):
    with Terminal("score", "treebank | count", "--data", "imdb") as terminal:
        end(terminal, number, processes=3)
