"""What a reader must be told in order to read a result fairly."""

from collections.abc import Iterator

import numpy as np

from tutor.engine.model.experiment import vary
from tutor.engine.model.syntax import literal
from tutor.engine.worker.fitting.comparison import NESTED, PERMUTATION
from tutor.engine.worker.fitting.copies import find_copies
from tutor.engine.worker.fitting.eligible import class_sizes
from tutor.engine.worker.fitting.scoring import score
from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.word_notes import word_notes
from tutor.wording import counted, quoted, some

FAR_FEWER = 0.7
IMBALANCE = 1.5
"""Classes count as imbalanced when the largest is this many times the smallest."""

_WIDENED = {
    PERMUTATION: (
        "The interval of {gap} was widened to allow for luck in which documents were tested "
        "(a paired permutation test)."
    ),
    NESTED: (
        "The interval of {gap} was widened, because the best point of a grid may only be the "
        "luckiest. With the point chosen on each training part alone, the lead was not clear "
        "(nested cross-validation)."
    ),
}


def caveats(run: Run) -> tuple[str, ...]:
    """Notes on what was computed, and on nothing else."""
    # What the splits left out or lack comes first, so that it stands beside the score.
    notes = [*_on_rows(_scored(run)), *_general(run), *_on_words(run)]
    if _scored(run):
        notes += [*_on_scores(run), *_widened(run)]
    else:
        notes += _on_sweep(run)
    return tuple(dict.fromkeys(notes))


def _on_words(run: Run) -> Iterator[str]:
    """A note that holds for only some arms names them. A sweep's last point stands for all."""
    for each in (run, *reversed(run.variations.values())):
        if arms := [arm for arm in each.arms if arm.scored or arm.vectorized]:
            break
    holders: dict[str, list[str]] = {}
    for arm in arms:
        recipe = arm.recipe if arm.scored else arm.vectorized
        assert recipe
        documents = arm.documents if arm.scored else arm.whole
        for note in word_notes(recipe, documents, is_example=not arm.experiment.data.name):
            holders.setdefault(note, []).append(arm.name.upper())
    for note, names in holders.items():
        yield note if len(names) == len(run.arms) else f"{', '.join(names)}: {note}"


def _scored(run: Run) -> list[ArmRun]:
    return [arm for arm in run.arms if arm.scored]


def _on_scores(run: Run) -> list[str]:
    return [note for notes in _by_subject(run) for note in notes]


def _on_rows(arms: list[ArmRun]) -> list[str]:
    return [*dict.fromkeys(note for arm in arms for note in arm.eligible.notes)]


def _by_subject(run: Run) -> list[list[str]]:
    arms = _scored(run)
    return [
        _on_rows(arms),
        [*_columns(arms)],
        [*_imbalance(arms[0])],
        [*_duplicates(arms[0])],
    ]


def _on_sweep(run: Run) -> Iterator[str]:
    """The notes of a run's variations. Where their figures differ, the first stands for all."""
    swept = [
        each
        for each in run.variations.values()
        if _scored(each) and each.experiment.data.name == run.experiment.data.name
    ]
    subjects = [[*_by_subject(each), [*_widened(each)]] for each in swept]
    for found in zip(*subjects, strict=True):
        if all(notes == found[0] for notes in found):
            yield from found[0]
        else:
            first = next(index for index, notes in enumerate(found) if notes)
            changes = ", ".join(f"{k}={literal(v)}" for k, v in swept[first].changes.items())
            yield from (f"At {changes}: {note}" for note in found[first])


def _widened(run: Run) -> Iterator[str]:
    for test, text in _WIDENED.items():
        gaps = [
            f"{b.name.upper()} - {a.name.upper()}"
            for (a, b), found in run.compared.items()
            if found.test == test and b.run is run
        ]
        if gaps:
            yield text.format(gap=" and of ".join(gaps) if len(run.arms) > 2 else "the gap")


def _general(run: Run, varied_data: bool = False) -> Iterator[str]:
    if not varied_data:
        for owner in (run, *run.arms):
            for documents in filter(None, map(vars(owner).get, ("data", "documents"))):
                yield from documents.facts.notes
    for arm in run.arms:
        yield from _merged_bins(arm)
        if arm.scored:
            if arm.experiment.fit_on == "all":
                same = all(other.experiment.fit_on == "all" for other in run.arms)
                whose = "The features" if same else f"{arm.name.upper()}'s features"
                yield f"{whose} were fitted on all the documents, the test part included."
            if arm.is_tuned:
                yield (
                    "The grid's best point was chosen by cross-validation on the training data, "
                    "and then tested once."
                )
            elif len(arm.points) > 1:
                yield "A best-of-the-grid score is a little optimistic."
            yield from arm.scored.warnings
    for variation in run.variations.values():
        data, own = variation.experiment.data, run.experiment.data
        resampled = data.name == own.name and data != own
        if resampled and variation.arms:
            # A curve over sample sizes names them on its axis. The notes on the data still hold.
            whole = Run(vary(run.experiment, {"sample": None}), run.manifest)
            yield from whole.arms[0].documents.facts.notes
        yield from _general(variation, resampled)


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


def _merged_bins(arm: ArmRun) -> Iterator[str]:
    """For any transformer that says, as KBinsDiscretizer does, how many bins it really made."""
    recipe = arm.recipe if arm.scored else arm.vectorized
    if recipe is None or arm.reads_text:
        return
    features = arm.whole_features(recipe)
    if (binner := features.find("n_bins_")) is None:
        return
    asked = np.broadcast_to(binner.n_bins, len(binner.n_bins_))
    merged = [
        f"{quoted(name)} has {counted(int(made), 'bin')}, not {wanted:,}"
        for name, made, wanted in zip(features.terms or (), binner.n_bins_, asked, strict=False)
        if made < wanted
    ]
    if merged:
        yield f"Bins were merged where many values are equal: {some(merged)}."
        if min(binner.n_bins_) == 1:
            yield (
                "A column with one bin tells a model nothing. "
                'If its values differ, strategy="uniform" keeps them apart.'
            )


def _width(arm: ArmRun) -> int:
    return int(arm.features.matrix.shape[1])


def majority_score(arm: ArmRun) -> tuple[str, float]:
    """The commonest class, and the mean score of always answering it."""
    labels = arm.documents.labels()
    commonest = int(np.bincount(labels[arm.eligible.rows]).argmax())
    scores = [
        score(arm.experiment.metric, labels[test], np.full(len(test), commonest))
        for _, test in arm.splits
    ]
    return arm.documents.facts.classes[commonest], float(np.mean(scores))


def _imbalance(arm: ArmRun) -> Iterator[str]:
    sizes = class_sizes(arm.documents, arm.eligible.rows)
    if len(arm.eligible.test):
        # A class on one side only has a note of its own.
        tested = class_sizes(arm.documents, arm.eligible.test)
        sizes = np.where((sizes > 0) & (tested > 0), sizes + tested, 0)
    sizes = sizes[sizes > 0]
    if len(sizes) and sizes.max() >= IMBALANCE * sizes.min():
        name, value = majority_score(arm)
        yield f"The classes are imbalanced: always answering '{name}' scores {value:.3f}."


def _duplicates(arm: ArmRun) -> Iterator[str]:
    if not arm.reads_text:
        return
    copies = find_copies(arm.documents)
    shared = sum(len(copies.also_in(test, train)) for train, test in arm.splits)
    if shared:
        tested = sum(len(test) for _, test in arm.splits)
        yield f"Tested documents with a duplicate in their training part: {shared:,} of {tested:,}."
