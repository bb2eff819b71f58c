"""What the app sends, and how it ends, on a real pseudo-terminal."""

import re
import signal
import termios

import psutil
import pytest

from support.terminal import COLOUR, PALETTE, Terminal, style_codes

DOWN, LEAVE_SCREEN, SHOW_CURSOR = b"\x1b[B", b"\x1b[?1049l", b"\x1b[?25h"
SELECTION, SCREEN = 1000, 8000
"""The most bytes for each, at 80x24."""


def test_it_is_light_on_the_wire_and_never_loads_the_numerical_libraries():
    with Terminal() as terminal:
        terminal.expect("Scores")
        terminal.read()
        for key, words, most in [
            (DOWN, "Whether", SELECTION), (DOWN, "spellings", SELECTION), (b"\r", "column", SCREEN),
            (b"\r", "Fewer", SCREEN), (DOWN, "More", SELECTION), (b"2", "How sure", SCREEN),
            (b"2", "It is FEWER", SCREEN), (b"d", "Details", SCREEN), (b"?", "Keys", SCREEN),
            (b"qg", "Search", SCREEN), (b"z", "z", SCREEN), (b"z", "zz", SELECTION),
        ]:  # fmt: skip
            terminal.send(key)
            assert len(terminal.expect(words) + terminal.read(0.1)) < most, words
        terminal.read()
        assert terminal.read(1.2) == b""
        assert not re.search(rb"[\[;][34]8;[25];", terminal.received), "only the 16 colours"
        loaded = " ".join(part.path for part in psutil.Process(terminal.process.pid).memory_maps())
        assert "msgspec" in loaded and not re.search("numpy|scipy|sklearn|regex/", loaded)


def test_moving_through_the_whole_course_is_light_on_the_wire(monkeypatch):
    monkeypatch.delenv("TEXT_TUTOR_SITE")
    with Terminal() as terminal:
        terminal.expect("Nothing is due")
        terminal.read()
        sizes = []
        for _ in range(15):
            terminal.send(DOWN)
            sizes.append(len(terminal.expect("›") + terminal.read(0.05)))
    assert max(sizes) < SELECTION, sizes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "is_ascii", "is_coloured"),
    [
        ({"TERM": "xterm-256color", "COLORTERM": "truecolor"}, False, True),
        ({"TERM": "linux"}, False, True),
        ({"NO_COLOR": "1"}, False, False),
        ({"LC_ALL": "C"}, True, True),
        ({"TERM": "vt100"}, True, False),
    ],
)
def test_each_terminal_gets_only_what_it_can_show(setting, is_ascii, is_coloured):
    with Terminal(**setting) as terminal:
        terminal.expect("Scores")
        for keys, words in [
            (b"\r\r" + DOWN, "Fewer"), (b"\r3", "It is FEWER"), (b"d", "Details"),
            (b"g", "Search"), (b"\r\x1b[27unx\r1", "capital."), (b"n", "Finished"),
            (b"\x1b[27up", "Summary"), (b"\x1b[27ub", "loaded"),
        ]:  # fmt: skip
            terminal.send(keys)
            terminal.expect(words, timeout=60)
        sent = terminal.received + terminal.read()
    assert sent.isascii() == is_ascii and bool(COLOUR.search(sent)) == is_coloured
    assert b"??" not in sent, "a character that has no stand-in in ASCII"
    codes = style_codes(sent)
    assert codes <= PALETTE
    assert b"7" in codes, "a selection shows without colour"


def test_ctrl_l_paints_everything_again():
    with Terminal() as terminal:
        terminal.expect("Nothing is due")
        terminal.read()
        terminal.send(b"\x0c")
        terminal.expect("lessons done", timeout=30)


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
        terminal.expect("It is FEWER.")


def test_an_unknown_lesson_is_an_error_after_the_screen_is_restored():
    with Terminal("learn", "71-pet5") as terminal:
        before, _, after = terminal.expect("Did you mean").rpartition(b"text-tutor: Unknown")
        assert after and LEAVE_SCREEN in before and b"Traceback" not in before
        assert terminal.process.wait(30) == 2
