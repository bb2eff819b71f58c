"""A question: its setup, its figures, the form of its answer, and one more key for confidence."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from tutor.course.pages import CONFIDENCES, Asking, Challenge, Choose, Confidence, Order, Type
from tutor.errors import TutorError
from tutor.ui.app.views.answers import ChooseView, DraftAnswer, OrderView, Submit, TypeView
from tutor.ui.app.views.base import Key, Layout, View, key_lines
from tutor.ui.app.views.challenge import ChallengeView
from tutor.ui.app.views.fitting import capped, fitted
from tutor.ui.render.prose import MEASURE, prose
from tutor.ui.render.text import Line, Span, paragraph, stacked

FORM_ROWS = 4
"""Kept free for the form, so that the figures do not jump when confidence is asked."""


class AskingView(View):
    def __init__(
        self,
        page: Asking,
        read: Callable[[DraftAnswer], str],
        predict: Submit,
        *,
        attempt: Callable[[str], object] | None = None,
        inspections: Sequence[Key] = (),
    ) -> None:
        """`read` puts an answer into words or raises TutorError; `attempt` tries a pipeline."""
        self.page, self._read, self._predict, self._inspections = page, read, predict, inspections
        self.cut = False
        """Whether the figures had to leave something out."""
        self.confirming: tuple[DraftAnswer, str] | None = None
        self._problem, self._form_row, self._form_rows = "", 0, FORM_ROWS
        self.form: View
        match page.form:
            case Choose():
                self.form = ChooseView(page.form, self._answer)
            case Order():
                self.form = OrderView(page.form, self._answer)
            case Type():
                self.form = TypeView(page.form, self._answer)
            case Challenge():
                assert attempt, "a challenge needs a way to try pipelines"
                self.form = ChallengeView(page.form, self._answer, attempt)

    def update(self, page: Asking) -> None:
        """Takes in a new hint or trial, and keeps what has been typed."""
        self.page = page
        if isinstance(self.form, ChallengeView) and isinstance(page.form, Challenge):
            self.form.trials = page.form.trials

    @property
    def typing(self) -> bool:  # type: ignore[override]
        return self.form.typing and not self.confirming

    def _answer(self, prediction: DraftAnswer) -> None:
        try:
            self.confirming = prediction, self._read(prediction)
        except TutorError as error:
            self._problem = str(error)

    def _commit(self, confidence: Confidence | None) -> None:
        assert self.confirming
        prediction, self.confirming = self.confirming[0], None
        self._predict(replace(prediction, confidence=confidence))

    def _change(self) -> None:
        self.confirming = None

    def _confidences(self) -> list[Key]:
        return [
            Key(str(n), words, partial(self._commit, name), f"predict, as {words}")
            for n, (name, words) in enumerate(CONFIDENCES.items(), 1)
        ]

    def keys(self) -> list[Key]:
        if not self.confirming:
            return self.form.keys() + [key._replace(label="") for key in self._inspections]
        return [
            Key(f"1-{len(CONFIDENCES)}", "how sure", None),
            *(key._replace(label="") for key in self._confidences()),
            Key("enter", "rather not say", partial(self._commit, None), "predict without saying"),
            Key("escape backspace left", "change answer", self._change, "change your answer"),
        ]

    def press(self, key: str) -> bool:
        self._problem = ""
        return not self.confirming and self.form.press(key)

    def click(self, row: int) -> None:
        if not self.confirming:
            self.form.click(row - self._form_row)

    def layout(self, width: int, height: int) -> Layout:
        page = self.page
        form = self._form_layout(width, height)
        self._form_rows = max(self._form_rows, len(form.lines))
        question = stacked(
            prose(page.question, width, "strong"),
            [
                line
                for n, hint in enumerate(page.hints, 1)
                for line in prose(hint, width, lead=[Span(f"Hint {n}: ", "surprise")])
            ],
            key_lines(self._inspections, width, [Span("Inspect: ")]) if self._inspections else [],
        )
        setup = capped((page.setup,), width) if page.setup else []
        room = height - len(stacked(setup, question)) - self._form_rows - 2
        figures = fitted(page.figures, width, room)
        self.cut = figures != capped(page.figures, width)
        lines = stacked(setup, figures, question, form.lines)
        start = self._form_row = len(lines) - len(form.lines)
        focus = form.focus if len(form.lines) > height // 2 else range(len(form.lines))
        return Layout(lines, range(start + focus.start, start + focus.stop))

    def _form_layout(self, width: int, height: int) -> Layout:
        width = min(width, MEASURE)
        if self.confirming:
            said = paragraph(self.confirming[1], width, "surprise", [Span("You say ")])
            sure = key_lines(self._confidences(), width, [Span("How sure are you?   ")])
            lines: list[Line] = stacked(said, sure)
            return Layout(lines, range(len(lines)))
        form = self.form.layout(width, height)
        return form._replace(lines=[*form.lines, *paragraph(self._problem, width, "problem")])
