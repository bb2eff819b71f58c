"""The full-screen app: a stack of screens over one course."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import TYPE_CHECKING

from textual import events
from textual.app import App
from textual.filter import LineFilter

from tutor.engine.client.task import Task
from tutor.errors import TutorError, system_errors_explained
from tutor.ui.app.driver import SturdyDriver
from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.views.base import Key
from tutor.ui.app.views.reading import TextView
from tutor.ui.app.widgets.palette import Sendable
from tutor.ui.render.text import paragraph

if TYPE_CHECKING:
    from tutor.course.play.course import Course
    from tutor.engine.model.records import Experiment

Opening = Callable[[], Sequence[Frame]]
"""Makes the first screens, the lowest first."""
STARTING = "Getting ready. The first start looks through the plugins, and takes a few seconds."


def _without_caps_lock(event: events.Key) -> events.Key:
    if event.character and event.character in ascii_uppercase:
        return events.Key(event.character.lower(), event.character.lower())
    return event


class StartingScreen(Frame):
    def __init__(self) -> None:
        super().__init__("text-tutor", TextView(lambda width: paragraph(STARTING, width)))

    def keys(self) -> list[Key]:
        return [Key("q escape", "quit", self.app.exit, "quit")]


class TutorApp(App[TutorError]):
    """Exits with the error, if one keeps it from opening."""

    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, course: "Course", ready: Task[object], opening: Opening) -> None:
        """`opening` is called once `ready` is done: by then the engine answers without a wait."""
        super().__init__(driver_class=SturdyDriver, ansi_color=True)
        self.course, self._prepared, self._opening = course, ready, opening
        self.animation_level = "none"
        self.theme = "ansi-dark"
        self._sendable = Sendable()
        self.bench: Experiment | None = None
        """The lab's experiment, as it was left."""

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), self._sendable]

    def on_mount(self) -> None:
        if self._prepared.done:
            self._open()
        else:
            self.push_screen(starting := StartingScreen())
            starting.when_done(self._prepared.ready, self._open)

    def _open(self) -> None:
        try:
            with system_errors_explained():
                self._prepared.result()
                screens = self._opening()
        except TutorError as error:
            self.exit(error)
            return
        screens[-1].notices += self.course.engine.manifest().given_problems()
        while len(self.screen_stack) > 1:
            self.pop_screen()
        for screen in screens:
            self.push_screen(screen)

    def leave(self) -> None:
        """Closes the top screen. Closing the last one ends the app."""
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self.exit()

    def keys(self, frame: Frame) -> list[Key]:
        """The keys that work on every screen."""
        if isinstance(frame, StartingScreen):
            return []
        return [
            Key("g", "glossary", lambda: self._glossary(frame), "look up a term"),
            Key("?", "help", lambda: self._help(frame)),
            Key("q ctrl+c", "", self.exit, "quit; everything is saved already"),
        ]

    def _glossary(self, frame: Frame) -> None:
        from tutor.ui.app.screens.glossary import GlossaryScreen

        self.push_screen(GlossaryScreen(self.course.glossary(), frame.body_text()))

    def _help(self, frame: Frame) -> None:
        from tutor.ui.app.screens.help import HelpScreen

        self.push_screen(HelpScreen(frame.active_keys()))

    def _repaint(self) -> None:
        if isinstance(self._driver, SturdyDriver) and self.screen_stack:
            self._driver.forget()
            self.screen.refresh()

    @property
    def _is_typing(self) -> bool:
        """Whether a letter is text just now, and not a command."""
        frame = self.screen if self.screen_stack else None
        return isinstance(frame, Frame) and frame.view.typing

    async def on_event(self, event: events.Event) -> None:
        """Keys go straight to the top screen, so that those typed ahead on a slow line reach the
        screen that the keys before them led to."""
        if isinstance(event, events.Resize):
            self._repaint()
        if isinstance(event, events.Key) and not self._is_typing:
            event = _without_caps_lock(event)
        frame = self.screen if self.screen_stack else None
        if not isinstance(event, events.Key | events.Paste) or not isinstance(frame, Frame):
            await super().on_event(event)
        elif isinstance(event, events.Paste):
            frame.paste(event.text)
        elif event.key == "ctrl+c":
            self.exit()
        elif event.key == "ctrl+z":
            self.action_suspend_process()
        elif event.key == "ctrl+l":
            self._repaint()
        elif event.is_printable and event.character:
            frame.press(event.character)
        else:
            frame.press("enter" if event.key == "ctrl+j" else event.key)
