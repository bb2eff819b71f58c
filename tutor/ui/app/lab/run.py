"""A run: the questions and reveals of a lesson, with the ways to take the result along."""

from tutor.course.pages import Asking, Finished, Page, Reveal
from tutor.lab.lab import Lab
from tutor.lab.run import LabRun
from tutor.ui.app.lab import saving
from tutor.ui.app.pages.base import PageView
from tutor.ui.app.pages.question import QuestionPage
from tutor.ui.app.pages.reveal import RevealPage
from tutor.ui.app.screens.session import SessionScreen
from tutor.ui.app.widgets.controls import key


class _RunQuestion(QuestionPage):
    BINDINGS = [key("r,s", "decline", "run without predicting", "just show me")]

    async def action_decline(self) -> None:
        await self.run_action("screen.decline")


class _RunReveal(RevealPage):
    BINDINGS = [
        key("t", "screen.trial", "try it", "see what the model makes of your own words"),
        key("l", "app.leave", help="go back to the lab"),
        key("e", "screen.export", "export", "save the results as Markdown, CSV or JSON"),
        key("w", "screen.write", "lesson", "save it as a question in a lesson file"),
    ]


class RunScreen(SessionScreen):
    BINDINGS = [
        key("left,p", "back", help="reread the page before"),
        key("escape,l", "leave", "lab", "go back to the lab"),
    ]

    def __init__(self, lab: Lab, run: LabRun) -> None:
        super().__init__(run)
        self._lab, self._run = lab, run

    def view_of(self, page: Page) -> PageView:
        if isinstance(page, Asking):
            return _RunQuestion(page)
        return _RunReveal(page) if isinstance(page, Reveal) else super().view_of(page)

    def action_forward(self) -> None:
        self._run.forward()
        if isinstance(self._run.page(), Finished):
            self.close()
        else:
            self.turn()

    def action_decline(self) -> None:
        self.turn(self._run.decline)

    def action_code(self) -> None:
        saving.show_code(self, self._lab, self._run.study)

    def action_export(self) -> None:
        saving.export_results(self, self._lab, self._run.study)

    def action_write(self) -> None:
        saving.save_question(self, self._lab, self._run.study)
