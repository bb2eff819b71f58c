"""The keys that docs/lab.md lists, pressed in the real app."""

import json

import psutil
import pytest
from msgspec.structs import replace

from support.lab import open_lab, reviews, write_csv
from support.lab_app import answered, in_lab, see, words_of
from tutor.engine.model.records import Arm
from tutor.ui.app.lab.screen import LabScreen

TO_B = ["down", "down", "down"]


@pytest.mark.slow
async def test_the_keys_of_the_pipeline_editor(engine, lab):
    async with in_lab(engine, lab) as player:
        await player.press(*TO_B, "enter")
        for keys, pipeline in [
            (["a", *"strip_h", "enter"], "lowercase | strip_html | count"),
            (["["], "strip_html | lowercase | count"),
            (["]"], "lowercase | strip_html | count"),
            (["x"], "lowercase | count"),
            (["u"], "lowercase | strip_html | count"),
            (["down", "enter", *"min", "enter", "2", "enter"], "count(min_df=2)"),
            (["enter", *"min", "enter", "ctrl+u", "enter"], "strip_html | count"),
            (["w", *"tfidf", "enter"], "strip_html | count + tfidf"),
            (["t", "ctrl+u", *"tfi", "tab", *"(sub", "tab", *"True)", "enter"], "f=True)"),
        ]:
            await player.press(*keys)
            assert lab.experiment.arms[1].pipeline.endswith(pipeline), player.text
        await player.press("up", "x")
        await see(player, "A pipeline needs a vectorizer")
        await player.press("escape", "x")
        assert len(lab.experiment.arms) == 1
        await see(player, "B none")


@pytest.mark.slow
async def test_the_keys_of_the_bench_open_what_they_say(engine, lab):
    async with in_lab(engine, lab) as player:
        for keys, words in [
            (["s"], "A sweep repeats"),
            (["s", *"seed", "enter", "enter", "r"], "seed"),
            (["a", "down", "enter"], "Ablation"),
            (["o", "enter", "r"], "the labels given to each class"),
            (["o", "enter", "r", "t", *"tasty"], "(the first split's training part)"),
            (["c"], "import"),
            (["e"], "results.csv"),
            (["w"], "my-lesson.md"),
            (["?"], "leave out each step"),
            (["h", "enter"], "Lab: ask your own question"),
        ]:
            await player.press(*keys)
            await see(player, words)
            while not isinstance(player.app.screen, LabScreen):
                await player.press("escape")
        await player.click("sweep")
        await see(player, "A sweep repeats")


async def test_trying_a_sentence_follows_the_keys_and_takes_a_paste(engine, lab):
    async with in_lab(engine, lab) as player:
        await player.press("t")
        await player.type("LOVED it")
        await see(player, "(LOVED) (it) loved (it)")
        await see(player, "naive_bayes, trained on all 40 documents of food.csv")
        assert "Says good" in words_of(player) and "0 of 30 columns used" in words_of(player)
        await player.press("enter")
        await player.paste("awful\nq bland")
        await see(player, "awful bland awful bland")
        assert words_of(player).count("Says bad") == 2
        await player.press("down")
        await see(player, "the dish n")


@pytest.mark.slow
async def test_a_model_without_weights_says_so_and_an_arm_that_fails_leaves_the_other(engine, lab):
    lab.set("a", "count | forest(n_estimators=5)")
    lab.set("b", "count(min_df=99)")
    async with in_lab(engine, lab, (140, 45)) as player:
        await player.press("t")
        await see(player, "This model has no weights.")
        await see(player, "min_df")
        assert words_of(player).count("Says") == 1


