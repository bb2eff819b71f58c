"""How the lab looks, and what it sends. UPDATE_SNAPSHOTS=1 rewrites the stored screens."""

import os
import re
from concurrent.futures import Future
from pathlib import Path
from types import SimpleNamespace

import pytest
from rich.cells import cell_len

from support.lab import open_lab, reviews, write_csv
from support.lab_app import answered, in_lab, see
from support.screen import keys_cut_off
from support.stars import SIDES, star_file
from support.terminal import COLOUR, Terminal
from tutor.engine.client.contests import tuning
from tutor.engine.model.records import Data, Progress
from tutor.engine.model.search import Budget
from tutor.ui.app.lab.run import SearchScreen
from tutor.ui.app.lab.widgets import Traces
from tutor.ui.app.pages.reveal import code_together

SNAPSHOTS = Path(__file__).parent / "snapshots"
# The keys, and words that show that the screen after them has come.
TOUR = [
    ([], "40 documents"),
    (["t", *"Loved the bland soup"], "(soup)"),
    (["escape", "down", "down", "down", "enter", "up"], "Pipeline B"),
    (["t", *"(min"], "min_df"),
    (["escape", "a", *"stem"], "add a step"),
    (["escape", "escape", "b", *"n1", "down"], "22 of 40"),
    (["enter"], "Document 4"),
    (["escape", "ctrl+u", "tab", *"ate"], "2 of 30"),
    (["enter"], "Documents with"),
    (["escape", "escape", "s"], "A sweep repeats"),
    (["enter"], "Give the values"),
    (["escape", "r"], "question 1 of 2"),
    (["r", "right", "right", "h"], "What it found"),
    (["escape", "home", "enter"], "Choose a file"),
    ([*"food", "enter"], "How it was read"),
    (["l"], "Which column holds the labels?"),
    (["escape", "escape", "c"], "import"),
    (["escape", "e"], "results.csv"),
]
# Keys, a text to type, more keys, and the words to wait for. Without words, nothing is stored.
COURSEWORK = [
    ("g", "", "", "The data has: 1, 2, 3, 4, 5."),
    ("", SIDES, "enter", ""),
    ("end up up up up enter", "", "down", "The class that binary F1"),
    ("escape p", "a.confusion_c", "", "confusion_counts"),
    ("ctrl+u", "a.confusion", "enter", "ask again"),
    ("escape m", "", "", "Which pipeline?"),
    ("enter", "", "", "misled by"),
    ("enter", "", "", "Why"),
    ("escape escape n enter", "new", "", "new.txt"),
    ("enter", "", "", "Save the labels"),
    ("enter", "", "", "and labelled 2"),
    ("t ctrl+n", "great tasty", "", "cosine similarity"),
    ("escape v", "tfidf, count(max_features=1)", "", "Add models"),
    ("enter", "", "", "too close to the best"),
    ("r", "", "", "each against the best"),
    ("escape u", "", "", "Which of yours do you bet"),
    ("enter", "", "", "How long may the search"),
    ("", "4 candidates", "enter", "Which will score higher"),
    ("r", "", "", "your bet"),
    ("b", "", "", "Experiment"),
    ("c p", "", "", "Full program"),
]
PROGRAM = SimpleNamespace(
    source="import sklearn\n\nprint(1 + 1)  # Two.\n", needs=["scikit-learn"], given=""
)


@pytest.fixture
def steady(monkeypatch):
    """Fixes what would change with the folder, the libraries and every new plugin."""
    monkeypatch.setattr("tutor.ui.app.lab.saving.current_folder", lambda: "here")
    monkeypatch.setattr("tutor.lab.files.listings", lambda manifest: [])
    monkeypatch.setattr("tutor.ui.app.lab.saving.program.printed", lambda *_: PROGRAM)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
async def test_every_screen_is_as_stored(engine, lab, size, steady):
    screens = []
    async with in_lab(engine, lab, size) as player:
        for keys, words in TOUR:
            await player.press(*keys)
            await see(player, words)
            await answered(player)
            screens.append(_kept(player))
    _compare(screens, size, f"{size[0]}.txt")


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
async def test_the_screens_for_coursework_are_as_stored(
    engine, tmp_path, size, steady, monkeypatch
):
    monkeypatch.setattr("tutor.ui.app.pages.reveal.provenance", lambda page: "computed in 0.1 s")
    monkeypatch.setattr("tutor.course.play.course.Course.glossary", lambda course: {})
    (tmp_path / "new.txt").write_text("great tasty great\nawful poor awful\n")
    lab = open_lab(engine, "stars.csv", "count", "count(binary=True)", metric="f1")
    lab.use(Data(star_file(tmp_path).name, label_column="stars"))
    screens = []
    async with in_lab(engine, lab, size) as player:
        for before, typed, after, words in COURSEWORK:
            await player.press(*before.split())
            await player.type(typed)
            await player.press(*after.split())
            await see(player, words)
            await answered(player)
            if size[0] > 80 and before == "r":
                await see(player, "In scikit-learn")
            if words:
                screens.append(_kept(player))
            if words == "your bet":
                report = player.app.screen.session.study.search
        await player.app.push_screen(SearchScreen(_under_way(lab, report), print))
        await see(player, "Scored on")
        screens.append(_kept(player))
    _compare(screens, size, f"coursework-{size[0]}.txt")


def _under_way(lab, report):
    """A real search is never caught at the same candidate twice."""
    plan = tuning(lab.experiment, lab.manifest, Budget(candidates=8), bet="count")
    task = SimpleNamespace(ready=Future(), progress=Progress("Searching", 4, 8))
    return SimpleNamespace(plan=plan, task=task, standing=report)


