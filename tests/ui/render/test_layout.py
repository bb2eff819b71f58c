"""How a reveal and a lesson's last page share out the height that they have."""

import pytest

from tutor.course.pages import Reveal
from tutor.engine.model.figures import Lines
from tutor.ui.render.code import code_lines
from tutor.ui.render.fitting import capped
from tutor.ui.render.pages import surprise_list
from tutor.ui.render.text import Span, line_cells, unstyled
from tutor.ui.render.verdict import plan_reveal


@pytest.mark.parametrize("room", [1, 7, 12, 60])
@pytest.mark.parametrize("count", range(11))
def test_the_last_page_fits_and_accounts_for_every_surprise(count, room):
    lines = surprise_list(
        (("Which scores higher? " * 5, "You said A. It is B."),) * count, room, 72
    )
    text = unstyled(lines)
    shown = text.count("You said A.")
    assert len(lines) <= room
    assert ("recap" in text) == (shown < count)
    assert (f"and {count - shown} more" in text) == (0 < shown < count)
    assert shown == count or len(lines) + 3 > room


def listing(title, rows):
    return Lines(tuple((f"row {n}", "text") for n in range(rows)), title=title)


@pytest.mark.parametrize("reason_rows", range(1, 18))
def test_the_evidence_gives_way_to_the_reason(reason_rows):
    page = Reveal(
        id="q", headline="You said A. It is B.", remark="Now you know.", mark="wrong", said="A",
        actual="B", outcome="b", question="Which of them? " * 12,
        explanation="  \n".join(["A reason."] * reason_rows),
        figures=(listing("First", 9), listing("Second", 9)),
    )  # fmt: skip
    plan = plan_reveal(page, 76, 21)
    evidence = len(plan.evidence) + 1 if plan.evidence else 0
    assert len(plan.head) + evidence + reason_rows + 2 + plan.spare == 21 and plan.spare >= 0
    assert "Which of them?" in unstyled(plan.head) and page.headline in unstyled(plan.head)
    titles = [title for title in ("First", "Second") if title in unstyled(plan.evidence)]
    assert len(titles) + plan.left_out == 2
    assert titles or reason_rows > 8


def test_two_figures_of_a_kind_stand_side_by_side_if_nothing_is_lost():
    pair = (listing("First", 2), listing("Second", 3))
    assert unstyled(capped(pair, 100)).split("\n")[0].split() == ["First", "Second"]
    assert len(capped(pair, 100)) == 4 and len(capped(pair, 76)) == 8
    long = Lines((("row", "word " * 16),), title="Long")
    assert unstyled(capped((long, pair[1]), 100)).split("\n")[0] == "Long"


def test_code_has_colours_and_a_long_line_keeps_every_word():
    source = "def f(x):\n    return CountVectorizer(min_df=5, stop_words='english')  # why"
    lines = code_lines(source, 40)
    assert max(map(line_cells, lines)) <= 40 and "".join(unstyled(lines).split()) == "".join(
        source.split()
    )
    assert unstyled(lines).split("\n")[1] == "    return CountVectorizer("
    spans = {span for line in lines for span in line}
    assert {Span("def", "b"), Span("CountVectorizer", "a"), Span("'english'", "c")} <= spans
