"""Takes a study out of the lab: as code to read, save or copy; as results; as a question."""

from collections.abc import Callable, Collection
from functools import lru_cache, partial

from tutor.engine.client.scheduler import Engine
from tutor.engine.export import SCRIPT_NAME, Program, program
from tutor.engine.model.studies import Study
from tutor.files import ExistsError, current_folder
from tutor.lab import files, outputs
from tutor.lab.completion import Completion, Suggestion
from tutor.lab.lab import Lab
from tutor.ui.app.lab.base import LabFrame, aside, tell
from tutor.ui.app.lab.prompt import Prompt, ask
from tutor.ui.app.screens.confirm import ConfirmScreen
from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.views.base import Key
from tutor.ui.app.views.reading import TextView
from tutor.ui.render.text import Line, Span, shown, wrap

Deal = Callable[[Callable[[Study], object]], object]
"""Hands over the study, once it is known."""
_FORMATS = {
    "results.md": "Markdown: a table and the method, ready to cite",
    "results.csv": "CSV: a row for each pipeline, for a spreadsheet",
    "results.json": "JSON: everything, for a program",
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

    return Prompt(heading, intro, name, suggest, files.path_of, replacing=True, verb="save")


def _write(frame: Frame, lab: Lab, write: outputs.StudyWriter, study: Study, text: str) -> None:
    """Asks before it overwrites anything."""

    def attempt(replace: bool = False) -> None:
        def call(engine: Engine) -> str | ExistsError:
            try:
                return write(engine, study, files.path_of(text), replace)
            except ExistsError as error:
                return error

        aside(frame, lab.engine.start(call), done)

    def done(outcome: str | ExistsError) -> None:
        if isinstance(outcome, str):
            tell(frame, outcome)
            return
        question = f"{outcome.path} exists already. Replace it?"
        again = partial(frame.act, partial(attempt, True))
        frame.app.push_screen(ConfirmScreen("Save", question, "replace", again))

    attempt()


def export_results(frame: Frame, lab: Lab, study: Study) -> None:
    intro = "The ending chooses the format. Each has the interval, test, seed, data and versions."
    offered = [Suggestion(name, name, summary) for name, summary in _FORMATS.items()]
    prompt = _path_prompt(
        "Export the results", intro, "results.md", (".md", ".csv", ".json"), offered
    )
    ask(frame, lab, prompt, partial(_write, frame, lab, outputs.save_results, study))


def save_question(frame: Frame, lab: Lab, study: Study) -> None:
    intro = "Name a new lesson file, or choose one to add the question to its end."
    prompt = _path_prompt("Save as a lesson question", intro, "my-lesson.md", (".md",))
    ask(frame, lab, prompt, partial(_write, frame, lab, outputs.save_lesson, study))


def output_keys(frame: Frame, lab: Lab, deal: Deal) -> list[Key]:
    def code(study: Study) -> None:
        frame.app.push_screen(CodeScreen(lab, study))

    export, question = partial(export_results, frame, lab), partial(save_question, frame, lab)
    return [
        Key("c", "code", partial(deal, code), "a Python program that does this: view, save, copy"),
        Key("e", "export", partial(deal, export), "save the results as Markdown, CSV or JSON"),
        Key("w", "write lesson", partial(deal, question), "save it as a question in a lesson file"),
    ]


def _code_lines(source: str, width: int) -> list[Line]:
    lines: list[Line] = []
    for text in map(shown, source.removesuffix("\n").split("\n")):
        code = text.lstrip()
        indent = [Span(" " * min(width // 2, len(text) - len(code)))]
        is_head = code.startswith(("def ", "class "))
        span = Span(code, "faint" if code.startswith("#") else "code" if is_head else "")
        lines += wrap([span], width, indent)
    return lines


class CodeScreen(LabFrame):
    def __init__(self, lab: Lab, study: Study) -> None:
        super().__init__(lab, "Code")
        self._study, self._source = study, ""
        work = lab.engine.start(lambda engine: program.printed(engine, study))

        def cancel() -> None:
            self.show(TextView(lambda width: []))
            work.cancel()
            self.close()

        self.wait(work, lambda: self._show(work.result), cancel=cancel)

    def _show(self, result: Callable[[], Program]) -> None:
        self.show(TextView(lambda width: []))
        found = result()
        self._source, self.status = found.source, f"needs {', '.join(found.needs)}"
        self.show(TextView(lru_cache(maxsize=1)(partial(_code_lines, self._source))))

    def _copy(self) -> None:
        self.app.copy_to_clipboard(self._source)
        tell(self, "Sent to the clipboard. If your terminal does not allow that, save it instead.")

    def _save(self) -> None:
        intro = "Name the program, or a folder for it. Its data and word lists are saved beside it."
        prompt = _path_prompt("Save the code", intro, SCRIPT_NAME, (".py",))
        ask(self, self.lab, prompt, partial(_write, self, self.lab, outputs.save_code, self._study))

    def own_keys(self) -> list[Key]:
        keys = [
            Key("s", "save", self._save, "save the program, with the files that it needs"),
            Key("y", "copy", self._copy, "copy it to the clipboard, over SSH too"),
            Key("down up", "scroll", None),
        ]
        return [*(keys if self._source else []), *super().own_keys()]
