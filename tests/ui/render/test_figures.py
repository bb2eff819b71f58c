import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from tutor.engine.model.figures import (
    Bar,
    Bars,
    Curve,
    Group,
    Groups,
    Histogram,
    Lines,
    Series,
    Splits,
    Table,
)
from tutor.engine.model.values import change_range
from tutor.ui.render.figures import as_text, draw, in_words
from tutor.ui.render.text import ASCII_GLYPHS, unstyled

words = st.sampled_from(["", "a", "walked", "日本語", "e\u0301", "[/]", "\x1b[2J", "so long " * 14])
numbers = st.floats(-1e6, 1e6) | st.sampled_from([0.0, 0.5, 0.71, 1e-9])


def tuples(of, most=40):
    return st.lists(of, max_size=most).map(tuple)


series = st.builds(Series, words, tuples(numbers, 7), tuples(st.floats(0, 1), 7))
intervals = st.none() | st.tuples(numbers, numbers).map(lambda ends: tuple(sorted(ends)))
figures = st.one_of(
    st.builds(Bars, tuples(st.builds(Bar, words, numbers, words, words))),
    st.builds(Table, tuples(words), tuples(tuples(words))),
    st.builds(Groups, tuples(st.builds(Group, words, tuples(words), st.just(50))), st.just(90)),
    st.builds(Splits, tuples(series, 2), tuples(numbers, 7), intervals),
    st.builds(Curve, words, words, tuples(words, 7), tuples(series, 3), st.none() | numbers),
    st.builds(Histogram, tuples(st.integers(0, 10**6), 200), st.just(0.0), st.floats(0, 99)),
    st.builds(Lines, tuples(st.tuples(words, words))),
)


@settings(max_examples=200)
@given(figures, st.integers(30, 160), st.integers(7, 40))
@example(Table(("head",), (("cell",) * 9,) * 6), 30, 7)
def test_any_figure_fits_and_sends_no_control_code(figure, width, height):
    text = unstyled(draw(figure, width, height))
    lines = text.split("\n")
    assert len(lines) <= height
    assert max(map(cell_len, lines)) <= width
    assert "\x1b" not in text + in_words(figure)


def test_bars_start_from_zero_and_negative_ones_point_left():
    bars = Bars((Bar("up", 4, "4"), Bar("half", 2, "2"), Bar("down", -2, "-2"), Bar("nil", 0, "0")))
    up, half, down, nil = (line.split("│") for line in as_text(bars, 71).split("\n"))
    assert abs(up[1].count("█") - 2 * half[1].count("█")) <= 1
    assert down[0].count("█") == half[1].count("█") > 0
    assert "█" not in up[0] + down[1] + "".join(nil)


def test_cut_bars_keep_both_signs():
    bars = Bars(tuple(Bar(f"w{n}", n, str(n)) for n in range(10, -11, -1)))
    text = unstyled(draw(bars, 76, 5))
    assert "w10" in text and "w-10" in text and "... 17 more" in text


def test_a_wide_matrix_is_cut_and_keeps_its_marks_in_view():
    header = ("doc", *(f"word{n}" for n in range(200)))
    table = Table(header, (("1", *"7" * 200),), marked_columns=(190,), marked_cells=((0, 150),))
    text = unstyled(draw(table, 76, 3))
    assert "word189*" in text and "word149" in text and "[7]" in text
    assert f"... {200 - text.count('word')} more columns" in text


def test_merges_stand_in_columns_and_count_the_rest():
    groups = tuple(Group(f"head{n}", ("one", "two"), 2) for n in range(30))
    lines = unstyled(draw(Groups(groups, 500, "merges"), 76, 3)).split("\n")
    shown = "".join(lines).count("<-")
    assert lines[0].count("<-") > 1
    assert lines[-1].endswith(f"... {500 - shown} more merges")


def test_an_interval_crosses_zero_only_when_it_holds_zero():
    def picture(low):
        arms = (Series("A", (0.5, 0.6)), Series("B", (0.6, 0.9)))
        figure = Splits(arms, (0.1, 0.3), (low, 0.4))
        return as_text(figure, 76) + in_words(figure)

    assert " 0├" in picture(1e-5) and picture(1e-5).count("B wins.") == 2
    assert "├0─" in picture(-1e-5) and picture(-1e-5).count("Too close to call.") == 2


