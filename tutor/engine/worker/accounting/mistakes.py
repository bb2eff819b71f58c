"""The documents that an arm got wrong, and the features that decided them. It fits no model."""

from dataclasses import dataclass

import numpy as np

from tutor.engine.worker.accounting.deciding import split_pulls
from tutor.engine.worker.accounting.meanings import plain
from tutor.engine.worker.accounting.tally import tests_of
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text.documents import Ints

MOST_FOR, MOST_AGAINST = 5, 3
Pulling = list[tuple[str, float]]


@dataclass(frozen=True)
class _Deciding:
    each: list[Pulling] | None


def wrong_tests(arm: ArmRun) -> Ints:
    """Places among the arm's tests, the surest first. A document has only its surest mistake."""
    tests = tests_of(arm)
    wrong = np.flatnonzero(~tests.right)
    sureness = np.nan_to_num(arm.evaluation.answers.sureness[wrong])
    # Many probabilities round to 1, but with two classes the decision function tells them apart.
    leaning = np.nan_to_num(np.abs(arm.evaluation.answers.leaning[wrong]))
    wrong = wrong[np.lexsort((tests.rows[wrong], -leaning, -sureness))]
    return wrong[np.sort(np.unique(tests.rows[wrong], return_index=True)[1])]


def deciding_features(arm: ArmRun) -> list[Pulling] | None:
    """For each of `wrong_tests`. None unless the model adds up weights of named columns."""
    key = f"mistakes-{arm.fits_key}-{arm.evaluation.best}"
    return store.persist(key, _Deciding, lambda: _Deciding(_deciding(arm))).each


def _deciding(arm: ArmRun) -> list[Pulling] | None:
    tests = tests_of(arm).only(wrong_tests(arm))
    found: list[Pulling] = [[] for _ in tests.rows]
    for split in np.unique(tests.splits).tolist():
        channel.progress("Finding what decided the mistakes", split, len(arm.splits))
        places = np.flatnonzero(tests.splits == split)
        if (pulls := split_pulls(tests.only(places), tests.predicted[places], split)) is None:
            return None
        sizes = -pulls.sizes * pulls.spread
        order = np.lexsort((-sizes, pulls.tests))
        ends = np.searchsorted(pulls.tests[order], np.arange(1, len(places)))
        for place, cells in zip(places.tolist(), np.split(order, ends), strict=True):
            towards = cells[sizes[cells] > 0][:MOST_FOR]
            against = cells[sizes[cells] < 0][::-1][:MOST_AGAINST]
            found[place] = [
                (plain(pulls.terms[pulls.places[cell]]), round(float(sizes[cell]), 4))
                for cell in (*towards, *against)
            ]
    return found
