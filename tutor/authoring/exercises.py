"""Proves an exercise: its starter fails, its solution passes, and each mistake gets its message."""

from collections.abc import Iterator

from tutor.course.format.lesson import Exercise
from tutor.course.format.source import FieldError
from tutor.course.judging.examiner import Examiner
from tutor.engine.client.judge import FaultyExerciseError
from tutor.engine.model.exercises import Ruling

FEWEST_MISTAKES = 3


def exercise_flaws(
    exercise: Exercise, examiner: Examiner, rulings: dict[str, Ruling]
) -> Iterator[FieldError]:
    """Fills `rulings` with what a learner would see for each of the exercise's codes."""

    def ruling_for(name: str, code: str) -> Ruling:
        rulings[name] = examiner.check(exercise, code).result()
        return rulings[name]

    try:
        if not (ruling := ruling_for("solution", exercise.solution)).passed:
            yield FieldError(f"The solution does not pass. {_summary(ruling)}", "solution")
        if ruling_for("starter", exercise.starter).passed:
            yield FieldError("The starter already passes, so there is nothing to do.", "starter")
        for number, mistake in enumerate(exercise.rubric.wrong, 1):
            name = f"wrong solution {number}"
            ruling = ruling_for(name, mistake.code)
            clues = mistake.message.strip().partition("\n")[0], "wrong"
            if ruling.passed:
                yield FieldError(f"The {name} passes. Add an input on which it fails.", *clues)
            elif not ruling.advice:
                message = f"The {name} does not get its message. {_summary(ruling)}"
                yield FieldError(message, *clues)
            elif ruling.advice != mistake.message:
                message = f"The {name} behaves like an earlier one, and gets that one's message."
                yield FieldError(message, *clues)
    except FaultyExerciseError as error:
        yield FieldError(f"The exercise cannot be judged. {error.problem}", "reference")
    if len(exercise.rubric.wrong) < FEWEST_MISTAKES:
        message = f"Give {FEWEST_MISTAKES} wrong solutions or more, each in a [[wrong]] table."
        yield FieldError(message, "wrong")


def _summary(ruling: Ruling) -> str:
    facts = {
        f"Line {ruling.line}": ruling.source,
        "Error": ruling.error,
        "Input": "; ".join(ruling.given),
        "It gives": ruling.got,
        "Expected": ruling.expected,
    }
    return " ".join([ruling.message, *(f"{name}: {text}." for name, text in facts.items() if text)])
