"""A search for the best pipeline: what it may spend, and what it has found."""

from typing import Literal

from msgspec import Struct

from tutor.engine.model.syntax import Step
from tutor.errors import TutorError
from tutor.wording import counted

MAX_SECONDS = 86_400
MAX_CANDIDATES = 10_000
Ending = Literal["running", "finished", "budget", "stopped"]
"""A search has `finished` when nothing is left to gain."""
_ENDINGS = {
    "running": "It is still running.",
    "finished": "It ended early, because nothing was left to gain.",
    "budget": "It used its whole budget, and a larger one might find more.",
    "stopped": "It was stopped, so the winner is the best so far.",
}
MOST_REASONS = 2


class Budget(Struct, frozen=True):
    """With a number of `candidates`, the seconds do not count, and the search can be repeated."""

    seconds: float = 60
    candidates: int | None = None

    def check(self) -> None:
        if not 1 <= self.seconds <= MAX_SECONDS:
            raise TutorError(
                f"A search takes from 1 to {MAX_SECONDS:,} seconds, not {self.seconds:g}."
            )
        if self.candidates is not None and not 1 <= self.candidates <= MAX_CANDIDATES:
            raise TutorError(
                f"A search tries from 1 to {MAX_CANDIDATES:,} candidates, not {self.candidates:,}."
            )

    def __str__(self) -> str:
        if self.candidates is None:
            return f"{self.seconds:g} seconds"
        return counted(self.candidates, "candidate")


def parse_budget(text: str) -> Budget:
    """Reads `60`, `60 seconds` or `40 candidates`."""
    match text.lower().split():
        case [number] | [number, "s" | "second" | "seconds"] if _is_count(number):
            budget = Budget(int(number))
        case [number, "candidate" | "candidates"] if _is_count(number):
            budget = Budget(candidates=int(number))
        case _:
            raise TutorError(f"Cannot read the budget '{text}'. Write 60 seconds or 40 candidates.")
    budget.check()
    return budget


def _is_count(text: str) -> bool:
    return text.isdecimal() and len(text) < 10


class SearchTrial(Struct, frozen=True, omit_defaults=True):
    """A candidate, and its mean score on folds of the training part."""

    pipeline: str
    score: float | None = None
    problem: str = ""
    """Why it has no score."""


class SearchReport(Struct, frozen=True):
    """How a search stands. Nothing in it comes from the held-out part."""

    winner: SearchTrial
    choices: tuple[tuple[str, str], ...]
    """Each of the winner's choices by name, with the pipeline that lacks only that choice.

    The pipeline is empty if it has been tried, and failed.
    """
    trials: tuple[SearchTrial, ...]
    """The first is the baseline."""
    method: str
    """How the candidates were scored, as in "3 folds of 800 training documents"."""
    ending: Ending = "running"
    left_out: tuple[SearchTrial, ...] = ()
    """The steps whose plugins failed when they were asked what to try."""

    def probe(self, name: str) -> str:
        """The text that asks `worth` or `worth_bars` about the winner."""
        return f"b.{Step(name, arguments=(self.choices,))}"

    @property
    def scored(self) -> list[SearchTrial]:
        """The best first."""
        found = [trial for trial in self.trials if trial.score is not None]
        return sorted(found, key=lambda trial: -(trial.score or 0))

    @property
    def summary(self) -> str:
        return (
            f"The search tried {counted(len(self.trials), 'candidate')} on {self.method}. "
            f"{_ENDINGS[self.ending]}"
        )

    @property
    def notes(self) -> list[str]:
        """What could not be scored, with the first few reasons."""
        notes = [f"The search left out {each.pipeline}. {each.problem}" for each in self.left_out]
        if failed := [trial for trial in self.trials if trial.score is None]:
            examples: dict[str, str] = {}
            for trial in failed:
                examples.setdefault(trial.problem, f"{trial.pipeline}: {trial.problem}")
            some = " ".join(list(examples.values())[:MOST_REASONS])
            notes.append(f"{counted(len(failed), 'candidate')} had no score. For example, {some}")
        return notes
