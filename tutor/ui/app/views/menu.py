"""A list with one entry selected, by the arrow keys or by the mouse."""

from collections.abc import Sequence

from tutor.ui.app.views.base import Layout
from tutor.ui.render.text import Line, Span


class Menu:
    def __init__(self, size: int, selected: int | None = None) -> None:
        self.size, self.selected = size, selected
        self._rows: list[int] = []

    def press(self, key: str) -> bool:
        if key not in ("up", "down", "k", "j") or not self.size:
            return False
        step = 1 if key in ("down", "j") else -1
        start = min(0, -step) if self.selected is None else self.selected
        self.selected = (start + step) % self.size
        return True

    def at(self, row: int) -> int | None:
        """The entry on that row of the latest layout."""
        return self._rows[row] if 0 <= row < len(self._rows) else None

    def layout(self, entries: Sequence[Sequence[Line]]) -> Layout:
        """The entries, two cells further in, with a pointer at the selected one."""
        self._rows = [index for index, entry in enumerate(entries) for _ in entry]
        lines: list[Line] = []
        focus = range(len(self._rows))
        for index, entry in enumerate(entries):
            if index != self.selected:
                lines += ([Span("  "), *line] for line in entry)
                continue
            focus = range(len(lines), len(lines) + len(entry))
            for n, line in enumerate(entry):
                lit = (s if s.style == "key" else Span(s.text, "selected") for s in line)
                lines.append([Span("  " if n else "> ", "strong"), *lit])
        return Layout(lines, focus)
