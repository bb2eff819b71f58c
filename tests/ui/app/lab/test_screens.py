"""The lab by keys, in the real app and in plain mode."""

import csv
import json
import random

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from support.lab import open_lab, reviews, write_csv
from support.lab_app import in_lab, see, words_of
from support.lessons import EVERY_KIND
from support.play import keys_past, learning
from support.programs import run_program
from support.stars import star_file
from tutor.authoring.check import LessonChecker
from tutor.course.pages import Finished, Reveal
from tutor.course.progress.journal import Journal
from tutor.data.library.kept import kept
from tutor.engine.model.records import Data
from tutor.settings import data_dir
from tutor.ui.app.lab.screen import LabScreen

HOSTILE = "=1+1 [/] [@click=app.quit] \x1b[2J \"q' *x* $a {b}"
SHOWN = "[@click=app.quit]"


async def test_from_a_spreadsheet_in_doubt_to_a_comparison_and_a_script(engine, tmp_path):
    rows = [(text, label, "ab"[n % 3 == 0]) for n, (text, label) in enumerate(reviews())]
    write_csv(tmp_path / "food.csv", rows, ("words", "mood", "shop"))
    lab = open_lab(engine, "questions", "count", "count")
    async with in_lab(engine, lab) as player:
        await player.press("enter", "enter")
        await see(player, "Which column holds the labels?")
        await player.press("enter")
        await see(player, "text from 'words', labels from 'mood'")
        await player.press("n", "enter")
        await see(player, "Kept as 'food'")
        assert "food" in kept() and lab.experiment.data == Data("food")
        await player.press("down", "down", "down", "enter", "a", *"stem", "enter")
        await player.press("enter", "enter", *"snow", "tab", "enter")
        await player.press("t", "home", *"lowercse | ")
        await see(player, "Did you mean 'lowercase'?")
        await player.press("escape", "a", *"stopw", "enter", "[", "escape")
        assert lab.experiment.arms[1].pipeline == 'stopwords | stem(algorithm="snowball") | count'
        await see(player, "B stem love great dish n11")
        await player.press("down", "enter", *"svm(C=1", "enter", ")", "enter")
        assert lab.experiment.model == "svm(C=1)"
        await player.press("r", "2", "3")
        await see(player, "Right. It is FEWER.")
        await player.press("enter", "r")
        await see(player, "It is TOO CLOSE TO CALL")
        await player.press("c")
        await see(player, "It is given texts and labels")
        await player.press("y")
        assert "SnowballStemmer" in player.app.clipboard and "open(" not in player.app.clipboard
        await player.press("p")
        await see(player, "Full program")
        await player.press("y", "escape", "s", "enter")
        await see(player, "Saved experiment.py")
        assert "SnowballStemmer" in player.app.clipboard and "open(" in player.app.clipboard
        (tmp_path / "experiment.py").write_text("mine")
        await player.press("s", "enter")
        await see(player, "Replace it?")
        assert (tmp_path / "experiment.py").read_text() == "mine"
        await player.press("y")
        await see(player, "Saved experiment.py")
        await player.press("escape", "escape", "h")
        await see(player, "Right. It is FEWER.")
        await player.press("r")
        await see(player, "question 1 of 2")
    assert "B: accuracy 1.000" in run_program(tmp_path / "experiment.py").stdout


@pytest.mark.slow
async def test_the_lab_and_the_code_open_from_a_reveal_and_return_to_it(engine):
    async with learning(engine, EVERY_KIND) as player:
        while not isinstance(page := player.page, Finished):
            if isinstance(page, Reveal) and page.experiment:
                await player.press("c")
                await see(player, "y copy")
                await player.press("escape")
                if page.id == player.app.screen.session.question_ids[0]:
                    await player.press("l")
                    await see(player, page.experiment.arms[1].pipeline)
                    await player.press("escape")
                assert player.page is page
            await player.press(*keys_past(page))


