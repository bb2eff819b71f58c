"""A lesson of the course, or a file that its author is editing."""

from functools import partial

from tutor.course.pages import Finished
from tutor.course.play.session import Session
from tutor.errors import TutorError
from tutor.ui.app.screens.session import SessionScreen
from tutor.ui.app.views.base import Key, View
from tutor.ui.app.views.reading import FinishedView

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

    def _recap(self) -> None:
        from tutor.course.review.recap import recap
        from tutor.ui.app.screens.recap import RecapScreen

        self.app.push_screen(RecapScreen(recap(self.session.journal, self.session.lesson.id)))

    def finished_view(self, page: Finished) -> View:
        return FinishedView(page)

    def finished_keys(self) -> list[Key]:
        replay = partial(self.restart, self.session.replay)
        again = Key("a", "again", replay, "play it afresh; your first attempts stay on record")
        keys = [again, Key("c", "recap", self._recap, "read its predictions and results")]
        if not (after := self.tutor.course.after(self.session.lesson.id)):
            return [Key("enter", "the course", self.close, "go to the list of lessons"), *keys]
        onward = partial(self._open, after.name)
        return [Key("enter", "next lesson", onward, f"start {after.title}"), *keys]
