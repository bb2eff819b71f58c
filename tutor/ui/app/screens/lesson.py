"""A lesson of the course, or a file that its author is editing."""

from tutor.course.pages import Finished, LessonListing, Page
from tutor.course.play.session import Session
from tutor.errors import TutorError
from tutor.ui.app.pages.base import PageView
from tutor.ui.app.pages.finish import LessonFinishPage
from tutor.ui.app.screens.exercise import PractisingScreen

WATCH_SECONDS = 0.5


class LessonScreen(PractisingScreen):
    def __init__(self, session: Session, *, watch: bool = False) -> None:
        super().__init__(session)
        self._watching = watch
        self._after: LessonListing | None = None

    def on_mount(self) -> None:
        if self._watching:
            self.set_interval(WATCH_SECONDS, self._reload)

    def _reload(self) -> None:
        try:
            has_changed = self.session.reload()
        except TutorError as error:
            self.clear_notices()
            self.warn(str(error))
            return
        if has_changed:
            self.clear_notices()
            with self.guarded():
                self.turn(afresh=True)

    def view_of(self, page: Page) -> PageView:
        if not isinstance(page, Finished):
            return super().view_of(page)
        course = self.tutor.course
        self._after = course.after(self.session.lesson.id)
        return LessonFinishPage(page, course.listings(), self._after)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "next_lesson":
            return self._after is not None
        if action == "exercise":
            page = self.page
            return isinstance(page, Finished) and page.exercises_passed < page.exercises
        return super().check_action(action, parameters)

    def action_next_lesson(self) -> None:
        assert self._after
        self.app.switch_screen(LessonScreen(self.tutor.course.open(self._after.name)))

    def action_exercise(self) -> None:
        self.turn(self.session.go_to_exercise)

    def action_replay(self) -> None:
        self.turn(self.session.replay, afresh=True)

    def action_recap(self) -> None:
        from tutor.course.review.recap import recap
        from tutor.ui.app.screens.recap import RecapScreen

        self.app.push_screen(RecapScreen(recap(self.session.journal, self.session.lesson.id)))
