"""Chooses data: a dataset, or a file, which is previewed before it is used."""

from collections.abc import Callable
from functools import partial

from tutor.data.reading.read import Preview
from tutor.data.reading.table import NONE
from tutor.engine.locate import locate
from tutor.engine.model.records import Data
from tutor.lab import files
from tutor.lab.completion import Completion
from tutor.lab.lab import Lab
from tutor.ui.app.lab.base import back_on
from tutor.ui.app.lab.preview import PreviewScreen
from tutor.ui.app.lab.prompt import Prompt, ask
from tutor.ui.app.screens.base import BaseScreen

_FORMATS = "A file may be CSV, TSV, xlsx, Parquet, JSON or JSON Lines"


def _pick(
    screen: BaseScreen, lab: Lab, heading: str, intro: str, then: Callable[[str], object]
) -> None:
    def suggest(text: str, cursor: int) -> Completion:
        found = files.sources(text, lab.manifest)
        return Completion(found, unfinished=bool(found))

    prompt = Prompt(
        heading,
        intro,
        suggest=suggest,
        check=lambda text: locate(Data(text or "./"), lab.manifest),
        choosing=True,
    )
    ask(screen, lab, prompt, lambda text: then(text or "./"))


def pick_data(screen: BaseScreen, lab: Lab, name: str = "data") -> None:
    """`name` is `data` or `test_data`."""

    def chosen(text: str) -> None:
        if files.is_file(Data(text), lab.manifest):
            preview_file(screen, lab, Data(text), name)
        else:
            lab.use(Data(text), name)

    intro = (
        f"Choose a file or a dataset, or type a path. {_FORMATS}, or a folder with a folder for "
        "each class."
    )
    _pick(screen, lab, "Data" if name == "data" else "A fixed test set", intro, chosen)


def pick_new_file(screen: BaseScreen, lab: Lab, then: Callable[[Data], object]) -> None:
    """The documents to label. The file is previewed only if there is something to settle."""

    def chosen(text: str) -> None:
        new = Data(text, label_column=NONE)

        def settle(preview: Preview) -> None:
            if preview.problem:
                _show(screen, lab, new, then, preview)
            else:
                then(new)

        if files.is_file(new, lab.manifest):
            screen.wait_for(lab.preview(new), settle, "Reading the file")
        else:
            then(Data(text))

    _pick(screen, lab, "Label a new file", f"Choose the documents to label. {_FORMATS}.", chosen)


def _show(
    screen: BaseScreen, lab: Lab, data: Data, use: Callable[[Data], object], preview: Preview
) -> None:
    previewed = PreviewScreen(lab, data, preview, lambda got: back_on(screen, partial(use, got)))
    screen.app.push_screen(previewed)


def preview_file(screen: BaseScreen, lab: Lab, data: Data, name: str = "data") -> None:
    def use(settled: Data) -> None:
        lab.use(settled, name)
        if settled.name != data.name:
            screen.tell(f"Kept as '{settled.name}'. It is in the list of datasets from now on.")

    screen.wait_for(lab.preview(data), partial(_show, screen, lab, data, use), "Reading the file")
