"""A file before it is used: its first rows, the columns that were chosen, and any doubt."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.widgets import OptionList

from tutor.data.library import keep
from tutor.data.reading.read import Preview, joined
from tutor.data.reading.table import NONE
from tutor.decoding import ENCODINGS
from tutor.engine.client.task import Task
from tutor.engine.model.records import Data
from tutor.lab import files
from tutor.lab.completion import Completion, Suggestion, matching
from tutor.lab.lab import Lab
from tutor.ui.advice import error_for_app, note_for_app
from tutor.ui.app.lab.prompt import Prompt, ask
from tutor.ui.app.screens.base import BaseScreen
from tutor.ui.app.widgets.controls import Picklist, Scroller, entry, key
from tutor.ui.app.widgets.text import Drawing, Panel
from tutor.ui.render.lab import preview_lines
from tutor.ui.render.text import Line, Span, clip, paragraph, shown
from tutor.wording import counted

QUESTIONS = {
    "text": "Which column holds the text?",
    "label": "Which column holds the labels?",
    "join": "Which column should be joined to the text?",
    "group": "Which column names the groups, such as authors, that no split may divide?",
    "table": "Which part of the file holds the documents?",
}
NO_COLUMN = {"text": "(no text)", "label": "(no labels)", "group": "(no groups)"}
LABEL_SOURCES = {
    "first": "(the first word of each line)",
    "last": "(the last word of each line)",
    "file": "(the name of each file, with a document on each line)",
}


def _choices(preview: Preview, asking: str) -> list[str]:
    """The answers to a question, with the likely ones first."""
    if asking == "table":
        return list(preview.tables)
    unused = [name for name in preview.columns if name not in preview.text_columns]
    if asking == "join":
        return [name for name in unused if name not in preview.label_columns]
    if asking == "group":
        return [*(name for name in unused if name not in preview.label_columns), NONE]
    if asking == "label":
        return [*dict.fromkeys([*preview.label_columns, *unused, *preview.label_sources]), NONE]
    return [*dict.fromkeys([*preview.text_columns, *unused]), NONE]


def _name_lines(name: str, width: int) -> list[Line]:
    return [[Span(clip(shown(name), width))]]


def _note_lines(preview: Preview, width: int) -> list[Line]:
    problem = error_for_app(preview.error.error()) if preview.error else ""
    notes = [*map(note_for_app, preview.notes)]
    if not preview.label_columns and not preview.problem:
        notes.append("With no labels, it serves for feature questions only.")
    return paragraph(problem, width, "problem") + paragraph("\n".join(notes), width)


class _Answers(Picklist):
    BINDINGS = [key("enter", "select", "this one", "use the selected one")]


class PreviewScreen(BaseScreen):
    AUTO_FOCUS = ""
    BINDINGS = [
        key("enter", "use", "use it", "use this file in the experiment"),
        key("t", "ask('text')", "text", "choose another column of texts"),
        key("l", "ask('label')", "labels", "choose the labels, or none"),
        key("a", "ask('join')", "add", "join a column to the text"),
        key("g", "ask('group')", "groups", "keep each author, or the like, on one side of a split"),
        key("s", "ask('table')", "table", "choose another sheet, member or key"),
        key("e", "encoding", "encoding", "name the file's encoding"),
        key("n", "keep", "keep", "keep a copy under a name"),
        key("escape", "back", "back", "go back without this file, or without this change"),
    ]

    def __init__(
        self, lab: Lab, data: Data, preview: Preview, use: Callable[[Data], object]
    ) -> None:
        super().__init__(Path(data.name).name or data.name)
        self._lab, self._data, self._preview, self._use = lab, data, preview, use
        self._notes, self._rows, self._list = Drawing(), Drawing(), _Answers()
        self._notes_panel = Panel("How it was read", self._notes)
        self._rows_panel = Panel("The first rows", self._rows)
        self._question = Panel("", self._list, id="question")
        self._asking = self._doubt = ""

    def body(self) -> ComposeResult:
        yield self._question
        yield Scroller(self._notes_panel, self._rows_panel)

    def on_mount(self) -> None:
        self._take(self._data, self._preview)

    def _take(self, data: Data, preview: Preview) -> None:
        self._data, self._preview = data, preview
        self.set_title(self.heading, counted(preview.count, "row") if preview.columns else "")
        self._notes.show(partial(_note_lines, preview))
        self._rows.show(partial(preview_lines, preview))
        self._rows_panel.display = bool(preview.columns)
        doubts = {
            "table": bool(preview.tables) and not preview.columns,
            "text": preview.text_in_doubt,
            "label": len(preview.label_columns) > 1,
        }
        self._doubt = next((role for role, in_doubt in doubts.items() if in_doubt), "")
        self.action_ask(self._doubt)

    def action_ask(self, role: str) -> None:
        """With no role, the question goes away."""
        self._asking = role
        self._question.display, self._notes_panel.display = bool(role), not role
        if role:
            names = _choices(self._preview, role)
            if role == "label":
                sources = self._preview.label_sources
                names = [LABEL_SOURCES[name] if name in sources else name for name in names]
            if role in NO_COLUMN:
                names[-1] = NO_COLUMN[role]
            self._question.retitle(QUESTIONS[role])
            self._list.fill(entry(partial(_name_lines, name)) for name in names)
        self.set_focus(self._list if role else None)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        preview = self._preview
        if action not in ("use", "keep", "ask", "encoding"):
            return True
        if self._asking:
            return False
        if parameters == ("join",):
            return bool(preview.text_columns and _choices(preview, "join"))
        if parameters == ("group",):
            return len(_choices(preview, "group")) > 1
        if parameters == ("table",):
            return len(preview.tables) > 1
        if action == "ask":
            return bool(preview.columns)
        return action == "encoding" or not preview.problem

    def action_back(self) -> None:
        if self._asking and not self._doubt:
            self.action_ask("")
        else:
            self.close()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        data, preview, role = self._data, self._preview, self._asking
        choice = _choices(preview, role)[event.option_index]
        if role == "table":
            data = replace(data, table=choice)
            if preview.columns:  # Another table has other columns.
                data = replace(data, text_column=None, label_column=None, group_column=None)
        elif role == "join":
            columns = [*preview.text_columns, choice]
            data = replace(data, text_column=joined(preview.columns, columns))
        else:
            data = replace(data, **{f"{role}_column": choice})
        if role == "text" and choice == data.label_column != NONE:
            data = replace(data, label_column=None)
        self._read(data)

    def _read(self, data: Data) -> None:
        self.wait_for(self._lab.preview(data), partial(self._take, data), "Reading the file")

    def action_encoding(self) -> None:
        known = [Suggestion(name, name, "") for name in ENCODINGS]
        prompt = Prompt(
            "Encoding",
            "Name the file's encoding, such as cp1250. Leave it empty to have it worked out.",
            self._data.encoding or "",
            suggest=lambda text, cursor: Completion(matching(text, known)),
            replacing=True,
        )

        def read(name: str) -> None:
            self._read(replace(self._data, encoding=name.strip() or None))

        ask(self, self._lab, prompt, read)

    def action_use(self) -> None:
        self._finish(self._data)

    def _finish(self, data: Data) -> None:
        self._lab.accept(self._preview)
        self.close()
        self._use(data)

    def action_keep(self) -> None:
        manifest = self._lab.manifest

        def add(name: str) -> None:
            work = Task.in_thread(lambda: files.kept_as(name, self._data, manifest))
            self.wait_for(work, self._finish, "Keeping a copy")

        prompt = Prompt(
            "Keep it under a name",
            "A copy is kept with these columns, to choose by name here and in the commands.",
            keep.name_for(files.path_of(self._data.name)),
            check=lambda name: files.place_to_keep(name, manifest),
            replacing=True,
        )
        ask(self, self._lab, prompt, add)
