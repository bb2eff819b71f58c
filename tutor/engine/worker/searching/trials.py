"""Scores candidates in child processes, so that one that hangs or crashes costs only itself."""

import math
import os
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any, Self

import numpy as np

from tutor.engine.digest import digest
from tutor.engine.machine import memory
from tutor.engine.model.manifest import Manifest
from tutor.engine.worker.fitting.answers import respond
from tutor.engine.worker.fitting.models import fit_model, split_input
from tutor.engine.worker.plugins.recipe import Point, Recipe, arm_points
from tutor.engine.worker.runtime.parallel import Servant, process_count
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.searching.space import Candidate
from tutor.engine.worker.searching.training import TrainingPart
from tutor.engine.worker.text.features import check_recipe, fit_features
from tutor.errors import TutorError
from tutor.settings import settings

TICK = 0.1
"""The seconds between two looks at the children."""
MEMORY_SHARE = 0.7
"""Past this share of a job's memory a child is stopped, before the whole worker would be."""
KEPT_BYTES = 250_000_000
"""How much each child remembers from one candidate to the next."""


@dataclass(frozen=True)
class Assessment:
    score: float | None
    seconds: float
    problem: str = ""
    was_lost: bool = False
    """Whether its process had to be stopped, or crashed."""


def patience(baseline_seconds: float) -> float:
    """How long a candidate may take when there is no time budget."""
    return max(settings().patience_seconds, 30 * baseline_seconds)


class _ChildWork:
    """Scores one candidate. It keeps the last matrices, which serve any number of models."""

    def __init__(self, part: TrainingPart, manifest: Manifest) -> None:
        self._part, self._manifest = part, manifest
        self._latest: tuple[str, list[tuple[Any, Any]]] = "", []

    def __call__(self, pipeline: str) -> Assessment:
        point, *others = arm_points(pipeline, "", self._manifest)
        if others:
            raise TutorError("A list is a grid, and a candidate needs one value for each option.")
        key = digest(self._part.key, point.recipe.key, point.model.key)
        try:
            return store.persist(f"trial-{key}", Assessment, lambda: self._assess(point))
        finally:
            store.shrink(KEPT_BYTES)

    def _assess(self, point: Point) -> Assessment:
        start, part, model = time.monotonic(), self._part, point.model
        labels, scores = part.documents.labels(), []
        with warnings.catch_warnings(action="ignore"):
            for (fit, held), matrices in zip(part.folds, self._matrices(point.recipe), strict=True):
                x_fit, x_held = split_input(model, *matrices)
                fitted = fit_model(model, x_fit, labels[fit], part.seed)
                answers = respond(model, fitted, x_held, part.documents)
                scores.append(part.scorer.score(labels[held], answers))
        # A fold with one class has no ROC AUC, whatever the candidate.
        if not (scores := [each for each in scores if not math.isnan(each)]):
            raise TutorError("No fold of the training part has both classes. Add documents.")
        return Assessment(round(float(np.mean(scores)), 12), time.monotonic() - start)

    def _matrices(self, recipe: Recipe) -> list[tuple[Any, Any]]:
        if self._latest[0] != recipe.key:
            part, self._latest = self._part, ("", [])
            check_recipe(recipe, part.seed)
            made = (fit_features(recipe, part.documents, part.seed, *fold) for fold in part.folds)
            self._latest = recipe.key, [(each.matrix, each.others) for each in made]
        return self._latest[1]


@dataclass
class _Seat:
    """A place for one child. A child that is stopped is replaced when there is more work."""

    servant: Servant | None = None
    candidate: Candidate | None = None
    """What the servant is working on."""
    features: str = ""
    """The steps whose matrices the servant has in memory."""
    since: float = 0

    def clear(self) -> None:
        if self.servant:
            self.servant.close()
        self.servant, self.candidate, self.features = None, None, ""


class Assessor:
    """Shares candidates among the children, and stops any that is too slow or too large."""

    def __init__(self, part: TrainingPart, manifest: Manifest) -> None:
        self.part, self.size = part, process_count()
        self._work = _ChildWork(part, manifest)
        self._seats = [_Seat() for _ in range(self.size)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for seat in self._seats:
            seat.clear()

    def assess(
        self,
        candidates: Sequence[Candidate],
        patience: Callable[[], float],
        deadline: Callable[[], float] = lambda: math.inf,
        is_hopeless: Callable[[Candidate], bool] = lambda _: False,
    ) -> Iterator[list[tuple[Candidate, Assessment]]]:
        """Yields what has ended, several times a second. It drops the rest at the deadline."""
        waiting = list(candidates)
        while time.monotonic() < deadline():
            for seat in self._seats:
                while waiting and not seat.candidate:
                    if not is_hopeless(candidate := self._next(seat, waiting)):
                        self._begin(seat, candidate)
            busy = [seat for seat in self._seats if seat.candidate]
            if not busy:
                return
            ready = wait([seat.servant.pipe for seat in busy if seat.servant], TICK)
            ended = (self._ended(seat, ready, patience()) for seat in busy)
            yield [each for each in ended if each]
        for seat in self._seats:
            if seat.candidate:
                seat.clear()

    def _next(self, seat: _Seat, waiting: list[Candidate]) -> Candidate:
        """One whose matrices the child has or, failing that, one that no other child has."""
        held = {each.features for each in self._seats}
        chosen = min(waiting, key=lambda c: (c.features != seat.features, c.features in held))
        waiting.remove(chosen)
        return chosen

    def _begin(self, seat: _Seat, candidate: Candidate) -> None:
        seat.servant = seat.servant or Servant(self._work)
        seat.candidate, seat.features, seat.since = candidate, candidate.features, time.monotonic()
        seat.servant.ask(candidate.text)

    def _ended(
        self, seat: _Seat, ready: Sequence[object], patience: float
    ) -> tuple[Candidate, Assessment] | None:
        servant, candidate, seconds = seat.servant, seat.candidate, time.monotonic() - seat.since
        assert servant
        assert candidate
        if servant.pipe in ready:
            try:
                answer = servant.answer()
            except (EOFError, OSError):
                problem = "It crashed its process."
            else:
                seat.candidate = None
                if isinstance(answer, Exception):
                    # A MemoryError has no message.
                    answer = Assessment(None, seconds, str(answer) or "It ran out of memory.")
                return candidate, answer
        elif seconds > patience:
            problem = "It was too slow, and was stopped."
        elif not ready and self._is_too_large(servant):
            problem = "It needed too much memory, and was stopped."
        else:
            return None
        seat.clear()
        return candidate, Assessment(None, seconds, problem, was_lost=True)

    def _is_too_large(self, servant: Servant) -> bool:
        """Whether the job is near its limit, and this child has more than its share."""
        limit = int(MEMORY_SHARE * memory.job_cap())
        is_near = memory.uses_more_than(os.getpid(), limit)
        return is_near and memory.uses_more_than(servant.process, limit // (self.size + 1))
