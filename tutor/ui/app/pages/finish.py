"""The end of a lesson or a review, on one screen, so that Enter goes on."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Digits

from tutor.course.pages import Finished, LessonListing
from tutor.ui.app.pages.base import PageView
from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.text import Drawing, Panel, Words
from tutor.ui.render.listings import course_meter, lesson_title
from tutor.ui.render.pages import surprise_list
from tutor.ui.render.text import Line, Span, shown, wrap


class FinishPage(PageView):
    BINDINGS = [key("enter,right,n", "app.leave", "close", "leave")]

    def __init__(self, page: Finished) -> None:
        super().__init__()
        self._page = page
        self._surprises = Drawing()
        self._box = Panel("What surprised you", self._surprises, classes="wrong")
        self._box.display = bool(page.surprises)

    def compose(self) -> ComposeResult:
        marks = self._page.marks
        tally = {
            "right": (marks.get("right", 0), "held"),
            "fair": (marks.get("fair", 0), "on a tie"),
            "wrong": (marks.get("wrong", 0), "surprised you"),
            "skipped": (marks.get("skipped", 0), "skipped"),
        }
        if self._page.exercises_passed:
            words = "exercise" if self._page.exercises_passed == 1 else "exercises"
            tally["right passed"] = (self._page.exercises_passed, words)
        tiles = [
            VerticalGroup(Digits(str(count)), Words(words), classes=f"tile {mark}")
            for mark, (count, words) in tally.items()
            if count
        ]
        parts = [HorizontalGroup(*tiles, id="tally"), Words(self._page.summary, id="how-it-went")]
        yield Panel(f"Finished: {self._page.title}", *parts, id="finished", classes="right")
        yield self._box

    def fit(self) -> None:
        room = self.rows_beside(self._box) - Panel.ROWS
        self._surprises.show(partial(surprise_list, self._page.surprises, room))


class LessonFinishPage(FinishPage):
    BINDINGS = [
        key("enter,right,n", "screen.next_lesson", "next lesson", "start the next lesson"),
        key("enter,right,n", "app.leave", "the course", "go to the list of lessons"),
        key("a", "screen.replay", "again", "play it afresh; your first attempts stay on record"),
        key("e", "screen.exercise", "exercise", "go to an exercise that you have not passed"),
        key("c", "screen.recap", "recap", "read its predictions and results"),
    ]

    def __init__(
        self, page: Finished, listings: Sequence[LessonListing], after: LessonListing | None
    ) -> None:
        super().__init__(page)
        self._listings, self._after = listings, after

    def compose(self) -> ComposeResult:
        yield from super().compose()
        if self._listings:
            yield Panel("The course", Drawing(self._course_lines), classes="accent")

    def _course_lines(self, width: int) -> list[Line]:
        done = sum(listing.status == "done" for listing in self._listings)
        count = Span(f"  {done} of {len(self._listings)} lessons done")
        lines = wrap([*course_meter(self._listings), count], width)
        if not self._after:
            return lines
        title = Span(lesson_title(self._after), "strong")
        summary = Span(f"  {shown(self._after.summary)}", "faint")
        return lines + wrap([title, summary], width, [Span("Next: ")])


class ReviewFinishPage(FinishPage):
    BINDINGS = [key("m", "screen.more", "more", "more questions: what is due, or else practice")]
