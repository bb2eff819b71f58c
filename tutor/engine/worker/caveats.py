"""What a reader needs to read a result fairly, and which of it could change a conclusion."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from tutor.engine.model.experiment import vary
from tutor.engine.model.notes import Note
from tutor.engine.model.values import settings_text
from tutor.engine.worker.fitting.comparison import DELONG_CHECK, NESTED, PERMUTATION
from tutor.engine.worker.fitting.eligible import class_sizes
from tutor.engine.worker.near_copies import near_copy_notes
from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.text.chain import token_stream, totals
from tutor.engine.worker.text.unlabelled import corpus_notes
from tutor.engine.worker.word_notes import word_notes
from tutor.wording import counted, quoted, some

if TYPE_CHECKING:
    from tutor.engine.worker.text.features import Features

FAR_FEWER = 0.7
"""A training part with a smaller share of the documents and of the columns gets a note."""
IMBALANCE = 1.5
"""Classes count as imbalanced when the largest is this many times the smallest."""
NEAR_MAJORITY = 0.05
"""A score that is no further above that of always answering the commonest class is near it."""
FEW_ERRORS_FIXED = 0.25
"""So is a score that gains less than this share of what was left to gain."""
MANY_COPIES = 0.01
"""Copies of this share of the tested documents could change any conclusion."""

_WIDENED = {
    PERMUTATION: (
        "The interval of {gap} was widened to allow for luck in which documents were tested "
        "(a paired permutation test)."
    ),
    DELONG_CHECK: (
        "The interval of {gap} was widened to allow for luck in which documents were tested "
        "(DeLong's test)."
    ),
    NESTED: (
        "The interval of {gap} was widened, because the best point of a grid may only be the "
        "luckiest. With the point chosen on each training part alone, the lead was not clear "
        "(nested cross-validation)."
    ),
}
_WIDENED_PLAINLY = {
    PERMUTATION: "A lead like this one could be luck in which documents were tested.",
    DELONG_CHECK: "A lead like this one could be luck in which documents were tested.",
    NESTED: "The best of several settings may only be the luckiest, so its lead is not certain.",
}
_ARITHMETIC = {
    "divide by zero encountered in log": (
        "A model calculated a probability of exactly 0. A count of 0 can cause that."
    ),
    "divide by zero encountered": "A model divided a number by 0.",
    "invalid value encountered": "Some of a model's calculations had no answer, as with 0 / 0.",
    "overflow encountered": "Some of a model's numbers became too large for the computer.",
}
"""NumPy's warnings, and how a lesson says them. The first that matches is used."""


def caveats(run: Run) -> tuple[Note, ...]:
    """Notes on what was computed, and on nothing else."""
    # What the splits left out or lack comes first, so that it stands beside the score.
    divided = [arm for arm in run.arms if arm.scored or arm.was_split]
    notes = [*_on_rows(divided), *_general(run), *_on_words(run)]
    if _scored(run):
        notes += [*_on_scores(run), *_widened(run)]
    else:
        notes += _on_sweep(run)
    return tuple(dict.fromkeys(notes))


def _on_words(run: Run) -> Iterator[Note]:
    """A note that holds for only some arms names them. A sweep's last point stands for all."""
    for each in (run, *reversed(run.variations.values())):
        if arms := [arm for arm in each.arms if arm.scored or arm.vectorized]:
            break
    holders: dict[Note, list[str]] = {}
    for arm in arms:
        recipe = arm.recipe if arm.scored else arm.vectorized
        assert recipe
        documents = arm.documents if arm.scored else arm.whole
        notes = [*word_notes(recipe, documents, is_example=not arm.experiment.data.name)]
        for note in (*notes, *corpus_notes(recipe, documents), *_unknown_tokens(arm)):
            holders.setdefault(note, []).append(arm.name.upper())
    for note, names in holders.items():
        if len(names) < len(run.arms):
            yield _prefixed(note, ", ".join(names))
        elif len(names) > 1:
            # What holds for every arm does not explain a difference between them.
            yield replace(note, matters=False)
        else:
            yield note


def _unknown_tokens(arm: ArmRun) -> Iterator[Note]:
    """For a vectorizer that keeps its own vocabulary, which may come from other text."""
    recipe = arm.vectorized
    # One that has learned from a separate corpus needs no further fit to be asked.
    if arm.scored and any(step.corpus for step in arm.recipe.vectorizers):
        recipe = arm.recipe
    if recipe is None or not any(step.shape == "tokens" for step in recipe.vectorizers):
        return
    features = arm.whole_features(recipe)
    for name, part in recipe.parts.items():
        known = getattr(features.parts.get(name, features).find("vocabulary_"), "vocabulary_", None)
        if isinstance(known, np.ndarray):
            known = set(known.tolist())
        if known and part.vectorizer.shape == "tokens":
            counts = totals(
                token_stream(part.techniques, arm.whole, arm.whole.rows), arm.whole.rows
            )
            unknown = [word for word, _ in counts.most_common() if word not in known]
            if (missed := sum(map(counts.__getitem__, unknown))) > counts.total() / 2:
                text = (
                    f"{part.vectorizer.name} does not know {missed / counts.total():.0%} of the "
                    f"tokens, such as {', '.join(map(quoted, unknown[:3]))}, and passes over them. "
                    "It needs to have learned from more text in this language and spelling."
                )
                yield Note(
                    f"unknown to {part.vectorizer.name}", text, matters=True, is_warning=True
                )


