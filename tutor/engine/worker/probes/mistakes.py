"""Where the models went wrong on the test parts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from tutor.api import hookimpl
from tutor.engine.model.figures import Lines, Table
from tutor.engine.model.records import Value
from tutor.engine.model.values import decimal, excerpt, whole
from tutor.engine.worker.fitting.noise import share_noise
from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.text.documents import Ints
from tutor.errors import UnknownNameError
from tutor.probe_api import Probe

MOST_CLASSES = 20
"""With more classes than this, nobody can read the whole confusion matrix."""
WORST_CLASSES, CONFUSED_PAIRS = 10, 5


def _tested(arm: ArmRun) -> Ints:
    return np.concatenate([test for _, test in arm.splits])


def _truth(arm: ArmRun) -> Ints:
    return arm.documents.labels()[_tested(arm)]


def _taking_part(arm: ArmRun) -> Ints:
    """The classes that are in the splits."""
    rows = np.concatenate([arm.eligible.rows, arm.eligible.test])
    return np.unique(arm.documents.labels()[rows])


def _class_names(arm: ArmRun) -> list[str]:
    return [arm.documents.facts.classes[index] for index in _taking_part(arm)]


def _confusion(arm: ArmRun) -> Ints:
    size = len(arm.documents.facts.classes)
    pairs = _truth(arm).astype(np.int64) * size + arm.evaluation.predicted
    counts, kept = np.bincount(pairs, minlength=size * size).reshape(size, size), _taking_part(arm)
    return np.asarray(counts[np.ix_(kept, kept)])


def _rates(arm: ArmRun, labels: Ints) -> list[float | None]:
    """Each class's share of right answers among the tests where `labels` names it, or None."""
    size, right = len(arm.documents.facts.classes), _truth(arm) == arm.evaluation.predicted
    totals, hits = (np.bincount(each, minlength=size).tolist() for each in (labels, labels[right]))
    return [hit / total if total else None for hit, total in zip(hits, totals, strict=True)]


def _cell(rate: float | None) -> str:
    return "0/0" if rate is None else f"{rate:.2f}"


def _rate(arm: ArmRun, label: str, labels: Ints) -> Value:
    if label not in (classes := arm.documents.facts.classes):
        raise UnknownNameError("class", label, classes)
    index = classes.index(label)
    if (rate := _rates(arm, labels)[index]) is None:
        return Value(None, "undefined")
    documents = len(np.unique(_tested(arm)[labels == index]))
    return replace(decimal(rate), noise=share_noise(arm, rate, documents))


def precision(arm: ArmRun, label: str) -> Value:
    """Of the test documents given that label, the share that have it."""
    return _rate(arm, label, arm.evaluation.predicted)


def recall(arm: ArmRun, label: str) -> Value:
    """Of the test documents that have that label, the share that were given it."""
    return _rate(arm, label, _truth(arm))


def _header(classes: Sequence[str]) -> tuple[str, ...]:
    """Many long names would fold the table, and the rows spell them out in the same order."""
    short = [name if len(name) <= 6 else f"{name[:4]}." for name in classes]
    if len(" ".join(classes)) > 40 and len(set(short)) == len(short):
        return ("true", "prec.", "recall", *short)
    return ("true", "precision", "recall", *classes)


