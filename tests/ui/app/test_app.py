"""Keys pressed in the real app, against the real engine."""

import os
from pathlib import Path

import pytest
from rich.cells import cell_len

from support.lessons import EVERY_KIND, write_lesson
from support.play import keys_past, learning, play_in_app, play_in_plain, verdicts
from support.screen import cut_off, flowing, is_in_view
from tutor.course.pages import Asking, Finished, Reveal
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Predicted
from tutor.engine.client.scheduler import Engine


def predictions():
    return [r for r in Journal.open().records() if isinstance(r, Predicted)]


async def test_every_kind_of_question_plays_alike_in_the_app_and_in_plain_mode(engine):
    def look(player):
        if isinstance(player.page, Reveal):
            assert player.page.headline in flowing(player.text)

    in_app = await play_in_app(engine, EVERY_KIND, look=look)
    in_plain, printed = play_in_plain(engine, EVERY_KIND)
    assert len(in_app) == 11
    assert in_app == in_plain
    assert "\x1b" not in printed and "In words: " in printed


async def test_nothing_of_the_result_shows_until_the_prediction_is_saved(engine):
    async with learning(engine) as player:
        assert "core" in player.text
        await player.press("enter", "enter")
        assert isinstance(player.page, Asking)
        session = player.app.screen.session
        session._pager.task(session._block.reveal_job()).result()
        for key in ("enter", "right", "d", "h", "h", "down", "2"):
            await player.press(key)
            assert not any(sign in player.text for sign in ("It is", "█", "merged", "<-"))
        assert "Hint 2" in player.text and not predictions()
        await player.press("3")
        assert "Right. It is FEWER." in player.text and "█" in player.text
        assert [(p.answer, p.confidence, p.hints) for p in predictions()] == [
            ("fewer", "certain", 2)
        ]


@pytest.mark.slow
async def test_reopening_resumes_at_the_reveal_which_can_be_recomputed(engine):
    async with learning(engine) as player:
        await player.press("enter", "enter", "2", "escape", "1", "enter")
    async with learning(engine) as player:
        assert "You said MORE. It is FEWER." in player.text and "from the cache" in player.text
        await player.press("2", "x", "r")
        assert "You said MORE." in player.text and "computed in" in player.text
        await player.press("d")
        assert "purr" in player.text
        await player.press("escape", "escape")
        assert "1 of 2" in player.text
    assert len(predictions()) == 1


async def test_letters_are_text_in_a_field_and_keys_after_tab(engine):
    async with learning(engine, "71", at="word") as player:
        await player.type("hsq")
        assert "› hsq" in player.text and "Hint" not in player.text
        await player.press("tab", "h", "ctrl+u")
        assert "Only its case" in player.text
        await player.paste("back\n")
        await player.press("enter", "enter")
        assert verdicts("")[0][2:] == ("back", "right")


async def test_a_malformed_answer_costs_nothing(engine):
    async with learning(engine, EVERY_KIND, at="df") as player:
        await player.press("x", "enter")
        assert isinstance(player.page, Asking) and not predictions()
        await player.press("backspace", "3", "enter", "1")
        assert player.page.mark == "right"


async def test_a_skip_is_confirmed_and_recorded_as_one(engine):
    async with learning(engine, "71", at="toy") as player:
        await player.type("same")
        await player.press("escape")
        assert not predictions()
        await player.press("s", "enter")
        assert verdicts("")[0][3] == "skipped"


async def test_the_mouse_plays_a_question(engine):
    async with learning(engine) as player:
        for words in ("71  Pets", "next", "Fewer", "fairly sure"):
            await player.click(words)
        assert [(p.answer, p.confidence) for p in predictions()] == [("fewer", "fairly_sure")]
        await player.click("back")
        assert "two spellings" in player.text
        await player.press("escape")
        await player.click("Go on with")
        assert "Each gets a column" in player.text


async def test_the_reason_stays_in_view_and_the_evidence_grows_with_the_window(engine):
    async with learning(engine, "72") as player:
        await player.press("a", "enter")
        assert "Which scores higher?" in player.text and "█" in player.text
        assert is_in_view(player.app, "#verdict") and is_in_view(player.app, "#why")
        assert "more figure" in player.text and "enter next" in player.text
        await player.pilot.resize_terminal(140, 90)
        await player.until(lambda: "Outline" in player.text and "more figure" not in player.text)


async def test_a_small_window_scrolls_or_says_what_it_needs(engine):
    async with learning(engine, "71", at="toy", size=(44, 12)) as player:
        assert "Fewer" in player.text and is_in_view(player.app, "#answer")
        await player.pilot.resize_terminal(30, 6)
        await player.until(lambda: "80x24" in player.text)


async def test_inspections_and_trials_return_to_their_question(engine):
    async with learning(engine, EVERY_KIND, at="fault") as player:
        await player.press("x")
        assert "█" in player.text
        await player.press("escape", "1", "enter", "right", "ctrl+u")
        await player.type("lowercas | count")
        await player.press("enter")
        assert "Did you mean 'lowercase'?" in player.text
        await player.press("home", *["right"] * 8, "e", "enter")
        assert "best  lowercase | count" in player.text
        await player.press("tab", "l")
        assert "Techniques" in player.text


async def test_help_and_the_glossary_are_one_key_away(engine):
    async with learning(engine, "71") as player:
        await player.press("?")
        assert "look up a term" in player.text
        await player.press("escape", "g")
        assert "On this page" in player.text and "capitals and all" in player.text
        await player.type("zzzz")
        assert "No term matches" in player.text