def _prefixed(note: Note, prefix: str) -> Note:
    plain = f"{prefix}: {note.plain}" if note.plain else ""
    in_lesson = f"{prefix}: {note.in_lesson}" if note.in_lesson else ""
    return replace(note, text=f"{prefix}: {note.text}", plain=plain, in_lesson=in_lesson)


def _scored(run: Run) -> list[ArmRun]:
    return [arm for arm in run.arms if arm.scored]


def _on_scores(run: Run) -> list[Note]:
    return [note for notes in _by_subject(run) for note in notes]


def _on_rows(arms: list[ArmRun]) -> list[Note]:
    return [*dict.fromkeys(note for arm in arms for note in arm.eligible.notes)]


def _by_subject(run: Run) -> list[list[Note]]:
    arms = _scored(run)
    return [
        _on_rows(arms),
        [*_on_groups(arms[0])],
        [*_columns(arms)],
        [*_imbalance(arms)],
        [*_duplicates(arms)],
        [*near_copy_notes(arms)],
    ]


def _on_sweep(run: Run) -> Iterator[Note]:
    """The notes of a run's variations. Where they differ, the first that matters stands for all."""
    swept = [
        each
        for each in run.variations.values()
        if _scored(each) and each.experiment.data.name == run.experiment.data.name
    ]
    subjects = [[*_by_subject(each), [*_widened(each)]] for each in swept]
    for found in zip(*subjects, strict=True):
        if all(_texts(notes) == _texts(found[0]) for notes in found):
            said = found[0]
        else:
            noted = [index for index, notes in enumerate(found) if notes]
            first = next((i for i in noted if any(note.matters for note in found[i])), noted[0])
            changes = settings_text(swept[first].changes)
            said = [_prefixed(note, f"At {changes}") for note in found[first]]
        mattering = {note.topic for notes in found for note in notes if note.matters}
        yield from (replace(note, matters=note.topic in mattering) for note in said)


def _texts(notes: list[Note]) -> list[tuple[str, str]]:
    return [(note.text, note.plain) for note in notes]


def _widened(run: Run) -> Iterator[Note]:
    for test, text in _WIDENED.items():
        gaps = {
            f"{b.name.upper()} - {a.name.upper()}": found.gap
            for (a, b), found in run.compared.items()
            if found.test == test and b.run is run
        }
        if gaps:
            gap = " and of ".join(gaps) if len(run.arms) > 2 else "the gap"
            has_lead = any(size != 0 for size in gaps.values())
            plain = _WIDENED_PLAINLY[test] if has_lead else ""
            if has_lead and len(run.arms) > 2:
                plain = f"{', '.join(gaps)}: {plain}"
            yield Note(f"widened by {test}", text.format(gap=gap), matters=has_lead, plain=plain)


def _general(run: Run, varied_data: bool = False) -> Iterator[Note]:
    if not varied_data:
        for owner in (run, *run.arms):
            for documents in filter(None, map(vars(owner).get, ("data", "documents"))):
                yield from documents.notes
    for arm in run.arms:
        yield from _merged_bins(arm)
        if arm.scored:
            yield from _on_fitting(run, arm)
    for variation in run.variations.values():
        data, own = variation.experiment.data, run.experiment.data
        resampled = data.name == own.name and data != own
        if resampled and variation.arms:
            # A curve over sample sizes names them on its axis. The notes on the data still hold.
            whole = Run(vary(run.experiment, {"sample": None}), run.manifest)
            yield from whole.arms[0].documents.notes
        yield from _general(variation, resampled)


def _on_fitting(run: Run, arm: ArmRun) -> Iterator[Note]:
    if arm.experiment.fit_on == "all":
        same = all(other.experiment.fit_on == "all" for other in run.arms)
        whose = "The features" if same else f"{arm.name.upper()}'s features"
        text = f"{whose} were fitted on all the documents, the test part included."
        yield Note("fitted on the test part", text, matters=True)
    if arm.is_tuned:
        yield Note(
            "tuned on the training data",
            "The grid's best point was chosen by cross-validation on the training data, "
            "and then tested once.",
        )
    elif len(arm.points) > 1:
        yield Note(
            "best of a grid",
            "A best-of-the-grid score is a little optimistic.",
            # A verdict between two arms already allows for the choice.
            matters=not run.compared,
            plain="This is the best score of several settings, so it is a little too high.",
        )
    for warning in arm.evaluation.warnings:
        plain = next((text for sign, text in _ARITHMETIC.items() if sign in warning), "")
        yield Note(f"warning: {warning}", warning, matters=True, plain=plain)