def _worst_classes(arm: ArmRun) -> Table:
    """The classes with the lowest recall, the larger first in a tie, and the commonest mistakes."""
    classes, truth, predicted = arm.documents.facts.classes, _truth(arm), arm.evaluation.predicted
    precisions, recalls = _rates(arm, predicted), _rates(arm, truth)
    tests, wrong = Counter(truth.tolist()), truth != predicted
    mistakes = Counter(zip(truth[wrong].tolist(), predicted[wrong].tolist(), strict=True))
    taken_for: dict[int, str] = {}
    for (true, given), _ in mistakes.most_common():
        taken_for.setdefault(true, classes[given])
    worst = sorted(tests, key=lambda i: (recalls[i], -tests[i], i))[:WORST_CLASSES]
    rows = tuple(
        (
            classes[i],
            _cell(precisions[i]),
            _cell(recalls[i]),
            f"{tests[i]:,}",
            taken_for.get(i, ""),
        )
        for i in worst
    )
    pairs = "; ".join(
        f"'{excerpt(classes[true])}' taken for '{excerpt(classes[given])}' ({count:,})"
        for (true, given), count in mistakes.most_common(CONFUSED_PAIRS)
    )
    size = len(_taking_part(arm))
    return Table(
        ("true", "precision", "recall", "tests", "most often taken for"),
        rows,
        title=f"{arm.title}: the {len(rows)} of {size:,} classes with the lowest recall",
        note=f"The most confused pairs: {pairs}." if pairs else "There were no mistakes.",
    )


def confusion(arm: ArmRun) -> Table:
    """True classes against predicted ones, with precision and recall; of over 20, the worst."""
    if len(classes := _class_names(arm)) > MOST_CLASSES:
        return _worst_classes(arm)
    counts = _confusion(arm)
    precisions, recalls = _rates(arm, arm.evaluation.predicted), _rates(arm, _truth(arm))
    rates = [(precisions[index], recalls[index]) for index in _taking_part(arm)]
    return Table(
        _header(classes),
        tuple(
            (name, *map(_cell, pair), *(f"{count:,}" for count in row))
            for name, pair, row in zip(classes, rates, counts.tolist(), strict=True)
        ),
        marked_cells=tuple((index, index + 3) for index in range(len(classes))),
        shades=tuple(map(tuple, counts.tolist())),
        title=f"{arm.title}: the labels given to each class",
    )


def confusion_counts(arm: ArmRun) -> Value:
    """The classes, and for each a row of how often it was taken for each."""
    counts, classes = _confusion(arm), _class_names(arm)
    record = {"classes": classes, "counts": counts.tolist()}
    return Value(record, f"{counts.trace():,} of {counts.sum():,} right")


def _only_right(run: Run) -> list[Ints]:
    """For each of the pair, the tests that it passed and the other failed."""
    run.comparison  # noqa: B018  Refuses arms that were not tested on the same documents.
    right = [arm.evaluation.predicted == _truth(arm) for arm in run.pair]
    return [np.flatnonzero(right[0] & ~right[1]), np.flatnonzero(right[1] & ~right[0])]


def only_right(arm: ArmRun) -> Value:
    """How many tests this arm of the pair passed that the other failed."""
    return whole(len(_only_right(arm.run)[min(arm.index, 1)]))


def disagreements(run: Run, count: int = 2) -> Lines:
    """Short documents that one arm got right and the other wrong."""
    lines, totals = [], []
    won = list(zip(run.pair, _only_right(run), strict=True))
    # A document that went both ways in different splits is an example of neither.
    first, second = (_tested(arm)[tests] for arm, tests in won)
    both_ways = np.intersect1d(first, second)
    for arm, tests in won:
        texts, facts = arm.documents.texts, arm.documents.facts
        rows = np.setdiff1d(_tested(arm)[tests], both_ways).tolist()
        # The nearest to one line long: enough to judge, and little to read.
        for row in sorted(rows, key=lambda row: abs(len(texts[row]) - 55))[:count]:
            head = f"only {arm.name.upper()} said {facts.classes[facts.labels[row]]}"
            lines.append((head, excerpt(texts[row])))
        totals.append(len(tests))
    note = f"Only A was right {totals[0]:,} times, and only B {totals[1]:,} times."
    return Lines(tuple(lines), title="Right in one arm, wrong in the other", note=note)


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(precision, "splits", unit="fraction"),
        Probe(recall, "splits", unit="fraction"),
        Probe(confusion, "splits"),
        Probe(confusion_counts, "splits"),
        Probe(only_right, "splits", unit="count"),
        Probe(disagreements, "splits"),
    ]