@pytest.mark.slow
async def test_users_text_stays_text_on_every_screen_and_in_every_export(engine, tmp_path):
    name = f"={SHOWN}\x1b[2J'\".csv"
    rows = reviews((HOSTILE, "=[/]"), HOSTILE)
    write_csv(tmp_path / name, rows, (f"text {SHOWN}", "label"))
    lab = open_lab(engine, "questions", "whitespace | count", "lowercase | whitespace | count")
    async with in_lab(engine, lab, (120, 40)) as player:
        for keys, words in [
            (["enter"], SHOWN),
            (["enter"], f"=1+1 [/] {SHOWN} \\x1b[2J"),
            (["t"], f"› text {SHOWN}"),
            (["escape", "enter"], "40 documents"),
            (["b"], f"[/] {SHOWN}"),
            (["enter"], "B lowercase | whitespace | count"),
            (["escape", "tab", *"click"], " 1 of 38 features"),
            ([], SHOWN),
            (["enter"], f"Documents with: {SHOWN}"),
            (["escape", "escape", "up", "enter", "down"], f"[/] {SHOWN}"),
            (["enter", "t"], "Says ="),
            (["escape", "r"], f"On ={SHOWN}\\x1b[2J"),
            (["r", "right", "d"], "What changed from A to B"),
            (["end"], f"=1+1 [/] {SHOWN} \\x1b[2J"),
            (["escape", "c"], "y copy"),
            (["s", "enter"], "Saved experiment.py"),
            (["escape", "e", "enter"], "results.md"),
            (["e", *"r.csv", "enter"], "Saved the results"),
            (["e", *"r.json", "enter"], "Saved the results"),
            (["w", "enter"], "Added 'features', 'score'"),
            (["escape", "o", "enter", "r"], "=[/]"),
            (["escape", "h"], f"On ={SHOWN}\\x1b[2J"),
        ]:
            await player.press(*keys)
            await see(player, words)
    for path in ("experiment.py", "results.md", "r.csv", "r.json", "my-lesson.md"):
        assert "\x1b" not in (tmp_path / path).read_text()
    assert json.loads((tmp_path / "r.json").read_text())["data"]["name"] == name
    with (tmp_path / "r.csv").open(encoding="utf-8-sig") as file:
        assert not any(cell.startswith("=") for row in csv.reader(file) for cell in row)
    assert f"<code>={SHOWN}" in MarkdownIt().render((tmp_path / "results.md").read_text())
    assert not LessonChecker(engine).check(tmp_path / "my-lesson.md").flaws
    async with learning(engine, tmp_path / "my-lesson.md", data=Data(name)) as player:
        await see(player, f"on ={SHOWN}\\x1b[2J")
        await see(player, f"=1+1 [/] {SHOWN}")
        await player.press("right", "1", "1")
        await see(player, f"On ={SHOWN}\\x1b[2J")


@pytest.mark.parametrize(
    ("keys", "left"), [(1, ("1", "5")), (2, ("1", "3", "4", "5")), (3, ("merged", "rest"))]
)
async def test_each_rule_that_is_offered_for_the_classes_works(engine, tmp_path, keys, left):
    lab = open_lab(engine, "stars.csv", "count")
    lab.use(Data(star_file(tmp_path).name, label_column="stars"))
    async with in_lab(engine, lab) as player:
        await player.press("g", *["down"] * keys, "enter")
        assert lab.survey().result().classes == left


