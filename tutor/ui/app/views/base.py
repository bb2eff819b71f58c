"""A view lays itself out for a size, and lists the keys that work in it just now."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tutor.ui.render.terminal import shows_unicode
from tutor.ui.render.text import Line, Span, line_cells

_CAPS = {"escape": "esc", "pageup": "pgup", "pagedown": "pgdn"}
_ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}


class Key(NamedTuple):
    """One list of these makes the keys work, fills the key bar and writes the help."""

    names: str
    """Separated by spaces: a character, or a name such as `enter`. The first is the one shown."""
    label: str
    """For the key bar. Without one, the key is in the help only."""
    run: Callable[[], object] | None
    """None for keys that the view reads by itself, in `press`."""
    help: str = ""


class Layout(NamedTuple):
    lines: Sequence[Line]
    focus: range = range(0)
    """The rows that scrolling keeps in view."""
    foot: Sequence[Line] = ()
    """Stays in place beneath the lines while they scroll."""


class View:
    typing = False
    """Whether characters are being taken as text, and so cannot work as keys."""

    def layout(self, width: int, height: int) -> Layout:
        raise NotImplementedError

    def keys(self) -> list[Key]:
        return []

    def press(self, key: str) -> bool:
        """Sees every key first, and says whether it took it."""
        return False

    def paste(self, text: str) -> None:
        """Takes a line of text. A view that does slow work after each key should do it once."""
        for char in text:
            self.press(char)

    def click(self, row: int) -> None:
        """A click on a row of the layout. One on a span styled `key` presses that key instead."""


def cap(name: str) -> str:
    """A key's name as it is written on screen."""
    return (_CAPS | _ARROWS if shows_unicode() else _CAPS).get(name, name)


def uncap(text: str) -> str:
    return next((name for name, shown in (_CAPS | _ARROWS).items() if shown == text), text)


def key_lines(keys: Sequence[Key], width: int, lead: Sequence[Span] = ()) -> list[Line]:
    """The keys and their labels in a row, or in more rows if need be."""
    items = [[Span(cap(k.names.split()[0]), "key"), Span(f" {k.label}")] for k in keys if k.label]
    indent = line_cells(list(lead))
    gap = 3 if indent + sum(line_cells(item) + 3 for item in items) - 3 <= width else 2
    lines: list[Line] = [list(lead)]
    for index, item in enumerate(items):
        if index and line_cells(lines[-1]) + gap + line_cells(item) > width:
            lines.append([Span(" " * indent), *item])
        else:
            lines[-1] += [Span(" " * gap * bool(index)), *item]
    return lines
