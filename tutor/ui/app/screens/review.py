"""A review or a practice: a session of new experiments."""

from tutor.course.pages import Finished, Page
from tutor.course.play.course import Course
from tutor.course.review.reviewer import Reviewer
from tutor.ui.app.pages.base import PageView
from tutor.ui.app.pages.finish import ReviewFinishPage
from tutor.ui.app.screens.exercise import PractisingScreen


class ReviewScreen(PractisingScreen):
    def __init__(self, course: Course, topic: str = "", count: int = 0) -> None:
        super().__init__(Reviewer(course).open(topic, count))
        self.warn(*course.take_notices())
        self._topic, self._count = topic, count

    def view_of(self, page: Page) -> PageView:
        return ReviewFinishPage(page) if isinstance(page, Finished) else super().view_of(page)

    def action_more(self) -> None:
        self.app.switch_screen(ReviewScreen(self.tutor.course, self._topic, self._count))
