"""A lesson of the course, or a file that its author is editing."""

from functools import partial

from tutor.course.session import Session
from tutor.errors import TutorError
from tutor.ui.screens.session import SessionScreen
from tutor.ui.views.base import Key

WATCH_SECONDS = 0.5


class LessonScreen(SessionScreen):
    def __init__(self, session: Session, *, watch: bool = False) -> None:
        super().__init__(session)
        self._watching = watch

    def on_mount(self) -> None:
        if self._watching:
            self.set_interval(WATCH_SECONDS, self._reload)

    def _reload(self) -> None:
        try:
            if self.session.reload():
                self.notices.clear()
                self.act(self.restart)
        except TutorError as error:
            self.notices = [str(error)]
            self.redraw()

    def _open(self, name: str) -> None:
        self.app.switch_screen(LessonScreen(self.tutor.course.open(name)))

    def finished_keys(self) -> list[Key]:
        replay = partial(self.restart, self.session.replay)
        again = Key("a", "again", replay, "play it afresh; your first attempts stay on record")
        if not (after := self.tutor.course.after(self.session.lesson.id)):
            return [Key("enter", "the course", self.close, "go to the list of lessons"), again]
        onward = partial(self._open, after.name)
        return [Key("enter", "next lesson", onward, f"start {after.title}"), again]
