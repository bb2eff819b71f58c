"""The course: its chapters, what to do next, what is due, and the way to everything else."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets.option_list import Option

from tutor.course.format.catalogue import short_name
from tutor.course.pages import LessonListing
from tutor.course.play.course import Course
from tutor.course.progress.inbox import takes_submissions
from tutor.engine.client.task import Task
from tutor.errors import TutorError
from tutor.ui.app.screens.base import BaseScreen
from tutor.ui.app.widgets.controls import Picklist, divider, entry, key
from tutor.ui.app.widgets.text import Drawing, Panel, Words
from tutor.ui.render import listings
from tutor.ui.render.text import Line, Span, paragraph
from tutor.wording import counted

if TYPE_CHECKING:
    from tutor.course.play.session import Session

SETTLE_SECONDS = 0.05
ROOMY_HEIGHT = 40
"""From this height, a wide window shows each lesson's summary beneath its title."""
_ELSEWHERE = [
    key("l", "lab", "lab", "ask your own question, on any data"),
    key("p", "progress", "progress", "mastery, calibration, surprises and recaps"),
    key("b", "plugins", "plugins", "browse the techniques, vectorizers and models"),
]
_OPEN = "open the lesson where you left it"


def opening_screens(
    course: Course, session: "Session | None", watch: bool = False
) -> list[BaseScreen]:
    """The course, and over it the session given, or else the lesson that the learner left."""
    if not session and (current := course.current()) and current.status == "started":
        # If it has been broken since, the course still opens, and choosing it says why.
        with suppress(TutorError):
            session = course.open(current.name)
    if not session:
        return [HomeScreen()]
    from tutor.ui.app.screens.lesson import LessonScreen

    lesson = LessonScreen(session, watch=watch)
    lesson.warn(*course.take_notices())
    return [HomeScreen(), lesson]


class _Lessons(Picklist):
    BINDINGS = [
        key("enter,right", "screen.play('new')", "start", _OPEN, cap="enter"),
        key("enter,right", "screen.play('started')", "go on", _OPEN, cap="enter"),
        key("enter,right", "screen.play('done')", "reread", _OPEN, cap="enter"),
        key("up", "cursor_up", help="choose a lesson, or type its number"),
        key("down", "cursor_down", help="choose a lesson, or type its number"),
    ]


