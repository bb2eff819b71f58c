"""The documents and each arm's vocabulary, searched as the learner types, a page at a time."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.widgets import OptionList, Tab, Tabs

from tutor.engine.export.documents import Mistake
from tutor.engine.model.figures import Lines
from tutor.engine.model.records import Job, Result
from tutor.lab.bench import arm_names
from tutor.lab.lab import Lab
from tutor.lab.search import ORDERS, Found, Search, found_in
from tutor.ui.app.lab import saving
from tutor.ui.app.lab.base import SMALL, LiveScreen
from tutor.ui.app.lab.widgets import ArmPanel, Filling, FollowingList, OfferField
from tutor.ui.app.screens.base import BaseScreen, TextScreen
from tutor.ui.app.widgets.controls import POINTER, entry, key
from tutor.ui.app.widgets.text import Drawing, Panel, Words, literal
from tutor.ui.render.figures.mistakes import reason_lines, summary_of
from tutor.ui.render.fitting import capped
from tutor.ui.render.lab import count_text, table_lines
from tutor.ui.render.text import Line, Span, clip_line, pad, paragraph, shown

TOPIC, BESIDE = "browser", "browser beside"
AROUND = 10
"""The rows of the window that the title, the tabs, the field, the frames and the keys take."""
FRAMES = 4
"""Those of them that the frames take. A small window has no frames."""
REASONS = 4
"""The rows for the reasons of the selected mistake."""


class _Lists(Tabs, can_focus=False):
    """The documents, and each vocabulary."""


class BrowserScreen(LiveScreen):
    BINDINGS = [
        key("enter", "read", "read", "all of it, and what each arm makes of it"),
        key("enter", "holders", "documents", "the documents that have this feature"),
        key("tab", "turn(1)", "next list", "documents, then each vocabulary"),
        key("shift+tab", "turn(-1)"),
        key("ctrl+o", "order", "order", "commonest first, rarest first, or by column"),
        key("down", "move(1)"),
        key("up", "move(-1)"),
        key("pagedown", "page(1)", "page", "the next page, or the one before"),
        key("pageup", "page(-1)", help="the next page, or the one before"),
    ]

    def __init__(self, lab: Lab, search: Search | None = None, heading: str = "Browse") -> None:
        super().__init__(lab, heading)
        self._arms = [] if search else ["", *arm_names(lab.experiment)]
        self._search, self._at = search or Search(), 0
        """`_at` is the selected row, among all that the search finds."""
        self._found: Found | None = None
        self._shown: Job | None = None
        """The job that `_found` answers. It is an earlier one while a search is under way."""
        names = [f"Vocabulary of {arm.upper()}" if arm else "Documents" for arm in self._arms]
        tabs = (
            Tab(literal(name), id=f"list-{arm}")
            for name, arm in zip(names, self._arms, strict=True)
        )
        self._tabs, self._field = _Lists(*tabs), OfferField()
        self._header, self._list, self._beside = Drawing(), FollowingList(), Filling()
        self._panel = Panel("", self._header, self._list, id="found")
        self._beside_panel = ArmPanel("", self._beside, id="beside")

    def body(self) -> ComposeResult:
        if self._arms:
            yield self._tabs
        yield Panel("Search", self._field)
        yield Horizontal(self._panel, self._beside_panel)

    def on_unmount(self) -> None:
        for topic in (TOPIC, BESIDE):
            # A vocabulary that is still being built is no longer needed, and would delay the trace.
            work = self.lab.live.work.get(topic)
            if work and self._found is None:
                work.cancel()

    @classmethod
    def page_size(cls, height: int) -> int:
        return max(1, height - (AROUND if height >= SMALL else AROUND - FRAMES))

    @property
    def _page(self) -> int:
        return self.page_size(self.app.size.height)

    @property
    def _start(self) -> int:
        return self._at - self._at % self._page

    @property
    def _job(self) -> Job:
        return self._search.job(self.lab.experiment, self._start, self._page)

    def draw(self) -> None:
        search, job = self._search, self._job
        is_vocabulary = search.is_vocabulary
        hint = "part of a name" if is_vocabulary else "words; label:NAME picks a class"
        if search.of_mistakes:
            hint = "words; label:NAME and given:NAME pick classes"
        self._field.placeholder = f"Type {hint}"
        if job != self._shown:
            reply = self.lab.live.ask(TOPIC, job)
            if reply.job == job and reply.result:
                self._list_rows(job, found_in(reply.result))
            elif reply.job == job:
                self._found = None
                self._say(reply.problem, is_problem=True)
            elif self._found is None:
                progress = self.lab.live.work[TOPIC].progress
                self._say(f"{progress.stage if progress else 'Starting'} ...", is_problem=False)
        if self._found and job == self._shown:
            if self._at >= self._found.found > 0:  # The arrows ran ahead of the search.
                self._at = self._found.found - 1
                self.draw()
                return
            self._list.highlighted = self._at - self._start if self._found.rows else None
        self._draw_beside()

    def _say(self, text: str, *, is_problem: bool) -> None:
        self._shown = None
        self._panel.retitle("")
        self._list.fill([])
        self._header.show(partial(paragraph, text, style="problem" if is_problem else "faint"))

    def _list_rows(self, job: Job, found: Found) -> None:
        self._shown, self._found = job, found
        is_vocabulary = self._search.is_vocabulary
        title = count_text(found, is_vocabulary)
        if is_vocabulary:
            title += f", {ORDERS[self._search.order]}"
        if pages := -(-found.found // self._page):
            title += f". Page {self._start // self._page + 1:,} of {pages:,}"
        self._panel.retitle(title)
        table = cache(partial(table_lines, found, is_vocabulary))

        def line(row: int, width: int) -> list[Line]:
            return [table(width)[row]]

        indent = len(POINTER)
        self._header.show(lambda width: [[Span(" " * indent), *line(0, width - indent)[0]]])
        self._list.fill(entry(partial(line, row + 1)) for row in range(len(found.rows)))

    def _draw_beside(self) -> None:
        """A wide window shows the same search in the other arm's vocabulary."""
        search, experiment = self._search, self.lab.experiment
        others = [arm for arm in self._arms if arm and arm != search.arm]
        self._beside_panel.display = self.is_wide and search.is_vocabulary and bool(others)
        if not self._beside_panel.display:
            return
        job = replace(search, arm=others[0]).job(experiment, self._start, self._page)
        reply = self.lab.live.ask(BESIDE, job)
        index = arm_names(experiment).index(others[0])
        if reply.job == job and reply.result:
            found = found_in(reply.result)
            self._beside_panel.name_arm(index, count_text(found, vocabulary=True))
            self._beside.fill(lambda width, height: table_lines(found, True, width))
        elif reply.job == job or self._found is None:
            text = reply.problem if reply.job == job else ""
            self._beside_panel.name_arm(index, "")
            self._beside.fill(lambda width, height: paragraph(text, width, "problem"))

    def _change(self, **changes: object) -> None:
        self._search, self._at = replace(self._search, **changes), 0
        self.refresh_bindings()
        self.update()

    def on_input_changed(self) -> None:
        self._change(query=self._field.value)

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        if (arm := str(event.tab.id).removeprefix("list-")) != self._search.arm:
            self._found = self._shown = None
            self._change(arm=arm)

    def action_turn(self, step: int) -> None:
        at = (self._arms.index(self._search.arm) + step) % len(self._arms)
        self._tabs.active = f"list-{self._arms[at]}"

    def action_order(self) -> None:
        orders = [*ORDERS]
        self._change(order=orders[(orders.index(self._search.order) + 1) % len(orders)])

    def action_move(self, step: int) -> None:
        is_answered = self._found is not None and self._shown == self._job
        self._at = max(0, self._at + step)
        if self._found and is_answered:
            self._at = max(0, min(self._at, self._found.found - 1))
        self.update()

    def action_page(self, step: int) -> None:
        self.action_move(step * self._page)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_vocabulary = self._search.is_vocabulary
        allowed = {
            "turn": bool(self._arms),
            "read": not is_vocabulary,
            "holders": is_vocabulary,
            "order": is_vocabulary,
        }
        return allowed.get(action, True)

    def action_read(self) -> None:
        """The rows on the screen may be those of an earlier search. Then it waits for the new."""

        def open_row(found: Found) -> None:
            if found.rows:
                self._found = found
                self._open(found.rows[min(self._at - self._start, len(found.rows) - 1)])

        if self._found and self._shown == self._job:
            open_row(self._found)
        else:
            self.wait_for(self.lab.live.start(self._job).then(found_in), open_row, "Searching")

    action_holders = action_read

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        """A click means the row that is on the screen."""
        if self._found:
            if self._shown == self._job:
                self._at = self._start + event.option_index
            self._open(self._found.rows[event.option_index])

    def _open(self, row: Sequence[Any]) -> None:
        if self._search.is_vocabulary:
            holders = Search(self._search.arm, row[0])
            self.app.push_screen(BrowserScreen(self.lab, holders, f"Documents with: {row[1]}"))
            return
        experiment = self.lab.experiment
        job = Job(experiment, tuple(f"{arm}.full_trace({row[0]})" for arm in arm_names(experiment)))
        self.wait_for(self.lab.live.start(job), partial(self._show_document, row))

    def _show_document(self, row: Sequence[Any], result: Result) -> None:
        traces = [each.lines for each in result.answers.values() if isinstance(each, Lines)]
        panels = [ArmPanel("", Words(lines[-1][1])) for lines in traces]
        for index, (panel, arm) in enumerate(zip(panels, self.lab.experiment.arms, strict=True)):
            panel.name_arm(index, arm.pipeline)
        heading = f"Document {row[0]:,}: {row[1]}" if row[1] else f"Document {row[0]:,}"
        text = Panel("Text", Words(traces[0][0][1]))
        self.app.push_screen(TextScreen(heading, text, Container(*panels, classes="arms")))