def _kept(player):
    assert not keys_cut_off(player.app), player.text
    # The solver is spelled out only for a scikit-learn whose default is another.
    text = re.sub(r'(solver="lbfgs", )(.*?\))', lambda m: m[2] + " " * len(m[1]), player.text)
    return re.sub(r"\d\d \w\w\w \d\d:\d\d", "01 Jan 12:00", text)


def _compare(screens, size, name):
    tour, stored = ("\n" + "=" * size[0] + "\n").join(screens), SNAPSHOTS / name
    if os.environ.get("UPDATE_SNAPSHOTS"):
        stored.write_text(tour, encoding="utf-8")
    assert tour == stored.read_text(encoding="utf-8")


async def test_wide_combining_and_emoji_characters_keep_the_frames_straight(engine, tmp_path):
    odd = "日本語 cafe\u0301 🙂"
    write_csv(tmp_path / "odd.csv", reviews(("好", "坏🙂"), odd))
    lab = open_lab(engine, "odd.csv", "whitespace | count", "count")
    async with in_lab(engine, lab) as player:
        for keys, words in [
            ([], "日本語"),
            (["t", *odd], "Says"),
            (["escape", "b"], "40 of 40"),
            (["tab", "日"], "1 of"),
            (["escape", "enter", *"odd", "enter"], "The first rows"),
        ]:
            await player.press(*keys)
            await see(player, words)
            await answered(player)
            framed = [line for line in player.text.split("\n") if line.endswith(("│", "╮", "╯"))]
            assert "日本語" in "".join(framed) and len(set(map(cell_len, framed))) == 1, player.text
            if words == "Says":
                rows = [line for line in framed if re.search(r"[-+]?\d\.\d\d +│", line)]
                axes = {cell_len(row[: row.index("│", 4)]) for row in rows}
                assert len(rows) > 3 and len(axes) == 1, player.text


DOWN, ESCAPE = b"\x1b[B", b"\x1b"
SELECTION, SCREEN = 1024, 8192
ON_THE_WIRE = [
    (DOWN, "Sample", SELECTION),
    (DOWN, "count", SELECTION),
    (b"\r", "Steps", SCREEN),
    (b"\x1b[A", "add a step", SELECTION),
    (b"a", "Choose a step", SCREEN),
    (ESCAPE, "Steps", SCREEN),
    (ESCAPE, "Experiment", SCREEN),
    (b"t", "Says", SCREEN),
    (b"x", "x", SCREEN),
    (ESCAPE, "Experiment", SCREEN),
    (b"b", "of 40", SCREEN),
    (DOWN, "dish", SELECTION),
    (ESCAPE, "Experiment", SCREEN),
    (b"h", "Nothing has been run", SCREEN),
    (ESCAPE, "Experiment", SCREEN),
    (b"c", "import", SCREEN),
]
ON_FOOD = ["lab", "count", "lowercase | count", "--data", "food.csv"]
ON_FOOD += ["--text-column", "text", "--label-column", "label"]


@pytest.mark.slow
@pytest.mark.parametrize("setting", [{}, {"NO_COLOR": "1"}, {"LC_ALL": "C"}])
def test_the_lab_keeps_to_the_byte_budgets_and_to_what_the_terminal_can_show(lab, setting):
    with Terminal(*ON_FOOD, **setting) as terminal:
        terminal.expect("tokens")
        terminal.read(0.6)
        for keys, words, most in ON_THE_WIRE:
            terminal.send(keys)
            assert len(terminal.expect(words) + terminal.read()) < most, words
        terminal.send(ESCAPE)
        terminal.read(0.6)
        assert terminal.read(1) == b""
        sent = terminal.received
    assert not re.search(rb"[\[;][34]8;[25];", sent), "only the 16 colours"
    assert bool(COLOUR.search(sent)) == ("NO_COLOR" not in setting)
    assert sent.isascii() == ("LC_ALL" in setting) and b"??" not in sent


@pytest.mark.slow
def test_keys_typed_ahead_across_the_labs_screens_arrive_in_order(lab):
    with Terminal(*ON_FOOD) as terminal:
        terminal.expect("Experiment")
        terminal.send(DOWN * 3 + b"\rastem\rt\x15lowercase | stem | tfidf\r\x1b[Dthated it")
        terminal.expect("(it)")
        terminal.read(0.5)
        terminal.send(ESCAPE)
        terminal.expect("lowercase | stem | tfidf")


async def test_a_notice_of_two_lines_takes_no_rows_from_the_trace(engine, lab):
    async with in_lab(engine, lab) as player:
        screen = player.app.screen
        rows = screen.query_one(Traces).size.height
        screen.tell("Saved it.\nIt is in your folder.")
        await see(player, "It is in your folder.")
        assert screen.query_one(Traces).size.height == rows
        await player.press("down")
        assert "s sweep" in player.text and "Saved it." not in player.text


def test_the_code_box_gives_one_model_once_and_names_several_after_their_arms():
    bayes, forest = "model = MultinomialNB()", "model = Forest(\n    n=9,\n)"
    assert code_together([f"a = A()\n{bayes}", f"b = B()\n{bayes}"]) == f"a = A()\nb = B()\n{bayes}"
    assert code_together([f"a = A()\n{bayes}", f"b = B()\n{forest}", f"c = C()\n{bayes}"]) == (
        "a = A()\nmodel_a = MultinomialNB()\n"
        "b = B()\nmodel_b = Forest(\n    n=9,\n)\n"
        "c = C()\nmodel_c = MultinomialNB()"
    )
