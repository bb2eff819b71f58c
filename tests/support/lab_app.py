"""The lab in the real app."""

import pytest

from support.play import running
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.ui.app.lab.screen import LabScreen
from tutor.ui.app.widgets.text import Drawing

FRAMES = str.maketrans("", "", "│╭╮╰╯─")


def in_lab(engine, lab, size=(80, 24)):
    return running(Course(engine, Journal.open()), lambda: [LabScreen(lab)], size)


def words_of(player):
    return " ".join(player.text.translate(FRAMES).split())


async def see(player, words):
    try:
        await player.until(lambda: words in words_of(player), seconds=40)
    except TimeoutError:
        pytest.fail(f"{words!r} never showed:\n{player.text}")
    # The widgets' own rows, before the filter that guards the wire.
    rows = [row for drawing in player.app.screen.query(Drawing) for row in drawing.lines]
    assert all(span.text.isprintable() for row in rows for span in row)


async def answered(player):
    """Until the screen shows the replies to all that it has asked."""
    screen = player.app.screen
    if hasattr(screen, "awaited"):
        await player.until(lambda: all(work.done for work in screen.awaited()), seconds=40)
        screen.update()
        await player.rest()
        if not all(work.done for work in screen.awaited()):
            await answered(player)
