"""The documents nearest to a query. This is asked on every key, so their rows are remembered."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from tutor.decoding import with_joined_accents
from tutor.engine.digest import digest
from tutor.engine.worker.fitting.new_text import RowMaker
from tutor.engine.worker.probing.columns import dense
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.runtime.store import store
from tutor.errors import TutorError


@dataclass(frozen=True)
class _Index:
    rows: RowMaker
    matrix: Any
    """Each row has length 1, so a product of two rows is their cosine."""


def nearest_to(arm: ArmRun, query: str, count: int) -> list[tuple[int, float]]:
    """The row and the cosine of each, the nearest first. A cosine of 0 or less is left out."""
    if count < 1:
        raise TutorError(f"Ask for 1 document or more, not {count}.")
    recipe, seed = arm.recipe, arm.experiment.seed
    if recipe.reads_columns:
        raise TutorError("This pipeline reads columns of numbers, and a query has none.")

    def make() -> _Index:
        arm.check()
        rows = RowMaker(recipe, arm.data, seed)
        return _Index(rows, normalize(rows.features.matrix))

    index = store.remember(f"search-{digest(recipe.key, arm.data.key, seed)}", make)
    arm.vectorized = recipe
    if not query.strip():
        return []
    row = dense(normalize(index.rows.read(with_joined_accents(query)).row))[0]
    # Rounded, so that documents which are equally near keep their order.
    cosines = (index.matrix @ row).round(6)
    order = np.argsort(-cosines, kind="stable")[:count].tolist()
    return [(place, float(cosines[place])) for place in order if cosines[place] > 0]
