"""A run: the questions and reveals of a lesson, with the ways to take the result along."""

from functools import partial

from tutor.course.pages import Asking, Finished, Reveal
from tutor.lab.lab import Lab
from tutor.lab.run import LabRun
from tutor.ui.app.lab.base import is_waiting
from tutor.ui.app.lab.saving import output_keys
from tutor.ui.app.screens.session import SessionScreen
from tutor.ui.app.views.base import Key


class RunScreen(SessionScreen):
    def __init__(self, lab: Lab, run: LabRun) -> None:
        self._lab, self._run = lab, run
        super().__init__(run)

    def press(self, name: str) -> None:
        super().press(name)
        if isinstance(self.page, Finished) and self.app.screen is self:
            self.close()

    def active_keys(self) -> list[Key]:
        return [k._replace(label="") if k.names == "g" else k for k in super().active_keys()]

    def keys(self) -> list[Key]:
        keys, run = super().keys(), self._run
        if is_waiting(self) or not keys:
            return []
        back = Key("escape l", "lab", self.close, "go back to the lab")
        keys = [key for key in keys if key.names not in ("s", "l", "c", "escape")]
        if isinstance(self.page, Asking):
            decline = partial(self.turn, run.decline)
            return [Key("r s", "run without predicting", decline, "just show me"), *keys, back]
        if not isinstance(self.page, Reveal):
            return [*keys, back]
        last = run.position.question == run.position.questions
        labels = {"next": "done" if last else "next", "back": "", "rerun": ""}
        keys = [key._replace(label=labels.get(key.label, key.label)) for key in keys]
        return [*keys, *output_keys(self, self._lab, lambda then: then(run.study)), back]
