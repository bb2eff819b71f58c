"""The documents and each arm's vocabulary, searched as the learner types, a page at a time."""

from functools import partial

from msgspec.structs import replace

from tutor.engine.model.figures import Lines
from tutor.engine.model.records import Job, Result
from tutor.lab.bench import arm_names
from tutor.lab.lab import Lab
from tutor.lab.search import ORDERS, Found, Search, found_in
from tutor.ui.app.lab.base import LabFrame, aside
from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.views.base import Key, Layout, View
from tutor.ui.app.views.field import Field
from tutor.ui.app.views.reading import TextView
from tutor.ui.render.figures import draw
from tutor.ui.render.lab import count_text, table_lines
from tutor.ui.render.text import Line, Span, clip_line, paragraph

TOPIC = "browser"
HEAD_ROWS = 4


class BrowserView(View):
    typing = True

    def __init__(self, screen: "BrowserScreen", search: Search, tabs: list[str]) -> None:
        self._screen, self.search, self._tabs = screen, search, tabs
        self.field, self.at, self._page = Field(), 0, 1
        self.found: Found | None = None
        self._start = 0
        """Where the rows of `found` start among all that were found."""

    @property
    def row(self) -> tuple[object, ...] | None:
        rows = self.found.rows if self.found else ()
        return rows[self.at - self._start] if 0 <= self.at - self._start < len(rows) else None

    def change(self, **changes: object) -> None:
        self.search, self.at = replace(self.search, **changes), 0

    def turn(self, by: int) -> None:
        self.found = None
        self.change(arm=self._tabs[(self._tabs.index(self.search.arm) + by) % len(self._tabs)])

    def press(self, key: str) -> bool:
        steps = {"up": -1, "down": 1, "pageup": -self._page, "pagedown": self._page}
        if key in steps:
            self.at = max(0, min(self.at + steps[key], (self.found.found if self.found else 0) - 1))
        elif not self.field.press(key):
            return False
        elif self.field.text != self.search.query:
            self.change(query=self.field.text)
        return True

    def paste(self, text: str) -> None:
        self.field.insert(text)
        self.change(query=self.field.text)

    def click(self, row: int) -> None:
        if self.found and 0 <= row - HEAD_ROWS < len(self.found.rows):
            self.at = self._start + row - HEAD_ROWS
            self._screen.press("enter")

    def _tab_line(self) -> Line:
        line: Line = []
        for arm in self._tabs:
            name = f" Vocabulary of {arm.upper()} " if arm else " Documents "
            line += [Span(name, "selected" if arm == self.search.arm else "faint"), Span(" ")]
        return line

    def layout(self, width: int, height: int) -> Layout:
        lab, search = self._screen.lab, self.search
        self._page = max(1, height - HEAD_ROWS)
        start = self.at - self.at % self._page
        job = search.job(lab.experiment, start, self._page)
        reply = lab.live.ask(TOPIC, job)
        if reply.job == job:
            self.found, self._start = found_in(reply.result) if reply.result else None, start
        about = "words; label:NAME picks a class" if not search.is_vocabulary else "part of a name"
        typed = self.field.lines(width, [Span("Search: ", "strong")])[-1]
        hint = [] if self.field.text else [Span(f" type {about}", "faint")]
        lines = [clip_line(line, width) for line in (self._tab_line(), [*typed, *hint])]
        if self.found is None:
            work = lab.live.work.get(TOPIC)
            stage = work.progress.stage if work and work.progress else "Starting"
            text = f"{stage} ..." if work else reply.problem
            return Layout([*lines, [], *paragraph(text, width, "faint" if work else "problem")])
        status = count_text(self.found, search.is_vocabulary)
        status += f", {ORDERS[search.order]}" * search.is_vocabulary
        if pages := -(-self.found.found // self._page):
            status += f". Page {self._start // self._page + 1:,} of {pages:,}"
        header, *rows = table_lines(self.found, search.is_vocabulary, width - 2)
        lines += [clip_line([Span(status, "faint")], width), [Span("  "), *header]]
        for index, row in enumerate(rows[: self._page], self._start):
            lit = [Span("> ", "strong"), *(Span(span.text, "selected") for span in row)]
            lines.append(lit if index == self.at else [Span("  "), *row])
        return Layout(lines)


class BrowserScreen(LabFrame):
    def __init__(self, lab: Lab, search: Search | None = None, heading: str = "Browse") -> None:
        super().__init__(lab, heading)
        self._tabs = [] if search else ["", *arm_names(lab.experiment)]
        self.view = self._browser = BrowserView(self, search or Search(), self._tabs)

    def close(self) -> None:
        # Nobody is waiting for a vocabulary that is still being built, and the trace would be.
        if self._browser.found is None and (work := self.lab.live.work.get(TOPIC)):
            work.cancel()
        super().close()

    def _open(self) -> None:
        view, experiment = self._browser, self.lab.experiment
        if (row := view.row) is None:
            return
        if view.search.is_vocabulary:
            holders = Search(view.search.arm, int(str(row[0])))
            self.app.push_screen(BrowserScreen(self.lab, holders, f"Documents with: {row[1]}"))
            return
        arms = arm_names(experiment)

        def show(result: Result) -> None:
            traces = [each for each in result.answers.values() if isinstance(each, Lines)]
            lines = [traces[0].lines[0]]
            for arm, trace in zip(arms, traces, strict=True):
                lines.append((f"{arm.upper()} {trace.lines[-1][0]}", trace.lines[-1][1]))
            heading = f"Document {row[0]:,}" + f": {row[1]}" * bool(row[1])
            self.app.push_screen(Frame(heading, TextView(partial(draw, Lines(tuple(lines))))))

        job = Job(experiment, tuple(f"{arm}.full_trace({row[0]})" for arm in arms))
        aside(self, self.lab.live.start(job), show)

    def _sort(self) -> None:
        orders = [*ORDERS]
        self._browser.change(order=orders[(orders.index(self._browser.search.order) + 1) % 3])

    def own_keys(self) -> list[Key]:
        view, keys = self._browser, []
        if self._tabs:
            keys += [
                Key("tab", "next list", partial(view.turn, 1), "documents, then each vocabulary"),
                Key("shift+tab", "", partial(view.turn, -1)),
            ]
        if view.search.is_vocabulary:
            keys += [
                Key("enter", "documents", self._open, "the documents that have this feature"),
                Key("ctrl+o", "order", self._sort, "commonest first, rarest first, or by column"),
            ]
        else:
            keys.append(
                Key("enter", "read", self._open, "all of it, and what each arm makes of it")
            )
        return [*keys, Key("pagedown pageup", "page", None), *super().own_keys()]
