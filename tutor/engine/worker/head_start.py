"""A new worker spends about a second loading scikit-learn. A child uses that time on the data."""

import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module

from msgspec.structs import replace

from tutor.engine.digest import digest
from tutor.engine.worker.fitting.copies import find_copies
from tutor.engine.worker.near_copies import find_near_copies
from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.parallel import meanwhile, parent_is_busy, process_count
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import LARGE
from tutor.errors import TutorError


@dataclass(frozen=True)
class _Fitted:
    """Says that an arm's answers were stored, so that scikit-learn may not be needed at all."""


def _mark(arm: ArmRun) -> str:
    """It is quick to make, and only a hint: it leaves out what the data and the plugins hold."""
    settings = replace(arm.experiment, arms=(), metric="accuracy", positive=None)
    return f"fitted-{digest(repr(settings), arm.pipeline)}"


def mark_fitted(run: Run) -> None:
    for arm in run.arms:
        if arm.scored and len(arm.documents) >= LARGE:
            store.persist(_mark(arm), _Fitted, _Fitted)


def head_start(run: Run) -> None:
    if "sklearn" in sys.modules or not run.experiment.data.name or process_count() == 1:
        return
    arms = [
        arm
        for arm in run.arms
        if any(step.entry.kind == "vectorizer" for step in arm.points[0].recipe.steps)
    ]
    if not arms or all(store.load(_mark(arm), _Fitted) for arm in arms):
        return
    with meanwhile(lambda: _prepare(arms)) as prepared:
        channel.progress("Loading scikit-learn")
        import_module("tutor.engine.worker.fitting.models")
        import_module("sklearn.model_selection")
        for arm in arms:
            arm.check()
            arm.points[0].model.estimator(0)
        store.memory.update(prepared())


class _SlowImportError(BaseException):
    """Not an `Exception`, so that no plugin takes it for a missing library and carries on."""


class _RefuseSlowImports:
    def find_spec(self, name: str, *_: object) -> None:
        if name in ("sklearn", "nltk"):
            raise _SlowImportError


def _prepare(arms: list[ArmRun]) -> dict[str, tuple[object, int]]:
    """Does what needs neither scikit-learn nor NLTK, and returns what the store gained."""
    known, prepared = set(store.memory), []
    sys.meta_path.insert(0, _RefuseSlowImports())
    for arm in arms:
        recipe, documents = arm.points[0].recipe, arm.documents
        readers = [step for step in recipe.vectorizers if step.shape != "columns"]
        if not any(step.option("analyzer") in ("word", None) for step in readers):
            continue
        # Whatever fails here is left for the parent, to do or to report.
        with suppress(TutorError):
            chain.prepare(recipe.techniques, documents)
            prepared.append(arm)
    # Only a score needs these, so they must keep nobody waiting.
    if prepared and parent_is_busy():
        with suppress(TutorError):
            find_copies(prepared[0].documents)
            find_near_copies(prepared[0].points[0].recipe.techniques, prepared[0].documents)
    return {key: entry for key, entry in store.memory.items() if key not in known}
