"""Writing an exercise in the app."""

import random
import re
import signal

import pytest

from support.play import learning
from support.screen import cut_off, flowing, is_in_view, keys_cut_off
from support.terminal import PALETTE, Terminal, style_codes
from support.writing import ADVICE, CAPITALS, RIGHT, check, install_writing, practice
from tutor.course.pages import Asking
from tutor.course.progress.journal import Journal
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Arm, Data, Experiment, Job
from tutor.ui.app.widgets.editor import CodeEditor


@pytest.fixture(autouse=True)
def _course(_small_course, tmp_path, monkeypatch):
    install_writing(tmp_path / "site", monkeypatch)


def draft():
    return practice(Journal.open()).draft()


async def test_typing_fills_the_blank_indents_and_is_saved_at_each_key(engine):
    async with learning(engine, "91", at="words") as player:
        await player.press("enter", "q")
        assert draft().endswith('+", q)\n')
        await player.press("f7", *"if a:", "enter", *"for b in c:  # d", "enter", *"break")
        await player.press("enter", "x", "enter", "backspace", "y", "home", "tab")
        assert draft() == "if a:\n    for b in c:  # d\n        break\n    x\n    y"
        await player.press("f7", "tab", "shift+tab", "shift+tab")
        assert draft() == "if a:\nfor b in c:  # d\n    break\nx\ny"
        await player.press("ctrl+f")
        assert "Write words" not in player.text
        await player.press("escape", "x")
        assert "Write words" in player.text
        assert "___" in draft()
        await player.press("ctrl+z")
        assert draft().startswith("if a:")


async def test_an_editor_that_was_just_removed_can_still_be_drawn(engine):
    async with learning(engine, "91", at="words") as player:
        editor = player.app.screen.query_one(CodeEditor)
        crop = editor.size.region
        await player.press("escape", "s")
        await player.until(lambda: not editor.is_attached)
        assert [strip.text for strip in editor.render_lines(crop)] == [
            " " * crop.width
        ] * crop.height


async def test_a_paste_keeps_its_lines_and_code_stays_text(engine):
    async with learning(engine, "91", at="words") as player:
        await player.press("enter", "f7")
        await player.paste("if a:\r\n\tb = '[bold]猫[/]'\r")
        assert draft() == "if a:\n    b = '[bold]猫[/]'\n" and "[bold]猫[/]" in player.text
        await player.paste("x" * 60_000)
        assert "Nothing was pasted" in player.text and "x" not in draft()
        practice(Journal.open()).save_draft("a = '\x1b[2J'\n")
        await player.until(lambda: "a = '?[2J'" in player.text)
        assert draft() == "a = '\x1b[2J'\n"


@pytest.mark.slow
async def test_keys_that_turn_pages_write_nothing_and_the_home_screen_offers_what_is_left(engine):
    async with learning(engine, "91") as player:
        await player.press("right", "right", "left", "n", "2", "enter", "2", "right")
        assert "You passed 0 of 1 exercise" in flowing(player.text) and draft() is None
        await player.press("escape")
        assert "done, 1 to code" in player.text and not keys_cut_off(player.app), player.text
        await player.press("c")
        assert "Recap: Writing code" in player.text
        await player.press("escape", "e", "h", "s", "n")
        assert "Hint 1" in player.text and "text.lower()" not in player.text
        await player.press("s", "y")
        assert "text.lower()" in player.text


async def test_task_code_and_result_are_in_view_from_an_error_to_a_pass(engine):
    async with learning(engine, "91", at="words") as player:
        await player.press("enter", "up", "home")
        for number in (1, 2):
            await check(player)
            assert f"Result {number}" in player.text
        await player.press("t")
        assert draft().endswith('+", t)\n'), "a blank that the check found is selected"
        for code, words in [
            (RIGHT.replace("lower", "lowr"), "4! "),
            ("print('[red]\\x1b[2J')\n" + CAPITALS, ADVICE),
            (RIGHT, "Compare it with this solution"),
        ]:
            await player.press("f7")
            await player.paste(code)
            await check(player)
            assert words in player.text and "\x1b" not in player.text
            assert is_in_view(player.app, "#code") and is_in_view(player.app, "#result")
            assert ("Write words(text)" in player.text) == (code != RIGHT)
            assert not cut_off(player.app) and not keys_cut_off(player.app), player.text
        await player.press("right")
        assert isinstance(player.page, Asking)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(40, 10), (140, 45)])
