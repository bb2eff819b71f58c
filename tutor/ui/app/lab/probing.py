"""Ask a probe: a line to type with the probes to choose from, and then the answer."""

from collections.abc import Callable
from functools import partial

from tutor.engine.model.figures import Figure
from tutor.lab.lab import Lab
from tutor.lab.probing import EXAMPLE, ask_probe, checked_probe, complete_probe
from tutor.ui.advice import note_for_app
from tutor.ui.app.lab.base import back_on
from tutor.ui.app.lab.prompt import Prompt, ask
from tutor.ui.app.screens.base import BaseScreen, TextScreen
from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.text import Drawing, Panel
from tutor.ui.render.fitting import capped, note_lines

INTRO = f"A probe measures the experiment or draws it, as in {EXAMPLE}. Type to search."


class AnswerScreen(TextScreen):
    BINDINGS = [key("p", "again", "ask again", "change this probe, or ask another")]

    def __init__(
        self, probe: str, figure: Figure, notes: tuple[str, ...], again: Callable[[], object]
    ) -> None:
        answer = Panel("Answer", Drawing(partial(capped, (figure,))))
        super().__init__(
            probe, answer, Drawing(partial(note_lines, tuple(map(note_for_app, notes))))
        )
        self._again = again

    def action_again(self) -> None:
        self.close()
        self._again()


def ask_for_probe(screen: BaseScreen, lab: Lab, text: str = "") -> None:
    def run(typed: str) -> None:
        def show(answer: tuple[Figure, tuple[str, ...]]) -> None:
            again = partial(back_on, screen, partial(ask_for_probe, screen, lab, typed))
            screen.app.push_screen(AnswerScreen(typed, *answer, again))

        lab.latest_probe = typed
        screen.wait_for(ask_probe(lab, typed), show, "Asking")

    lab.refresh()
    prompt = Prompt(
        "Ask a probe",
        INTRO,
        text or lab.latest_probe,
        lambda typed, cursor: complete_probe(lab, typed),
        partial(checked_probe, lab),
        replacing=not text,
    )
    ask(screen, lab, prompt, run)
