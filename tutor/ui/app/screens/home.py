"""The course: every lesson, how far the learner has got, and the way to everything else."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from tutor.course.pages import LessonListing
from tutor.course.play.course import Course
from tutor.engine.client.task import Task
from tutor.errors import TutorError
from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.views.base import Key, Layout, View
from tutor.ui.app.views.menu import Menu
from tutor.ui.render.listings import about, progress_text
from tutor.ui.render.prose import MEASURE
from tutor.ui.render.text import Line, Span, clip_line, pad, paragraph, shown

if TYPE_CHECKING:
    from tutor.course.play.session import Session

ABOUT_ROWS = 3
METER = 8
SETTLE_SECONDS = 0.05
TITLE = 32
"""The titles' column in a wide window, where the summaries stand beside them."""


class CourseView(View):
    def __init__(
        self, listings: Sequence[LessonListing], at: str, play: Callable[[], object]
    ) -> None:
        self.listings, self._play = listings, play
        names = [listing.name for listing in listings]
        self.menu = Menu(len(names), names.index(at) if at in names else 0)
        self._typed = ""

    @property
    def selected(self) -> LessonListing:
        return self.listings[self.menu.selected or 0]

    def press(self, key: str) -> bool:
        """Digits go to the lesson of that number: 1 and then 2 is lesson 12."""
        numbers = [str(listing.number) for listing in self.listings]
        self._typed = next((n for n in (self._typed + key, key) if n in numbers), "")
        if self._typed:
            self.menu.selected = numbers.index(self._typed)
        return bool(self._typed) or self.menu.press(key)

    def click(self, row: int) -> None:
        if (index := self.menu.at(row)) is not None:
            self.menu.selected = index
            self._play()

    def layout(self, width: int, height: int) -> Layout:
        rows = self.menu.layout([[_row(listing, width - 2)] for listing in self.listings])
        width = min(width, MEASURE)
        foot = paragraph(about(self.selected), width, "problem" if self.selected.problem else "")
        if len(foot) > ABOUT_ROWS:
            foot[ABOUT_ROWS - 1] = clip_line([*foot[ABOUT_ROWS - 1], Span(" …")], width)
        return rows._replace(foot=foot[:ABOUT_ROWS] + [[]] * (ABOUT_ROWS - len(foot)))


def _row(listing: LessonListing, width: int) -> Line:
    full = (
        METER if listing.status == "done" else METER * listing.answered // (listing.questions or 1)
    )
    meter = [Span("■" * full, "c"), Span("·" * (METER - full) + " ", "faint")]
    extras = [Span(f"{listing.minutes:3} min  ", "faint"), *meter] if width >= 60 else []
    room = width - 22 - 18 * bool(extras)
    titles = TITLE if room >= 2 * TITLE else room
    return [
        Span(f"{listing.number or '':>2}  ", "faint"),
        Span(pad(shown(listing.title), titles)),
        Span(pad(f" {shown(listing.summary)}", room - titles), "faint"),
        Span(" core " if listing.core else " " * 6, "b"),
        *extras,
        Span(pad(progress_text(listing), 12), "right" if listing.status == "done" else ""),
    ]


def opening_screens(course: Course, session: "Session | None", watch: bool = False) -> list[Frame]:
    """The course, and over it the session given, or else the lesson that the learner left."""
    if not session and (current := course.current()) and current.status == "started":
        # If it has been broken since, the course still opens, and choosing it says why.
        with suppress(TutorError):
            session = course.open(current.name)
    if not session:
        return [HomeScreen()]
    from tutor.ui.app.screens.lesson import LessonScreen

    lesson = LessonScreen(session, watch=watch)
    lesson.notices += course.take_notices()
    return [HomeScreen(), lesson]


