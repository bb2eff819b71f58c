"""Chooses data: a dataset, or a file, which is previewed before it is used."""

from functools import partial

from tutor.data.reading.read import Preview
from tutor.engine.locate import locate
from tutor.engine.model.records import Data
from tutor.lab import files
from tutor.lab.completion import Completion
from tutor.lab.lab import Lab
from tutor.ui.app.lab.base import back_on
from tutor.ui.app.lab.preview import PreviewScreen
from tutor.ui.app.lab.prompt import Prompt, ask
from tutor.ui.app.screens.base import BaseScreen


def pick_data(screen: BaseScreen, lab: Lab, name: str = "data") -> None:
    """`name` is `data` or `test_data`."""

    def suggest(text: str, cursor: int) -> Completion:
        found = files.sources(text, lab.manifest)
        return Completion(found, unfinished=bool(found))

    def chosen(text: str) -> None:
        if files.is_file(Data(text), lab.manifest):
            preview_file(screen, lab, Data(text), name)
        else:
            lab.use(Data(text), name)

    prompt = Prompt(
        "Data" if name == "data" else "A fixed test set",
        "Choose a file or a dataset, or type a path. A file may be CSV, TSV, xlsx, Parquet, JSON "
        "or JSON Lines, or a folder with a folder for each class.",
        suggest=suggest,
        check=lambda text: locate(Data(text or "./"), lab.manifest),
        choosing=True,
    )
    ask(screen, lab, prompt, lambda text: chosen(text or "./"))


def preview_file(screen: BaseScreen, lab: Lab, data: Data, name: str = "data") -> None:
    def use(settled: Data) -> None:
        lab.use(settled, name)
        if settled.name != data.name:
            screen.tell(f"Kept as '{settled.name}'. It is in the list of datasets from now on.")

    def show(preview: Preview) -> None:
        previewed = PreviewScreen(
            lab, data, preview, lambda got: back_on(screen, partial(use, got))
        )
        screen.app.push_screen(previewed)

    screen.wait_for(lab.preview(data), show, "Reading the file")
