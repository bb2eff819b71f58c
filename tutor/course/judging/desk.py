"""One exercise being worked on: its draft, its checks, its hints and its page."""

from concurrent.futures import CancelledError

from tutor.course.format.lesson import Exercise, Lesson
from tutor.course.judging.examiner import Examiner
from tutor.course.pages import STOPPED, Coding
from tutor.course.progress.journal import Journal
from tutor.course.progress.practice import Effort, Practice
from tutor.engine.client.task import Task
from tutor.engine.model.exercises import Ruling
from tutor.errors import TutorError
from tutor.wording import counted


def practice_of(journal: Journal, lesson: Lesson, exercise: Exercise) -> Practice:
    return Practice(
        journal,
        lesson.id,
        exercise.id,
        title=exercise.title,
        lesson_title=lesson.title,
        concept=exercise.concept,
    )


class Desk:
    def __init__(
        self, lesson: Lesson, exercise: Exercise, journal: Journal, examiner: Examiner
    ) -> None:
        self.lesson, self.exercise, self._examiner = lesson, exercise, examiner
        self._journal = journal
        self.practice = practice_of(journal, lesson, exercise)
        self._unsaved: str | None = None
        self._check: Task[Ruling] | None = None
        self._checked, self._trouble = "", ""
        self._ruling: Ruling | None = None
        self._recorded: tuple[str, bool] | None = None

    @property
    def code(self) -> str:
        """The draft as it is now, whichever editor wrote it. Without one, the starter."""
        draft = self.practice.draft() if self._unsaved is None else self._unsaved
        return self.exercise.starter if draft is None else draft

    @property
    def passing_code(self) -> str | None:
        """The code of the latest check, if that passed."""
        return self._checked if self._ruling and self._ruling.passed else None

    def page(self) -> Coding:
        self._collect()
        self._journal.refresh()  # It may have been passed in another terminal.
        exercise, effort = self.exercise, self.practice.effort
        is_over = effort.status in ("passed", "skipped")
        return Coding(
            id=exercise.id,
            title=exercise.title,
            task=exercise.statement,
            starter=exercise.starter,
            status=effort.status,
            hints=exercise.hints[: effort.hints],
            hints_left=0 if is_over else max(0, len(exercise.hints) - effort.hints),
            checking=self._check.then(lambda _: None) if self._check else None,
            ruling=self._ruling,
            remark=_remark(effort),
            trouble=self._trouble,
            solution=exercise.solution if is_over else "",
            explanation=exercise.explain if is_over else "",
            has_payoff=exercise.payoff is not None and self.passing_code is not None,
        )

    def write(self, code: str) -> None:
        """Saves the draft. If that fails it raises, and the code can still be checked."""
        self._unsaved = code
        # A draft that cannot be read was never shown, so it must not be written over.
        self.practice.draft()
        self.practice.save_draft(code)
        self._unsaved = None

    def file(self) -> str:
        """The path of the draft, which is then there for an editor to open."""
        if self._unsaved is not None or self.practice.draft() is None:
            self.write(self.code)
        return str(self.practice.draft_path)

    def unseen_code(self) -> str:
        """The lesson's own code, if the learner must see it and `allow` it before a check."""
        return self._examiner.unseen_code(self.exercise)

    def allow(self) -> None:
        self._examiner.allow(self.exercise)

    def check(self) -> None:
        """Starts to check the draft. The page says when that is done."""
        self.cancel()
        self._checked, self._ruling, self._trouble = self.code, None, ""
        self._check = self._examiner.check(self.exercise, self._checked)

    def cancel(self) -> None:
        self._collect()
        if self._check:
            self._check.cancel()
            self._check, self._trouble = None, STOPPED

    def hint(self) -> bool:
        if not self.page().hints_left:
            return False
        self.practice.add_hint()
        return True

    def skip(self) -> None:
        """Shows the solution. The draft stays, and can still be checked."""
        if self.practice.effort.status in ("new", "tried"):
            self.practice.add_skip()
            self.cancel()
            self._ruling, self._trouble = None, ""

    def _collect(self) -> None:
        if not (self._check and self._check.done):
            return
        check, self._check = self._check, None
        try:
            ruling = self._ruling = check.result()
        except CancelledError:
            return
        except TutorError as error:
            self._trouble = str(error)
            return
        # Checking the same code twice is not a second try.
        is_new = self._recorded != (self._checked, ruling.passed)
        if is_new and self.practice.effort.status != "passed":
            self._recorded = self._checked, ruling.passed
            self.practice.add_check(ruling.passed, ruling.advice)


def _remark(effort: Effort) -> str:
    if effort.status != "passed":
        return ""
    if effort.saw_solution:
        return "You came back to it, and it works."
    when = "on the first check" if effort.checks == 1 else f"in {counted(effort.checks, 'check')}"
    return f"You did it {when}, with no hint." if effort.is_unaided else f"You did it {when}."