class HomeScreen(Frame):
    def __init__(self) -> None:
        super().__init__("text-tutor: predict, compute, reveal")
        self._stale, self._due, self._done = True, 0, ""

    def on_screen_resume(self) -> None:
        if self.is_active:
            self.act(self.refill)

    def refill(self) -> None:
        """Reads the progress again, if a lesson has been open since the last time."""
        if not self._stale:
            return
        course, self._stale = self.tutor.course, False
        listings, current = course.listings(), course.current()
        self.notices += course.take_notices()
        if listings:
            self.show(CourseView(listings, current.name if current else "", self._play))
        done = sum(listing.status == "done" for listing in listings)
        self.status = self._done = f"{done} of {len(listings)} lessons done"
        # Scheduling reads lessons and the whole history, so neither a frame nor a key waits for it.
        self.call_after_refresh(self.set_timer, SETTLE_SECONDS, self._count_due)

    def _count_due(self) -> None:
        from tutor.course.review.reviewer import Reviewer

        def tell() -> None:
            self._due = len(due.result())
            self.status = self._done + f", {self._due} to review" * bool(self._due)

        due = Task.in_thread(Reviewer(self.tutor.course).due)
        self.when_done(due.ready, tell)

    def press(self, name: str) -> None:
        self.act(self.refill)
        super().press(name)

    def _play(self, *, replay: bool = False) -> None:
        from tutor.ui.app.screens.lesson import LessonScreen

        assert isinstance(self.view, CourseView)
        session = self.tutor.course.open(self.view.selected.name, replay=replay)
        self._stale = True
        self.app.push_screen(LessonScreen(session))

    def _review(self) -> None:
        from tutor.ui.app.screens.review import ReviewScreen

        self.app.push_screen(ReviewScreen(self.tutor.course))
        self._stale = True

    def _lab(self) -> None:
        from tutor.ui.app.lab.entrance import open_lab

        open_lab(self)

    def _progress(self) -> None:
        from tutor.ui.app.screens.progress import ProgressScreen

        self.app.push_screen(ProgressScreen(self.tutor.course))
        self._stale = True

    def _plugins(self) -> None:
        from tutor.ui.app.screens.plugins import PluginsScreen

        self.app.push_screen(PluginsScreen(self.tutor.course))

    def _recap(self, lesson: str) -> None:
        from tutor.course.review.recap import recap
        from tutor.ui.app.screens.recap import RecapScreen

        self.app.push_screen(RecapScreen(recap(self.tutor.course.journal, lesson)))

    def _reset(self, lesson: LessonListing) -> None:
        from tutor.ui.app.screens.confirm import ConfirmScreen

        def reset() -> None:
            self.tutor.course.reset(lesson.name)
            self._stale = True

        question = "Mark this lesson as new? Your first attempts and its recap stay on record."
        self.app.push_screen(ConfirmScreen(lesson.title, question, "reset", reset))

    def keys(self) -> list[Key]:
        keys = []
        if isinstance(self.view, CourseView):
            status = self.view.selected.status
            verb = {"new": "start", "started": "go on", "done": "reread"}[status]
            keys += [
                Key("enter right", verb, self._play, "open the lesson where you left it"),
                Key("up down", "", None, "choose a lesson, or type its number"),
            ]
            if status != "new":
                again = "play the lesson afresh; your first attempts stay on record"
                keys.append(Key("a", "again", lambda: self._play(replay=True), again))
                lesson = self.view.selected
                keys += [
                    Key("c", "recap", partial(self._recap, lesson.name), "read its results"),
                    Key("x", "", partial(self._reset, lesson), "reset it: mark it as new"),
                ]
        review = f"review {self._due} due" if self._due else "practise"
        keys += [
            Key("r", review, self._review, "meet concepts again, on new experiments"),
            Key("l", "lab", self._lab, "ask your own question, on any data"),
            Key("p", "progress", self._progress, "mastery, calibration, surprises and recaps"),
            Key("b", "plugins", self._plugins, "browse the techniques, vectorizers and models"),
        ]
        return [*keys, Key("q", "quit", self.app.exit, "quit")]
