"""Writing to the learner and reading from them, a line at a time."""

import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import wait
from contextlib import suppress
from typing import TypeVar, cast

from tutor.course.play.course import Course
from tutor.course.progress.inbox import takes_submissions
from tutor.course.progress.submitter import Action
from tutor.engine.client.task import Task
from tutor.engine.model.figures import Figure, Lines
from tutor.errors import TutorError
from tutor.ui.render.figures import as_text, in_words
from tutor.ui.render.figures.finished_splits import split_in_words
from tutor.ui.render.glossary import entry_lines, matching, mentioned
from tutor.ui.render.prose import MEASURE, prose
from tutor.ui.render.text import Line, Span, paragraph, unstyled

T = TypeVar("T")
PATIENCE = 50
"""How many lines in a row may be of no use, when they come from a program and not a person."""
TICK = 0.5
COMMANDS = {
    "glossary": "explain the terms on this page; or name one, as in: glossary corpus",
    "pictures": "turn the pictures off or on; they are said in words either way",
    "help": "list these commands",
    "quit": "stop; everything is saved already",
}
BACK = {"back": "reread the page before"}
SUBMITTING = {
    "submit": "say what your teacher would get; then type submit now, submit keep or submit stop",
}


class Leaving(Exception):
    """The learner has quit, or the input has ended."""


class Dialogue:
    def __init__(self, course: Course) -> None:
        self.course, self._pictures = course, True
        self._page: list[str] = []
        self._lesson = ""
        self._refused = 0

    @property
    def width(self) -> int:
        return max(30, min(MEASURE, shutil.get_terminal_size().columns - 1))

    def turn_page(self, lesson: str = "") -> None:
        self._page, self._lesson, self._refused = [], lesson, 0

    def write(self, lines: Sequence[Line]) -> None:
        if lines:
            self._page.append(unstyled(lines))
            print(self._page[-1], end="\n\n")

    def say(self, text: str, lead: str = "") -> None:
        self.write(paragraph(text, self.width, lead=[Span(lead)]))

    def prose(self, markdown: str, lead: str = "") -> None:
        self.write(prose(markdown, self.width, lead=[Span(lead)], bare=True))

    def figures(self, figures: Iterable[Figure | None]) -> None:
        for figure in filter(None, figures):
            if not self._pictures:
                self.say(in_words(figure))
                continue
            print(as_text(figure, self.width), end="\n\n")
            if not isinstance(figure, Lines):
                self.say(f"In words: {in_words(figure)}".replace("\n", " "))

    def notes(self, notes: Iterable[str], lead: str = "Note: ") -> None:
        for note in notes:
            self.say(note, lead)

    def refuse(self, reason: str) -> None:
        """Says why the typed line could not be used."""
        self.say(reason)
        self._refused += 1
        if self._refused >= PATIENCE and not sys.stdin.isatty():
            raise TutorError(f"Stopped after {PATIENCE} lines of input that could not be used.")

    def ask(self, prompt: str, commands: Mapping[str, str] | None = None) -> str:
        """Obeys the commands that work at every prompt, and gives the first other line."""
        while True:
            line = self._read(prompt)
            match line.lower().split(maxsplit=1):
                case ["quit"]:
                    raise Leaving
                case ["help" | "?"]:
                    listed = {
                        **(commands or {}),
                        **(SUBMITTING if takes_submissions() else {}),
                        **COMMANDS,
                    }
                    self.say("\n".join(f"{name}: {what}." for name, what in listed.items()))
                case ["pictures"]:
                    self._pictures = not self._pictures
                    self.say(f"Pictures are {'on' if self._pictures else 'off'}.")
                case ["submit"] | ["submit", "now" | "keep" | "stop"]:
                    self._submit(line.lower().removeprefix("submit").strip())
                case ["glossary", *query]:
                    self._explain("".join(query))
                case _:
                    return line

    def wait(self, work: Task[object], shows_splits: bool = False) -> bool:
        """Tells of each stage and split once, on standard error. False if Ctrl+C was pressed."""
        said = set()
        try:
            while not wait([work.ready], TICK).done:
                if (progress := work.progress) is None:
                    continue
                splits = progress.splits if shows_splits else ()
                for news in (*map(split_in_words, splits), f"{progress.stage} ..."):
                    if news not in said:
                        said.add(news)
                        print(unstyled(paragraph(news, self.width)), file=sys.stderr)
        except KeyboardInterrupt:
            print()
            return False
        return True

    def outcome(self, work: Task[T]) -> T:
        """Waits for the result. Ctrl+C cancels the work, and then this raises CancelledError."""
        if not self.wait(work):
            work.cancel()
        return work.result()

    def _submit(self, action: str) -> None:
        try:
            self.notes(self.course.submitter.obey(cast(Action, action or "status")), "")
        except TutorError as error:
            self.refuse(str(error))
            return
        if not action:
            self.say("Type submit now, submit keep (after each answer too) or submit stop.")

    def _read(self, prompt: str) -> str:
        if badge := self.course.submitter.badge:
            prompt += f" [{badge}; to end that, type submit stop]"
        print(unstyled(paragraph(prompt, self.width)), end="\n> ", flush=True)
        # As bytes, so that one that is not UTF-8 spoils a line and not the lesson.
        raw = b""
        with suppress(OSError):  # Input that cannot be read, as under nohup, has ended.
            raw = sys.stdin.buffer.readline()
        if not raw:
            print()
            raise Leaving
        line = raw.decode("utf-8", "replace").strip()
        if not sys.stdin.isatty():
            print(unstyled(paragraph(line, self.width)))
        print()
        return line

    def _explain(self, query: str) -> None:
        glossary = self.course.glossary()
        if query:
            terms = matching(glossary, query)
        else:
            terms = mentioned(self.course.terms_so_far(self._lesson), " ".join(self._page))
        for term in terms:
            print(unstyled(entry_lines(term, glossary[term], self.width)), end="\n\n")
        if not terms:
            self.say(f"No term matches. The glossary has: {', '.join(glossary) or 'no terms'}.")
