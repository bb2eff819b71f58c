"""The part of a layout that is in view, with a cue wherever there is more."""

from tutor.ui.app.views.base import Layout, cap
from tutor.ui.render.text import Line, Span

CUES = 2
"""One row above and one below. They are the page's margins when nothing is hidden."""


class Scroll:
    def __init__(self) -> None:
        self.top = self.below = self.page = 0
        self.following = True
        """Whether the layout's focus is kept in view. Scrolling by hand lets go of it."""

    def by(self, rows: int) -> None:
        self.top += max(-self.top, min(rows, self.below))
        self.following = False

    def row(self, y: int) -> int | None:
        """The row of the layout that is shown at `y`."""
        return self.top + y - 1 if 1 <= y <= self.page else None

    def window(self, layout: Layout, height: int) -> list[Line]:
        lines, focus, foot = layout
        self.page = max(1, height - CUES - len(foot))
        if self.following and focus:
            self.top = min(focus.start, max(self.top, focus.stop - self.page))
        self.top = max(0, min(self.top, len(lines) - self.page))
        self.below = max(0, len(lines) - self.top - self.page)
        shown = list(lines[self.top : self.top + self.page])
        if self.below or not foot:
            shown += [[]] * (self.page - len(shown))
        return [_cue("↑", "pageup", self.top), *shown, _cue("↓", "pagedown", self.below), *foot]


def _cue(arrow: str, key: str, count: int) -> Line:
    text = f"{arrow} {count:,} more line{'s' * (count > 1)}  "
    return [Span(text, "surprise"), Span(cap(key), "key")] if count else []
