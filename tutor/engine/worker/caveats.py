"""What a reader must be told in order to read a result fairly."""

from collections.abc import Iterator

import numpy as np

from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.scoring import score

FAR_FEWER = 0.7
IMBALANCE = 1.5
"""Classes count as imbalanced when the largest is this many times the smallest."""


def caveats(run: Run) -> tuple[str, ...]:
    """Notes on what was computed, and on nothing else. Figures are given only for `run` itself."""
    notes = [*_general(run)]
    if scored := [arm for arm in run.arms if arm.scored]:
        notes += [*_columns(scored), *_imbalance(scored[0]), *_duplicates(scored[0])]
    return tuple(dict.fromkeys(notes))


def _general(run: Run, varied_data: bool = False) -> Iterator[str]:
    if not varied_data:
        for owner in (run, *run.arms):
            for documents in filter(None, map(vars(owner).get, ("data", "documents"))):
                yield from documents.facts.notes
    for arm in run.arms:
        if arm.scored:
            if arm.experiment.fit_on == "all":
                same = all(other.experiment.fit_on == "all" for other in run.arms)
                whose = "The features" if same else f"{arm.name.upper()}'s features"
                yield f"{whose} were fitted on all the documents, the test part included."
            if len(arm.points) > 1:
                yield "A best-of-the-grid score is a little optimistic."
            yield from arm.scored.warnings
    for variation in run.variations.values():
        # A curve over sample sizes names them on its axis.
        yield from _general(
            variation,
            variation.experiment.data.name == run.experiment.data.name
            and variation.experiment.data != run.experiment.data,
        )


def _columns(arms: list[ArmRun]) -> Iterator[str]:
    parts = [
        f"{arm.evaluation.columns:,.0f} of {arm.name.upper()}'s {whole:,}"
        for arm in arms
        if len(arm.splits[0][0]) < FAR_FEWER * len(arm.whole)
        if arm.evaluation.columns < FAR_FEWER * (whole := _width(arm))
    ]
    if parts:
        listed = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
        yield f"Fitted on the training part, the models saw about {listed} columns."


def _width(arm: ArmRun) -> int:
    return int(arm.features.matrix.shape[1])


def majority_score(arm: ArmRun) -> tuple[str, float]:
    """The commonest class, and the mean score of always answering it."""
    labels = arm.documents.labels()
    commonest = int(np.bincount(labels[arm.data.rows]).argmax())
    scores = [
        score(arm.experiment.metric, labels[test], np.full(len(test), commonest))
        for _, test in arm.splits
    ]
    return arm.documents.facts.classes[commonest], float(np.mean(scores))


def _imbalance(arm: ArmRun) -> Iterator[str]:
    sizes = np.bincount(arm.documents.labels())
    if sizes.max() >= IMBALANCE * sizes.min():
        name, value = majority_score(arm)
        yield f"The classes are imbalanced: always answering '{name}' scores {value:.3f}."


def _duplicates(arm: ArmRun) -> Iterator[str]:
    if arm.recipe.vectorizer.shape == "columns":
        return
    prints = arm.documents.facts.fingerprints
    shared = sum(int(np.isin(prints[test], prints[train]).sum()) for train, test in arm.splits)
    if shared:
        tested = sum(len(test) for _, test in arm.splits)
        yield f"Tested documents with a duplicate in their training part: {shared:,} of {tested:,}."
