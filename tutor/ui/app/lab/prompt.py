"""One line to type, with suggestions to pick from, mistakes explained, and its effect beneath."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from tutor.errors import TutorError, system_errors_explained
from tutor.lab.completion import Completion, Suggestion, matching
from tutor.lab.lab import Lab
from tutor.lab.tracing import Trace
from tutor.ui.app.lab.base import LabFrame
from tutor.ui.app.lab.trace import at_most, trace_lines, trace_problem
from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.views.base import Key, Layout, View
from tutor.ui.app.views.field import Field
from tutor.ui.render.text import Line, Span, cells, clip_line, pad, paragraph, shown

Suggest = Callable[[str, int], Completion]


def among(offered: Iterable[Suggestion], hint: str = "") -> Suggest:
    everything = tuple(offered)

    def suggest(text: str, cursor: int) -> Completion:
        found = matching(text, everything)
        return Completion(found, hint, unfinished=bool(found))

    return suggest


@dataclass(frozen=True)
class Prompt:
    heading: str
    intro: str
    text: str = ""
    suggest: Suggest = lambda text, cursor: Completion()
    check: Callable[[str], object] = lambda text: None
    """Raises TutorError. The text is not taken until it passes."""
    so_far: Callable[[str], object] | None = None
    """In place of `check` on every key, where half-typed text deserves more patience."""
    traces: Callable[[str], Sequence[Trace]] | None = None
    replacing: bool = False
    """The first text is only an offer: typing replaces it, and it hides no suggestion."""
    choosing: bool = False
    """Typing selects the best suggestion."""
    verb: str = "done"


class PromptView(View):
    typing = True

    def __init__(self, prompt: Prompt, accept: Callable[[str], object]) -> None:
        self.prompt, self._accept = prompt, accept
        self.field, self._offer = Field(prompt.text), prompt.replacing
        self._listed = range(0), 0
        self.selected: int | None = None
        self._update()
        texts = [each.text for each in self._found.suggestions]
        if prompt.text in texts and self._offer:
            self.selected = texts.index(prompt.text)
        elif prompt.choosing and texts and not prompt.text:
            self.selected = 0

    def _update(self) -> None:
        text, cursor = ("", 0) if self._offer else (self.field.text, self.field.cursor)
        self._found, self._problem = self.prompt.suggest(text, cursor), ""
        self.selected = None
        text = self._found.settled if self._found.unfinished else text
        if text.strip():
            try:
                with system_errors_explained():
                    (self.prompt.so_far or self.prompt.check)(text)
            except TutorError as error:
                self._problem = str(error)

    @property
    def _chosen(self) -> Suggestion | None:
        return None if self.selected is None else self._found.suggestions[self.selected]

    def press(self, key: str) -> bool:
        steps = {"up": -1, "down": 1, "pageup": -8, "pagedown": 8}
        if key in steps and (size := len(self._found.suggestions)):
            start = -(steps[key] > 0) if self.selected is None else self.selected
            to = start + steps[key]
            self.selected = to % size if abs(steps[key]) == 1 else max(0, min(to, size - 1))
            return True
        if self._offer and len(key) == 1:
            if key == "?":
                return False
            self.field.set("")
        if not self.field.press(key):
            return False
        self._edited()
        return True

    def paste(self, text: str) -> None:
        if self._offer:
            self.field.set("")
        self.field.insert(text)
        self._edited()

    def _edited(self) -> None:
        self._offer = False
        self._update()
        if self.prompt.choosing and self._found.suggestions and self._found.exhaustive:
            self.selected = 0

    def _fill(self) -> None:
        suggestion = self._chosen or self._found.suggestions[0]
        self.field.set(suggestion.text + suggestion.after)
        self.field.cursor, self._offer = len(suggestion.text), False
        self._update()

    def _enter(self) -> None:
        if chosen := self._chosen:
            self._fill()
            if not chosen.final:
                return
        try:
            self.prompt.check(self.field.text)
        except TutorError as error:
            self._problem = str(error)
        else:
            self._accept(self.field.text)

    def click(self, row: int) -> None:
        rows, first = self._listed
        if row in rows:
            self.selected = first + rows.index(row)
            self._enter()

    def keys(self) -> list[Key]:
        verb = self.prompt.verb if not self._chosen or self._chosen.final else "take"
        keys = [Key("enter", verb, self._enter, "take the selected line, or else what is typed")]
        if self._found.suggestions:
            keys += [
                Key("down up", "choose", None, "choose from the list"),
                Key("tab", "complete", self._fill, "fill in a suggestion, and go on typing"),
            ]
        return [*keys, Key("ctrl+u", "clear" * bool(self.field.text), None, "clear the line")]

    def _list(self, width: int, rows: int, top: int) -> list[Line]:
        found, selected = self._found.suggestions, self.selected or 0
        shown_rows = len(found) if len(found) <= rows else max(1, rows - 1)
        first = max(0, min(selected - shown_rows // 2, len(found) - shown_rows))
        self._listed = range(top, top + shown_rows), first
        room = width // 2 if any(each.summary for each in found) else width - 2
        labels = min(room, max((cells(shown(each.label)) for each in found[:500]), default=0))
        lines = []
        for index, each in enumerate(found[first : first + shown_rows], first):
            lit = index == self.selected
            label = Span(pad(shown(each.label), labels), "selected" if lit else "")
            summary = Span(f"  {shown(each.summary)}", "" if lit else "faint")
            lines.append(clip_line([Span("> " if lit else "  ", "strong"), label, summary], width))
        if hidden := len(found) - shown_rows:
            lines.append([Span(f"  ... and {hidden:,} more", "faint")])
        return lines

    def layout(self, width: int, height: int) -> Layout:
        prompt, chosen = self.prompt, self._chosen
        text = chosen.text + chosen.after if chosen else self.field.text
        traces = prompt.traces(text) if prompt.traces else ()
        problem = self._problem or ("" if self._found.unfinished else trace_problem(traces))
        typed = self.field.lines(width, [Span(": ", "strong")])
        head = [*paragraph(prompt.intro, width, "faint"), *typed]
        focus = range(len(head) - len(typed), len(head))
        head += paragraph(problem, width, "problem") or [[]]
        spare = height - len(head)
        # The parts keep their rows whatever is in them, so that nothing jumps from key to key.
        traced = spare * 2 // 5 if prompt.traces else 0
        explained = max(3, spare // 4) if spare > 7 else 0
        listed = max(1, spare - traced - explained)
        about = paragraph(chosen.help if chosen and chosen.help else self._found.hint, width)
        middle = self._list(width, listed, len(head))
        middle += at_most([[], *about], listed + explained - len(middle), width)
        middle += [[]] * (listed + explained - len(middle))
        below = trace_lines(traces, width, traced - 1) if traced > 1 else []
        return Layout([*head, *middle, *([[], *below] if below else [])], focus)


class PromptScreen(LabFrame):
    def __init__(self, lab: Lab, prompt: Prompt, then: Callable[[str], object]) -> None:
        def accept(text: str) -> None:
            self.close()
            then(text)

        super().__init__(lab, prompt.heading, PromptView(prompt, accept))

    def own_keys(self) -> list[Key]:
        return [Key("escape", "cancel", self.close, "go back, and change nothing")]


def ask(frame: Frame, lab: Lab, prompt: Prompt, then: Callable[[str], object]) -> None:
    """`then` runs on `frame`, once the prompt has closed."""
    frame.app.push_screen(PromptScreen(lab, prompt, lambda text: frame.act(partial(then, text))))
