"""The reveal: the question, the verdict, the evidence, the reason, and the code."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.widget import Widget

from tutor.course.pages import Reveal
from tutor.engine.model.records import arm_name
from tutor.ui.app.pages.base import NEXT_KEYS, PageView
from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.text import Code, Drawing, Figures, Panel, Prose, literal
from tutor.ui.render.code import code_lines
from tutor.ui.render.fitting import capped, note_lines
from tutor.ui.render.pages import provenance
from tutor.ui.render.verdict import plan_reveal, verdict_lines
from tutor.wording import counted

ROOMY_WIDTH, ROOMY_HEIGHT = 84, 30
"""From this size, the evidence has a box and each arm has its own, side by side."""
MOST_ABREAST = 2
GAPS = 2
"""The blank rows that a spacious page has: one above the reason, and one above the code."""
_STATEMENT = re.compile(r"^\S.*(?:\n[ )].*)*", re.MULTILINE)
_MODEL = "model = "

Boxes = list[tuple[str, str]]
"""The title and the code of each box in a row."""


class RevealPage(PageView):
    BINDINGS = [
        *NEXT_KEYS,
        key("d", "screen.details", "details", "everything about it, with the figures in full"),
        key("c", "screen.code", "code", "this experiment in scikit-learn"),
        key("t", "screen.trial", "try a sentence", "see what the model makes of your own words"),
        key("l", "screen.lab", "lab", "change the experiment in the lab, and come back here"),
        key("r", "screen.recompute", help="run it again, without the cache"),
    ]

    def __init__(self, page: Reveal) -> None:
        super().__init__()
        self._page = page
        self._head, self._evidence = Drawing(id="verdict"), Drawing()
        self._box = Panel("What happened", self._evidence, id="evidence")
        self._why = Panel("Why", Prose(page.explanation), id="why", classes=page.mark)
        self._why.display = bool(page.explanation)
        self._arms = HorizontalGroup(id="arms")
        self._sources: Sequence[str] = ()
        self._listed: Boxes = []

    def compose(self) -> ComposeResult:
        yield from (self._head, self._box, self._why)
        yield Drawing(partial(note_lines, self._page.notes))
        yield self._arms

    def show_code(self, sources: Sequence[str]) -> None:
        """The lines that build each arm. They come later, and take only room that is spare."""
        self._sources = sources
        if self.size:
            self.fit()

    def fit(self) -> None:
        is_roomy = self.width >= ROOMY_WIDTH and self.size.height >= ROOMY_HEIGHT
        plan = plan_reveal(self._page, self.width, self.size.height, boxed=is_roomy)
        self._head.show(lambda width: plan.head)
        self._evidence.show(lambda width: plan.evidence)
        self._box.display = bool(plan.evidence)
        self._box.set_class(not is_roomy, "bare")
        remarks = [provenance(self._page)] if self._page.experiment else []
        if plan.left_out:
            remarks.insert(0, f"d shows {counted(plan.left_out, 'more figure')}")
        self._why.border_subtitle = literal(", ".join(remarks)) if remarks else None
        spare = plan.spare - self._list_code(is_roomy, plan.spare)
        self._box.set_class(spare > 0, "airy")
        self.set_class(is_roomy and spare >= GAPS, "spacious")

    def _list_code(self, is_roomy: bool, room: int) -> int:
        """Shows the code if it fits. Gives the rows that it takes."""
        listed = next((each for each in self._layouts(is_roomy) if self._rows(each) <= room), [])
        if listed != self._listed:
            self._listed = listed
            self._arms.remove_children()
            self._arms.mount_all(
                Panel(title, Code(code), classes=f"arm-{n}" if len(listed) > 1 else "")
                for n, (title, code) in enumerate(listed)
            )
        rows = self._arms.styles.height = self._rows(listed)
        return rows

    def _rows(self, boxes: Boxes) -> int:
        width = self.width // max(1, len(boxes)) - Panel.COLUMNS
        return max((len(code_lines(code, width)) + Panel.ROWS for _, code in boxes), default=0)

    def _layouts(self, is_roomy: bool) -> Iterator[Boxes]:
        """The ways to show the code, the fullest first."""
        if not self._sources or not self._page.experiment:
            return
        # Without the functions of the steps.
        objects = [source.rpartition("\n\n")[2] for source in self._sources]
        if is_roomy and len(objects) == MOST_ABREAST:
            titles = [f"{arm_name(n).upper()} in scikit-learn" for n in range(MOST_ABREAST)]
            yield list(zip(titles, self._sources, strict=True))
            yield list(zip(titles, objects, strict=True))
        yield [("In scikit-learn", code_together(objects))]


def code_together(arms: Sequence[str]) -> str:
    """All the arms' statements. One model is given once, and several are named after their arms."""
    statements = [_STATEMENT.findall(code) for code in arms]
    models = [[each for each in own if each.startswith(_MODEL)] for own in statements]
    is_shared = all(own == models[0] for own in models)
    lines = []
    for index, own in enumerate(statements):
        lines += [each for each in own if not each.startswith(_MODEL)]
        if not is_shared:
            name = f"model_{arm_name(index)} = "
            lines += [name + each.removeprefix(_MODEL) for each in models[index]]
    return "\n".join(lines + models[0] if is_shared else lines)


def detail_parts(page: Reveal) -> list[Widget]:
    """Everything about the run, with nothing cut for want of height."""
    parts: list[Widget] = [Prose(page.question), Drawing(partial(verdict_lines, page))]
    if page.setup:
        parts.append(Panel("The experiment", Figures([page.setup])))
    if figures := (*page.details, *page.figures):
        parts.append(Drawing(partial(capped, figures)))
    if notes := (*page.notes, *page.minor_notes):
        parts.append(Drawing(partial(note_lines, notes)))
    return parts
