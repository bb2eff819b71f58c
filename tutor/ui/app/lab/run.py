"""A run: any search, then questions and reveals, with the ways to take the result along."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult

from tutor.course.pages import Asking, Finished, Page, Reveal
from tutor.engine.client.searching import PipelineSearch
from tutor.engine.model.search import SearchReport
from tutor.lab.bench import bet_and_winner, runnable
from tutor.lab.lab import Lab
from tutor.lab.run import LabRun
from tutor.ui.app.lab import saving
from tutor.ui.app.lab.widgets import Filling
from tutor.ui.app.pages.base import PageView
from tutor.ui.app.pages.question import QuestionPage
from tutor.ui.app.pages.reveal import RevealPage
from tutor.ui.app.screens.base import WaitingScreen
from tutor.ui.app.screens.session import SessionScreen
from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.text import Panel, Words
from tutor.ui.app.widgets.waiting import TICK, StageList
from tutor.ui.render.lab import leader_lines
from tutor.wording import counted


class SearchScreen(WaitingScreen):
    """Shows the best so far. `finish` is called when the search has ended, or has been stopped."""

    BINDINGS = [key("s", "stop", "stop and test", "end the search, and test the best so far")]

    def __init__(self, search: PipelineSearch, finish: Callable[[], object]) -> None:
        super().__init__("Search", search.task, finish, "")
        self._search, self._leaders, self._method = search, Filling(), Words(style="faint")
        self._shown: SearchReport | None = None

    def body(self) -> ComposeResult:
        plan = self._search.plan
        yield Words(f"Your bet: {plan.experiment.arms[-1].pipeline}")
        yield Panel(f"Up to {plan.budget}", StageList(self._search.task, earlier=0))
        yield Panel("Best so far", self._leaders, id="leaders")
        yield self._method

    def on_mount(self) -> None:
        self._look()
        self.set_interval(TICK, self._look)

    def _look(self) -> None:
        if (report := self._search.standing) and report is not self._shown:
            self._shown = report
            self._leaders.fill(partial(leader_lines, report))
            self._method.say(f"Scored on {report.method}. The simpler wins a tie.", "faint")
            self.set_title("Search", f"{counted(len(report.trials), 'candidate')} tried")

    def action_stop(self) -> None:
        if self._search.standing:
            self._search.stop()
        else:
            self.warn("Nothing has a score yet. Wait a moment, or press escape to cancel.")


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


class _BetReveal(_RunReveal):
    BINDINGS = [
        key("b", "screen.bench", "edit both", "make your bet A and the winner B, in the lab"),
        # The footer has no room left for these two.
        key("t", "screen.trial", help="see what the model makes of your own words"),
        key("w", "screen.write", help="save it as a question in a lesson file"),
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
        if isinstance(page, Reveal):
            return _BetReveal(page) if self._run.study.search else _RunReveal(page)
        return super().view_of(page)

    def action_forward(self) -> None:
        self._run.forward()
        if isinstance(self._run.page(), Finished):
            self.close()
        else:
            self.turn()

    def action_decline(self) -> None:
        self.turn(self._run.decline)

    def action_bench(self) -> None:
        experiment = bet_and_winner(self._run.study.experiment)
        self._lab.experiment = runnable(experiment, self._lab.manifest)
        self.close()

    def action_code(self) -> None:
        saving.show_code(self, self._lab, self._run.study)

    def action_export(self) -> None:
        saving.export_results(self, self._lab, self._run.study)

    def action_write(self) -> None:
        saving.save_question(self, self._lab, self._run.study)
