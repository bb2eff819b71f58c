"""An exercise in plain mode. The learner writes in a file, with any editor."""

import sys
from collections.abc import Callable

from tutor.course.pages import Coding
from tutor.course.play.session import PayoffSession, Session
from tutor.errors import TutorError, system_errors_explained
from tutor.ui.own_editor import editor_command, run_editor
from tutor.ui.plain.dialogue import BACK, Dialogue
from tutor.ui.render.exercises.rulings import ruling_lines
from tutor.ui.render.pages import UNSEEN_CODE, hint_lines, solution_lines
from tutor.ui.render.text import Span, shown

COMMANDS = {
    "check": "check the code that you have saved in the file",
    "edit": "open the file in your editor, and then check it",
    "show": "print your code, with line numbers",
    "hint": "a hint; each says a little more",
    "skip": "give up, and see a solution",
    "run": "after a pass: predict, and run your code on a corpus",
    **BACK,
}


class PlainExercise:
    def __init__(
        self, talk: Dialogue, session: Session, play: Callable[[PayoffSession], None]
    ) -> None:
        self._talk, self._session, self._play = talk, session, play
        self._desk = session.desk

    def ask(self) -> None:
        """Returns once the learner has gone on or back."""
        talk, page = self._talk, self._desk.page()
        talk.say(f"Exercise: {page.title}")
        talk.prose(page.task)
        talk.write(hint_lines(page.hints, talk.width, bare=True))
        self._attempt(self._show)
        if page.solution:
            talk.say(f"You have {page.status} this exercise.")
            self._say_solution(page)
        actions = {
            "check": self._check,
            "edit": self._edit,
            "show": self._show,
            "hint": self._hint,
            "skip": self._skip,
            "run": self._run,
        }
        while (reply := talk.ask(_prompt(self._desk.page()), COMMANDS).lower()) not in ("", "back"):
            if reply in actions:
                self._attempt(actions[reply])
            else:
                talk.refuse("That is no command. Write your code in the file, and then type check.")
            talk.notes(self._session.take_notices(), "Notice: ")
        if reply == "back":
            self._session.back()
        else:
            self._session.forward()

    def _attempt(self, action: Callable[[], None]) -> None:
        try:
            with system_errors_explained():
                action()
        except TutorError as error:
            self._talk.refuse(str(error))

    def _show(self) -> None:
        lines = enumerate(self._desk.code.expandtabs(4).splitlines(), 1)
        self._talk.write([[Span(f"{number:3}  {shown(line)}")] for number, line in lines])
        # On a line of its own and never wrapped, so that it can be copied.
        path = shown(self._desk.file())
        self._talk.write([[Span("Write your code in this file:")], [Span(path)]])

    def _edit(self) -> None:
        if not sys.stdin.isatty():
            raise TutorError("An editor needs a terminal. Save the file, and then type check.")
        if problem := run_editor(editor_command(self._desk.file())):
            raise TutorError(problem)
        self._check()

    def _check(self) -> None:
        talk, desk = self._talk, self._desk
        if not self._may_run():
            return
        desk.check()
        if (checking := desk.page().checking) and not talk.wait(checking):
            desk.cancel()
        page = desk.page()
        talk.say(page.trouble)
        if page.ruling:
            talk.write(ruling_lines(page.ruling, talk.width))
            if page.ruling.passed:
                talk.say(page.remark)
                self._say_solution(page)

    def _may_run(self) -> bool:
        if not (unseen := self._desk.unseen_code()):
            return True
        self._talk.say(UNSEEN_CODE)
        self._talk.write([[Span(shown(line))] for line in unseen.expandtabs(4).split("\n")])
        if self._talk.ask("May it run? Type yes or no.").lower() not in ("yes", "y"):
            self._talk.say("Nothing was run.")
            return False
        self._desk.allow()
        return True

    def _hint(self) -> None:
        if not self._desk.hint():
            raise TutorError("There is no further hint.")
        hints = self._desk.page().hints
        self._talk.write(hint_lines(hints, self._talk.width, start=len(hints) - 1, bare=True))

    def _skip(self) -> None:
        self._desk.skip()
        self._say_solution(self._desk.page())

    def _say_solution(self, page: Coding) -> None:
        self._talk.write(solution_lines(page, self._talk.width, "A solution:", bare=True))

    def _run(self) -> None:
        work = self._session.payoff()
        if self._talk.wait(work):
            with work.result() as payoff:
                self._play(payoff)


def _prompt(page: Coding) -> str:
    if page.has_payoff:
        return "Type run to try your code on real data. Or Enter to go on."
    if page.solution:
        return "Enter to go on. Or type check or help."
    return "Type check, edit, hint, skip or help. Enter goes on, and leaves this for later."
