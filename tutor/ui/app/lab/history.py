"""The experiments that have been run: what each found, and which cannot be compared."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container

from tutor.lab.history import HistoryEntry
from tutor.lab.lab import Lab
from tutor.ui.app.lab.base import HEIGHTS
from tutor.ui.app.lab.widgets import Filling
from tutor.ui.app.screens.base import BaseScreen
from tutor.ui.app.widgets.controls import Picklist, entry, key
from tutor.ui.app.widgets.text import Panel, Words
from tutor.ui.render.figures import draw
from tutor.ui.render.lab import account_of, title_of, warning_of
from tutor.ui.render.text import Line, Span, cells, clip_line, pad, shown
from tutor.wording import counted

EMPTY = "Nothing has been run yet. Every run is kept here, to look at, load or run again."
WARNING = "Runs marked ! had other data, splits or metric: do not compare scores."
NEARBY = 60
"""Only the entries this near to the selected one can be in view, so only they are marked."""


def _entry_lines(run: HistoryEntry, warning: str, width: int) -> list[Line]:
    flag = f" ! {warning}" if warning else ""
    title = pad(shown(title_of(run)), max(1, width - cells(flag)))
    return [clip_line([Span(title), Span(flag, "surprise")], width)]


class _Runs(Picklist):
    BINDINGS = [key("enter", "select", "load", "load it into the lab, to change it")]


class HistoryScreen(BaseScreen):
    VERTICAL_BREAKPOINTS = HEIGHTS
    BINDINGS = [key("r", "rerun", "rerun", "load it and run it again")]

    def __init__(self, lab: Lab, take: Callable[[HistoryEntry, bool], object]) -> None:
        """`take` is given an entry, and whether to run it again."""
        self._entries, self._take = lab.history.entries(), take
        self._manifest = lab.manifest
        super().__init__("History", counted(len(self._entries), "run"))
        self._warnings = [""] * len(self._entries)
        self._list = _Runs(entry(partial(_entry_lines, run, "")) for run in self._entries)
        self._account, self._caution = Filling(), Words(classes="extra")
        self.warn(*lab.history.take_notices())

    def body(self) -> ComposeResult:
        if not self._entries:
            yield Panel("Runs", Words(EMPTY))
            return
        runs = Panel("Runs", self._list)
        yield Container(runs, Panel("What it found", self._account, id="account"), id="upper")
        yield self._caution

    def on_mount(self) -> None:
        if self._entries:
            self.on_option_list_option_highlighted()

    def on_option_list_option_highlighted(self) -> None:
        at = self._list.highlighted or 0
        nearby = range(len(self._entries))[max(0, at - NEARBY) : at + NEARBY]
        for index in nearby:
            warning = warning_of(self._entries[at], self._entries[index])
            if warning != self._warnings[index]:
                self._warnings[index] = warning
                marked = entry(partial(_entry_lines, self._entries[index], warning))
                self._list.replace_option_prompt_at_index(index, marked.prompt)
        is_marked = any(self._warnings[index] for index in nearby)
        self._caution.say(WARNING if is_marked else " ", "surprise")
        self._account.fill(partial(draw, account_of(self._entries[at], self._manifest)))

    def _leave(self, rerun: bool) -> None:
        self.close()
        self._take(self._entries[self._list.highlighted or 0], rerun)

    def on_option_list_option_selected(self) -> None:
        self._leave(rerun=False)

    def action_rerun(self) -> None:
        self._leave(rerun=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "rerun" or bool(self._entries)
