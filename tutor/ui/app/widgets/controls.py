"""Textual's list, field, scrolling container and footer, set up for this app."""

from collections.abc import Iterable, Sequence
from typing import Any

from textual import events
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.dom import DOMNode
from textual.screen import Screen
from textual.scrollbar import ScrollBar, ScrollBarRender
from textual.style import Style as TextualStyle
from textual.widgets import Footer, Input, OptionList
from textual.widgets.option_list import Option

from tutor.ui.app.painter import EDGE
from tutor.ui.app.widgets.text import Draw, Drawing, Drawn
from tutor.ui.render.text import Line, Span, cells, pad

LONGEST_TEXT = 2000
POINTER = "› "


class _WholeCells(ScrollBarRender):
    """Textual's scroll bar ends in parts of a cell, which not every terminal can draw."""

    VERTICAL_BARS = [" "]


ScrollBar.renderer = _WholeCells


def key(keys: str, action: str, label: str = "", help: str = "", *, cap: str = "") -> Binding:
    """A binding. `label` puts it in the footer and `help` in the help, with `cap` as its name."""
    return Binding(keys, action, label, show=bool(label), tooltip=help, key_display=cap or None)


def bind(node: DOMNode, *bindings: Binding) -> None:
    """Gives one widget keys that its class cannot list, since they depend on what it shows."""
    for binding in Binding.make_bindings(bindings):
        node._bindings.key_to_bindings[binding.key] = [binding]


class _Entry(Drawn):
    """An entry of a list. When highlighted, it has a pointer and loses its own colours."""

    def __init__(self, draw: Draw) -> None:
        indent = Span(" " * len(POINTER))
        super().__init__(lambda width: [[indent, *line] for line in draw(width - len(POINTER))])

    def styled(self, width: int, style: TextualStyle) -> Sequence[Line]:
        # The stylesheet makes the highlighted option bold, and no other.
        if not style.bold:
            return self.lines(width)
        texts = ["".join(span.text for span in line) for line in self.lines(width)]
        if texts:
            texts[0] = POINTER + texts[0][len(POINTER) :]
        return [[Span(pad(text, width), "selected")] for text in texts]


def entry(draw: Draw, id: str | None = None) -> Option:
    return Option(_Entry(draw), id)


def divider(draw: Draw) -> Option:
    """A heading among the entries. It cannot be chosen."""
    return Option(Drawn(draw), disabled=True)


class Picklist(OptionList):
    """A list of `entry` and `divider` options."""

    BINDINGS = [key("j", "cursor_down"), key("k", "cursor_up")]

    def __init__(
        self,
        options: Iterable[Option] = (),
        *,
        start: bool = True,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        """`start` highlights the first entry."""
        super().__init__(id=id, classes=classes, markup=False, compact=True)
        self.fill(options, start=start)

    def fill(self, options: Iterable[Option], *, start: bool = True) -> None:
        self.set_options(options)
        if start:
            self.action_first()

    def on_resize(self) -> None:
        self.call_after_refresh(self.scroll_to_highlight)

    def scroll_to_highlight(self, top: bool = False) -> None:
        """The terminal can scroll only whole rows. So a list that stands beside something else
        jumps by half a page, or all of it would be sent again at every key."""
        if self.is_mounted and self.region.width >= self.app.size.width - 2 * EDGE:
            super().scroll_to_highlight(top)
            return
        height = self.scrollable_content_region.height
        if self.highlighted is None or not self.is_mounted or not height:
            return
        self._update_lines()
        start = self._index_to_line.get(self.highlighted, 0)
        end = start + self._heights.get(self.highlighted, 1)
        if start < self.scroll_y or end > self.scroll_y + height:
            row = min(start, (start + end - height) // 2)
            self.scroll_to(y=row, animate=False, immediate=True, force=True)

    def action_cursor_down(self) -> None:
        if not self._stops_at(reversed(self.options)):
            super().action_cursor_down()

    def action_cursor_up(self) -> None:
        if not self._stops_at(self.options):
            super().action_cursor_up()

    def _stops_at(self, from_an_end: Iterable[Option]) -> bool:
        """A list that scrolls does not wrap round: the learner would lose their place."""
        end = next((option for option in from_an_end if not option.disabled), None)
        return self.max_scroll_y > 0 and self.highlighted_option is end

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Keys that would do nothing here are left to the screen.
        if action in ("page_up", "page_down", "scroll_up", "scroll_down"):
            return self.max_scroll_y > 0
        return action not in ("scroll_left", "scroll_right", "page_left", "page_right")


class TextField(Input):
    """One line of text. While it is empty, `?` and the left arrow work as they do elsewhere."""

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(value, placeholder, select_on_focus=False, compact=True)
        self.cursor_blink = False  # A blinking cursor would keep the line busy.

    def put(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)

    def replace(self, text: str, start: int, end: int) -> None:
        room = max(0, LONGEST_TEXT - len(self.value) + abs(end - start))
        super().replace(text[:room], start, end)

    def watch_value(self, before: str, now: str) -> None:
        if not before or not now:
            self.refresh_bindings()

    def check_consume_key(self, key: str, character: str | None) -> bool:
        asks_for_help = character == "?" and not self.value
        return not asks_for_help and super().check_consume_key(key, character)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "cursor_left":
            return bool(self.value)
        return not action.startswith(("scroll_", "page_"))

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and not self.check_consume_key(event.key, event.character):
            event.prevent_default()


class Scroller(VerticalScroll, can_focus=False, inherit_bindings=False):
    """The part of a screen that the scrolling keys move, wherever the focus is."""

    @property
    def has_more(self) -> bool:
        return self.scroll_y < self.max_scroll_y

    def move(self, how: str) -> None:
        """A page keeps one row of the last in view."""
        page, far = max(1, self.size.height - 1), self.max_scroll_y
        rows = {"up": -1, "down": 1, "page_up": -page, "page_down": page, "home": -far, "end": far}
        self.scroll_relative(y=rows[how], animate=False, immediate=True)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.refresh_bindings()

    def watch_show_vertical_scrollbar(self) -> None:
        self.refresh_bindings()


class KeyHints(Drawing):
    """Keys, in the style `key`, each followed by what it does. A click on one presses it."""

    def on_click(self, event: events.Click) -> None:
        letter, x = "", 0
        for span in self.lines[event.y]:
            if span.style == "key" and x <= event.x:
                letter = span.text
            x += cells(span.text)
        if letter and event.x < x:
            self.app.simulate_key(letter)


class KeyBar(Footer):
    """Textual's footer, built again only when its keys have changed."""

    def __init__(self) -> None:
        super().__init__(compact=True)
        self._listed: list[Binding] = []

    def on_mount(self) -> None:
        self.call_later(self.bindings_changed, self.screen)

    def bindings_changed(self, screen: Screen[Any]) -> None:
        if not self.is_attached:
            return
        listed = [each.binding for each in screen.active_bindings.values() if each.binding.show]
        if listed != self._listed:
            self._listed, self._bindings_ready = listed, True
            self.call_later(self.recompose)
