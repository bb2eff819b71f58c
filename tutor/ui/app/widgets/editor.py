"""Textual's text area, set up for Python: colours, indentation, and a mark on a faulty line."""

import re

from rich.segment import Segment
from rich.style import Style as RichStyle
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widgets import TextArea
from textual.widgets.text_area import TextAreaTheme

from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.palette import look
from tutor.ui.render.code import styled_pieces
from tutor.ui.render.text import Line

INDENT = 4
BLANK = "___"
"""What a starter has where the learner is to write."""
MOST_COLOURED = 20_000
"""Longer code has no colours, since they are worked out again at every key."""
_OPENS = re.compile(r"[:(\[{]\s*(#[^'\"]*)?$")
_ENDS_BLOCK = re.compile(r"\s*((return|raise)\b|(pass|break|continue)\s*$)")
_GAP = re.compile(rf"_{{{len(BLANK)},}}|\.\.\.(?=\s*(#.*)?$)")
_UNSEEN = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class CodeEditor(TextArea):
    BINDINGS = [
        key("shift+tab", "shift_lines(-1)", help="indent less; tab indents more"),
        key("ctrl+z", "undo", help="undo; ctrl+y does it again"),
    ]
    takes_lines = True
    """Tells the app to keep the line breaks of a paste, and that Ctrl+Z means undo here."""

    def __init__(self, code: str) -> None:
        self._marked = 0
        self._pieces: list[Line] = []
        super().__init__(code, show_line_numbers=True, compact=True, highlight_cursor_line=False)
        self.cursor_blink = False  # A blinking cursor would keep the line busy.
        self.match_cursor_bracket = False
        reverse = RichStyle(reverse=True)
        self.register_theme(
            TextAreaTheme(
                "tutor", gutter_style=look("faint"), cursor_style=reverse, selection_style=reverse
            )
        )
        self.theme = "tutor"

    def go_to_gap(self) -> None:
        """Selects the first blank, so that typing fills it. Without one, goes to the end."""
        for row in range(self.document.line_count):
            if self._select_gap(row):
                return
        lines = self.text.rstrip("\n").split("\n")
        self.move_cursor((len(lines) - 1, len(lines[-1])))

    def _select_gap(self, row: int) -> bool:
        gap = _GAP.search(self.document[row].partition("#")[0])
        if gap:
            self.move_cursor((row, gap.end()))
            self.move_cursor((row, gap.start()), select=True)
        return gap is not None

    def put(self, code: str) -> None:
        """Replaces all the code, in a way that Ctrl+Z can undo."""
        place = self.cursor_location
        self.history.checkpoint()
        self.replace(code, (0, 0), self.document.end)
        self.history.checkpoint()
        self.move_cursor(place)

    def mark(self, line: int) -> None:
        """Marks the line with this number until the next edit, and goes to it. 0 marks none."""
        self._marked = line if line <= self.document.line_count else 0
        if self._marked and not self._select_gap(line - 1) and self.cursor_location[0] != line - 1:
            self.move_cursor((line - 1, len(self.document[line - 1])))
        self.refresh()

    def _build_highlight_map(self) -> None:
        """Textual calls this after each edit. Its own colours would need tree-sitter."""
        super()._build_highlight_map()
        self._marked = 0
        code = "\n".join(self.document.lines)
        self._pieces = styled_pieces(code) if len(code) <= MOST_COLOURED else []

    def get_line(self, line_index: int) -> Text:
        line = Text(_UNSEEN.sub("?", self.document[line_index]), end="", no_wrap=True)
        start = 0
        for text, style in self._pieces[line_index] if line_index < len(self._pieces) else ():
            if style:
                line.stylize(look(style), start, start + len(text))
            start += len(text)
        return line

    def render_lines(self, crop: Region) -> list[Strip]:
        """The screen may draw it once more after its removal, when it has lost its styles."""
        if not self.is_attached:
            return [Strip.blank(crop.width)] * crop.height
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        strip = super().render_line(y)
        if not self._marked:
            return strip
        top = self.wrapped_document.location_to_offset((self._marked - 1, 0)).y
        if y + self.scroll_offset.y != top:
            return strip
        # The sign is there for terminals without colour.
        gutter = Segment(f"{self._marked:>{self.gutter_width - 2}}! ", look("problem"))
        return Strip.join([Strip([gutter]), strip.crop(self.gutter_width)])

    def on_key(self, event: events.Key) -> None:
        start, end = sorted(self.selection)
        before = self.document[start[0]][: start[1]]
        if event.key == "enter":
            self._replace_via_keyboard("\n" + " " * _next_indent(before), start, end)
        elif event.key == "tab" and start[0] != end[0]:
            self.action_shift_lines(1)
        elif event.key == "tab":
            self._replace_via_keyboard(" " * (INDENT - len(before) % INDENT), start, end)
        elif event.key == "backspace" and start == end and before and not before.strip(" "):
            self._delete_via_keyboard((start[0], (len(before) - 1) // INDENT * INDENT), end)
        else:
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.text = re.sub(r"\r\n?", "\n", event.text).expandtabs(INDENT)

    def action_shift_lines(self, levels: int) -> None:
        (first, _), (last, column) = sorted(self.selection)
        if last > first and column == 0:
            last -= 1
        for row in range(first, last + 1):
            if levels > 0:
                self.insert(" " * INDENT, (row, 0))
            else:
                self.delete((row, 0), (row, min(INDENT, _indent_of(self.document[row]))))


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _next_indent(line: str) -> int:
    """How far in the line after this one starts."""
    if _OPENS.search(line) and not line.lstrip().startswith("#"):
        return _indent_of(line) + INDENT
    is_open = sum(map(line.count, "([{")) > sum(map(line.count, ")]}"))
    if _ENDS_BLOCK.match(line) and not is_open:
        return max(0, _indent_of(line) - INDENT)
    return _indent_of(line)
