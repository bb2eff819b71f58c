"""The forms of an answer: choose one, type one, or put several in order. Then, how sure."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.message import Message
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tutor.course.pages import CONFIDENCES, Choice, Confidence
from tutor.ui.app.widgets.controls import POINTER, Picklist, TextField, bind, entry, key
from tutor.ui.app.widgets.text import Drawing, Words
from tutor.ui.render.pages import choice_keys
from tutor.ui.render.text import Span, paragraph

_PLACES = {1: "1st", 2: "2nd", 3: "3rd"}


class DraftAnswer(Struct, frozen=True):
    answer: str
    pipeline: str = ""


class Answered(Message):
    """An answer has been given. Nothing is saved until it is `Committed`."""

    def __init__(self, draft: DraftAnswer) -> None:
        super().__init__()
        self.draft = draft


class Committed(Message):
    def __init__(self, draft: DraftAnswer, confidence: Confidence | None) -> None:
        super().__init__()
        self.draft, self.confidence = draft, confidence


class _Numbered(Picklist):
    """Choices that a digit picks at once.

    Nothing is highlighted at first: a default would be a hint, and one Enter too many an answer.
    """

    def __init__(self, choices: Sequence[Choice], label: str, help: str) -> None:
        self.choices = choices
        super().__init__(map(self.option_for, range(len(choices))), start=False)
        # No key is called "digits". This binding only gives the footer and the help their entry.
        bind(self, key("digits", "digits", label, help, cap=f"1-{min(9, len(choices))}"))
        bind(self, *(key(name, f"pick({n})") for name, n in choice_keys(choices).items()))

    def option_for(self, index: int, place: str = "") -> Option:
        lead = [Span(f"{index + 1}  ", "key"), Span(place, "strong")]
        return entry(partial(paragraph, self.choices[index].label or " ", lead=lead))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "select":
            return self.highlighted is not None
        return super().check_action(action, parameters)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.action_pick(event.option_index)

    def action_pick(self, index: int) -> None:
        raise NotImplementedError


class ChooseForm(_Numbered):
    def __init__(self, choices: Sequence[Choice]) -> None:
        super().__init__(choices, "predict", "choose by number, or with the arrows and enter")

    def action_pick(self, index: int) -> None:
        self.highlighted = index
        self.post_message(Answered(DraftAnswer(self.choices[index].key)))


class OrderForm(_Numbered):
    BINDINGS = [key("backspace", "undo", "undo", "take back the last pick")]

    def __init__(self, choices: Sequence[Choice]) -> None:
        self._order: list[int] = []
        how = "pick each in turn, the highest first; picking again takes it back"
        super().__init__(choices, "pick, highest first", how)

    def option_for(self, index: int, place: str = "") -> Option:
        if index in self._order:
            number = self._order.index(index) + 1
            place = _PLACES.get(number, f"{number}th")
        return super().option_for(index, f"[{place:3}] ")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._order) if action == "undo" else super().check_action(action, parameters)

    def action_undo(self) -> None:
        self.action_pick(self._order[-1])

    def action_pick(self, index: int) -> None:
        if index in self._order:
            self._order.remove(index)
        else:
            self._order.append(index)
        if len(self._order) == len(self.choices):
            self.post_message(
                Answered(DraftAnswer(" ".join(self.choices[n].key for n in self._order)))
            )
            self._order.clear()
        for each in range(len(self.choices)):
            self.replace_option_prompt_at_index(each, self.option_for(each).prompt)
        self.refresh_bindings()


class AnswerField(TextField):
    """Leaves Enter to its form, which knows what to call it."""

    def with_pointer(self) -> HorizontalGroup:
        pointer = Drawing(lambda width: [[Span(POINTER, "key")]], classes="pointer")
        return HorizontalGroup(pointer, self)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "submit" and super().check_action(action, parameters)


LEAVE_FIELD = key("tab", "leave_field", "hint, skip, back", "leave the field, so letters are keys")


class TypingForm(VerticalGroup):
    """Letters are text here, so Tab steps out of the field to reach the other keys."""

    class Left(Message):
        pass

    def action_leave_field(self) -> None:
        self.post_message(self.Left())


class TypeForm(TypingForm):
    BINDINGS = [key("enter", "answer", "predict", "give this answer"), LEAVE_FIELD]

    def __init__(self, prompt: str) -> None:
        super().__init__()
        self._prompt, self.field = prompt, AnswerField()

    def compose(self) -> ComposeResult:
        yield Words(f"Type {self._prompt}.", "faint")
        yield self.field.with_pointer()

    def action_answer(self) -> None:
        self.post_message(Answered(DraftAnswer(self.field.value)))


class _Confidences(_Numbered):
    def __init__(self, draft: DraftAnswer) -> None:
        choices = [Choice(name, words) for name, words in CONFIDENCES.items()]
        super().__init__(choices, "how sure", "save the prediction, and say how sure you are")
        self._draft = draft

    def action_pick(self, index: int) -> None:
        self.post_message(Committed(self._draft, list(CONFIDENCES)[index]))


class SureForm(VerticalGroup):
    """The last step of a prediction. Until it is taken, the answer can be changed."""

    BINDINGS = [
        key("enter", "commit", "rather not say", "save the prediction without saying"),
        key("escape,backspace,left", "screen.reconsider", "change answer", "change your answer"),
    ]

    def __init__(self, draft: DraftAnswer, words: str) -> None:
        super().__init__()
        self._draft, self._words = draft, words

    def compose(self) -> ComposeResult:
        yield Drawing(partial(paragraph, self._words, style="surprise", lead=[Span("You say ")]))
        yield _Confidences(self._draft)

    def on_mount(self) -> None:
        self.screen.set_focus(self.query_one(_Confidences), scroll_visible=False)

    def action_commit(self) -> None:
        self.post_message(Committed(self._draft, None))


class SkipForm(Words, can_focus=True):
    BINDINGS = [
        key("enter,y", "screen.skip", "skip", "skip the question"),
        key("escape,n", "screen.reconsider", "keep trying", "go back to the question"),
    ]

    def __init__(self) -> None:
        super().__init__("Skip this question and see the result? It is recorded as a skip.")

    def on_mount(self) -> None:
        self.screen.set_focus(self, scroll_visible=False)
