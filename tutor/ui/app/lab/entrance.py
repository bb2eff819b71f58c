"""The ways into the lab from the rest of the app, which imports this only when a key is pressed."""

from tutor.course.pages import Reveal
from tutor.engine.model.records import Experiment
from tutor.lab.bench import FIRST
from tutor.lab.lab import Lab
from tutor.lab.run import study_of
from tutor.ui.advice import IN_APP
from tutor.ui.app.lab.saving import show_code
from tutor.ui.app.lab.screen import LabScreen
from tutor.ui.app.lab.trial import TrialScreen
from tutor.ui.app.screens.base import BaseScreen


def open_lab(screen: BaseScreen, experiment: Experiment | None = None) -> None:
    """Without an experiment, the bench is as it was left."""
    tutor = screen.tutor
    screen.app.push_screen(LabScreen(Lab(tutor.course, experiment or tutor.bench or FIRST, IN_APP)))


def open_code(screen: BaseScreen, reveal: Reveal) -> None:
    assert reveal.experiment
    # This lab traces nothing, so it starts no worker and needs no closing.
    lab = Lab(screen.tutor.course, reveal.experiment, IN_APP)
    show_code(screen, lab, study_of(reveal, lab.experiment))


def open_trial(screen: BaseScreen, reveal: Reveal) -> None:
    assert reveal.experiment
    lab = Lab(screen.tutor.course, reveal.experiment, IN_APP)
    searching = bool(reveal.query)
    screen.app.push_screen(
        TrialScreen(
            lab, reveal.query, first_split=reveal.scored, owns_lab=True, searching=searching
        )
    )