class MistakesScreen(BrowserScreen):
    """The documents that one pipeline gets wrong, with the reasons for the selected one."""

    BINDINGS = [
        key("enter", "read", "read", "the whole document, and what decided it"),
        key("ctrl+t", "save", "save", "save the mistakes that the search finds, as CSV"),
    ]

    def __init__(self, lab: Lab, arm: int, job: Job, found: Found) -> None:
        """It opens on the page that `job` has `found`."""
        name = arm_names(lab.experiment)[arm]
        heading = f"Mistakes of {name.upper()}: {lab.experiment.arms[arm].pipeline}"
        super().__init__(lab, Search(name, of_mistakes=True), heading)
        self._study, self._why = lab.alone(arm), Drawing()
        self._why_panel, self._first_page = Panel("", self._why), (job, found)

    def body(self) -> ComposeResult:
        yield from super().body()
        yield self._why_panel

    def on_mount(self) -> None:
        job, found = self._first_page
        self._list_rows(job, found)
        # The live worker does the searches. It reads the data while the learner reads this page.
        self.call_after_refresh(self.lab.live.start, job)

    @classmethod
    def page_size(cls, height: int) -> int:
        return max(1, super().page_size(height) - REASONS - 1)

    def _selected(self) -> Mistake | None:
        page, place = self._found and self._found.mistakes, self._list.highlighted
        return page.mistakes[place] if page and place is not None and page.mistakes else None

    def _draw_beside(self) -> None:
        self._beside_panel.display = False
        mistake, page = self._selected(), self._found and self._found.mistakes
        reasons = [*reason_lines(mistake)] if mistake else []
        if page and page.problem:
            reasons.append(("", page.problem))
        elif page and page.note:
            reasons.append(("", "No features are named. Enter says why."))
        reasons += [("", "")] * (REASONS - len(reasons))
        lines = [[Span(pad(name, 11), "faint"), Span(shown(text))] for name, text in reasons]
        self._why_panel.retitle(f"Document {mistake.document:,}" if mistake else "")
        self._why.show(lambda width: [clip_line(line, width) for line in lines])

    def _open(self, row: Sequence[Any]) -> None:
        page = self._found and self._found.mistakes
        for mistake in page.mistakes if page else ():
            if page and mistake.document == row[0]:
                why = Lines(reason_lines(mistake), note=summary_of(page))
                parts = Panel("Why", Drawing(partial(capped, (why,)))), Panel("Text", Words(row[2]))
                self.app.push_screen(TextScreen(f"Document {row[0]:,}", *parts))

    def action_save(self) -> None:
        saving.save_mistakes(self, self.lab, self._study, self._search.query)


def show_mistakes(screen: BaseScreen, lab: Lab, arm: int) -> None:
    """The worker that does the fitting also finds the first page, as it has the data in memory."""
    search = Search(arm_names(lab.experiment)[arm], of_mistakes=True)
    job = search.job(lab.experiment, 0, MistakesScreen.page_size(screen.app.size.height))

    def show(result: Result) -> None:
        screen.app.push_screen(MistakesScreen(lab, arm, job, found_in(result)))

    screen.wait_for(lab.engine.submit(job), show, "Finding the mistakes")
