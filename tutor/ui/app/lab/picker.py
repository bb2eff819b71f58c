"""Chooses data: a dataset, or a file, which is previewed before it is used."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from tutor.data.library import keep
from tutor.data.reading.read import Preview, joined
from tutor.data.reading.table import NONE
from tutor.decoding import ENCODINGS
from tutor.engine.client.task import Task
from tutor.engine.locate import locate
from tutor.engine.model.records import Data
from tutor.lab import files
from tutor.lab.completion import Completion, Suggestion, matching
from tutor.lab.lab import Lab
from tutor.ui.app.lab.base import LabFrame, aside, tell
from tutor.ui.app.lab.prompt import Prompt, ask
from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.views.base import Key, Layout, View
from tutor.ui.app.views.menu import Menu
from tutor.ui.render.text import Line, Span, cells, clip_line, pad, paragraph, shown, stacked
from tutor.wording import counted

QUESTIONS = {
    "text": "Which column holds the text?",
    "label": "Which column holds the labels?",
    "join": "Which column shall be joined to the text?",
    "table": "Which part of the file holds the documents?",
}
NARROWEST = 6


def pick_data(frame: Frame, lab: Lab, name: str = "data") -> None:
    """`name` is `data` or `test_data`."""

    def suggest(text: str, cursor: int) -> Completion:
        found = files.sources(text, lab.manifest)
        return Completion(found, unfinished=bool(found))

    def chosen(text: str) -> None:
        if files.is_file(Data(text), lab.manifest):
            preview_file(frame, lab, Data(text), name)
        else:
            lab.use(Data(text), name)

    prompt = Prompt(
        "Data" if name == "data" else "A fixed test set",
        "Choose a file or a dataset, or type a path. A file may be CSV, TSV, xlsx, Parquet, JSON "
        "or JSON Lines, or a folder with a folder for each class.",
        suggest=suggest,
        check=lambda text: locate(Data(text or "./"), lab.manifest),
        choosing=True,
        verb="open",
    )
    ask(frame, lab, prompt, lambda text: chosen(text or "./"))


def preview_file(frame: Frame, lab: Lab, data: Data, name: str = "data") -> None:
    def use(settled: Data) -> None:
        lab.use(settled, name)
        if settled.name != data.name:
            tell(frame, f"Kept as '{settled.name}'. It is in the list of datasets from now on.")

    def show(preview: Preview) -> None:
        frame.app.push_screen(PreviewScreen(lab, data, preview, use))

    aside(frame, lab.preview(data), show)


def _as_key(setting: str) -> str:
    """The key of the preview that changes a setting, for the fix of an error."""
    keys = {
        "text_column": "t",
        "label_column": "l",
        "encoding": "e",
        "table": "s",
        "test_table": "s",
    }
    return f"the key {keys[setting]}" if setting in keys else setting


def _table(preview: Preview, width: int, rows: int) -> list[Line]:
    """The chosen columns come first, and the widest gives way."""
    if not preview.columns:
        return []
    roles = dict.fromkeys(preview.text_columns, "text")
    roles |= dict.fromkeys(preview.label_columns, "label")
    order = sorted(range(len(preview.columns)), key=lambda i: preview.columns[i] not in roles)
    order = order[: width // (NARROWEST + 4)]
    sure = {"text": not preview.text_in_doubt, "label": len(preview.label_columns) == 1}
    marks = {name: role.upper() + "?" * (not sure[role]) for name, role in roles.items()}
    grid = [[marks.get(name, "") for name in preview.columns], preview.columns, *preview.rows]
    texts = [[shown(row[i]) for i in order] for row in grid[: rows + 2]]
    sizes = [max(map(cells, column)) for column in zip(*texts, strict=True)]
    while sum(sizes) + 2 * (len(sizes) - 1) > width and max(sizes) > NARROWEST:
        sizes[sizes.index(max(sizes))] -= 1
    lines = [
        [
            Span(pad(text, size) + "  ", "mark" if n == 0 else "strong" if n == 1 else "")
            for text, size in zip(row, sizes, strict=True)
        ]
        for n, row in enumerate(texts)
    ]
    hidden = len(preview.columns) - len(order)
    more = paragraph(f"... and {counted(hidden, 'more column')}" * bool(hidden), width, "faint")
    return [[*line[:-1], line[-1]._replace(text=line[-1].text[:-2])] for line in lines] + more


def _choices(preview: Preview, asking: str) -> list[str]:
    """The answers to a question, with the likely ones first."""
    if asking == "table":
        return list(preview.tables)
    unused = [name for name in preview.columns if name not in preview.text_columns]
    if asking == "join":
        return [name for name in unused if name not in preview.label_columns]
    likely = preview.text_columns if asking == "text" else preview.label_columns
    return [*dict.fromkeys([*likely, *unused]), NONE]


class PreviewView(View):
    def __init__(self, preview: Preview, asking: str, answer: Callable[[str, str], object]) -> None:
        self.preview, self.asking, self._answer = preview, asking, answer
        self._columns = _choices(preview, asking)
        self._menu, self._top = Menu(len(self._columns) * bool(asking), 0), 0

    def press(self, key: str) -> bool:
        return self._menu.press(key)

    def choose(self) -> None:
        self._answer(self.asking, self._columns[self._menu.selected or 0])

    def click(self, row: int) -> None:
        if self.asking and (index := self._menu.at(row - self._top)) is not None:
            self._menu.selected = index
            self.choose()

    def layout(self, width: int, height: int) -> Layout:
        preview = self.preview
        if not self.asking:
            notes = [line for note in preview.notes for line in paragraph(note, width)]
            if not preview.label_columns and not preview.problem:
                notes += paragraph("With no labels, it serves for feature questions only.", width)
            problem = preview.error.message(_as_key) if preview.error else ""
            said = stacked(paragraph(problem, width, "problem"), notes)
            return Layout(stacked(said, _table(preview, width, max(3, height - len(said) - 4))))
        table = _table(preview, width, max(2, height - len(self._columns) - 5))
        head = stacked(table, [[Span(QUESTIONS[self.asking], "strong")]])
        names = list(self._columns)
        if self.asking in ("text", "label"):
            names[-1] = "(no labels)" if self.asking == "label" else "(no text)"
        menu = self._menu.layout([[clip_line([Span(shown(name))], width - 2)] for name in names])
        self._top = len(head)
        focus = range(self._top + menu.focus.start, self._top + menu.focus.stop)
        return Layout([*head, *menu.lines], focus)


class PreviewScreen(LabFrame):
    def __init__(
        self, lab: Lab, data: Data, preview: Preview, use: Callable[[Data], object]
    ) -> None:
        super().__init__(lab, Path(data.name).name or data.name)
        self._use = use
        self._take(data, preview)

    def _take(self, data: Data, preview: Preview) -> None:
        self._data, self._preview = data, preview
        self.status = counted(preview.count, "row") if preview.columns else ""
        doubts = {
            "table": bool(preview.tables) and not preview.columns,
            "text": preview.text_in_doubt,
            "label": len(preview.label_columns) > 1,
        }
        self._doubt = next((role for role, in_doubt in doubts.items() if in_doubt), "")
        self._ask(self._doubt)

    def _ask(self, role: str) -> None:
        self._shown = PreviewView(self._preview, role, self._answer)
        self.show(self._shown)

    def _answer(self, role: str, choice: str) -> None:
        data, preview = self._data, self._preview
        if role == "table":
            data = replace(data, table=choice)
            if preview.columns:  # Another table has other columns.
                data = replace(data, text_column=None, label_column=None)
        elif role == "join":
            data = replace(
                data, text_column=joined(preview.columns, [*preview.text_columns, choice])
            )
        else:
            data = replace(data, **{f"{role}_column": choice})
        if role == "text" and choice == data.label_column != NONE:
            data = replace(data, label_column=None)
        self._read(data)

    def _read(self, data: Data) -> None:
        aside(self, self.lab.preview(data), partial(self._take, data))

    def _ask_encoding(self) -> None:
        known = [Suggestion(name, name, "") for name in ENCODINGS]
        prompt = Prompt(
            "Encoding",
            "Name the file's encoding, such as cp1250. Leave it empty to have it worked out.",
            self._data.encoding or "",
            suggest=lambda text, cursor: Completion(matching(text, known)),
            replacing=True,
        )
        ask(
            self,
            self.lab,
            prompt,
            lambda name: self._read(replace(self._data, encoding=name.strip() or None)),
        )

    def _finish(self, data: Data) -> None:
        self.lab.accept(self._preview)
        self._use(data)
        self.close()

    def _keep(self) -> None:
        manifest = self.lab.manifest

        def add(name: str) -> None:
            work = Task.in_thread(lambda: files.kept_as(name, self._data, manifest))
            aside(self, work, self._finish)

        prompt = Prompt(
            "Keep it under a name",
            "A copy is kept with these columns, to choose by name here and with --data.",
            keep.name_for(files.path_of(self._data.name)),
            check=lambda name: files.place_to_keep(name, manifest),
            replacing=True,
            verb="keep",
        )
        ask(self, self.lab, prompt, add)

    def own_keys(self) -> list[Key]:
        leave = Key("escape", "cancel", self.close, "go back without this file")
        if self._shown.asking:
            back = leave if self._doubt else Key("escape", "back", partial(self._ask, ""))
            choose = Key("enter", "this one", self._shown.choose, "use the selected one")
            return [choose, Key("down up", "choose", None), back]
        keys = []
        if self._preview.columns:
            keys += [
                Key("t", "text", partial(self._ask, "text"), "choose another column of texts"),
                Key("l", "labels", partial(self._ask, "label"), "choose the labels, or none"),
            ]
        if self._preview.text_columns and _choices(self._preview, "join"):
            keys.append(
                Key("a", "add text", partial(self._ask, "join"), "join a column to the text")
            )
        if len(self._preview.tables) > 1:
            choose_table = partial(self._ask, "table")
            keys.append(Key("s", "table", choose_table, "choose another sheet, member or key"))
        keys.append(Key("e", "encoding", self._ask_encoding, "name the file's encoding"))
        if self._preview.problem:
            return [*keys, leave]
        use = Key("enter", "use it", partial(self._finish, self._data), "put it on the bench")
        return [
            use,
            *keys,
            Key("n", "keep", self._keep, "keep a copy under a name"),
            leave,
        ]