async def test_no_run_of_keys_breaks_the_page_or_parts_it_from_its_draft(engine, size):
    keys = "enter escape tab shift+tab backspace delete up down pagedown home ctrl+r ctrl+g ctrl+f"
    keys += " ctrl+y ctrl+x ctrl+v ctrl+k shift+up f7 f1 : ( 猫 d h w x s y"
    chance = random.Random(size[0])
    async with learning(engine, "91", at="words", size=size) as player:
        lesson = player.app.screen
        for key in chance.choices(keys.split(), k=150):
            editors = lesson.query("CodeEditor")
            if not editors:
                await player.press("left")
            elif key != "escape" or player.app.screen is not lesson or editors.first().has_focus:
                await player.press(key)
                assert draft() in (None, editors.first().text)
        assert draft() is not None


@pytest.mark.slow
async def test_an_endless_loop_can_be_stopped_and_typing_goes_on_meanwhile(engine):
    practice(Journal.open()).save_draft("while True:\n    pass")
    async with learning(engine, "91", at="words") as player:
        await player.press("enter", "ctrl+r", "y", "#", "escape")
        assert "Stopped." in player.text and draft().endswith("pass#")


@pytest.mark.slow
async def test_the_payoff_keeps_a_step_that_works_at_once_and_then_goes_on():
    practice(Journal.open()).save_draft(RIGHT)
    with Engine() as engine:
        async with learning(engine, "91", at="words") as player:
            await check(player)
            await player.press("enter", "3", "2")
            assert "Both found the same 3 words" in player.text
            await player.press("k")
            assert "step my_words" in flowing(player.text)
            kept = Experiment(Data(texts=("A b Cd ef",)), (Arm("my_words | count"),))
            assert engine.run(Job(kept, ("a.features",))).value("a.features") == 2
            await player.press("enter")
            assert "How many documents" in player.text


@pytest.mark.slow
def test_on_a_terminal_keys_are_light_and_a_kill_loses_nothing():
    with Terminal("learn", "91") as terminal:
        terminal.expect("tokenizer")
        terminal.send(b"\r\rtext.lo")
        terminal.expect("lo")
        terminal.read()
        for key in b"wer()":
            terminal.send(bytes([key]))
            assert len(terminal.expect("findall") + terminal.read(0.1)) < 300
        assert terminal.read(1.2) == b""
        terminal.send(b"\r\rdef f():\r    return 1\r")
        terminal.expect("return")
        terminal.read()
        terminal.send(b"\x1bh")
        terminal.expect("Hint 1")
        terminal.process.send_signal(signal.SIGKILL)
        sent = terminal.received
    assert "text.lower()\n\ndef f():\n    return 1\n" in draft()
    assert style_codes(sent) <= PALETTE


@pytest.mark.slow
def test_the_learners_own_editor_opens_and_its_code_is_checked(tmp_path):
    (tmp_path / "answer.py").write_text(RIGHT)
    setting = {"VISUAL": f"cp {tmp_path / 'answer.py'}", "NO_COLOR": "1", "LC_ALL": "C"}
    with Terminal("learn", "91", "--at", "words", **setting) as terminal:
        terminal.expect("Your code")
        for keys, words in [(b"e", "May this code run?"), (b"y", "Passed"), (b"n", "How many")]:
            terminal.send(keys)
            terminal.expect(words)
    assert draft() == RIGHT and terminal.received.isascii()
    assert not re.search(rb"\x1b\[(\d+;)*[349][0-8][;m]", terminal.received)


@pytest.mark.slow
async def test_the_page_is_always_fitted_to_its_window(engine):
    """Whether Textual sends a page its first size is a race, so this opens it many times."""
    for _ in range(10):
        async with learning(engine, "91", at="words") as player:
            assert "press enter to write" in player.text