@pytest.mark.slow
async def test_enter_before_a_search_has_answered_opens_what_that_search_finds(engine, lab):
    before = psutil.Process().children()
    async with in_lab(engine, lab) as player:
        await player.press("b")
        await see(player, "40 of 40 documents")
        # The lab's workers are paused, so the rows on the screen are surely the old ones.
        workers = [each for each in psutil.Process().children() if each not in before]
        for worker in workers:
            worker.suspend()
        try:
            await player.type("n17")
            assert "40 of 40 documents" in words_of(player)
            await player.press("down", "enter", wait=False)
            assert "Searching" in player.text
        finally:
            for worker in workers:
                worker.resume()
        await see(player, "Document 36: bad")


@pytest.mark.slow
async def test_the_keys_of_the_browser(engine, lab):
    async with in_lab(engine, lab, (120, 24)) as player:
        for keys, words in [
            (["b", "pagedown"], "Page 2 of 3"),
            (["pageup", *"label:bad"], "20 of 40 documents"),
            (["ctrl+u", "tab"], "30 of 30 features, commonest first"),
            ([], "B 30 of 30 features"),
            (["ctrl+o"], "rarest first"),
            (["ctrl+o", "enter"], "Documents with: Hated"),
            (["escape", "shift+tab"], "40 of 40 documents"),
        ]:
            await player.press(*keys)
            await see(player, words)
        await answered(player)
        await player.click("dish n1")
        await see(player, "Document 3: good")


@pytest.mark.slow
async def test_the_preview_joins_a_column_to_the_text(engine, tmp_path):
    rows = [(text, f"Title {n}", label) for n, (text, label) in enumerate(reviews())]
    write_csv(tmp_path / "food.csv", rows, ("text", "title", "label"))
    lab = open_lab(engine, "questions")
    async with in_lab(engine, lab) as player:
        await player.press("enter", "enter", "a")
        await see(player, "Which column should be joined")
        await player.press("enter", "enter")
        assert lab.experiment.data.text_column == "text,title"
        await see(player, "Title")


@pytest.mark.slow
async def test_the_preview_chooses_a_table_and_other_columns(engine, tmp_path):
    records = [{"text": text, "label": label} for text, label in reviews()]
    (tmp_path / "food.json").write_text(json.dumps({"first": records, "second": records[:12]}))
    lab = open_lab(engine, "questions")
    async with in_lab(engine, lab) as player:
        await player.press("enter", "enter")
        await see(player, "Which part of the file")
        await player.press("enter")
        await see(player, "40 rows")
        await player.press("s", "down", "enter")
        await see(player, "12 rows")
        await player.press("l", "end", "enter")
        await see(player, "With no labels")
        await player.press("enter")
        assert (lab.experiment.data.table, lab.experiment.data.label_column) == ("second", "none")


@pytest.mark.slow
async def test_the_preview_takes_an_encoding(engine, tmp_path):
    lines = ["text,label", *(f"{text} žluťoučký,{label}" for text, label in reviews())]
    (tmp_path / "food.csv").write_bytes("\n".join(lines).encode("cp1250"))
    lab = open_lab(engine, "questions")
    async with in_lab(engine, lab) as player:
        await player.press("enter", "enter")
        assert "food.csv" in player.text and "žluťoučký" not in player.text
        await player.press("e", *"cp1250", "enter")
        await see(player, "žluťoučký")
        await player.press("enter")
        assert lab.experiment.data.encoding == "cp1250"


async def test_a_paste_replaces_an_offer_and_presses_no_key(engine, lab):
    async with in_lab(engine, lab) as player:
        await player.paste("rq")
        assert isinstance(player.app.screen, LabScreen)
        await player.press("up", "enter")
        await player.paste("one\ntwo [b]three")
        await player.press("enter")
        assert lab.sentence == "one two [b]three"


async def test_a_long_sentence_scrolls_in_its_field_and_tab_brings_a_third_pipeline(engine, lab):
    lab.experiment = replace(lab.experiment, arms=(*lab.experiment.arms, Arm("tfidf", "third")))
    async with in_lab(engine, lab) as player:
        await player.press("t")
        await player.paste("so " * 40)
        await player.press(*" end", "tab")
        await see(player, "C third")
        assert "so end" in player.text.split("\n")[3]
