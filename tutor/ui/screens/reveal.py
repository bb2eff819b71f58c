"""The keys that every reveal offers, in a lesson, a review or the lab."""

from collections.abc import Callable, Sequence
from functools import partial

from tutor.course.pages import Reveal
from tutor.ui.screens.frame import Frame
from tutor.ui.text import Line
from tutor.ui.views.base import Key
from tutor.ui.views.reading import TextView
from tutor.ui.views.reveal import details_lines


def reveal_keys(frame: Frame, page: Reveal) -> list[Key]:
    return [details_key(frame, partial(details_lines, page))]


def details_key(frame: Frame, lines: Callable[[int], Sequence[Line]]) -> Key:
    def show() -> None:
        frame.app.push_screen(Frame("Details", TextView(lines)))

    return Key("d", "details", show, "everything about it, with the figures in full")
