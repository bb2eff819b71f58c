"""A question in plain mode, up to the moment that a prediction is made."""

from concurrent.futures import CancelledError
from contextlib import suppress
from typing import TypeVar

from tutor.course.pages import (
    CONFIDENCES,
    Asking,
    Challenge,
    Choose,
    Confidence,
    Order,
    Type,
    Writing,
)
from tutor.course.play.session import Session
from tutor.engine.client.task import Task
from tutor.errors import TutorError, system_errors_explained
from tutor.ui.plain.dialogue import BACK, Dialogue
from tutor.ui.render.pages import picked, step_lines

T = TypeVar("T")
COMMANDS = {
    "hint": "a hint; each says a little more",
    "skip": "see the result without predicting",
    **BACK,
    "answer WORD": "predict a word that is also a command",
}


class PlainQuestion:
    def __init__(self, talk: Dialogue, session: Session, page: Asking) -> None:
        self._talk, self._session, self._page = talk, session, page
        self._pipeline = ""

    def ask(self) -> None:
        """Returns once the learner has predicted, skipped or gone back."""
        talk, page, at = self._talk, self._page, self._session.position
        talk.say(f"Question {at.question} of {at.questions}.")
        talk.figures((page.setup, *page.figures))
        talk.prose(page.question)
        for number, hint in enumerate(page.hints, 1):
            talk.prose(hint, f"Hint {number}: ")
        self._list_choices()
        while True:
            line = talk.ask(self._prompt(), COMMANDS)
            try:
                with system_errors_explained():
                    if self._obey(line):
                        return
            except TutorError as error:
                talk.refuse(str(error))
            talk.notes(self._session.take_notices(), "Notice: ")

    def _list_choices(self) -> None:
        match self._page.form:
            case Choose(choices) | Order(choices):
                self._talk.say("\n".join(f"{n}. {c.label}" for n, c in enumerate(choices, 1)))
            case Writing(start, rules):
                self._talk.say(rules)
                if start:
                    self._talk.say(f"A sentence to start from: {start}")
                self._list_trials()
            case Challenge(start):
                self._talk.say(f"The pipeline to beat is: {start}")
                self._talk.say("Type steps to list what a pipeline can be made of.")
                self._list_trials()
        names = enumerate(self._page.inspections, 1)
        self._talk.say("\n".join(f"inspect {n}: {name}" for n, name in names))

    def _list_trials(self) -> None:
        assert isinstance(self._page.form, Challenge)
        trials = enumerate(self._page.form.trials, 1)
        if isinstance(self._page.form, Writing):
            lines = [f'Try {n}: for "{each.pipeline}", {each.text}' for n, each in trials]
        else:
            lines = [f"Trial {n} scored {each.text}: {each.pipeline}" for n, each in trials]
        self._talk.say("\n".join(lines))

    def _prompt(self) -> str:
        match self._page.form:
            case Choose(choices):
                wanted = f"Predict: a number from 1 to {len(choices)}"
            case Order():
                wanted = "Predict: every number, the highest placed first, with spaces between"
            case Writing(trials=trials):
                wanted = "Type a sentence to try"
                if trials:
                    wanted += ", or the number of the try to hand in"
            case Challenge(trials=trials) if not self._pipeline:
                wanted = "Type a pipeline to try on the development set"
                if trials:
                    wanted += ", or the number of the trial to take to the test set"
            case Type(prompt) | Challenge(prompt=prompt):
                wanted = f"Predict: {prompt}"
        commands = "hint, skip or help" if self._page.hints_left else "skip or help"
        return f"{wanted}. Or type {commands}."

    def _obey(self, line: str) -> bool:
        match line.lower().split(maxsplit=1):
            case ["hint"]:
                given = self._session.hint()
                self._refresh()
                if not given:
                    raise TutorError("There are no more hints.")
                self._talk.prose(self._page.hints[-1], f"Hint {len(self._page.hints)}: ")
            case ["skip"]:
                self._session.skip()
                return True
            case ["back"] if self._pipeline:
                self._pipeline = ""
            case ["back"]:
                self._session.back()
                return True
            case ["inspect", name] if self._page.inspections:
                self._inspect(name)
            case _ if isinstance(self._page.form, Writing):
                return self._write(self._page.form, line)
            case ["steps"] if isinstance(self._page.form, Challenge):
                self._talk.write(step_lines(self._talk.course.engine.manifest(), self._talk.width))
            case ["answer", _]:
                return self._predict(line.split(maxsplit=1)[1])
            case _ if isinstance(self._page.form, Challenge) and not self._pipeline:
                self._try(self._page.form, line)
            case _:
                return self._predict(line)
        return False

    def _refresh(self) -> None:
        if isinstance(page := self._session.page(), Asking):
            self._page = page

    def _outcome(self, work: Task[T]) -> T | None:
        with suppress(CancelledError):
            return self._talk.outcome(work)
        return None

    def _inspect(self, name: str) -> None:
        known = enumerate(self._page.inspections, 1)
        name = next((full for n, full in known if name in (str(n), full.lower())), name)
        if reading := self._outcome(self._session.inspect(name)):
            self._talk.prose(reading.text)
            self._talk.figures(reading.figures)

    def _try(self, form: Challenge, line: str) -> None:
        numbered = {str(n): trial for n, trial in enumerate(form.trials, 1)}
        if line in numbered:
            self._pipeline = numbered[line].pipeline
        elif self._outcome(self._session.try_pipeline(line)):
            self._refresh()
            self._list_trials()

    def _write(self, form: Writing, line: str) -> bool:
        """Tries a sentence, or hands in the try that has this number."""
        self._try(form, line)
        sentence, self._pipeline = self._pipeline, ""
        if sentence:
            self._session.predict(sentence, pipeline=sentence)
        return bool(sentence)

    def _predict(self, answer: str) -> bool:
        match self._page.form:
            case Choose(choices) | Order(choices):
                numbers = [picked(choices, word) for word in answer.replace(",", " ").split()]
                if numbers and None not in numbers:
                    answer = " ".join(choices[n].key for n in numbers if n is not None)
        words = self._session.read_answer(answer, pipeline=self._pipeline)
        levels: dict[str, Confidence] = {}
        for number, (name, label) in enumerate(CONFIDENCES.items(), 1):
            levels |= {str(number): name, label: name, name: name}
        offer = ", ".join(f"{n} {label}" for n, label in enumerate(CONFIDENCES.values(), 1))
        prompt = f"You say {words}. How sure are you? {offer}; or just Enter."
        commands = {"back": "change your answer"}
        while (reply := self._talk.ask(prompt, commands).lower()) not in ("", "back", *levels):
            self._talk.refuse("That is none of these, so nothing is saved yet.")
        if reply != "back":
            self._session.predict(answer, levels.get(reply), pipeline=self._pipeline)
        return reply != "back"
