"""The forms of an answer: choose one, type one, or put several in order."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from tutor.course.pages import Choice, Choose, Confidence, Order, Type
from tutor.ui.app.views.base import Key, Layout, View
from tutor.ui.app.views.field import Field
from tutor.ui.app.views.menu import Menu
from tutor.ui.render.text import Line, Span, paragraph


class DraftAnswer(Struct, frozen=True):
    answer: str
    pipeline: str = ""
    confidence: Confidence | None = None


Submit = Callable[[DraftAnswer], object]


def picked(choices: Sequence[Choice], key: str) -> int | None:
    """The choice that a key names: its number, or its letter if it is an arm."""
    by_number = {str(index + 1): index for index in range(len(choices))}
    by_letter = {c.key: n for n, c in enumerate(choices) if len(c.key) == 1 and c.key.isalpha()}
    return (by_number | by_letter).get(key.lower())


class _Picking(View):
    def __init__(self, choices: Sequence[Choice]) -> None:
        self.choices = choices
        # Nothing is selected at first: a default would be a hint, and one Enter too many an answer.
        self.menu = Menu(len(choices))

    def pick(self, index: int) -> None:
        raise NotImplementedError

    def press(self, key: str) -> bool:
        index = self.menu.selected if key == "enter" else picked(self.choices, key)
        if index is None:
            return self.menu.press(key)
        self.pick(index)
        return True

    def click(self, row: int) -> None:
        if (index := self.menu.at(row)) is not None:
            self.pick(index)

    def entry(self, index: int, width: int, place: str = "") -> list[Line]:
        lead = [Span(str(index + 1), "key"), Span(" "), Span(f" {place}", "strong")]
        return paragraph(self.choices[index].label or " ", width - 2, lead=lead)


class ChooseView(_Picking):
    def __init__(self, form: Choose, submit: Submit) -> None:
        super().__init__(form.choices)
        self._submit = submit

    def pick(self, index: int) -> None:
        self.menu.selected = index
        self._submit(DraftAnswer(self.choices[index].key))

    def keys(self) -> list[Key]:
        how = "choose by number, or with the arrows and enter"
        return [Key(f"1-{len(self.choices)}", "predict", None, how)]

    def layout(self, width: int, height: int) -> Layout:
        return self.menu.layout([self.entry(n, width) for n in range(len(self.choices))])


class OrderView(_Picking):
    def __init__(self, form: Order, submit: Submit) -> None:
        super().__init__(form.items)
        self._submit = submit
        self._order: list[int] = []

    def pick(self, index: int) -> None:
        if index in self._order:
            self._order.remove(index)
            return
        self._order.append(index)
        if len(self._order) == len(self.choices):
            order, self._order = self._order, []
            self._submit(DraftAnswer(" ".join(self.choices[n].key for n in order)))

    def keys(self) -> list[Key]:
        how = "pick each in turn, the highest first; picking again takes it back"
        label = "next highest" if self._order else "highest first"
        undo = [Key("backspace", "undo", self._order.pop, "take back the last pick")]
        return [Key(f"1-{len(self.choices)}", label, None, how), *undo[: len(self._order)]]

    def layout(self, width: int, height: int) -> Layout:
        places = {index: f"[{_ordinal(n)}] " for n, index in enumerate(self._order, 1)}
        entries = [self.entry(n, width, places.get(n, "[   ] ")) for n in range(len(self.choices))]
        return self.menu.layout(entries)


def _ordinal(place: int) -> str:
    return f"{place}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(place, 'th') }"


class TypeView(View):
    """Letters are text here, so Tab steps out of the field to reach the other keys."""

    def __init__(self, form: Type, submit: Submit) -> None:
        self.field, self.typing = Field(), True
        self._prompt, self._submit = form.prompt, submit

    def press(self, key: str) -> bool:
        return self.typing and self.field.press(key)

    def click(self, row: int) -> None:
        self.typing = True

    def toggle(self) -> None:
        self.typing = not self.typing

    def enter(self) -> Key:
        answer = DraftAnswer(self.field.text)
        return Key("enter", "predict", lambda: self._submit(answer), "give this answer")

    def keys(self) -> list[Key]:
        if not self.typing:
            return [Key("tab enter", "type", self.toggle, "go back to typing")]
        how = "leave the field, so that letters work as keys"
        return [self.enter(), Key("tab", "hint, skip, back...", self.toggle, how)]

    def layout(self, width: int, height: int) -> Layout:
        prompt = paragraph(f"Type {self._prompt}.", width, "faint")
        lines = prompt + self.field.lines(width, active=self.typing)
        return Layout(lines, range(len(lines)))
