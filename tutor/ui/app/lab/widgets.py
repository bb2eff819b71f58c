"""The widgets that several of the lab's screens use."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.geometry import Size
from textual.message import Message
from textual.reactive import Reactive

from tutor.engine.model.records import arm_name
from tutor.lab.tracing import Trace
from tutor.ui.app.screens.base import WIDE
from tutor.ui.app.widgets.controls import Picklist, TextField
from tutor.ui.app.widgets.text import Drawing, Drawn, Panel, content
from tutor.ui.render.figures.parts import arm_style
from tutor.ui.render.text import Line, Span, shown
from tutor.ui.render.tracing import one_trace_lines, trace_lines


class Filling(Drawing):
    """A drawing that is made for the height that the layout leaves it."""

    def __init__(self) -> None:
        super().__init__()
        self._fill: Callable[[int, int], Sequence[Line]] = lambda width, height: []

    def fill(self, draw: Callable[[int, int], Sequence[Line]]) -> None:
        """Its size does not depend on its lines, so nothing else need be laid out again."""
        self._fill, height = draw, self.size.height
        before, self.drawn = self.lines, Drawn(lambda width: draw(width, height))
        if self.lines != before:
            self.refresh()

    def on_resize(self) -> None:
        self.fill(self._fill)


class ArmPanel(Panel):
    """A box for one arm, under its letter in its colour."""

    _named: Line | None = None

    def name_arm(self, index: int | None, words: str) -> None:
        """With no index, the box is for all the arms."""
        title = [Span(shown(words))]
        if index is not None:
            title = [Span(arm_name(index).upper(), arm_style(index)), Span("  "), *title]
        if title != self._named:  # A new title makes Textual draw the whole box again.
            self._named = title
            self.border_title = content(title) if words or index is not None else None


class Traces(Horizontal):
    """A sentence through each pipeline: in one box, or in a wide window A beside B."""

    def __init__(self) -> None:
        super().__init__()
        self._drawings = [Filling(), Filling()]
        self._panels = [ArmPanel("", drawing) for drawing in self._drawings]

    def compose(self) -> ComposeResult:
        yield from self._panels

    def show(self, traces: Sequence[Trace], title: str = "") -> None:
        """The one box has the sentence as its title, unless it is given another."""
        side_by_side = self.app.size.width >= WIDE and len(traces) == len(self._panels)
        self._panels[1].display = side_by_side
        if side_by_side:
            for index, trace in enumerate(traces):
                self._panels[index].name_arm(index, trace.pipeline)
                self._drawings[index].fill(partial(one_trace_lines, trace, index))
        else:
            sentence = next((each.lines[0][1] for each in traces if each.lines), "")
            self._panels[0].name_arm(None, title or sentence)
            self._drawings[0].fill(partial(trace_lines, traces))


class OfferField(TextField):
    """A field whose text can be only an offer: it is selected, so typing replaces it."""

    # Textual's own would lay out the whole screen again for each letter.
    virtual_size = Reactive(Size(0, 0))

    class Moved(Message):
        """The cursor has moved."""

    @property
    def is_offer(self) -> bool:
        return bool(self.value) and self.selected_text == self.value

    def watch_selection(self) -> None:
        self.post_message(self.Moved())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Enter is left to the screen, which says in its footer what it does."""
        return action != "submit" and super().check_action(action, parameters)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        asks_for_help = character == "?" and self.is_offer
        return not asks_for_help and super().check_consume_key(key, character)


class FollowingList(Picklist, can_focus=False):
    """A list beneath a field. The field keeps the focus, and the screen moves the highlight."""
