"""The map of words, drawn and said."""

import random

import pytest

from tutor.engine.model.figures import Scatter, Spot
from tutor.ui.render.figures import draw, in_words
from tutor.ui.render.text import line_cells, unstyled

CORNERS = Scatter(
    (Spot("north", 0, 9), Spot("east", 5, 0), Spot("west", -5, 0), Spot("电影", 0, 4))
)


def test_each_label_is_written_where_its_spot_is():
    rows = unstyled(draw(CORNERS, 60, 11)).splitlines()
    assert [number for number, row in enumerate(rows) if row[1:].strip(" ─")] == [0, 5, 9]
    assert rows[9].index("west") < rows[0].index("north") < rows[9].index("east")


@pytest.mark.parametrize("size", [(30, 6), (76, 12), (200, 50)])
@pytest.mark.parametrize("spread", [0, 0.01, 100])
def test_a_crowded_label_is_whole_or_is_counted(size, spread):
    luck = random.Random(0)
    spots = [Spot(f"word{n:02}", luck.gauss(0, spread), luck.gauss(0, spread)) for n in range(40)]
    lines = draw(Scatter(tuple(spots)), *size)
    words = unstyled(lines).replace("│", " ").split()
    hidden = int(words[words.index("more") - 1]) if "more" in words else 0
    assert sum(spot.label in words for spot in spots) == 40 - hidden > 0
    assert max(map(line_cells, lines)) <= size[0] and len(lines) <= max(7, size[1])


def test_it_is_said_region_by_region():
    said = ["Top middle: north.", "Centre: 电影.", "Bottom left: west.", "Bottom right: east."]
    assert in_words(CORNERS).splitlines() == said