def _on_groups(arm: ArmRun) -> Iterator[Note]:
    if arm.documents.groups is None:
        return
    if len(arm.eligible.test):
        text = "A fixed test set replaces the split, so a group may be on both sides."
        yield Note("groups and a fixed test set", text, matters=True)
    else:
        groups = counted(len(np.unique(arm.documents.groups[arm.eligible.rows])), "group")
        yield Note("groups", f"The splits keep each of the {groups} whole, on one side.")


def _columns(arms: list[ArmRun]) -> Iterator[Note]:
    parts = [
        f"{arm.evaluation.columns:,.0f} of {arm.name.upper()}'s {whole:,}"
        for arm in arms
        if len(arm.splits[0][0]) < FAR_FEWER * len(arm.whole)
        if arm.evaluation.columns < FAR_FEWER * (whole := arm.width)
    ]
    if parts:
        listed = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
        text = f"Fitted on the training part, the models saw about {listed} columns."
        yield Note("columns in the training part", text)


def _merged_bins(arm: ArmRun) -> Iterator[Note]:
    recipe = arm.recipe if arm.scored else arm.vectorized
    if recipe is not None and recipe.reads_columns:
        whole = arm.whole_features(recipe)
        for features in whole.parts.values() or [whole]:
            yield from _fewer_bins(arm, features)


def _fewer_bins(arm: ArmRun, features: "Features") -> Iterator[Note]:
    """For any transformer that says, as KBinsDiscretizer does, how many bins it really made."""
    if (binner := features.find("n_bins_")) is None:
        return
    asked = np.broadcast_to(binner.n_bins, len(binner.n_bins_))
    merged = [
        f"{quoted(name)} has {counted(int(made), 'bin')}, not {wanted:,}"
        for name, made, wanted in zip(features.terms or (), binner.n_bins_, asked, strict=False)
        if made < wanted
    ]
    if merged:
        text = f"Bins were merged where many values are equal: {some(merged)}."
        # With no score, the result is the columns themselves.
        yield Note("merged bins", text, matters=not arm.scored)
        if min(binner.n_bins_) == 1:
            yield Note(
                "one bin",
                "A column with one bin tells a model nothing. "
                'If its values differ, equal widths (strategy="uniform") keep them apart.',
                matters=True,
            )


def majority_score(arm: ArmRun) -> tuple[str, float]:
    """The commonest class, and the mean score of always answering it.

    For binary F1 it is the positive class, since always answering the other scores nothing.
    """
    labels = arm.documents.labels()
    commonest = int(np.bincount(labels[arm.eligible.rows]).argmax())
    if arm.scorer.metric == "f1":
        commonest = arm.scorer.positive
    scores = [
        arm.scorer.of_labels(labels[test], np.full(len(test), commonest)) for _, test in arm.splits
    ]
    return arm.documents.facts.classes[commonest], float(np.mean(scores))


def _imbalance(arms: list[ArmRun]) -> Iterator[Note]:
    arm = arms[0]
    sizes = class_sizes(arm.documents, arm.eligible.rows)
    if len(arm.eligible.test):
        # A class on one side only has a note of its own.
        tested = class_sizes(arm.documents, arm.eligible.test)
        sizes = np.where((sizes > 0) & (tested > 0), sizes + tested, 0)
    sizes = sizes[sizes > 0]
    if len(sizes) and sizes.max() >= IMBALANCE * sizes.min():
        name, value = majority_score(arm)
        which = "positive" if arm.scorer.metric == "f1" else "commonest"
        near = value + max(NEAR_MAJORITY, FEW_ERRORS_FIXED * (1 - value))
        yield Note(
            f"imbalance in {arm.documents.name}",
            f"The classes are imbalanced: always answering '{name}' scores {value:.3f}.",
            matters=any(each.evaluation.mean <= near for each in arms),
            plain=f"The {which} class is '{name}'. Always answering it scores {value:.3f}, "
            "without reading anything.",
        )


def _duplicates(arms: list[ArmRun]) -> Iterator[Note]:
    arm = arms[0]
    # A model that reads only numbers cannot remember a text.
    if not (arm.reads_text or arm.copies.columns):
        return
    shared = arm.tested_copies
    if not shared:
        return
    tested = sum(len(test) for _, test in arm.splits)
    share = shared / tested
    leads = [abs(each.gap) for each in arm.run.compared.values() if each.verdict != "too_close"]
    amount = f"{share:.0%}" if share >= MANY_COPIES else f"Under {MANY_COPIES:.0%}"
    yield Note(
        f"tested copies in {arm.documents.name}",
        f"Tested documents with a duplicate in their training part: {shared:,} of {tested:,}.",
        # Even a few copies matter if they could account for the whole of a lead.
        matters=share >= min([MANY_COPIES, *leads]),
        plain=f"{amount} of the test documents have a copy in the training part. "
        "A model can get those right from memory.",
    )