class HomeScreen(BaseScreen):
    BINDINGS = [
        key("a", "replay", help="play the lesson afresh; your first attempts stay on record"),
        key("e", "exercise", "code", "go to an exercise of the lesson that you have not passed"),
        # The footer has room for only one of these two keys.
        key("c", "recap(True)", "recap", "read the lesson's results"),
        key("c", "recap(False)", help="read the lesson's results"),
        key("x", "reset", help="reset the lesson: mark it as new"),
        key("r", "review", "review", "meet concepts again, on new experiments"),
        *_ELSEWHERE,
        key("s", "submit", help="hand your progress to your teacher, or stop doing so"),
        key("q", "app.quit", "quit", "quit"),
        key("escape", "stay"),
        *(key(str(digit), f"digit('{digit}')") for digit in range(10)),
    ]

    def __init__(self) -> None:
        super().__init__("text-tutor")
        self._listings: dict[str, LessonListing] = {}
        self._is_stale, self._is_roomy = True, False
        self._current: LessonListing | None = None
        self._digits = ""
        self._has_class = takes_submissions()
        self._list = _Lessons(classes="filling")
        self._next, self._due = Drawing(), Words(" ")
        self._summary, self._facts = Drawing(), Drawing()

    def body(self) -> ComposeResult:
        with Container(id="cards"):
            yield Panel("Next", self._next, id="next", classes="accent")
            yield Panel("Review", self._due, id="due")
            yield Panel("This lesson", self._facts, classes="wide-only")
            yield Panel("Also here", Drawing(_elsewhere_lines), classes="wide-only")
        yield self._list
        yield Panel("", self._summary, id="about")

    def on_screen_resume(self) -> None:
        if self._is_stale and self.app.screen is self:
            self._refill()

    def on_resize(self) -> None:
        if self._listings and self._is_roomy != self._has_room:
            self._list_lessons(self._selected)

    @property
    def _has_room(self) -> bool:
        return self.is_wide and self.app.size.height >= ROOMY_HEIGHT

    def _refill(self) -> None:
        """Reads the progress again."""
        course, self._is_stale = self.tutor.course, False
        every, current = course.listings(), course.current()
        self.warn(*course.take_notices())
        self._current = current
        self._listings = {listing.name: listing for listing in every}
        done = sum(listing.status == "done" for listing in every)
        status = f"{done} of {len(every)} lessons done"
        self.set_title(self.heading, status, listings.course_meter(every))
        self._next.show(partial(listings.next_lines, current))
        self._list_lessons(current)
        # Scheduling reads lessons and the whole history, so neither a frame nor a key waits for it.
        self.call_after_refresh(self.set_timer, SETTLE_SECONDS, self._count_due)

    def _list_lessons(self, selected: LessonListing | None) -> None:
        self._is_roomy = self._has_room
        self._list.fill(self._options())
        if selected:
            self._list.highlighted = self._list.get_option_index(selected.name)

    def _options(self) -> Iterator[Option]:
        chapters = groupby(self._listings.values(), lambda listing: listing.chapter)
        for number, (chapter, group) in enumerate(chapters):
            lessons = list(group)
            if chapter or number:
                gap = number > 0 and self.is_wide
                yield divider(partial(listings.chapter_lines, chapter or "More lessons", gap))
            for lesson in lessons:
                yield entry(partial(listings.row_lines, lesson, self._is_roomy), lesson.name)

    def _count_due(self) -> None:
        from tutor.course.review.reviewer import Reviewer

        def tell() -> None:
            if count := len(due.result()):
                self._due.say(f"{counted(count, 'concept')} due", "surprise")
            else:
                self._due.say("Nothing is due", "faint")
            self.query_one("#due").set_class(count > 0, "wrong")

        with self.guarded():
            due = Task.in_thread(Reviewer(self.tutor.course).due)
            self.when_done(due.ready, tell)

    @property
    def _selected(self) -> LessonListing | None:
        option = self._list.highlighted_option
        return self._listings[option.id] if option and option.id else None

    @property
    def _lesson(self) -> LessonListing:
        assert self._selected
        return self._selected

    def on_option_list_option_highlighted(self) -> None:
        if lesson := self._selected:
            self._summary.show(partial(listings.summary_lines, lesson, self._listings))
            self._facts.show(partial(listings.fact_lines, lesson, self._listings))
            self.refresh_bindings()

    def on_click(self, event: events.Click) -> None:
        if self.query_one("#due").region.contains_point(event.screen_offset):
            self.action_review()
        elif self.query_one("#next").region.contains_point(event.screen_offset) and self._current:
            self._list.highlighted = self._list.get_option_index(self._current.name)
            self._play()

    def on_option_list_option_selected(self) -> None:
        self._play()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        status = self._selected.status if self._selected else None
        if action == "submit":
            return self._has_class or self.tutor.course.submitter.is_on
        if action == "play":
            return parameters == (status,)
        offers_exercise = self._selected is not None and self._selected.exercises_left > 0
        if action == "exercise":
            return offers_exercise
        if action == "recap" and parameters == (True,) and offers_exercise:
            return False
        if action in ("replay", "recap", "reset"):
            return status in ("started", "done")
        return True

    def action_digit(self, digit: str) -> None:
        """Digits go to the lesson of that number: 1 and then 2 is lesson 12."""
        names = self._short_names()
        has_moved_on = self._digits in names and self._lesson.name != names[self._digits]
        longer = self._digits + digit
        self._digits = longer if longer in names and not has_moved_on else digit
        if self._digits in names:
            self._list.highlighted = self._list.get_option_index(names[self._digits])

    def on_key(self, event: events.Key) -> None:
        """Straight after a number, a letter that completes a name such as 1a is not a command."""
        names = self._short_names()
        if not (self._digits and event.key.isalpha() and self._digits + event.key in names):
            return
        if self._digits not in names or self._lesson.name == names[self._digits]:
            event.stop()
            self.action_digit(event.key)

    def _short_names(self) -> dict[str, str]:
        return {short_name(name): name for name in reversed(self._listings) if short_name(name)}

    def action_stay(self) -> None:
        """One Escape too many must not close the app."""

    def _visit(self, screen: BaseScreen) -> None:
        """Opens a screen from which the learner's progress can change."""
        self._is_stale, self._digits = True, ""
        self.app.push_screen(screen)

    def _play(self, *, replay: bool = False) -> None:
        from tutor.ui.app.screens.lesson import LessonScreen

        self._visit(LessonScreen(self.tutor.course.open(self._lesson.name, replay=replay)))

    def action_play(self, status: str) -> None:
        """`status` only lets `check_action` choose the key's label in the footer."""
        self._play()

    def action_exercise(self) -> None:
        from tutor.ui.app.screens.lesson import LessonScreen

        self._visit(LessonScreen(self.tutor.course.open_exercise(self._lesson.name)))

    def action_replay(self) -> None:
        self._play(replay=True)

    def action_review(self) -> None:
        from tutor.ui.app.screens.review import ReviewScreen

        self._visit(ReviewScreen(self.tutor.course))

    def action_lab(self) -> None:
        self.tutor.open_lab()

    def action_progress(self) -> None:
        from tutor.ui.app.screens.progress import ProgressScreen

        self._visit(ProgressScreen(self.tutor.course))

    def action_submit(self) -> None:
        from tutor.ui.app.screens.submit import SubmitScreen

        self.app.push_screen(SubmitScreen(self.tutor.course.submitter))

    def action_plugins(self) -> None:
        from tutor.ui.app.screens.plugins import PluginsScreen

        self._visit(PluginsScreen(self.tutor.course))

    def action_recap(self, is_in_footer: bool) -> None:
        from tutor.course.review.recap import recap
        from tutor.ui.app.screens.recap import RecapScreen

        self.app.push_screen(RecapScreen(recap(self.tutor.course.journal, self._lesson.name)))

    def action_reset(self) -> None:
        from tutor.ui.app.screens.confirm import ConfirmScreen

        lesson = self._lesson

        def reset() -> None:
            self.tutor.course.reset(lesson.name)
            self._refill()

        question = "Mark this lesson as new? Your first attempts and its recap stay on record."
        self.app.push_screen(ConfirmScreen(lesson.title, question, "reset", reset))


def _elsewhere_lines(width: int) -> list[Line]:
    lines: list[Line] = []
    for binding in _ELSEWHERE:
        lines.append([Span(f"{binding.key}  ", "key"), Span(binding.description.title(), "strong")])
        lines += paragraph(binding.tooltip, width, "faint", [Span("   ")])
    return lines
