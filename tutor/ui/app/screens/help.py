"""The keys of the screen that it was opened from, and how the tutor works."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from textual.screen import Screen

from tutor.ui.app.screens.base import TextScreen
from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.text import Drawing, Panel, Prose
from tutor.ui.render.text import Line, Span, cells, pad, paragraph

ABOUT = """\
You predict, the experiment runs, and the run decides: there is no answer key. A prediction is
saved at once and cannot be changed. A miss is the useful kind of result.

*Too close* means that two scores differ by less than chance could explain. Drag the mouse over
text to copy it. For a screen reader, start the tutor with `--plain`.
"""


def explained_keys(screen: Screen[Any]) -> list[tuple[str, str]]:
    """The keys that work on a screen just now, and what each does."""
    caps: dict[str, list[str]] = {}
    for active in screen.active_bindings.values():
        if active.binding.tooltip:
            cap = screen.app.get_key_display(active.binding)
            if cap not in caps.setdefault(active.binding.tooltip, []):
                caps[active.binding.tooltip].append(cap)
    return [(" ".join(names[:2]), meaning) for meaning, names in caps.items()]


class HelpScreen(TextScreen):
    BINDINGS = [
        key("enter", "app.read_on", "more"),
        key("escape,enter,q,question_mark", "app.leave", "close", cap="esc"),
    ]

    def __init__(self, keys: Sequence[tuple[str, str]]) -> None:
        table = Panel("Keys on this page", Drawing(partial(_lines, keys)))
        super().__init__("Help", table, Prose(ABOUT))


def _lines(keys: Sequence[tuple[str, str]], width: int) -> list[Line]:
    size = max(cells(names) for names, _ in keys) + 2
    return [
        line
        for names, text in keys
        for line in paragraph(text, width, lead=[Span(pad(names, size), "key")])
    ]
