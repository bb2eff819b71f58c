"""Plays a session page by page. A lesson is one; so is a review, and so is a run in the lab."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from tutor.course.pages import (
    Asking,
    Coding,
    Consent,
    Finished,
    LessonFinding,
    Page,
    Reading,
    Reveal,
    Trial,
    Trouble,
    Waiting,
)
from tutor.course.play.session import Session
from tutor.engine.client.task import Task
from tutor.ui.app.pages.base import PageView
from tutor.ui.app.pages.challenge import Attempted, TryingForm
from tutor.ui.app.pages.finish import FinishPage
from tutor.ui.app.pages.forms import Answered, Committed
from tutor.ui.app.pages.outline import Sidebar, dots
from tutor.ui.app.pages.question import QuestionPage
from tutor.ui.app.pages.reading import ConsentPage, ReadingPage, TroublePage, WaitingPage
from tutor.ui.app.pages.reveal import RevealPage, detail_parts
from tutor.ui.app.screens.base import BaseScreen, TextScreen
from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.text import Drawing, Figures, Prose
from tutor.ui.render.pages import step_lines


class SessionScreen(BaseScreen):
    """Owns its session, and closes it on leaving. The pages' keys call its actions."""

    AUTO_FOCUS = ""
    BINDINGS = [
        key("left,p", "back", "back", "reread the page before"),
        key("escape", "leave", help="leave; your place is kept"),
        key("tab,shift+tab", "stay"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session.lesson.title)
        self.session = session
        self.page: Page | None = None
        self._view: PageView | None = None
        self._findings: list[LessonFinding] = []
        self._sidebar, self._stage = Sidebar(), Vertical(id="stage")

    def body(self) -> ComposeResult:
        yield Horizontal(self._sidebar, self._stage, id="session")

    def on_mount(self) -> None:
        self.turn()

    def on_resize(self) -> None:
        if self.page:
            self._mark_progress(self.page)

    def on_unmount(self) -> None:
        self.session.close()

    def turn(self, move: Callable[[], object] | None = None, *, afresh: bool = False) -> None:
        """Makes a move in the session, and shows the page that it leads to.

        A half-made answer is kept while the question stays the same, unless `afresh`.
        """
        if move:
            move()
        page = self.page = self.session.page()
        self.warn(*self.session.take_notices())
        self._mark_progress(page)
        view = self._view
        is_same_question = (
            isinstance(page, Asking) and isinstance(view, QuestionPage) and view.page.id == page.id
        )
        if is_same_question and not afresh:
            assert isinstance(view, QuestionPage) and isinstance(page, Asking)
            view.update(page)
        else:
            self._show(page)

    def _show(self, page: Page) -> None:
        self.set_focus(None)
        if self._view:
            self._view.display = False
            self._view.remove()
        view = self._view = self.view_of(page)
        self._stage.mount(view)
        if isinstance(page, Waiting):
            self.when_done(page.work.ready, partial(self._end_wait, page))
        elif isinstance(view, RevealPage) and (code := self.session.code()):
            self.when_done(code.ready, partial(self._show_code, view, code))

    def _show_code(self, view: RevealPage, code: Task[list[str]]) -> None:
        if view is self._view and not code.failed:
            view.show_code(code.result())

    def _end_wait(self, page: Waiting) -> None:
        if self.page is page:
            self.turn()

    def view_of(self, page: Page) -> PageView:
        match page:
            case Reading():
                return ReadingPage(page, self._findings)
            case Asking():
                return QuestionPage(page, self._findings)
            case Reveal():
                return RevealPage(page)
            case Waiting():
                return WaitingPage(page)
            case Trouble():
                return TroublePage(page)
            case Consent():
                return ConsentPage(page)
            case Finished():
                return FinishPage(page)
            case Coding():
                raise TypeError("Only a PractisingScreen shows an exercise.")

    def _mark_progress(self, page: Page) -> None:
        at, outline = self.session.position, self.session.outline()
        if at.questions:
            # As wide for the first question as for the last, so that the dots never move.
            status = f"question {max(1, at.question):>{len(str(at.questions))}} of {at.questions}"
        else:
            status = f"page {at.block} of {at.blocks}"
        if isinstance(page, Coding):
            status = "exercise".rjust(len(status))
        self.set_title(self.session.lesson.title, status, dots(outline))
        questions = (question for section in outline for question in section.questions)
        self._findings = [question.finding for question in questions if question.finding]
        if self.is_wide:
            self._sidebar.show(outline, page, self.terms)

    @property
    def terms(self) -> dict[str, str]:
        return self.tutor.course.terms_so_far(self.session.lesson.id)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        page = self.page
        if action == "back":
            is_busy = self._view is not None and self._view.is_modal_step
            return self.session.position.block > 1 and not is_busy
        if isinstance(page, Reveal):
            offered = {
                "code": page.experiment,
                "trial": page.has_model or page.query,
                "recompute": page.cached,
            }
            return bool(offered.get(action, True))
        return True

    # Moving.

    def action_forward(self) -> None:
        self.turn(self.session.forward)

    def action_back(self) -> None:
        self.turn(self.session.back)

    def action_leave(self) -> None:
        self.close()

    def action_stay(self) -> None:
        """A page has one place for the focus, so Tab does not move it."""

    def action_cancel(self) -> None:
        self.turn(self.session.cancel)

    def action_retry(self) -> None:
        self.turn(self.session.retry)

    def action_allow(self) -> None:
        self.turn(self.session.allow)

    def action_figures(self) -> None:
        assert isinstance(self.page, Reading | Asking)
        self.app.push_screen(TextScreen("Details", Figures(self.page.figures)))

    # A question.

    def on_answered(self, event: Answered) -> None:
        words = self.session.read_answer(event.draft.answer, pipeline=event.draft.pipeline)
        if isinstance(self._view, QuestionPage):
            self._view.ask_how_sure(event.draft, words)

    def on_committed(self, event: Committed) -> None:
        draft = event.draft
        self.session.predict(draft.answer, event.confidence, pipeline=draft.pipeline)
        self.turn()

    def on_attempted(self, event: Attempted) -> None:
        def tried(trial: Trial) -> None:
            self.turn()
            self.query_one(TryingForm).field.put(trial.pipeline)

        self.wait_for(self.session.try_pipeline(event.pipeline), tried, "Trying it")

    def action_reconsider(self) -> None:
        self.turn()

    def action_hint(self) -> None:
        self.turn(self.session.hint)

    def action_skip(self) -> None:
        self.turn(self.session.skip)

    def action_steps(self) -> None:
        lines = partial(step_lines, self.tutor.course.engine.manifest())
        self.app.push_screen(TextScreen("Steps, joined by |", Drawing(lines)))

    def action_inspect(self, index: int) -> None:
        def read(page: Reading) -> None:
            title = Prose(page.text, "strong")
            self.app.push_screen(TextScreen("Inspecting", title, Figures(page.figures)))

        assert isinstance(self.page, Asking)
        self.wait_for(self.session.inspect(self.page.inspections[index]), read)

    # A reveal.

    @property
    def reveal(self) -> Reveal:
        assert isinstance(self.page, Reveal)
        return self.page

    def action_details(self) -> None:
        self.app.push_screen(TextScreen("Details", *detail_parts(self.reveal)))

    def action_code(self) -> None:
        self.tutor.open_code(self.reveal)

    def action_trial(self) -> None:
        self.tutor.open_trial(self.reveal)

    def action_lab(self) -> None:
        self.tutor.open_lab(self.reveal.experiment)

    def action_recompute(self) -> None:
        self.turn(self.session.recompute)
