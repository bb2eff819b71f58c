"""The progress screen: a summary, the concepts, the surprises and the recaps, a tab each."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from tutor.course.play.course import Course
from tutor.course.review.overview import overview
from tutor.course.review.recap import Recap, recaps
from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.screens.recap import RecapScreen
from tutor.ui.app.screens.review import ReviewScreen
from tutor.ui.app.views.base import Key, Layout, View
from tutor.ui.app.views.menu import Menu
from tutor.ui.app.views.reading import TextView
from tutor.ui.render.progress import NO_CONCEPTS, concept_rows, summary_lines, surprise_lines
from tutor.ui.render.text import Line, Span, clip_line, pad, paragraph, shown

TABS = ("summary", "concepts", "surprises", "recaps")
MOST_SURPRISES = 100


class ListView(View):
    """Rows beneath a header, one of which can be opened."""

    def __init__(
        self,
        rows: Callable[[int], Sequence[Line]],
        size: int,
        verb: str,
        run: Callable[[int], None],
    ) -> None:
        self._rows, self._menu, self._verb, self._run = rows, Menu(size, 0), verb, run

    def press(self, key: str) -> bool:
        return self._menu.press(key)

    def click(self, row: int) -> None:
        if (index := self._menu.at(row - 1)) is not None:
            self._menu.selected = index
            self._run(index)

    def keys(self) -> list[Key]:
        run = partial(self._run, self._menu.selected or 0)
        return [Key("enter", self._verb, run), Key("up down", "", None, "choose one")]

    def layout(self, width: int, height: int) -> Layout:
        header, *rows = (clip_line(row, width - 2) for row in self._rows(width - 2))
        lines, focus, _ = self._menu.layout([[row] for row in rows])
        start = focus.start + 1 if focus.start else 0
        return Layout([[Span("  "), *header], *lines], range(start, focus.stop + 1))


class ProgressScreen(Frame):
    def __init__(self, course: Course) -> None:
        profile = course.journal.profile
        super().__init__(f"Progress of {profile}" if profile else "Progress")
        self._course, self._tab, self._stale = course, 0, False
        self._load()

    def on_screen_resume(self) -> None:
        if self._stale:
            self.act(self._load)

    def _load(self) -> None:
        self._overview, self._stale = overview(self._course), False
        self.notices += self._course.take_notices()
        self._turn(self._tab)

    def _turn(self, tab: int) -> None:
        self._tab = tab % len(TABS)
        self.status = TABS[self._tab]
        self.show((self._summary, self._concepts, self._surprises, self._recaps)[self._tab]())

    def _summary(self) -> View:
        return TextView(partial(summary_lines, self._overview))

    def _concepts(self) -> View:
        if not (concepts := self._overview.concepts):
            return TextView(partial(paragraph, NO_CONCEPTS))
        rows = partial(concept_rows, self._overview)
        return ListView(
            rows, len(concepts), "practise", lambda n: self._review(concepts[n].concept)
        )

    def _surprises(self) -> View:
        surprises = self._overview.surprises
        return TextView(cache(lambda width: surprise_lines(surprises, width, MOST_SURPRISES)))

    def _recaps(self) -> View:
        if not (found := recaps(self._course.journal)):
            return TextView(partial(paragraph, "A lesson has a recap once you have played it."))

        def read(index: int) -> None:
            self.app.push_screen(RecapScreen(found[index]))

        return ListView(partial(_recap_rows, found), len(found), "read", read)

    def _review(self, concept: str = "") -> None:
        self.app.push_screen(ReviewScreen(self._course, concept))
        self._stale = True

    def keys(self) -> list[Key]:
        return [
            *(Key(str(n + 1), name, partial(self._turn, n)) for n, name in enumerate(TABS)),
            Key("right tab", "", partial(self._turn, self._tab + 1), "the next tab"),
            Key("left shift+tab", "", partial(self._turn, self._tab - 1), "the tab before"),
            Key("r", "review", self._review, "review what is due, or else practise"),
            *super().keys(),
        ]


def _recap_rows(found: Sequence[Recap], width: int) -> list[Line]:
    titles = min(width // 2, max(len(recap.title) for recap in found))
    rows = ([Span(f"{pad(shown(r.title), titles)}  "), Span(r.summary, "faint")] for r in found)
    return [[Span("Lesson", "strong")], *rows]
