"""Try a sentence: what A and B make of a text, on every key: its label or its neighbours."""

from functools import partial

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.containers import Horizontal

from tutor.engine.model.experiment import arm_labels
from tutor.engine.model.reasoning import Reasoning
from tutor.engine.model.records import arm_name
from tutor.lab.lab import Lab
from tutor.lab.sentence import nearest_in, reasoning_in, search_jobs, sentence_jobs
from tutor.ui.advice import note_for_app
from tutor.ui.app.lab.base import LiveScreen
from tutor.ui.app.lab.widgets import ArmPanel, Filling, OfferField
from tutor.ui.app.widgets.controls import Scroller, key
from tutor.ui.app.widgets.text import Panel, Words
from tutor.ui.render.figures import draw
from tutor.ui.render.reasoning import reach, reasoning_lines
from tutor.ui.render.text import Style, paragraph

SIDE_BY_SIDE = 72
LEGEND = "A word in (brackets) has no column, so the model never sees it."
NEAREST = 10
SEARCH_LEGEND = "The documents nearest to your text. Each number is a cosine similarity."


class TrialScreen(LiveScreen):
    BINDINGS = [
        key("enter", "start_again", "new sentence", "select the text, so that typing replaces it"),
        key("down", "example(1)", "example", "take a sentence from the data"),
        key("up", "example(-1)"),
        key("ctrl+n", "search(True)", "search", "list the documents nearest to your text"),
        key("ctrl+n", "search(False)", "label", "show the label that each model gives your text"),
        key("tab", "next_arm", "next pipeline", "set another pipeline beside A"),
    ]

    def __init__(
        self,
        lab: Lab,
        text: str,
        *,
        first_split: bool = False,
        owns_lab: bool = False,
        searching: bool = False,
    ) -> None:
        """With `first_split`, each model is that of the first split, and not of all the data."""
        super().__init__(lab, "Try a sentence")
        self._first_split, self._owns_lab = first_split, owns_lab
        self._searching = searching
        self._field = OfferField(text, "Type a sentence, and watch the answer change.")
        self._arms = [0, 1][: len(lab.experiment.arms)]
        self._drawings = [Filling() for _ in self._arms]
        self._panels = [ArmPanel("", drawing) for drawing in self._drawings]
        self._footnote = Words(f" \n{LEGEND}", "faint")
        self._found: dict[int, Reasoning] = {}
        self._asked: set[int] = set()
        self._warm: set[int] = set()
        """The arms that have answered, and so have a trained model."""
        self._example = -1

    def body(self) -> ComposeResult:
        yield Panel("Your sentence", self._field)
        yield Scroller(Horizontal(*self._panels, id="models"), self._footnote)

    def on_mount(self) -> None:
        self._field.select_all()

    def on_unmount(self) -> None:
        if self._owns_lab:
            self.lab.close()
        for arm in self._asked - self._warm:
            # A model that is still being trained is no longer needed, and would delay the trace.
            if work := self.lab.live.work.get(self._topic(arm)):
                work.cancel()
        for arm in self._asked:
            self.lab.live.forget(self._topic(arm))

    def _topic(self, arm: int) -> str:
        return f"sentence {arm}"

    def take_reply(self) -> None:
        """Two trained models answer in one frame, so that their rows are sent only once."""
        running = self.lab.live.work
        works = (running.get(self._topic(arm)) for arm in self._warm)
        if all(work is None or work.done for work in works):
            self.update()

    def draw(self) -> None:
        experiment = self.lab.experiment
        labels = arm_labels(experiment)
        self.set_class(self.app.size.width < SIDE_BY_SIDE, "stacked")
        if self._searching:
            jobs = search_jobs(experiment, self._field.value, NEAREST)
        else:
            jobs = sentence_jobs(experiment, self._field.value, self._first_split)
        found: dict[int, Reasoning] = {}
        notes: list[str] = []
        for arm, panel, drawing in zip(self._arms, self._panels, self._drawings, strict=True):
            panel.name_arm(arm, labels[arm])
            self._asked.add(arm)
            reply = self.lab.live.ask(self._topic(arm), jobs[arm])
            if reply.result and self._searching:
                self._warm.add(arm)
                drawing.fill(partial(draw, replace(nearest_in(reply.result), title="")))
                notes += [note_for_app(note.text) for note in reply.result.caveats if note.matters]
            elif reply.result:
                self._warm.add(arm)
                found[arm] = reasoning_in(reply.result)
            elif reply.problem:
                _say(drawing, reply.problem, "problem")
            else:
                progress = self.lab.live.work[self._topic(arm)].progress
                stage = progress.stage if progress else "Getting the model ready"
                _say(drawing, f"{stage} ...\nYou can type meanwhile.", "faint")
        if self._searching:
            self._footnote.say("\n".join([SEARCH_LEGEND, *dict.fromkeys(notes)]), "faint")
        elif found != self._found:
            self._show(found)

    def _show(self, found: dict[int, Reasoning]) -> None:
        for arm, drawing in zip(self._arms, self._drawings, strict=True):
            if arm in found:
                longest = reach(each for each in found.values() if each.model == found[arm].model)
                drawing.fill(partial(reasoning_lines, found[arm], arm, longest))
        if _training(found) != _training(self._found):
            self._footnote.say(f"{_training(found)}\n{LEGEND}", "faint")
        self._found = found

    def on_input_changed(self) -> None:
        self.update()

    def action_search(self, searching: bool) -> None:
        self._searching, self._found = searching, {}
        for arm in self._asked:
            self.lab.live.forget(self._topic(arm))
        self._footnote.say(f" \n{LEGEND}", "faint")
        self.refresh_bindings()
        self.update()

    def action_start_again(self) -> None:
        self._field.select_all()

    def action_example(self, step: int) -> None:
        def take(sentences: tuple[str, ...]) -> None:
            if sentences:
                self._example = (self._example + step) % len(sentences)
                self._field.put(sentences[self._example])

        self.wait_for(self.lab.survey(), lambda survey: take(survey.sentences))

    def action_next_arm(self) -> None:
        self._arms[1] = self._arms[1] % (len(self.lab.experiment.arms) - 1) + 1
        self.update()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "search":
            return parameters != (self._searching,)
        return action != "next_arm" or len(self.lab.experiment.arms) > len(self._arms)


def _say(drawing: Filling, text: str, style: Style) -> None:
    drawing.fill(lambda width, height: paragraph(text, width, style))


def _training(found: dict[int, Reasoning]) -> str:
    said = {arm: f"{each.model}, trained on {each.trained_on}." for arm, each in found.items()}
    if len(set(said.values())) == 1:
        return next(iter(said.values()))
    return "\n".join(f"{arm_name(arm).upper()}: {text}" for arm, text in said.items())
