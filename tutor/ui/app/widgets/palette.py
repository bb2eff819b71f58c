"""How each style looks. The colours are the terminal's own, and read well on light and dark."""

import os
import re
from functools import cache

from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.color import Color
from textual.filter import LineFilter
from textual.style import Style as TextualStyle

from tutor.ui.render.terminal import is_vt, shows_unicode
from tutor.ui.render.text import ASCII_GLYPHS, Style, cells

# With colour, and without. Yellow, cyan and dark blue vanish on one background or the other.
_LOOKS: dict[Style, tuple[str, str]] = {
    "": ("none", "none"),
    "strong": ("bold", "bold"),
    "em": ("italic", "italic"),
    "faint": ("dim", "dim"),
    "code": ("bright_blue", "bold"),
    "key": ("bold bright_blue", "bold"),
    "mark": ("bold magenta", "bold"),
    "selected": ("reverse", "reverse"),
    "right": ("bold green", "bold"),
    "surprise": ("bold magenta", "bold"),
    "problem": ("bold red", "bold"),
    "a": ("bright_blue", "none"),
    "b": ("magenta", "none"),
    "c": ("green", "none"),
}
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")
# Textual's borders and big digits, for terminals that have no such characters.
_SQUARE = str.maketrans("╭╮╰╯┏┓┗┛┣┫┳┻━╸╺╴╶┃╹╻╵╷›", "┌┐└┘┌┐└┘├┤┬┴─────│││││>")
_ASCII_FRAMES = str.maketrans("┌┐┘", "+++")
_NOT_ASCII = re.compile("[^\x00-\x7f]")


@cache
def look(style: Style) -> RichStyle:
    term = os.environ.get("TERM", "")
    if style == "em" and term.startswith(("vt", "linux", "screen")):
        return RichStyle(underline=True)  # These have no italics.
    coloured, plain = _LOOKS[style]
    return RichStyle.parse(plain if is_vt() or os.environ.get("NO_COLOR") else coloured)


@cache
def textual_look(style: Style) -> TextualStyle:
    return TextualStyle.from_rich_style(look(style))


class Sendable(LineFilter):
    """The last step before the wire, for every widget: nothing that this terminal would misread."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        sendable = []
        for text, style, control in segments:
            text = _CONTROL.sub("", text)
            if not shows_unicode():
                text = text.translate(_SQUARE).translate(ASCII_GLYPHS).translate(_ASCII_FRAMES)
                text = _NOT_ASCII.sub(lambda m: "?" * cells(m[0]), text)
            elif os.environ.get("TERM") == "linux":
                text = text.translate(_SQUARE)
            if style and is_vt():
                style = style.without_color
            sendable.append(Segment(text, style, control))
        return sendable
