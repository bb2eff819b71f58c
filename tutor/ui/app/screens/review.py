"""A review or a practice: a session of new experiments."""

from tutor.course.play.course import Course
from tutor.course.review.reviewer import Reviewer
from tutor.ui.app.screens.session import SessionScreen
from tutor.ui.app.views.base import Key


class ReviewScreen(SessionScreen):
    def __init__(self, course: Course, topic: str = "", count: int = 0) -> None:
        super().__init__(Reviewer(course).open(topic, count))
        self.notices += course.take_notices()
        self._topic, self._count = topic, count

    def _more(self) -> None:
        self.app.switch_screen(ReviewScreen(self.tutor.course, self._topic, self._count))

    def finished_keys(self) -> list[Key]:
        more = Key("m", "more", self._more, "more questions: what is still due, or else practice")
        return [*super().finished_keys(), more]
