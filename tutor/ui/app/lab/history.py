"""The experiments that have been run: what each found, and which cannot be compared."""

from collections.abc import Callable
from functools import partial

from tutor.lab.history import HistoryEntry
from tutor.lab.lab import Lab
from tutor.ui.app.lab.base import LabFrame
from tutor.ui.app.lab.trace import at_most
from tutor.ui.app.views.base import Key, Layout, View
from tutor.ui.app.views.menu import Menu
from tutor.ui.app.views.reading import TextView
from tutor.ui.render.figures import draw
from tutor.ui.render.lab import account_of, title_of, warning_of
from tutor.ui.render.text import Line, Span, cells, pad, paragraph, shown
from tutor.wording import counted

EMPTY = "Nothing has been run yet. Every run is kept here, to look at, load or run again."
WARNING = "Entries marked ! used other data, splits or metric: do not compare scores."


class HistoryView(View):
    def __init__(self, entries: list[HistoryEntry]) -> None:
        self.entries, self._menu = entries, Menu(len(entries), 0)
        self._rows = range(0)

    @property
    def selected(self) -> HistoryEntry:
        return self.entries[self._menu.selected or 0]

    def press(self, key: str) -> bool:
        if key in ("pageup", "pagedown"):
            at = (self._menu.selected or 0) + len(self._rows) * (1 if key == "pagedown" else -1)
            self._menu.selected = max(0, min(at, len(self.entries) - 1))
            return True
        return self._menu.press(key)

    def click(self, row: int) -> None:
        if 0 <= row < len(self._rows):
            self._menu.selected = self._rows[row]

    def layout(self, width: int, height: int) -> Layout:
        size, at = len(self.entries), self._menu.selected or 0
        rows = min(size, max(2, height - 12))
        first = max(0, min(at - rows // 2, size - rows))
        self._rows = range(first, first + rows)
        warnings = [warning_of(self.selected, self.entries[index]) for index in self._rows]
        listed: list[list[Line]] = []
        for index, warning in zip(self._rows, warnings, strict=True):
            flag = f" ! {warning}" * bool(warning)
            title = pad(shown(title_of(self.entries[index])), width - 2 - cells(flag))
            listed.append([[Span(title), Span(flag, "surprise")]])
        lines = [*Menu(rows, at - first).layout(listed).lines]
        lines += at_most(paragraph(WARNING * any(warnings), width, "surprise"), 1, width) or [[]]
        return Layout([*lines, [], *draw(account_of(self.selected), width, height - rows - 2)])


class HistoryScreen(LabFrame):
    def __init__(self, lab: Lab, take: Callable[[HistoryEntry, bool], object]) -> None:
        """`take` is given an entry, and whether to run it again."""
        entries = lab.history.entries()
        view = HistoryView(entries) if entries else TextView(partial(paragraph, EMPTY))
        super().__init__(lab, "History", view)
        self._take, self.status = take, counted(len(entries), "run")
        self.notices += lab.history.take_notices()

    def _leave_with(self, entry: HistoryEntry, rerun: bool) -> None:
        self.close()
        self._take(entry, rerun)

    def own_keys(self) -> list[Key]:
        if not isinstance(self.view, HistoryView):
            return super().own_keys()
        leave = partial(self._leave_with, self.view.selected)
        return [
            Key("enter", "load", partial(leave, False), "put it on the bench, to change it"),
            Key("r", "rerun", partial(leave, True), "load it and run it again"),
            Key("down up", "choose", None),
            *super().own_keys(),
        ]
