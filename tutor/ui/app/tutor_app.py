"""The full-screen app: a stack of screens over one course."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

import textual.screen
from rich.console import RenderableType
from textual import events
from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.filter import LineFilter
from textual.screen import Screen

from tutor.engine.client.task import Task
from tutor.errors import TutorError, system_errors_explained
from tutor.ui.app.driver import SturdyDriver
from tutor.ui.app.screens.base import BaseScreen, TextScreen
from tutor.ui.app.typeahead import CaughtUp, Typeahead, come_to_rest
from tutor.ui.app.widgets.controls import LONGEST_TEXT, key
from tutor.ui.app.widgets.palette import Sendable
from tutor.ui.app.widgets.text import Words
from tutor.ui.render.terminal import shows_unicode

if TYPE_CHECKING:
    from textual.actions import ActionParseResult

    from tutor.course.pages import Reveal
    from tutor.course.play.course import Course
    from tutor.engine.model.records import Experiment

Opening = Callable[[], Sequence[BaseScreen]]
"""Makes the first screens, the lowest first."""
STARTING = "Getting ready. The first start looks through the plugins, and takes a few seconds."
PAINT_WAIT = 0.25
"""The most seconds that painting waits for a screen to be finished."""
BACKLOG = 32
"""With more keys than this in line, Ctrl+C does not wait for its turn."""
LONGEST_PASTE = 50_000
"""The most characters that the code editor takes in one paste."""
_CAPS = {"escape": "esc", "pageup": "pgup", "pagedown": "pgdn", "question_mark": "?"}
_ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
_SAME_KEYS = {"ctrl+j": "enter"}

# Textual spaces its updates 17 ms apart, and a key often needs two or three in a row. Here an
# update sends nothing until the screen is finished, so it need not wait that long.
textual.screen.UPDATE_PERIOD = 0.002  # type: ignore[misc]


class StartingScreen(TextScreen):
    BINDINGS = [key("q,escape", "app.quit", "quit")]

    def __init__(self) -> None:
        super().__init__("text-tutor", Words(STARTING))


class TutorApp(App[TutorError], inherit_bindings=False):
    """Exits with the error, if one keeps it from opening."""

    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [
        key("escape", "leave", "close", "go back to where you were"),
        key("g", "glossary", help="look up a term in the glossary"),
        key("question_mark", "help", "help"),
        key("pageup", "scroll('page_up')", help="scroll; so does the mouse wheel"),
        key("pagedown,space", "scroll('page_down')", help="scroll; so does the mouse wheel"),
        key("up,k", "scroll('up')"),
        key("down,j", "scroll('down')"),
        key("home", "scroll('home')"),
        key("end", "scroll('end')"),
        key("q", "quit", help="quit; everything is saved already"),
        Binding("ctrl+c", "quit", tooltip="quit; everything is saved already", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
        Binding("ctrl+l", "repaint", priority=True),
    ]

    def __init__(self, course: "Course", ready: Task[object], opening: Opening) -> None:
        """`opening` is called once `ready` is done: by then the engine answers without a wait."""
        super().__init__(driver_class=SturdyDriver, ansi_color=True)
        self.course, self._prepared, self._opening = course, ready, opening
        self.animation_level = "none"
        self.theme = "ansi-dark"
        self.stylesheet.set_variables(self.get_css_variables())
        self.scroll_sensitivity_y = 3
        self._disable_tooltips = True
        self._sendable = Sendable()
        self._needs_paint = asyncio.Event()
        self.typeahead = Typeahead(self, self._is_text)
        self.bench: Experiment | None = None
        """The lab's experiment, as it was left."""

    def on_mount(self) -> None:
        self.run_worker(self.typeahead.run())
        self.run_worker(self._paint())
        if self._prepared.done:
            self._open()
        else:
            self.push_screen(starting := StartingScreen())
            starting.when_done(self._prepared.ready, lambda: self.call_later(self._open))

    def _open(self) -> None:
        try:
            with system_errors_explained():
                self._prepared.result()
                screens = self._opening()
        except TutorError as error:
            self.exit(error)
            return
        screens[-1].warn(*self.course.engine.manifest().given_problems())
        while len(self.screen_stack) > 1:
            self.pop_screen()
        for screen in screens:
            self.push_screen(screen)

    # Moving between screens. Each is imported when it is first opened, to keep the start quick.

    def leave(self) -> None:
        """Closes the top screen. Closing the last one ends the app."""
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self.exit()

    def open_lab(self, experiment: "Experiment | None" = None) -> None:
        from tutor.ui.app.lab.entrance import open_lab

        assert self._top
        open_lab(self._top, experiment)

    def open_code(self, reveal: "Reveal") -> None:
        from tutor.ui.app.lab.entrance import open_code

        assert self._top
        open_code(self._top, reveal)

    def open_trial(self, reveal: "Reveal") -> None:
        from tutor.ui.app.lab.entrance import open_trial

        assert self._top
        open_trial(self._top, reveal)

    def action_leave(self) -> None:
        self.leave()

    def action_glossary(self) -> None:
        from tutor.ui.app.screens.glossary import GlossaryScreen
        from tutor.ui.app.screens.session import SessionScreen
        from tutor.ui.render.glossary import mentioned

        assert self._top
        glossary = self.course.glossary()
        terms = self._top.terms if isinstance(self._top, SessionScreen) else glossary
        self.push_screen(GlossaryScreen(glossary, mentioned(terms, self._top.text_in_view)))

    def action_help(self) -> None:
        from tutor.ui.app.screens.help import HelpScreen, explained_keys

        self.push_screen(HelpScreen(explained_keys(self.screen)))

    # Keys.

    @property
    def _top(self) -> BaseScreen | None:
        top = self.screen if self.screen_stack else None
        return top if isinstance(top, BaseScreen) else None

    def action_scroll(self, how: str) -> None:
        if self._top and (scroller := self._top.scroller):
            scroller.move(how)

    def action_read_on(self) -> None:
        self.action_scroll("page_down")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "read_on":
            return self._top is not None and self._top.has_more
        if action == "suspend_process":
            return not self._is_writing
        if action in ("glossary", "help"):
            return self._prepared.done
        return True

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        if self._top is None:
            return await super().run_action(action, default_namespace, namespaces)
        with self._top.guarded():
            return await super().run_action(action, default_namespace, namespaces)
        return True

    def get_key_display(self, binding: Binding) -> str:
        caps = _CAPS | _ARROWS if shows_unicode() else _CAPS
        if binding.key_display or binding.key in caps:
            return binding.key_display or caps[binding.key]
        return super().get_key_display(binding) if "_" in binding.key else binding.key

    @property
    def _is_typing(self) -> bool:
        """Whether a letter is text just now, and not a command."""
        focused = self.focused if self.screen_stack else None
        return focused is not None and focused.check_consume_key("a", "a")

    @property
    def _is_writing(self) -> bool:
        """Whether the focus is in an editor of many lines."""
        return self._is_typing and getattr(self.focused, "takes_lines", False)

    def _is_text(self, event: events.Event) -> bool:
        return isinstance(event, events.Key) and event.is_printable and self._is_typing

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Resize):
            self.action_repaint()
        if not isinstance(event, events.Key | events.Paste | CaughtUp) or event.is_forwarded:
            await super().on_event(event)
        elif event is self.typeahead.released:
            await self._take(event)
        elif _is_ctrl_c(event) and self.typeahead.waiting.qsize() > BACKLOG:
            self.exit()
        elif self._is_writing and (letter := _alt_letter(event)):
            # On a slow line, Escape and the letter after it arrive together, and look like Alt.
            self.typeahead.waiting.put_nowait(events.Key("escape", None))
            self.typeahead.waiting.put_nowait(events.Key(letter, letter))
        else:
            self.typeahead.waiting.put_nowait(event)

    async def _take(self, event: events.Event) -> None:
        """Acts on the key or the paste whose turn it is."""
        if self._top and isinstance(event, events.Key):
            self._top.clear_notices()
            await super().on_event(self._as_meant(event))
        elif self._top and isinstance(event, events.Paste) and self._is_writing:
            self._top.clear_notices()
            if len(event.text) > LONGEST_PASTE:
                self._top.warn(f"Nothing was pasted: that is over {LONGEST_PASTE:,} characters.")
            else:
                await super().on_event(events.Paste(event.text))
        elif self._top and isinstance(event, events.Paste) and self._is_typing:
            # Pasted text is only ever text: it presses no keys.
            text = " ".join(event.text.split())
            self._top.clear_notices()
            if len(text) > LONGEST_TEXT:
                self._top.warn(f"The paste was cut: a line holds {LONGEST_TEXT:,} characters.")
            await super().on_event(events.Paste(text[:LONGEST_TEXT]))

    def _as_meant(self, event: events.Key) -> events.Key:
        """Outside a field, Caps Lock changes nothing. A line feed is Enter."""
        if event.character and event.character in ascii_uppercase and not self._is_typing:
            return events.Key(event.character.lower(), event.character.lower())
        if event.key in _SAME_KEYS:
            return events.Key(_SAME_KEYS[event.key], None)
        return event

    def on_text_selected(self) -> None:
        if self._top and (text := self._top.get_selected_text()):
            self.copy_to_clipboard(text)

    # Painting.

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would read every style twice at the start, in case the theme has changed."""

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), self._sendable]

    def action_repaint(self) -> None:
        if isinstance(self._driver, SturdyDriver):
            self._driver.painter.forget()
            self.paint_soon()

    def paint_soon(self) -> None:
        self._needs_paint.set()

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        """Only `_paint` sends anything to the terminal."""

    async def _paint(self) -> None:
        while isinstance(self._driver, SturdyDriver):
            await self._needs_paint.wait()
            await come_to_rest(self, seconds=PAINT_WAIT, fewest_turns=0)
            self._needs_paint.clear()
            if len(self.screen_stack) > 1:
                self._driver.paint(self.screen._compositor.render_strips(), self.cursor_position)


def _is_ctrl_c(event: events.Event) -> bool:
    return isinstance(event, events.Key) and event.key == "ctrl+c"


def _alt_letter(event: events.Event) -> str:
    match = re.fullmatch(r"alt\+([a-z])", event.key) if isinstance(event, events.Key) else None
    return match[1] if match else ""
