"""Whatever the painter leaves unsent, a terminal ends up showing the whole frame."""

import pyte
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from tutor.ui.app.painter import Painter

WIDTH, HEIGHT, LISTED = 24, 12, 9
ITEMS = [f"item {n}" if n % 7 else "" for n in range(30)]
ITEMS[12], ITEMS[17] = "猫" * 11, "x" * 22


def frame(top, chosen, bar):
    """A heading, a list with a scroll bar, and a footer."""
    rows = [[Segment("heading")]]
    for place, item in enumerate(ITEMS[top : top + LISTED]):
        text = Strip([Segment(item, Style(bold=place == chosen))]).adjust_cell_length(WIDTH - 2)
        rows.append([*text, Segment("#" if place == bar else " ")])
    rows += [[Segment(f"at {top}")], [Segment("footer")]]
    return [Strip(row).adjust_cell_length(WIDTH) for row in rows]


def cells(*sent):
    screen = pyte.Screen(WIDTH, HEIGHT)
    pyte.Stream(screen).feed("".join(sent))
    rows = (screen.buffer[row] for row in range(HEIGHT))
    return [[(row[at].data, row[at].bold) for at in range(WIDTH)] for row in rows]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(0, 8), st.integers(0, 8)), max_size=12))
def test_scrolled_rows_look_as_if_they_were_sent_again(moves):
    painter, top = Painter(), 10
    sent = [painter.changes(frame(top, 0, 0))]
    for move, chosen, bar in moves:
        top = min(max(top + move, 0), len(ITEMS) - LISTED)
        sent.append(painter.changes(frame(top, chosen, bar)))
        assert cells(*sent) == cells(Painter().changes(frame(top, chosen, bar)))


def test_rows_that_only_moved_are_not_sent():
    painter = Painter()
    painter.changes(frame(0, -1, 0))
    assert painter.changes(frame(1, -1, 1)).count("item") == 1
