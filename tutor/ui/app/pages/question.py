"""A question: its setup, its figures, its hints, and the form of its answer."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.widget import Widget

from tutor.course.pages import Asking, Challenge, Choose, Form, LessonFinding, Order, Type, Writing
from tutor.ui.app.pages.base import PageView, SoFar
from tutor.ui.app.pages.challenge import ChallengeForm, SentenceForm, TryingForm
from tutor.ui.app.pages.forms import (
    AnswerField,
    ChooseForm,
    DraftAnswer,
    OrderForm,
    SkipForm,
    SureForm,
    TypeForm,
    TypingForm,
)
from tutor.ui.app.widgets.controls import KeyHints, bind, key
from tutor.ui.app.widgets.text import Drawing, Figures, Panel
from tutor.ui.render.fitting import capped, fitted
from tutor.ui.render.pages import hint_lines
from tutor.ui.render.prose import prose
from tutor.ui.render.text import Line, Span, line_cells, shown

INSPECTION_KEYS = "xyzwvut"
_TITLES: dict[type[Form], str] = {Writing: "Your sentence", Challenge: "Your pipeline"}


class QuestionPage(PageView):
    BINDINGS = [
        key("tab,enter", "type", "type", "go back to typing"),
        key("h", "hint", "hint", "a hint; each says a little more"),
        key("l", "steps", "list steps", "the steps that a pipeline can have"),
        key("s", "offer_skip", "skip", "see the result without predicting"),
        key("d", "details", "details", "the figures in full"),
    ]

    def __init__(self, page: Asking, findings: Sequence[LessonFinding] = ()) -> None:
        super().__init__()
        self._so_far = SoFar(findings)
        self.page = page
        self.form = _form_for(page.form)
        self._figures, self._question = Drawing(), Drawing(self._question_lines, id="question")
        self._title = _TITLES.get(type(page.form), "Your prediction")
        self._panel = Panel(self._title, self.form, id="answer", classes="accent")
        self._step: Widget | None = None
        self._is_cut = False
        for letter, name in zip(INSPECTION_KEYS, page.inspections, strict=False):
            index = page.inspections.index(name)
            bind(self, key(letter, f"inspect({index})", help=f"inspect: {name}"))

    def compose(self) -> ComposeResult:
        if self.page.setup:
            yield Panel("The experiment", Figures([self.page.setup]), id="setup")
        yield from (self._figures, self._question)
        if self.page.inspections:
            yield KeyHints(partial(_inspection_lines, self.page.inspections))
        yield from (self._panel, self._so_far)

    def _question_lines(self, width: int) -> list[Line]:
        return prose(self.page.question, width, "strong") + hint_lines(self.page.hints, width)

    def update(self, page: Asking) -> None:
        """Takes in a new hint or trial, and keeps what has been typed."""
        self.page = page
        self._question.show(self._question_lines)
        if isinstance(self.form, TryingForm) and isinstance(page.form, Challenge):
            self.form.update(page.form)
        self.reconsider()

    def fit(self) -> None:
        figures = fitted(self.page.figures, self.width, self.rows_beside(self._figures) - 1)
        self._figures.show(lambda width: [*figures, []] if figures else [])
        self._is_cut = figures != capped(self.page.figures, self.width)
        self.refresh_bindings()
        self.call_after_refresh(self._so_far.fill, self)
        self.call_after_refresh(self.move, "end")

    def watch_show_vertical_scrollbar(self) -> None:
        """On a busy machine, the page may grow too tall only after `fit` has scrolled it."""
        super().watch_show_vertical_scrollbar()
        if self.show_vertical_scrollbar:
            self.call_after_refresh(self.move, "end")

    def take_focus(self) -> None:
        typed = isinstance(self.form, TypingForm)
        target = self.form.query_one(AnswerField) if typed else self.form
        self.screen.set_focus(target, scroll_visible=False)

    def ask_how_sure(self, draft: DraftAnswer, words: str) -> None:
        self._begin_step("How sure are you?", SureForm(draft, words))

    def _begin_step(self, title: str, step: Widget) -> None:
        """Shows one more step in the place of the form."""
        if self._step:
            return
        self._step, self.is_modal_step = step, True
        self.screen.set_focus(None)
        self.form.display = False
        self._panel.retitle(title)
        self._panel.mount(step)
        self.call_after_refresh(self.fit)

    def reconsider(self) -> None:
        """Back to the form."""
        self.form.display, self.is_modal_step = True, False
        self.take_focus()
        if self._step:
            self._step.remove()
            self._step = None
        self._panel.retitle(self._title)
        self.call_after_refresh(self.fit)

    def on_typing_form_left(self) -> None:
        super().take_focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        available = {
            "type": self.has_focus,
            "hint": self.page.hints_left > 0,
            "steps": isinstance(self.form, ChallengeForm),
            "details": self._is_cut,
        }
        return not self.is_modal_step and available.get(action, True)

    def action_type(self) -> None:
        self.take_focus()

    def action_offer_skip(self) -> None:
        self._begin_step("Skip?", SkipForm())

    async def action_hint(self) -> None:
        await self.run_action("screen.hint")

    async def action_steps(self) -> None:
        await self.run_action("screen.steps")

    async def action_details(self) -> None:
        await self.run_action("screen.figures")

    async def action_inspect(self, index: int) -> None:
        await self.run_action(f"screen.inspect({index})")


def _form_for(form: Form) -> Widget:
    match form:
        case Choose():
            return ChooseForm(form.choices)
        case Order():
            return OrderForm(form.items)
        case Type():
            return TypeForm(form.prompt)
        case Writing():
            return SentenceForm(form)
        case Challenge():
            return ChallengeForm(form)


def _inspection_lines(names: Sequence[str], width: int) -> list[Line]:
    lead = "Inspect:"
    lines: list[Line] = [[Span(lead, "faint")]]
    for letter, name in zip(INSPECTION_KEYS, names, strict=False):
        item = [Span("  "), Span(letter, "key"), Span(f" {shown(name)}")]
        if line_cells(lines[-1] + item) > width and len(lines[-1]) > 1:
            lines.append([Span(" " * len(lead))])
        lines[-1] += item
    return lines
