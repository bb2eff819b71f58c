"""For the projector: how the room predicted on one question."""

from functools import partial

from textual.app import ComposeResult

from tutor.course.classroom.live import POLL_SECONDS, Poll, Room
from tutor.errors import TutorError
from tutor.ui.app.screens.base import BaseScreen
from tutor.ui.app.widgets.controls import Scroller, key
from tutor.ui.app.widgets.text import Drawing
from tutor.ui.render.class_report import poll_lines


class RoomScreen(BaseScreen):
    AUTO_FOCUS = ""
    BINDINGS = [
        key("enter", "result", "result", "show or hide the result"),
        key("left", "move(-1)", "earlier", "go to the question before"),
        key("right", "move(1)", "later", "go to the next question"),
        key("f", "follow", "follow", "keep to the question that most learners answered last"),
        key("q,escape", "app.quit", "quit"),
    ]

    def __init__(self, room: Room) -> None:
        super().__init__("The room")
        self._room, self._drawing = room, Drawing()
        self._drawn: tuple[Poll | None, bool] | None = None

    def body(self) -> ComposeResult:
        yield Scroller(self._drawing)

    def on_mount(self) -> None:
        self.look()
        self.set_interval(POLL_SECONDS, self.look)

    def look(self) -> None:
        try:
            self._room.refresh()
        except TutorError as error:
            self.clear_notices()
            self.warn(str(error))
        self._draw()

    def _draw(self) -> None:
        poll, is_following = self._room.poll(), self._room.is_following
        if (poll, is_following) == self._drawn:
            return
        self._drawn = poll, is_following
        title, status = "The room", ""
        if poll:
            title, status = poll.title, poll.where
        if poll and is_following:
            status = f"following the room, {status}"
        if (title, status) != (self.heading, self.status):
            self.set_title(title, status)
        self._drawing.show(partial(poll_lines, poll))

    def action_result(self) -> None:
        self._room.toggle_result()
        self._draw()

    def action_move(self, steps: int) -> None:
        self._room.move(steps)
        self._draw()

    def action_follow(self) -> None:
        self._room.follow()
        self._draw()
