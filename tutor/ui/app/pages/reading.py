"""Pages with nothing to answer: prose and figures, waiting, trouble, and consent for files."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult

from tutor.course.pages import Consent, LessonFinding, Reading, Trouble, Waiting
from tutor.ui.app.pages.base import NEXT_KEYS, PageView, SoFar
from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.text import Drawing, Panel, Words, spaced
from tutor.ui.app.widgets.waiting import StageList
from tutor.ui.render.fitting import capped, fitted, note_lines
from tutor.ui.render.pages import consent_lines
from tutor.ui.render.prose import prose
from tutor.ui.render.text import Line, stacked


class ReadingPage(PageView):
    BINDINGS = [*NEXT_KEYS, key("d", "details", "details", "the figures in full")]

    def __init__(self, page: Reading, findings: Sequence[LessonFinding]) -> None:
        super().__init__()
        self._so_far = SoFar(findings)
        self._page, self._drawing = page, Drawing()
        self._is_cut = False

    def compose(self) -> ComposeResult:
        yield from (self._drawing, self._so_far)

    def fit(self) -> None:
        self._drawing.show(partial(self._lines, self.size.height))
        figures = self._figures(self.size.height, self.width)
        self._is_cut = figures != capped(self._page.figures, self.width)
        self.refresh_bindings()
        self.call_after_refresh(self._so_far.fill, self)

    def _figures(self, height: int, width: int) -> list[Line]:
        words = stacked(prose(self._page.text, width), note_lines(self._page.notes, width))
        return fitted(self._page.figures, width, height - len(words) - 1)

    def _lines(self, height: int, width: int) -> list[Line]:
        text, notes = prose(self._page.text, width), note_lines(self._page.notes, width)
        return stacked(text, self._figures(height, width), notes)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._is_cut

    async def action_details(self) -> None:
        await self.run_action("screen.figures")


class WaitingPage(PageView):
    BINDINGS = [key("escape", "screen.cancel", "cancel", "stop the computation; nothing is lost")]

    def __init__(self, page: Waiting) -> None:
        super().__init__()
        self._page = page

    def compose(self) -> ComposeResult:
        page = self._page
        said = [Words(f"You said {page.said}. Now to find out.", "strong")] if page.said else []
        stages = StageList(page.work, shows_splits=page.shows_splits)
        yield from spaced(*said, Panel("Computing", stages))


class TroublePage(PageView):
    BINDINGS = [
        key("enter,r", "screen.retry", "retry", "run it again"),
        key("right,n", "screen.forward", "go on", "go on without this result"),
    ]

    def __init__(self, page: Trouble) -> None:
        super().__init__()
        self._page = page

    def compose(self) -> ComposeResult:
        if self._page.cancelled:
            yield Panel("Cancelled", Words(self._page.message))
        else:
            yield Panel("The run did not finish", Words(self._page.message), classes="problem")


class ConsentPage(PageView):
    # Not enter, which a learner presses without reading.
    BINDINGS = [
        key("y", "screen.allow", "allow", "let the lesson read these files"),
        key("n,right", "screen.forward", "do not allow", "go on without this page"),
    ]

    def __init__(self, page: Consent) -> None:
        super().__init__()
        self._page = page

    def compose(self) -> ComposeResult:
        yield Panel("Your files", Drawing(partial(consent_lines, self._page)), classes="wrong")
