"""The progress screen: a summary, the concepts, the surprises and the recaps, a tab each."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import OptionList, Tab, Tabs

from tutor.course.play.course import Course
from tutor.course.review.overview import overview
from tutor.course.review.recap import Recap, recaps
from tutor.ui.app.screens.base import BaseScreen
from tutor.ui.app.screens.recap import RecapScreen
from tutor.ui.app.screens.review import ReviewScreen
from tutor.ui.app.widgets.controls import POINTER, Picklist, Scroller, bind, entry, key
from tutor.ui.app.widgets.text import Drawing, Panel, Words, literal
from tutor.ui.render import progress
from tutor.ui.render.text import Line, Span, cells, clip_line, pad, shown

TABS = ("summary", "concepts", "surprises", "recaps")
MOST_SURPRISES = 100


class _Listing(Vertical):
    """Rows beneath a header, one of which can be opened."""

    def __init__(
        self,
        rows: Callable[[int], Sequence[Line]],
        count: int,
        verb: str,
        run: Callable[[int], None],
    ) -> None:
        super().__init__()
        self._rows, self._run = cache(rows), run
        self._list = Picklist(
            (entry(partial(self._row, n + 1)) for n in range(count)), classes="filling"
        )
        bind(self._list, key("enter", "select", verb, f"{verb} the one chosen"))

    def _row(self, index: int, width: int) -> list[Line]:
        return [clip_line(self._rows(width)[index], width)]

    def _header(self, width: int) -> list[Line]:
        # The list has a pointer on its left, and a scroll bar on its right.
        return [[Span(" " * len(POINTER)), *self._row(0, width - len(POINTER) - 1)[0]]]

    def compose(self) -> ComposeResult:
        yield from (Drawing(self._header), self._list)

    def on_mount(self) -> None:
        self.screen.set_focus(self._list)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.screen.call_later(self._run, event.option_index)


class ProgressScreen(BaseScreen):
    AUTO_FOCUS = ""
    BINDINGS = [
        key("right,tab", "step(1)", "next tab", "the next tab; so does its number"),
        key("left,shift+tab", "step(-1)", help="the tab before"),
        *(key(str(number), f"turn('{name}')") for number, name in enumerate(TABS, 1)),
        key("r", "review", "review", "review what is due, or else practise"),
    ]

    def __init__(self, course: Course) -> None:
        profile = course.journal.profile
        super().__init__(f"Progress of {profile}" if profile else "Progress")
        self._course, self._is_stale = course, False
        self._tabs = Tabs(*(Tab(literal(f"{n} {t.title()}"), id=t) for n, t in enumerate(TABS, 1)))
        self._tabs.can_focus = False
        self._pane = Vertical()
        self._load()

    def body(self) -> ComposeResult:
        yield from (self._tabs, self._pane)

    def _load(self) -> None:
        self._overview, self._is_stale = overview(self._course), False
        self.warn(*self._course.take_notices())

    def on_screen_resume(self) -> None:
        if self._is_stale:
            self._load()
            self.on_tabs_tab_activated()

    def on_tabs_tab_activated(self) -> None:
        panes = (self._summary, self._concepts, self._surprises, self._recaps)
        self._pane.remove_children()
        self._pane.mount(panes[TABS.index(self._tabs.active)]())

    def _summary(self) -> Widget:
        facts = Drawing(partial(progress.fact_lines, self._overview))
        chart = Drawing(partial(progress.calibration_lines, self._overview))
        return Scroller(Panel("So far", facts), Panel(progress.CALIBRATION, chart))

    def _concepts(self) -> Widget:
        if not (concepts := self._overview.concepts):
            return Words(progress.NO_CONCEPTS)
        rows = partial(progress.concept_rows, self._overview)
        return _Listing(
            rows, len(concepts), "practise", lambda n: self.action_review(concepts[n].concept)
        )

    def _surprises(self) -> Widget:
        lines = partial(progress.surprise_lines, self._overview.surprises, most=MOST_SURPRISES)
        return Scroller(Drawing(lines))

    def _recaps(self) -> Widget:
        if not (found := recaps(self._course.journal)):
            return Words("A lesson has a recap once you have played it.")

        def read(index: int) -> None:
            self.app.push_screen(RecapScreen(found[index]))

        return _Listing(partial(_recap_rows, found), len(found), "read", read)

    def action_turn(self, tab: str) -> None:
        self._tabs.active = tab

    def action_step(self, step: int) -> None:
        self._tabs.active = TABS[(TABS.index(self._tabs.active) + step) % len(TABS)]

    def action_review(self, concept: str = "") -> None:
        self.app.push_screen(ReviewScreen(self._course, concept))
        self._is_stale = True


def _recap_rows(found: Sequence[Recap], width: int) -> list[Line]:
    titles = min(width // 2, max(cells(shown(recap.title)) for recap in found))
    rows = ([Span(f"{pad(shown(r.title), titles)}  "), Span(r.summary, "faint")] for r in found)
    return [[Span("Lesson", "strong")], *rows]
