"""A line of text being typed. Its cursor never blinks, so a quiet screen sends nothing."""

import re
from collections.abc import Sequence

from tutor.ui.render.text import Line, Span, shown, wrap

LONGEST = 2000


class Field:
    def __init__(self, text: str = "") -> None:
        self.set(text)

    def set(self, text: str) -> None:
        self.text, self.cursor = text, len(text)

    def insert(self, text: str) -> None:
        text = text[: max(0, LONGEST - len(self.text))]
        self.text = self.text[: self.cursor] + text + self.text[self.cursor :]
        self.cursor += len(text)

    def press(self, key: str) -> bool:
        """Edits as a shell's line does. An empty field leaves `?` and the left arrow alone."""
        before, after = self.text[: self.cursor], self.text[self.cursor :]
        match key:
            case "?" | "left" if not self.text:
                return False
            case "left":
                before, after = before[:-1], before[-1:] + after
            case "right":
                before, after = before + after[:1], after[1:]
            case "home" | "ctrl+a":
                before, after = "", self.text
            case "end" | "ctrl+e":
                before, after = self.text, ""
            case "backspace":
                before = before[:-1]
            case "delete":
                after = after[1:]
            case "ctrl+w":
                before = re.sub(r"\S*\s*$", "", before, count=1)
            case "ctrl+u":
                before = ""
            case "ctrl+k":
                after = ""
            case _ if len(key) == 1:
                self.insert(key)
                return True
            case _:
                return False
        self.text, self.cursor = before + after, len(before)
        return True

    def lines(self, width: int, lead: Sequence[Span] = (), *, active: bool = True) -> list[Line]:
        before, after = self.text[: self.cursor], self.text[self.cursor :]
        # The cursor is never a space, which wrapping would drop at the end of a line.
        cursor = Span(shown(after[:1].strip() or "_"), "selected")
        line = [Span(shown(before), "code"), cursor, Span(shown(after[1:]), "code")]
        prompt = lead or [Span("> ", "strong" if active else "faint")]
        return wrap(line if active else [Span(shown(self.text), "faint")], width, prompt)
