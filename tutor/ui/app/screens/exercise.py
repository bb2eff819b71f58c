"""The part of a lesson's screen that runs its exercises, and the screens that they lead to."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from textual.app import SuspendNotSupported

from tutor.course.pages import Coding, Finished, Page, Reveal
from tutor.course.play.session import PayoffSession, Session
from tutor.errors import TutorError
from tutor.ui.app.pages.base import PageView
from tutor.ui.app.pages.reveal import RevealPage
from tutor.ui.app.screens.base import TextScreen
from tutor.ui.app.screens.confirm import ConfirmScreen
from tutor.ui.app.screens.session import SessionScreen
from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.text import Code, Panel, Words
from tutor.ui.render.pages import UNSEEN_CODE

if TYPE_CHECKING:
    from tutor.ui.app.pages.exercise import ExercisePage

SETTLE_SECONDS = 0.05
"""The judge starts this long after a page, so that the page is painted first."""
LOOK_SECONDS = 0.5
"""How often an open exercise looks for changes that another editor has saved."""


class PractisingScreen(SessionScreen):
    """A session that may have exercises. The editor is imported only when one is shown."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._exercise: ExercisePage | None = None
        self._saved = self._checked = ""

    def on_mount(self) -> None:
        self._looking = self.set_interval(LOOK_SECONDS, self._look, pause=not self._exercise)

    def _show(self, page: Page) -> None:
        view = self._exercise
        if isinstance(page, Coding) and view and view.page.id == page.id:
            view.update(page, is_current=view.editor.text == self._checked)
        else:
            self._exercise = None
            super()._show(page)
            self.call_after_refresh(self.set_timer, SETTLE_SECONDS, self._get_ready)
        self.set_class(isinstance(page, Coding), "coding")

    def _get_ready(self) -> None:
        self.session.warm()
        if self._exercise:
            self._looking.resume()
        else:
            self._looking.pause()

    def view_of(self, page: Page) -> PageView:
        if not isinstance(page, Coding):
            return super().view_of(page)
        from tutor.ui.app.pages.exercise import ExercisePage

        code = page.starter
        with self.guarded():
            code = self.session.desk.code
        self._exercise = ExercisePage(page, code)
        self._saved = self._exercise.editor.text
        return self._exercise

    def on_text_area_changed(self) -> None:
        if self._exercise and (code := self._exercise.editor.text) != self._saved:
            self._saved = code
            self.session.desk.write(code)

    def _look(self) -> None:
        """Takes in what another editor has saved. Ctrl+Z brings back what was there."""
        if not self._exercise or self._exercise.editor.text != self._saved:
            return
        with suppress(TutorError):
            if (code := self.session.desk.code).splitlines() != self._saved.splitlines():
                self._exercise.editor.put(code)
                self._saved = self._exercise.editor.text

    def action_check(self) -> None:
        assert self._exercise
        desk = self.session.desk
        if unseen := desk.unseen_code():
            self.app.push_screen(UnseenCodeScreen(unseen, self._allow_and_check))
            return
        self._look()
        self._checked = self._exercise.editor.text
        self.turn(desk.check)
        assert isinstance(self.page, Coding)
        if self.page.checking:
            self.when_done(self.page.checking.ready, self._end_check)

    def _allow_and_check(self) -> None:
        with self.guarded():
            self.session.desk.allow()
            self.action_check()

    def _end_check(self) -> None:
        if self._exercise:
            self.turn()

    def action_stop_check(self) -> None:
        self.turn(self.session.desk.cancel)

    def action_code_hint(self) -> None:
        self.turn(self.session.desk.hint)

    def action_give_up(self) -> None:
        question = "Skip this exercise and see a solution? It is recorded as a skip."
        skip = partial(self.turn, self.session.desk.skip)
        self.app.push_screen(ConfirmScreen(self.heading, question, "skip", skip))

    def action_read_all(self) -> None:
        from tutor.ui.app.pages.exercise import whole_exercise

        assert isinstance(self.page, Coding)
        self.app.push_screen(TextScreen(self.page.title, *whole_exercise(self.page)))

    def action_own_editor(self) -> None:
        from tutor.ui.own_editor import editor_command, run_editor

        path, before = self.session.desk.file(), self._saved
        command = editor_command(path)
        try:
            with self.app.suspend():
                problem = run_editor(command)
        except SuspendNotSupported:
            problem = f"An editor cannot be opened here. Your code is in {path}."
        self._look()
        if problem:
            self.warn(problem)
        elif self._saved != before:
            self.action_check()
        else:
            self.tell(f"Whatever you save in {path} shows here.")

    def action_payoff(self) -> None:
        def play(session: PayoffSession) -> None:
            self.app.push_screen(PayoffScreen(session, self.action_forward))

        self.wait_for(self.session.payoff(), play, "Making your code a step")


class UnseenCodeScreen(TextScreen):
    # Not enter, which a learner presses without reading.
    BINDINGS = [
        key("y", "allow", "allow", "let this code run"),
        key("n,escape", "app.leave", "do not allow", "go back without a check"),
    ]

    def __init__(self, code: str, then: Callable[[], object]) -> None:
        listing = Panel("The lesson's code", Code(code), classes="wrong")
        super().__init__("May this code run?", Words(UNSEEN_CODE), listing)
        self._then = then

    def action_allow(self) -> None:
        self.close_and_call(self._then)


class _PayoffReveal(RevealPage):
    BINDINGS = [key("k", "screen.keep", "keep it for the lab", "save your code as a plugin")]


class PayoffScreen(SessionScreen):
    """`then` is called on the screen beneath, once the learner has gone on from the result."""

    def __init__(self, session: PayoffSession, then: Callable[[], object]) -> None:
        super().__init__(session)
        self._payoff, self._then = session, then
        self.add_class("payoff")

    def view_of(self, page: Page) -> PageView:
        return _PayoffReveal(page) if isinstance(page, Reveal) else super().view_of(page)

    def _mark_progress(self, page: Page) -> None:
        self.set_title(self.session.lesson.title, "your code, on real data")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # These would need the learner's step, which only this session's engine has.
        is_elsewhere = action in ("code", "trial", "lab")
        return not is_elsewhere and super().check_action(action, parameters)

    def action_forward(self) -> None:
        self.session.forward()
        if isinstance(self.session.page(), Finished):
            self.close_and_call(self._then)
        else:
            self.turn()

    def action_keep(self) -> None:
        self.tell(self._payoff.keep())
