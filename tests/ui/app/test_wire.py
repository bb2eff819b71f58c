"""What the app sends, and how it ends, on a real pseudo-terminal."""

import re
import signal
import termios

import psutil
import pytest

from support.terminal import Terminal

DOWN, LEAVE_SCREEN, SHOW_CURSOR = b"\x1b[B", b"\x1b[?1049l", b"\x1b[?25h"


def test_it_is_light_on_the_wire_and_never_loads_the_numerical_libraries():
    with Terminal() as terminal:
        terminal.expect("Scores")
        terminal.read()
        for key, words, most in [
            (DOWN, "Whether", 2000), (DOWN, "spellings", 2000), (b"\r", "column", 12000),
            (b"\r", "Fewer", 12000), (DOWN, "More", 2000), (b"2", "How sure", 2000),
            (b"2", "It is FEWER", 12000),
        ]:  # fmt: skip
            terminal.send(key)
            assert len(terminal.expect(words) + terminal.read(0.1)) < most, words
        terminal.read()
        assert terminal.read(1.2) == b""
        assert not re.search(rb"[\[;][34]8;[25];", terminal.received), "only the 16 colours"
        loaded = " ".join(part.path for part in psutil.Process(terminal.process.pid).memory_maps())
        assert "msgspec" in loaded and not re.search("numpy|scipy|sklearn|regex/", loaded)


def test_stray_bytes_do_not_crash_it_and_keys_typed_ahead_arrive_in_order():
    with Terminal() as terminal:
        terminal.expect("Scores")
        terminal.send(b"\xff\xfe\xc3\x00\x13\x11\x1b[<0;;M\x1b[99999999999u\x1b[<999;0;0m")
        terminal.read(0.5)
        terminal.send(b"\r\r23")
        terminal.expect("It is FEWER")
        terminal.send(b"q")
        assert SHOW_CURSOR in terminal.expect(LEAVE_SCREEN.decode()) + terminal.read()
        assert terminal.process.wait(30) == 0


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
def test_a_signal_restores_the_terminal(number):
    with Terminal() as terminal:
        terminal.expect("Scores")
        terminal.process.send_signal(number)
        terminal.expect(LEAVE_SCREEN.decode())
        assert terminal.process.wait(30) == 128 + number
        assert termios.tcgetattr(terminal.far_end) == terminal.modes_before


@pytest.mark.slow
def test_a_vanished_terminal_ends_the_app_and_its_worker_and_loses_nothing(gated):
    with Terminal("learn", gated.lesson, "--plugin", gated.plugin) as terminal:
        terminal.expect("Fewer")
        terminal.send(b"23")
        terminal.expect("cancel")
        terminal.read(1)
        children = psutil.Process(terminal.process.pid).children(recursive=True)
        terminal.hang_up()
        terminal.process.wait(30)
        alive = psutil.wait_procs(children, timeout=5)[1]
        assert children and all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
    gated.gate.write_text("open")
    with Terminal("learn", gated.lesson, "--plugin", gated.plugin) as terminal:
        terminal.expect("You said FEWER. It is FEWER.")


def test_an_unknown_lesson_is_an_error_after_the_screen_is_restored():
    with Terminal("learn", "71-pet5") as terminal:
        before, _, after = terminal.expect("Did you mean").rpartition(b"text-tutor: Unknown")
        assert after and LEAVE_SCREEN in before and b"Traceback" not in before
        assert terminal.process.wait(30) == 2
