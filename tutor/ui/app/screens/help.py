"""The keys of the screen that it was opened from, and how the tutor works."""

from collections.abc import Sequence

from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.views.base import Key, cap
from tutor.ui.app.views.reading import TextView
from tutor.ui.render.prose import prose
from tutor.ui.render.text import Line, Span, pad, paragraph, stacked

ABOUT = """\
You predict, the experiment runs, and the run decides: there is no answer key. A prediction is
saved at once and cannot be changed. A miss is the useful kind of result.

*Too close* means that two scores differ by less than chance could explain. For a screen reader,
start the tutor with `--plain`.
"""
SCROLLING = Key("pageup pagedown", "", None, "scroll; so does the mouse wheel")


class HelpScreen(Frame):
    def __init__(self, keys: Sequence[Key]) -> None:
        super().__init__("Help", TextView(lambda width: _lines([*keys, SCROLLING], width)))

    def keys(self) -> list[Key]:
        return [Key("escape enter q", "close", self.close), Key("?", "", self.close)]


def _lines(keys: Sequence[Key], width: int) -> list[Line]:
    rows = [(" ".join(map(cap, key.names.split()[:2])), key.help) for key in keys if key.help]
    size = max(len(names) for names, _ in rows) + 2
    table = [
        line
        for names, text in rows
        for line in paragraph(text, width, lead=[Span(pad(names, size), "code")])
    ]
    return stacked(table, prose(ABOUT, width))