@pytest.mark.slow
async def test_the_end_of_a_lesson_leads_to_the_next(engine):
    await play_in_app(engine, "71", profile="")
    async with learning(engine, "71") as player:
        await player.press("enter")
        assert "Which scores higher?" in player.text
        await player.press("escape")
        assert "1 of 2 lessons done" in player.text


@pytest.mark.slow
async def test_the_home_screen_shows_a_lesson_that_was_reached_through_the_plugins(engine):
    async with learning(engine) as player:
        await player.press("b", *"lowercase", "enter", "enter")
        for _ in ("the plugin's lesson", "the first of the course"):
            while not isinstance(player.page, Finished):
                await player.press(*keys_past(player.page))
            await player.press("enter")
        await player.press("escape", "escape", "escape")
        assert "1 of 2 lessons done" in player.text


async def test_users_text_stays_text(engine, tmp_path):
    path = write_lesson(
        tmp_path,
        '```show\nid = "s"\ntexts = ["[/] [@click=app.quit]<NUM> \\u001b[2J"]\na = "count"\n'
        'text = "<NUM> [bold]x[/]"\nshow = ["preview"]\n```\n',
    )
    async with learning(engine, path) as player:
        assert r"[/] [@click=app.quit]<NUM> \x1b[2J" in player.text
        assert "<NUM> [bold]x[/]" in player.text
        await player.click("@click")
        assert player.app.is_running


NASTY = "[/] [@click=app.quit]x[/] <NUM> 猫猫 e\u0301 👩\u200d🔬 ❤\ufe0f"


@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
async def test_any_text_stays_text_and_lines_up_in_every_widget(
    engine, tmp_path, monkeypatch, size
):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "playlist.txt").write_text("1-odd")
    (tmp_path / "lessons" / "1-odd.md").write_text(
        f"+++\nformat = 1\ntitle = '{NASTY}'\nchapter = '{NASTY}'\nsummary = '{NASTY}'\n+++\n"
        f"```predict\nid = 'q'\nask = 'features'\ntexts = ['{NASTY}', 'Aa aa']\n"
        f"question = '{NASTY}'\nexplain.fewer = 'Why.'\n"
        f"a = {{ pipeline = 'count', label = '{NASTY}' }}\nb = 'lowercase | count'\n```\n",
        encoding="utf-8",
    )
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(tmp_path))
    async with learning(engine, size=size) as player:
        for keys in ("", "enter", "1 1 d", "escape right", "c", "escape escape x", "n p 4", "g"):
            await player.press(*keys.split())
            await player.paste(NASTY)
            # A narrow list has room only for the start of a title.
            words = NASTY[:31] if keys == "n p 4" else NASTY
            assert words in player.text and not cut_off(player.app), player.text
            rows = player.app.screen._compositor.render_strips()
            assert {cell_len(row.text) for row in rows} == {size[0]}, player.text


async def test_a_file_is_reloaded_when_it_is_saved(engine, tmp_path):
    path = write_lesson(tmp_path, "First draft.")
    async with learning(engine, path, watch=True) as player:
        write_lesson(tmp_path, "```predict\nid = 3\n```")
        await player.until(lambda: "! " in player.text)
        assert "First draft." in player.text
        write_lesson(tmp_path, "Second draft.")
        await player.until(lambda: "Second draft." in player.text)
        assert "! " not in player.text


async def test_a_failure_to_save_is_reported_at_once_and_the_lesson_goes_on(engine):
    (Path(os.environ["XDG_DATA_HOME"]) / "text-tutor").write_text("in the way")
    async with learning(engine, "71", at="toy") as player:
        await player.press("2", "enter")
        assert "not being saved" in player.text and "It is FEWER" in player.text


@pytest.mark.slow
async def test_keys_answer_during_a_run_which_can_be_cancelled_and_retried(gated):
    with Engine(plugins=[gated.plugin]) as engine:
        async with learning(engine, gated.lesson) as player:
            await player.press("2", "enter", wait=False)
            assert "You said FEWER" in player.text and "esc cancel" in player.text
            await player.press("?", wait=False)
            assert "stop the computation" in player.text
            await player.press("escape", "escape", wait=False)
            assert "Stopped." in player.text
            gated.gate.write_text("crash")
            await player.press("enter")
            assert "did not finish" in player.text and "enter retry" in player.text
            gated.gate.write_text("hang")
            await player.press("enter", "?", wait=False)
            gated.gate.write_text("open")
            lesson = player.app.screen_stack[-2]
            await player.until(lambda: isinstance(lesson.page, Reveal))
            await player.press("escape")
            assert "enter next" in player.text
            assert "Right. It is FEWER." in player.text


async def test_a_wide_window_names_the_questions_reached_and_keeps_the_results_in_view(engine):
    async with learning(engine, "71", size=(140, 45)) as player:
        assert "2 questions to come" in player.text and "After lowercasing" not in player.text
        await player.press("right", "1", "3", "right")
        outline = " ".join(" ".join(line[3:31] for line in player.text.split("\n")).split())
        assert "After lowercasing, will there be more" in outline and "a surprise" in outline
        assert "What does Back become?" in outline
        assert "You said MORE. It is FEWER." in player.text and not player.app.screen.has_more


async def test_a_right_score_is_said_once_with_its_margin(engine):
    async with learning(engine, "72") as player:
        await player.press("1", "2")
        gap = next(each.gap for each in player.page.figures if hasattr(each, "gap"))
        assert f"Right. It is A (every word), by {-gap:.3f}." in player.text


async def test_the_mark_that_starts_a_word_is_kept_on_the_linux_console(engine, monkeypatch):
    monkeypatch.setenv("TERM", "linux")
    async with learning(engine, "71") as player:
        await player.press("g")
        await player.paste("▁cat")
        assert "▁cat" in player.text
