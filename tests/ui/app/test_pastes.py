"""Pastes and Caps Lock, on a real pseudo-terminal."""

import pytest

from support.lessons import EVERY_KIND
from support.play import learning, plain_script, verdicts
from support.terminal import Terminal

START, END, CTRL_C = b"\x1b[200~", b"\x1b[201~", b"\x03"
# Read as keys, each of these would leave the prompt and then quit.
PROSE = b"A quiet film, quite quaint.\r" * 3600
CODES = [
    b"\x1b[31m",
    b"\x1b[A",
    b"\x1b]0;title\x07",
    b"\x1b\x1b",
    END,
    CTRL_C,
    b"\x1b[" + b"9" * 40 + b"q",
]


@pytest.fixture
def prompt():
    """The lab, asking for a sentence."""
    with Terminal("lab", "count", "--data", "questions") as terminal:
        terminal.expect("Sentence")
        terminal.send(b"\x1b[A\r")
        terminal.expect("Type any text", timeout=30)
        yield terminal


def paste(terminal, data, size=4096):
    """Sends it in pieces, and reads meanwhile, as a terminal does."""
    for start in range(0, len(data), size):
        terminal.send(data[start : start + size])
        terminal.read(0)


@pytest.mark.parametrize("size", [4096, 64])
def test_a_huge_paste_without_markers_is_text_and_ctrl_c_still_works(prompt, size):
    paste(prompt, PROSE.replace(b"\r", b" ") if size < 256 else PROSE, size)
    prompt.expect("The paste was cut", timeout=30)
    paste(prompt, "日本語のテキスト ".encode() * 4000 + CTRL_C)
    prompt.expect("\x1b[?1049l", timeout=30)
    assert prompt.process.wait(30) == 0


def test_escape_codes_in_a_paste_press_no_keys(prompt):
    for number, code in enumerate(CODES):
        prompt.send(b"\x15" + START + b"zebra" + code + b"\rqq%d" % number + END)
        prompt.expect(f"zebra qq{number}", timeout=30)
    prompt.send(b"\x15\x1b[1;31mred\x1b[0m\rquit")
    prompt.expect("red quit", timeout=30)
    # A slow line may part a paste anywhere, and may lose its end.
    prompt.send(b"\x15" + START + b"slow\x1b")
    prompt.read(0.4)
    prompt.send(b"[0m\rquay" + END)
    prompt.expect("slow quay", timeout=30)
    prompt.send(START + b"never ends" + CTRL_C)
    prompt.expect("\x1b[?1049l", timeout=30)


def test_a_paste_answers_no_question():
    with Terminal("learn", "71-pets") as terminal:
        terminal.expect("column")
        terminal.send(b"\r")
        terminal.expect("Fewer")
        paste(terminal, START + b"\x1b[0m13q" + END + b"13\r" * 30_000)
        terminal.read(1)
        terminal.send(b"23")
        terminal.expect("It is FEWER", timeout=30)


def test_caps_lock_leaves_the_keys_working_and_typed_capitals_alone():
    with Terminal() as terminal:
        terminal.expect("Scores")
        terminal.send(b"J")
        terminal.expect("Whether", timeout=30)
        terminal.send(b"GNASA")
        terminal.expect("NASA", timeout=30)
        terminal.send(b"\rQ")
        terminal.expect("\x1b[?1049l", timeout=30)


async def test_caps_lock_in_a_question(engine):
    async with learning(engine, EVERY_KIND, at="toy") as player:
        await player.press("H")
        assert len(player.page.hints) == 1


def test_caps_lock_in_plain_mode(cli, engine):
    lines = "AGAIN 71\n" + plain_script(engine, "71").upper() + "PROGRESS\nLAB\nSHOW\nBACK\nQUIT\n"
    printed = cli("learn", "--plain", stdin=lines).stdout
    assert "Finished:" in printed and "Unknown" not in printed
    assert verdicts("")
