"""One line to type, with suggestions to pick from, mistakes explained, and its effect beneath."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import OptionList

from tutor.errors import TutorError, system_errors_explained
from tutor.lab.completion import Completion, Suggestion, matching
from tutor.lab.lab import Lab
from tutor.lab.tracing import Trace
from tutor.ui.app.lab.base import LiveScreen, back_on
from tutor.ui.app.lab.widgets import Filling, FollowingList, OfferField, Traces
from tutor.ui.app.screens.base import BaseScreen
from tutor.ui.app.widgets.controls import divider, entry, key
from tutor.ui.app.widgets.text import Panel, Words
from tutor.ui.render.figures.parts import more
from tutor.ui.render.text import Line, Span, at_most, cells, clip_line, pad, paragraph, shown
from tutor.ui.render.tracing import trace_problem

Suggest = Callable[[str, int], Completion]
MOST_LISTED, PAGE = 200, 8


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
    worker_check: Callable[[str], Sequence[Trace]] | None = None
    """As `traces`, where only their problems are of interest."""
    replacing: bool = False
    """The first text is only an offer: typing replaces it, and it hides no suggestion."""
    choosing: bool = False
    """Typing selects the best suggestion."""


def _problem(check: Callable[[str], object], text: str) -> str:
    try:
        with system_errors_explained():
            check(text)
    except TutorError as error:
        return str(error)
    return ""


def _suggestion_lines(each: Suggestion, labels: int, width: int) -> list[Line]:
    room = min(labels, width // 2) if each.summary else width
    line = [Span(pad(shown(each.label), room))]
    if each.summary:
        line.append(Span(f"  {shown(each.summary)}", "faint"))
    return [clip_line(line, width)]


def help_lines(text: str, width: int, height: int) -> list[Line]:
    return at_most(paragraph(text, width), height, width)


class PromptScreen(LiveScreen):
    BINDINGS = [
        key("enter", "take", "take it", "take the selected line, or else what is typed"),
        key("down", "move(1)", "choose", "choose from the list"),
        key("up", "move(-1)", help="choose from the list"),
        key("pagedown", f"move({PAGE})"),
        key("pageup", f"move({-PAGE})"),
        key("tab", "complete", "complete", "fill in a suggestion, and go on typing"),
        key("escape", "app.leave", "cancel", "go back, and change nothing"),
    ]

    def __init__(self, lab: Lab, prompt: Prompt, then: Callable[[str], object]) -> None:
        super().__init__(lab, prompt.heading)
        self._prompt, self._then = prompt, then
        self._field, self._list = OfferField(prompt.text, "Type here"), FollowingList()
        self._mistake, self._about, self._traces = Words(), Filling(), Traces()
        self._about_panel = Panel("About", self._about, id="explanation")
        self._found, self._problem = Completion(), ""
        self._seen: tuple[str, int, bool] | None = None
        """The field, as it was when the suggestions were made."""

    def body(self) -> ComposeResult:
        yield Words(self._prompt.intro, "faint", classes="extra")
        choice = Panel("", self._field, self._mistake, self._list, id="choice")
        yield Container(choice, self._about_panel, id="upper")
        if self._prompt.traces:
            yield self._traces

    def on_mount(self) -> None:
        prompt = self._prompt
        if prompt.replacing:
            self._field.select_all()
        self._suggest()
        texts = [each.text for each in self._found.suggestions[:MOST_LISTED]]
        if prompt.replacing and prompt.text in texts:
            self._list.highlighted = texts.index(prompt.text)
        elif prompt.choosing and texts and not prompt.text:
            self._list.highlighted = 0

    @property
    def _state(self) -> tuple[str, int, bool]:
        return self._field.value, self._field.cursor_position, self._field.is_offer

    @property
    def _chosen(self) -> Suggestion | None:
        at = self._list.highlighted
        return None if at is None else self._found.suggestions[at]

    def _suggest(self) -> None:
        text, cursor, is_offer = self._seen = self._state
        if is_offer:
            text, cursor = "", 0
        self._found = found = self._prompt.suggest(text, cursor)
        text = found.settled if found.unfinished else text
        check = self._prompt.so_far or self._prompt.check
        self._problem = _problem(check, text) if text.strip() else ""
        listed = found.suggestions[:MOST_LISTED]
        labels = max((cells(shown(each.label)) for each in listed), default=0)
        options = [entry(partial(_suggestion_lines, each, labels)) for each in listed]
        if hidden := len(found.suggestions) - len(listed):
            options.append(divider(lambda width: [[Span("  "), more(hidden)]]))
        self._list.fill(options, start=False)
        self.refresh_bindings()

    def _edited(self) -> None:
        if self._seen is None or self._state == self._seen:
            return
        self._suggest()
        if self._prompt.choosing and self._found.suggestions and self._found.exhaustive:
            self._list.highlighted = 0
        self.update()

    def on_input_changed(self) -> None:
        self._edited()

    def on_offer_field_moved(self) -> None:
        self._edited()

    def draw(self) -> None:
        chosen, problem = self._chosen, self._problem
        if follow := self._prompt.traces or self._prompt.worker_check:
            traces = follow(chosen.text + chosen.after if chosen else self._field.value)
            if not problem and not self._found.unfinished:
                problem = trace_problem(traces)
            if self._prompt.traces:
                self._traces.show([replace(each, problem="") for each in traces])
        self._mistake.say(problem or " ", "problem")
        about = chosen.help if chosen and chosen.help else self._found.hint
        if not about and len(self._found.suggestions) == 1:
            about = self._found.suggestions[0].help
        # Once there, the box stays, so that nothing jumps from key to key.
        if about or any(each.help for each in self._found.suggestions):
            self.add_class("explained")
        is_alone = not (self._prompt.traces or self.has_class("explained"))
        self.set_class(is_alone and len(self._found.suggestions) <= PAGE, "brief")
        self._about.fill(partial(help_lines, about or (chosen.summary if chosen else "")))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("move", "complete") or bool(self._found.suggestions)

    def action_move(self, step: int) -> None:
        size, at = min(len(self._found.suggestions), MOST_LISTED), self._list.highlighted
        if at is None:
            at = -1 if step > 0 else size
        wraps = abs(step) == 1
        self._list.highlighted = (at + step) % size if wraps else max(0, min(at + step, size - 1))
        self.update()

    def action_complete(self) -> None:
        suggestion = self._chosen or self._found.suggestions[0]
        self._field.value = suggestion.text + suggestion.after
        self._field.cursor_position = len(suggestion.text)
        self._suggest()
        self.update()

    def action_take(self) -> None:
        if chosen := self._chosen:
            self.action_complete()
            if not chosen.final:
                return
        self._problem = _problem(self._prompt.check, self._field.value)
        if self._problem:
            self.update()
        else:
            self.close()
            self._then(self._field.value)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_take()


def ask(screen: BaseScreen, lab: Lab, prompt: Prompt, then: Callable[[str], object]) -> None:
    """`then` runs on `screen`, once the prompt has closed."""
    screen.app.push_screen(
        PromptScreen(lab, prompt, lambda text: back_on(screen, partial(then, text)))
    )
