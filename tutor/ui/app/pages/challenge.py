"""Forms with many tries: a challenge's pipelines, and sentences that may fool a model."""

from functools import partial

from textual.app import ComposeResult
from textual.message import Message
from textual.widgets import Input, OptionList

from tutor.course.pages import Challenge, Trial
from tutor.ui.app.pages.forms import (
    LEAVE_FIELD,
    Answered,
    AnswerField,
    Committed,
    DraftAnswer,
    TypingForm,
)
from tutor.ui.app.widgets.controls import Picklist, entry, key
from tutor.ui.app.widgets.text import Words
from tutor.ui.render.text import Line, Span, clip_line, shown

UNTRIED = "Edit the pipeline, and try it. Tab, then l, lists the steps."
TRIED = "Edit it to try another, or settle on it. The test set is used only once."


class Attempted(Message):
    def __init__(self, pipeline: str) -> None:
        super().__init__()
        self.pipeline = pipeline


class TryingForm(TypingForm):
    """The tries so far, a line of advice, and the field."""

    def __init__(self, form: Challenge) -> None:
        super().__init__()
        self._form = form
        self._trials, self._advice = Picklist(id="trials"), Words()
        self._trials.can_focus = False
        self.field = AnswerField(form.start)

    def compose(self) -> ComposeResult:
        yield from (self._trials, self._advice, self.field.with_pointer())

    def on_mount(self) -> None:
        self.update(self._form)

    def update(self, form: Challenge) -> None:
        self._form = form
        self._trials.fill((entry(partial(self._row, each)) for each in form.trials), start=False)
        self._show_state()

    @property
    def _current(self) -> int | None:
        """The trial whose text is in the field."""
        pipelines = [trial.pipeline for trial in self._form.trials]
        text = self.field.value.strip()
        return pipelines.index(text) if text in pipelines else None

    def _row(self, trial: Trial, width: int) -> list[Line]:
        raise NotImplementedError

    def _show_state(self) -> None:
        raise NotImplementedError

    def on_input_changed(self, event: Input.Changed) -> None:
        self._show_state()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.field.put(self._form.trials[event.option_index].pipeline)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {
            "attempt": self._current is None,
            "settle": self._current is not None,
            "recall": bool(self._form.trials),
            "leave_field": True,
        }.get(action, False)

    def action_attempt(self) -> None:
        self.post_message(Attempted(self.field.value.strip()))

    def action_recall(self, step: int) -> None:
        trials = self._form.trials
        if self._current is None:
            self.field.put(trials[0 if step > 0 else -1].pipeline)
        else:
            self.field.put(trials[(self._current + step) % len(trials)].pipeline)


class ChallengeForm(TryingForm):
    BINDINGS = [
        key("enter", "attempt", "try it", "score this pipeline"),
        key("enter", "settle", "settle on it", "predict its test score"),
        key("enter", "answer", "predict", "give this answer"),
        key("escape", "unsettle", "try more", "go on trying pipelines"),
        key("up", "recall(-1)", "recall", "bring back a pipeline that you have tried"),
        key("down", "recall(1)", help="bring back a pipeline that you have tried"),
        LEAVE_FIELD,
    ]
    _settled: Trial | None = None

    def _row(self, trial: Trial, width: int) -> list[Line]:
        best = max(each.score for each in self._form.trials)
        flag = Span(" best  " if trial.score == best else " " * 7, "right")
        row = [Span(shown(trial.text), "strong"), flag, Span(shown(trial.pipeline))]
        return [clip_line(row, width)]

    def _show_state(self) -> None:
        self._trials.display = bool(self._form.trials) and not self._settled
        if trial := self._settled:
            chosen = f"{trial.pipeline}  ({trial.text} in development)"
            self._advice.say(f"{chosen}\nType {self._form.prompt}.")
        else:
            self._trials.highlighted = self._current
            self._advice.say(UNTRIED if self._current is None else TRIED, "faint")
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self._settled:
            return action in ("answer", "unsettle", "leave_field")
        return super().check_action(action, parameters)

    def action_settle(self) -> None:
        self._settled = self._form.trials[self._current or 0]
        self.field.put("")

    def action_unsettle(self) -> None:
        assert self._settled
        trial, self._settled = self._settled, None
        self.field.put(trial.pipeline)

    def action_answer(self) -> None:
        assert self._settled
        self.post_message(Answered(DraftAnswer(self.field.value, self._settled.pipeline)))


class SentenceForm(TryingForm):
    """Only a sentence that does the task is handed in by Enter, so a second press costs nothing."""

    BINDINGS = [
        key("enter", "attempt", "try it", "see the label of this sentence"),
        key("enter", "settle", "hand it in", "hand in this sentence"),
        key("ctrl+g", "give_up", "hand in anyway", "hand in a sentence that misses the goal"),
        key("up", "recall(-1)", "recall", "bring back a sentence that you have tried"),
        key("down", "recall(1)", help="bring back a sentence that you have tried"),
        LEAVE_FIELD,
    ]

    def _row(self, trial: Trial, width: int) -> list[Line]:
        flag = Span("done     ", "right") if trial.score else Span("not yet  ", "faint")
        return [clip_line([flag, Span(shown(trial.pipeline))], width)]

    def _show_state(self) -> None:
        trials, current = self._form.trials, self._current
        self._trials.display = bool(trials)
        self._trials.highlighted = current
        lines = [self._form.prompt]
        if current is not None:
            lines.append(f"Here {trials[current].text}")
        elif trials:
            lines.append(f"Last time, {trials[-1].text}")
        self._advice.say("\n".join(lines))
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("settle", "give_up") and self._current is not None:
            is_done = bool(self._form.trials[self._current].score)
            return is_done if action == "settle" else not is_done
        return super().check_action(action, parameters)

    def action_settle(self) -> None:
        sentence = self.field.value
        self.post_message(Committed(DraftAnswer(sentence, sentence), None))

    def action_give_up(self) -> None:
        self.action_settle()
