"""The ways into the lab from the rest of the app, which imports this only when a key is pressed."""

from tutor.course.pages import Reveal
from tutor.engine.model.records import Experiment
from tutor.lab.bench import FIRST
from tutor.lab.lab import Lab
from tutor.lab.questions import study_of
from tutor.ui.app.lab.saving import CodeScreen
from tutor.ui.app.lab.screen import LabScreen
from tutor.ui.app.screens.frame import Frame


def open_lab(frame: Frame, experiment: Experiment | None = None) -> None:
    """Without an experiment, the bench is as it was left."""
    app = frame.tutor
    app.push_screen(LabScreen(Lab(app.course, experiment or app.bench or FIRST)))


def open_code(frame: Frame, reveal: Reveal) -> None:
    assert reveal.experiment
    # This lab traces nothing, so it starts no worker and needs no closing.
    lab = Lab(frame.tutor.course, reveal.experiment)
    frame.app.push_screen(CodeScreen(lab, study_of(reveal, lab.experiment)))
