"""The keys that every reveal offers, in a lesson, a review or the lab."""

from collections.abc import Callable, Sequence
from functools import partial

from tutor.course.pages import Reveal
from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.views.base import Key
from tutor.ui.app.views.reading import TextView
from tutor.ui.app.views.reveal import details_lines
from tutor.ui.render.text import Line


def reveal_keys(frame: Frame, page: Reveal) -> list[Key]:
    def code() -> None:
        from tutor.ui.app.lab.entrance import open_code

        open_code(frame, page)

    def lab() -> None:
        from tutor.ui.app.lab.entrance import open_lab

        open_lab(frame, page.experiment)

    keys = [details_key(frame, partial(details_lines, page))]
    if page.experiment:
        keys.append(Key("c", "code", code, "this experiment as a Python program"))
    return [*keys, Key("l", "lab", lab, "change the experiment in the lab, and come back here")]


def details_key(frame: Frame, lines: Callable[[int], Sequence[Line]]) -> Key:
    def show() -> None:
        frame.app.push_screen(Frame("Details", TextView(lines)))

    return Key("d", "details", show, "everything about it, with the figures in full")
