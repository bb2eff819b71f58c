"""The reveal: the question, the verdict, the evidence, the reason, and the code."""

from collections.abc import Sequence
from functools import partial
from string import ascii_uppercase

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.widget import Widget

from tutor.course.pages import Reveal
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


class RevealPage(PageView):
    BINDINGS = [
        *NEXT_KEYS,
        key("d", "screen.details", "details", "everything about it, with the figures in full"),
        key("c", "screen.code", "code", "this experiment as a Python program"),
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
        self._listed: list[tuple[str, str]] = []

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

    def _list_code(self, is_roomy: bool, room: int) -> int:
        """Shows the code if it fits. Gives the rows that it takes."""
        listed = self._boxes(is_roomy)
        width = self.width // max(1, len(listed)) - Panel.COLUMNS
        rows = max((len(code_lines(code, width)) + Panel.ROWS for _, code in listed), default=0)
        if rows > room:
            listed, rows = [], 0
        if listed != self._listed:
            self._listed = listed
            self._arms.remove_children()
            self._arms.mount_all(
                Panel(title, Code(code), classes=f"arm-{n}" if len(listed) > 1 else "")
                for n, (title, code) in enumerate(listed)
            )
        return rows

    def _boxes(self, is_roomy: bool) -> list[tuple[str, str]]:
        """The title and the code of each box."""
        if not self._sources or not self._page.experiment:
            return []
        arms = zip(ascii_uppercase, self._page.experiment.arms, strict=False)
        names = [f"{letter} {arm.label}".strip() for letter, arm in arms]
        named = list(zip(names, self._sources, strict=True))
        if is_roomy and len(named) == MOST_ABREAST:
            return [(f"{name}, in scikit-learn", code) for name, code in named]
        # Only the objects, and each line once: the arms often share their model.
        objects = [source.rpartition("\n\n")[2].splitlines() for source in self._sources]
        shared = [line for line in objects[0] if all(line in each for each in objects)]
        shared = [line for line in shared if line.startswith(("model = ", "#")) and line[-1] != "("]
        own = [line for each in objects for line in each if line not in shared]
        return [("In scikit-learn", "\n".join([*own, *shared]))]


def detail_parts(page: Reveal) -> list[Widget]:
    """Everything about the run, with nothing cut for want of height."""
    parts: list[Widget] = [Prose(page.question), Drawing(partial(verdict_lines, page))]
    if page.setup:
        parts.append(Panel("The experiment", Figures([page.setup])))
    if figures := (*page.details, *page.figures):
        parts.append(Drawing(partial(capped, figures)))
    if notes := (*page.notes, *page.old_notes):
        parts.append(Drawing(partial(note_lines, notes)))
    return parts
