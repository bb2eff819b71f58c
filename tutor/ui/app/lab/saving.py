"""Takes a study out of the lab: as code to read, save or copy; as results; as a question."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from textual.widget import Widget

from tutor.engine.client.scheduler import Engine
from tutor.engine.export import SCRIPT_NAME, Program, program
from tutor.engine.model.records import Data
from tutor.engine.model.studies import Study
from tutor.files import ExistsError, current_folder
from tutor.lab import files, outputs
from tutor.lab.completion import Completion, Suggestion, suggestions_from
from tutor.lab.lab import Lab
from tutor.ui.app.lab.base import back_on
from tutor.ui.app.lab.prompt import Prompt, ask
from tutor.ui.app.screens.base import BaseScreen, TextScreen
from tutor.ui.app.screens.confirm import ConfirmScreen
from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.text import Code, Drawing
from tutor.ui.render.text import paragraph

_TABLES = (".csv", ".jsonl")
_FORMATS = {
    "results.md": "Markdown: a table and the method, ready to cite",
    "results.csv": "CSV: a row for each pipeline, for a spreadsheet",
    "results.json": "JSON: everything, for a program",
    "report": "a folder to hand in: those, the program and a report",
}


def _path_prompt(
    heading: str,
    intro: str,
    name: str,
    suffixes: Collection[str],
    offered: Collection[Suggestion] = (),
) -> Prompt:
    def suggest(text: str, cursor: int) -> Completion:
        found = files.paths(text, suffixes) if text or not offered else tuple(offered)
        return Completion(found, f"A name alone is saved in {current_folder()}", unfinished=True)

    return Prompt(heading, intro, name, suggest, files.path_of, replacing=True)


def _write(
    screen: BaseScreen, lab: Lab, write: outputs.StudyWriter, study: Study, text: str
) -> None:
    """Asks before it overwrites anything."""

    def attempt(replace: bool = False) -> None:
        def call(engine: Engine) -> str | Path:
            """Gives what was saved, in words; or else the file that is in the way."""
            try:
                return write(engine, study, files.path_of(text), replace)
            except ExistsError as error:
                return Path(error.path)

        screen.wait_for(lab.engine.start(call), done, "Saving")

    def done(outcome: str | Path) -> None:
        if isinstance(outcome, str):
            screen.tell(outcome)
            return
        question = f"{outcome} exists already. Replace it?"
        again = partial(back_on, screen, partial(attempt, True))
        screen.app.push_screen(ConfirmScreen("Save", question, "replace", again))

    attempt()


def export_results(screen: BaseScreen, lab: Lab, study: Study) -> None:
    intro = "The ending chooses the format. Each has the interval, test, seed, data and versions."
    offered = suggestions_from(_FORMATS)
    prompt = _path_prompt(
        "Export the results", intro, "results.md", (".md", ".csv", ".json"), offered
    )
    ask(screen, lab, prompt, partial(_write, screen, lab, outputs.save_results, study))


def save_mistakes(screen: BaseScreen, lab: Lab, study: Study, query: str) -> None:
    intro = "Every mistake that the search finds is saved, with its whole text."
    prompt = _path_prompt("Save the mistakes", intro, "mistakes.csv", _TABLES)
    write = partial(outputs.save_mistakes, query)
    ask(screen, lab, prompt, partial(_write, screen, lab, write, study))


def save_labels(screen: BaseScreen, lab: Lab, study: Study, new: Data) -> None:
    intro = "The pipeline is trained on all the data. Each row of the new file gets a row here."
    prompt = _path_prompt("Save the labels", intro, "labels.csv", _TABLES)
    write = partial(outputs.save_labels, new)
    ask(screen, lab, prompt, partial(_write, screen, lab, write, study))


def save_question(screen: BaseScreen, lab: Lab, study: Study) -> None:
    intro = "Name a new lesson file, or choose one to add the question to its end."
    prompt = _path_prompt("Save as a lesson question", intro, "my-lesson.md", (".md",))
    ask(screen, lab, prompt, partial(_write, screen, lab, outputs.save_lesson, study))


def show_code(screen: BaseScreen, lab: Lab, study: Study) -> None:
    def show(found: Program) -> None:
        screen.app.push_screen(SnippetScreen(lab, study, found))

    work = lab.engine.start(lambda engine: program.snippet(engine, study))
    screen.wait_for(work, show, "Writing the code")


class CodeScreen(TextScreen):
    HEADING = "Full program"
    BINDINGS = [
        key("s", "save", "save", "save the full program, with the files that it needs"),
        key("y", "copy", "copy", "copy this code to the clipboard, over SSH too"),
    ]

    def __init__(self, lab: Lab, study: Study, found: Program) -> None:
        parts: list[Widget] = [Code(found.source)]
        if found.given:
            parts.insert(0, Drawing(lambda width: paragraph(found.given, width, "faint")))
        super().__init__(self.HEADING, *parts, status=f"needs {', '.join(found.needs)}")
        self._lab, self._study, self._source = lab, study, found.source

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._source)
        self.tell("Sent to the clipboard. If your terminal does not allow that, save it instead.")

    def action_save(self) -> None:
        intro = "Name the program, or a folder for it. Its data and word lists are saved beside it."
        prompt = _path_prompt("Save the code", intro, SCRIPT_NAME, (".py",))
        write = partial(_write, self, self._lab, outputs.save_code, self._study)
        ask(self, self._lab, prompt, write)


class SnippetScreen(CodeScreen):
    HEADING = "Code"
    BINDINGS = [key("p", "program", "full program", "the program that also reads the data")]

    def action_program(self) -> None:
        def show(found: Program) -> None:
            self.app.push_screen(CodeScreen(self._lab, self._study, found))

        work = self._lab.engine.start(lambda engine: program.printed(engine, self._study))
        self.wait_for(work, show, "Writing the program")