def test_a_score_is_two_bars_the_gap_and_the_verdict_and_its_splits_are_a_table():
    arms = (Series("A  words", (0.7, 0.9), arm=0), Series("B  lemmas", (0.3, 0.5), arm=1))
    figure = Splits(arms, (-0.4, -0.4), (-0.5, -0.3))
    a, _, b, gap, verdict = as_text(figure, 76).split("\n")
    assert abs(a.count("█") - 2 * b.count("█")) <= 1
    assert (a.split()[-1], b.split()[-1]) == ("0.800", "0.400")
    assert gap.index("┤") < gap.index("0") and gap.endswith("-0.400  (-0.500 to -0.300)")
    assert "A wins." in verdict and "A leads on 2 of 2 splits" in verdict
    assert figure.by_split().rows[1] == ("B  lemmas", "0.300", "0.500", "0.400", "0.200")


def test_a_bar_shows_the_very_mean_that_the_prose_does():
    scores = Splits((Series("A", (0.69951, 0.69951), given_mean=0.69949),))
    assert as_text(scores, 76).endswith("0.699") and "A: 0.699" in in_words(scores)
    assert scores.by_split().rows[0][-2] == "0.699"


def test_an_arm_is_coloured_by_its_field_and_never_by_its_label():
    def colours(figure):
        return [line[0].style for line in draw(figure, 76) if line]

    assert colours(Bars((Bar("B movie", 1, "1"), Bar("lemmas", 1, "1", arm=1)))) == ["", "b"]
    assert colours(Lines((("B", "x"), ("second", "y")), arms=(None, 1))) == ["strong", "b"]


def test_a_matrix_is_shaded_by_its_values_and_keeps_its_numbers():
    row = ("1", "0.50", "0", "1", "-2", "3")
    table = Table(("", "rate", "a", "b", "c", "d"), (row,), shades=((0, 1, -2, 3),))
    drawn = as_text(table, 76).split("\n")[1]
    assert drawn.split() == ["1", "0.50", "0", "░", "1", "▒", "-2", "▓", "3"]
    assert len(set("░▒▓".translate(ASCII_GLYPHS))) == 3


def test_a_curve_too_low_to_draw_gives_its_numbers():
    curve = Curve("train", "gap", ("1%", "9%"), (Series("gap", (0.01, -0.003), (0.002,) * 2),), 0)
    assert as_text(curve, 76).count("●") == 3
    assert unstyled(draw(curve, 76, 4)).split() == ["train", "1%", "9%", "gap", "+0.010", "-0.003"]
    assert "at 1%, +0.010 give or take 0.002" in in_words(curve)


def test_a_histogram_marks_its_edges_and_says_every_value():
    histogram = Histogram((5, 10, 0, 1), 0, 40, edges=(10, 30))
    rule = next(line for line in as_text(histogram, 76).split("\n") if "└" in line)
    assert rule.count("▲") == 2
    assert "From 10 to 20: 10." in in_words(histogram)


@pytest.mark.parametrize("slices", [1, 37, 60, 75, 200])
def test_a_histogram_fills_the_width_and_loses_no_bar(slices):
    for at in range(slices):
        counts = tuple(int(n == at) for n in range(slices))
        lines = as_text(Histogram(counts, 0, slices), 76).split("\n")
        assert len(next(line for line in lines if "└" in line)) >= 74
        assert "█" in "".join(lines)


def test_a_histogram_prefers_a_round_tick_to_the_end_of_its_range():
    assert as_text(Histogram((9,) * 60, 0, 100_020), 76).split()[-1] == "100,000"


def test_drawing_needs_neither_textual_nor_rich():
    code = "import sys, tutor.ui.render.figures; assert not {'textual', 'rich'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_confusion_matrix_of_six_classes_is_whole_in_a_box_at_80_columns():
    classes = ("abbreviation", "description", "entity", "human", "location", "number")
    diagonal = ("61", "1,013", "1,104", "1,100", "760", "815")
    rows = [
        (name, "0.81", "0.77", *(diagonal[n] if at == n else "120" for at in range(6)))
        for n, name in enumerate(classes)
    ]
    header = ("true", "prec.", "recall", "abbr.", "desc.", "entity", "human", "loca.", "number")
    marked = tuple((n, n + 3) for n in range(6))
    table = Table(header, tuple(rows), marked_cells=marked, shades=((1.0,) * 6,) * 6)
    lines = as_text(table, 72).splitlines()
    assert len(lines) == 7 and tuple(lines[0].split()) == header


def test_two_bars_stand_apart_if_there_is_room():
    pair = Bars((Bar("A", 2, "2"), Bar("B", 1, "1")))
    assert [bool(line) for line in draw(pair, 40)] == [True, False, True]
    assert len(draw(pair, 40, 2)) == 2


@pytest.mark.parametrize(
    ("interval", "text"),
    [
        ((-0.016, -0.0002), "-0.016 to -0.0002"),
        ((-0.00004, 0.019), "-0.00004 to +0.019"),
        ((0, 0), "0.000 to 0.000"),
    ],
)
def test_an_end_of_an_interval_near_zero_shows_its_side(interval, text):
    assert change_range(*interval) == text
