"""The pipeline challenge: try pipelines on the development set, then bet on one."""

from collections.abc import Callable

from tutor.course.pages import Challenge, Trial, Type
from tutor.engine.model.manifest import STEP_KINDS, Manifest
from tutor.ui.app.views.answers import DraftAnswer, Submit, TypeView
from tutor.ui.app.views.base import Key, Layout
from tutor.ui.app.views.field import Field
from tutor.ui.app.views.menu import Menu
from tutor.ui.render.text import Line, Span, clip_line, paragraph, shown, stacked

LISTED = 5


class ChallengeView(TypeView):
    def __init__(self, form: Challenge, submit: Submit, attempt: Callable[[str], object]) -> None:
        super().__init__(Type(form.prompt), lambda bet: submit(DraftAnswer(bet.answer, self._bet)))
        self.trials, self._attempt = form.trials, attempt
        self.field = self._pipeline = Field(form.start)
        self._bet = ""
        """The pipeline that goes to the test set, once it is chosen."""
        self._menu = Menu(0)

    def tried(self, trial: Trial) -> None:
        self._pipeline.set(trial.pipeline)

    def _current(self) -> int | None:
        pipelines = [trial.pipeline for trial in self.trials]
        text = self._pipeline.text.strip()
        return pipelines.index(text) if text in pipelines else None

    def press(self, key: str) -> bool:
        if super().press(key):
            return True
        menu = Menu(len(self.trials), self._current())
        if self._bet or not menu.press(key):
            return False
        self.tried(self.trials[menu.selected or 0])
        return True

    def click(self, row: int) -> None:
        super().click(row)
        if not self._bet and (index := self._menu.at(row)) is not None:
            self.tried(self.trials[self._first() + index])

    def _choose(self, pipeline: str) -> None:
        self._bet, self.field = pipeline, Field() if pipeline else self._pipeline

    def enter(self) -> Key:
        text = self._pipeline.text.strip()
        if self._bet:
            return super().enter()
        if self._current() is None:
            return Key("enter", "try it", lambda: self._attempt(text), "score this pipeline")
        return Key("enter", "settle on it", lambda: self._choose(text), "predict its test score")

    def keys(self) -> list[Key]:
        again = Key("escape", "try more", lambda: self._choose(""), "go on trying pipelines")
        recall = Key("up down", "recall", None, "bring back a pipeline that you have tried")
        return super().keys() + ([again] if self._bet else [recall] if self.trials else [])

    def _first(self) -> int:
        """The first trial listed: the latest few, unless an earlier one has been recalled."""
        current = self._current()
        return max(
            0, min(len(self.trials) - LISTED, len(self.trials) if current is None else current)
        )

    def layout(self, width: int, height: int) -> Layout:
        if self._bet:
            trial = self.trials[self._current() or 0]
            chosen = paragraph(f"{trial.pipeline}  ({trial.text} in development)", width, "code")
            lines = [*chosen, *super().layout(width, height).lines]
            return Layout(lines, range(len(lines)))
        first, current = self._first(), self._current()
        best = max((trial.score for trial in self.trials), default=0)
        entries = [
            [clip_line(_trial(trial, best), width - 2)]
            for trial in self.trials[first : first + LISTED]
        ]
        self._menu = Menu(len(entries), None if current is None else current - first)
        advice = (
            "Edit the pipeline, and try it. Tab, then l, lists the steps."
            if current is None
            else "Edit it to try another, or settle on it for the one look at the test set."
        )
        field = paragraph(advice, width, "faint") + self._pipeline.lines(width, active=self.typing)
        lines = stacked(self._menu.layout(entries).lines, field)
        return Layout(lines, range(len(lines) - len(field), len(lines)))


def step_lines(manifest: Manifest, width: int) -> list[Line]:
    """What a pipeline can be made of, each step with its options."""
    blocks = []
    for kind in STEP_KINDS:
        lines = [[Span(f"{kind.capitalize()}s", "strong")]]
        for entry in manifest.of_kind(kind):
            names = ", ".join(option.name for option in entry.options)
            text = f"{entry.summary} Options: {names}." if names else entry.summary
            lines += paragraph(text, width, lead=[Span(f"{shown(entry.name):16} ", "code")])
        blocks.append(lines)
    return stacked(*blocks)


def _trial(trial: Trial, best: float) -> Line:
    flag = " best  " if trial.score == best else "       "
    return [Span(shown(trial.text), "strong"), Span(flag), Span(shown(trial.pipeline))]
