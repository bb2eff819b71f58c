"""Handing progress to the site's teacher."""

from tutor.course.progress.submitter import Action, Submitter
from tutor.engine.client.task import Task
from tutor.ui.app.screens.base import TextScreen
from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.text import Panel, Words


class SubmitScreen(TextScreen):
    BINDINGS = [
        key("s", "obey('now')", "submit now", "submit once"),
        key("a", "obey('keep')", "after each answer", "submit now, and after each answer"),
        key("x", "obey('stop')", "stop", "stop submitting after each answer"),
    ]

    def __init__(self, submitter: Submitter) -> None:
        self._submitter, self._words = submitter, Words()
        super().__init__("Submit to your teacher", Panel("What is shared", self._words))

    def on_mount(self) -> None:
        self.action_obey("status")

    def action_obey(self, action: Action) -> None:
        work = Task.in_thread(lambda: self._submitter.obey(action))
        self.when_done(work.ready, lambda: self._say(work.result()))

    def _say(self, paragraphs: list[str]) -> None:
        self._words.say("\n \n".join(paragraphs))
        self.set_title(self.heading)