@pytest.mark.slow
async def test_users_text_stays_text_and_lines_up_on_the_screens_for_coursework(engine, tmp_path):
    odd = f"{SHOWN}\x1b[2J日本q\u0301🙂"
    safe = odd.replace("\x1b", "\\x1b")
    rows = reviews((odd, "[/]"), odd)
    write_csv(tmp_path / "odd.csv", [*rows, (f"{odd} Hated awful", odd)])
    (tmp_path / f"new{odd}.txt").write_text(f"{odd} great\n", encoding="utf-8")
    pipelines = "whitespace | count", "lowercase | whitespace | count"
    lab = open_lab(engine, "odd.csv", *pipelines, metric="f1")
    async with in_lab(engine, lab, (120, 40)) as player:
        for before, typed, after, words in [
            ("g", "", "", f"The data has: [/], {safe}"),
            ("escape end up up up up enter", "click", "", safe),
            ("down enter", "", "", f"Positive {safe}"),
            ("p", "a.class_scores", "enter", SHOWN),
            ("escape m enter", "", "", safe),
            ("enter", "", "", f"{safe} Hated awful"),
            ("escape escape n enter", "new", "", f"new{SHOWN}\\x1b[2J"),
            ("enter enter", "", "", "and labelled 1"),
            ("t ctrl+n", "Hated awful", "", safe),
            ("escape v enter r", "", "", SHOWN),
            ("escape u enter", "2 candidates", "enter r", SHOWN),
        ]:
            await player.press(*before.split())
            await player.type(typed)
            await player.press(*after.split())
            await see(player, words)
            boxed = [line for line in player.text.split("\n") if line.endswith(("│", "╮", "╯"))]
            past_the_outline = {cell_len(line) for line in boxed if cell_len(line) > 40}
            assert len(past_the_outline) == 1, player.text
    assert lab.experiment.positive == odd


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 24), (40, 10), (160, 50)])
async def test_no_keys_crash_the_lab(engine, lab, size):
    draw = random.Random(size[0])
    keys = [*"rsaotbhcxul[]12(|=", "tab", "backspace", "pagedown", "ctrl+o", "left", "right"]
    keys += ["enter", "down", "escape", "up"] * 5
    async with in_lab(engine, lab, size) as player:
        for key in draw.choices(keys, k=400):
            if key != "escape" or not isinstance(player.app.screen, LabScreen):
                await player.press(key)
            assert player.app.is_running


@pytest.mark.slow
def test_the_plain_dialogue(cli, tmp_path):
    write_csv(tmp_path / "food.csv", reviews((HOSTILE, "bad")))
    lines = ["data food.csv", "b stme | count", "b lowercase | count", "trace Hello", "run", "2"]
    lines += ["3", "", "skip", "", "vocabulary b love", "documents n19", "history", "code go.py"]
    lines += ["code", "program"]
    printed = cli("lab", "count", stdin="\n".join(lines) + "\n").stdout
    assert printed.index("It is given texts") < printed.index("csv.DictReader")
    words = " ".join(printed.split())
    for part in ("Did you mean 'stem'?", "tokens hello", "You said FEWER. It is THE SAME", SHOWN):
        assert part in words
    assert "Found 2 of 30 features" in words and "Found 2 of 40 documents" in words
    assert "\x1b" not in printed and (tmp_path / "go.py").exists()
    assert "Did you mean 'count'" in cli("lab", "cont", status=2).stderr


def test_plain_mode_traces_a_sentence_from_the_data(cli, tmp_path):
    write_csv(tmp_path / "one.csv", [("我爱北京", "a"), ("我爱北京", "b")])
    write_csv(tmp_path / "two.csv", [("кошки спят", "a"), ("кошки спят", "b")])
    lines = ["trace", "trace my own", "data two.csv", "trace"]
    printed = cli("lab", "count", "--data", "one.csv", stdin="\n".join(lines) + "\n").stdout
    for tokens in ("我爱 爱北 北京", "my own", "кошки спят"):
        assert f"tokens {tokens}" in " ".join(printed.split())
    assert "actors" not in printed


async def test_a_damaged_history_is_reported_once_though_a_tall_bench_reads_it_too(engine, lab):
    folder = data_dir() / "history" / Journal.open().folder.name
    folder.mkdir(parents=True)
    (folder / "cut.jsonl").write_text('{"id":"03","at')
    async with in_lab(engine, lab, (140, 45)) as player:
        await see(player, "Latest runs")
        await player.press("h")
        assert words_of(player).count("is damaged") == 1


@pytest.mark.slow
async def test_a_reveal_repeats_only_the_first_note_of_a_preview(engine, tmp_path):
    rows = [*reviews(), ("", reviews()[0][1])]
    write_csv(tmp_path / "food.csv", rows)
    lab = open_lab(engine, "questions", "count", "lowercase | count")
    async with in_lab(engine, lab, (80, 40)) as player:
        await player.press("enter", "enter")
        await see(player, "1 row with no text")
        await player.press("enter", "r", "r")
        await see(player, "and left out 1:")
        assert "with no text" not in player.text
        await player.press("d")
        await see(player, "1 row with no text")
        await player.press("escape", "escape")
        write_csv(tmp_path / "food.csv", [*rows, rows[-1]])
        await player.press("r", "r")
        await see(player, "2 rows with no text")
