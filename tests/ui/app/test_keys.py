"""The keys that docs/learning.md lists, and that no other test presses."""

import pytest
from textual import events

from support.lessons import EVERY_KIND, TOY, predict_block, write_lesson
from support.play import learning, play_in_app, verdicts
from tutor.course.pages import Asking, Reading, Reveal
from tutor.ui.app.widgets.controls import TextField

LONG = "\n\n".join(f"Paragraph {n}." for n in range(40))


@pytest.mark.parametrize(("onward", "back"), [("right", "left"), ("n", "p"), ("space", "p")])
async def test_turning_pages(engine, onward, back):
    async with learning(engine, "71") as player:
        await player.press(onward)
        assert isinstance(player.page, Asking)
        await player.press(back)
        assert isinstance(player.page, Reading)


async def test_a_long_page_scrolls_and_enter_reads_on_before_it_turns(engine, tmp_path):
    async with learning(engine, write_lesson(tmp_path, LONG)) as player:
        for key, top in [
            ("pagedown", 10), ("pageup", 0), ("enter", 10), ("space", 20), ("home", 0),
            ("down", 1), ("up", 0), ("j", 1), ("k", 0),
        ]:  # fmt: skip
            await player.press(key)
            assert player.text.split("Paragraph ")[1].startswith(f"{top}."), key
            assert "enter more" in player.text
        await player.pilot._post_mouse_events([events.MouseScrollDown], offset=(10, 10))
        await player.until(lambda: "Paragraph 0." not in player.text, 10)
        await player.press("end")
        assert "Paragraph 39." in player.text and "enter next" in player.text
        await player.press("enter")
        assert "Finished" in player.text


async def test_the_course_is_chosen_from_by_arrows_and_digits_and_played_afresh(engine):
    await play_in_app(engine, "71", profile="")
    async with learning(engine) as player:
        for keys, chosen in [(["up"], "› 71"), (["down"], "› 72"), (["7", "1"], "› 71")]:
            await player.press(*keys)
            assert chosen in player.text
        await player.press("escape", "a")
        assert "two spellings" in player.text and "○○" in player.text


async def test_a_letter_after_a_number_chooses_a_lesson_and_is_not_a_command(engine, monkeypatch):
    monkeypatch.delenv("TEXT_TUTOR_SITE")
    async with learning(engine) as player:
        for keys, chosen in [("1a", "› 1a  How"), ("1b", "› 1b  Is"), ("2", "›  2  Lowercasing")]:
            await player.press(*keys)
            assert chosen in player.text


async def test_an_arm_is_chosen_by_its_letter(engine):
    async with learning(engine, "72") as player:
        await player.press("b", "1")
        assert (player.page.said, player.page.confidence) == ("B (two words)", "guess")


async def test_an_order_can_be_taken_back_pick_by_pick(engine):
    async with learning(engine, EVERY_KIND, at="rank") as player:
        await player.press("2", "1")
        assert "[2nd]" in player.text
        await player.press("backspace")
        assert "[2nd]" not in player.text and "[1st]" in player.text
        await player.press("2")
        assert "[1st]" not in player.text


async def test_a_challenge_recalls_a_trial_and_can_go_back_to_trying(engine):
    async with learning(engine, EVERY_KIND, at="challenge") as player:
        field = player.app.screen.query_one(TextField)
        first = field.value
        await player.press("enter", "ctrl+u")
        await player.type("lowercase | tfidf")
        await player.press("enter", "up")
        assert field.value == first and "enter settle on it" in player.text
        await player.press("enter")
        assert "in development" in player.text and not field.value
        await player.press("escape", "down")
        assert field.value == "lowercase | tfidf"
        await player.press("enter", "1", "enter", "enter")
        assert player.page.experiment.arms[-1].pipeline == "lowercase | tfidf"


async def test_a_field_edits_as_a_shell_does_and_when_empty_passes_keys_on(engine):
    async with learning(engine, "71", at="word") as player:
        await player.press("?")
        assert "Keys on this page" in player.text
        await player.press("escape")
        await player.type("stem | count")
        await player.press("ctrl+w", *"tfidf?", "home", "delete", "S", "end", "left", "backspace")
        assert "Stem | tfid?" in player.text
        await player.press("ctrl+a", "ctrl+k", "left")
        assert player.page.id == "toy"


@pytest.mark.slow
async def test_a_reveal_leads_to_its_code_its_model_and_the_lab(engine):
    async with learning(engine, "72", size=(140, 45)) as player:
        await player.press("a", "enter")
        await player.until(lambda: "b = CountVectorizer(max_features=2)" in player.text, 60)
        [row] = [row for row in player.text.split("\n") if "a = CountVectorizer()" in row]
        assert "b = " in row and player.text.count("model = MultinomialNB(") == 2
        lesson = player.app.screen
        for key, words in [("c", "cross_val_score"), ("t", "sentence"), ("l", "max_features=2")]:
            await player.press(key)
            assert player.app.screen is not lesson
            await player.until(lambda words=words: words in player.text, 60)
            await player.press("escape")
            assert player.app.screen is lesson and isinstance(player.page, Reveal)
    assert len(verdicts("")) == 1


async def test_text_that_is_dragged_over_is_copied(engine):
    async with learning(engine, "71") as player:
        y, row = next(each for each in enumerate(player.text.split("\n")) if "Each" in each[1])
        await player.pilot.mouse_down(offset=(row.index("Each"), y))
        await player.pilot.hover(offset=(row.index(" a column"), y))
        await player.pilot.mouse_up(offset=(row.index(" a column"), y))
        await player.rest()
        assert player.app.clipboard.strip() == "Each gets"


async def test_the_outline_holds_a_heading_back_until_the_question_before_it_is_answered(
    engine, tmp_path
):
    body = f"# Capitals\n\nRead.\n\n{predict_block(TOY)}\n\n## They merged\n\nSo they did."
    async with learning(engine, write_lesson(tmp_path, body), size=(140, 45)) as player:
        await player.press("enter")
        assert "Capitals" in player.text and "○ More or fewer?" in player.text
        assert "They merged" not in player.text
        await player.press("2", "2")
        assert "They merged" in player.text and "● More or fewer?" in player.text
