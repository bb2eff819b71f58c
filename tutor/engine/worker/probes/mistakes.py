"""Where the models went wrong on the test parts."""

from collections import Counter
from collections.abc import Callable, Sequence

import msgspec
import numpy as np
from msgspec.structs import replace

from tutor.api import hookimpl
from tutor.engine.export.documents import Mistake, MistakePage
from tutor.engine.model.figures import Lines, Table
from tutor.engine.model.records import Value
from tutor.engine.model.studies import ClassScore
from tutor.engine.model.values import decimal, excerpt, whole
from tutor.engine.worker.accounting.mistakes import deciding_features, wrong_tests
from tutor.engine.worker.accounting.tally import SharedTests, tally, tests_of
from tutor.engine.worker.fitting.noise import distinct_tests, share_noise
from tutor.engine.worker.probes.browsing import LABEL, classes_named, matching_rows
from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.text.documents import Ints
from tutor.errors import TutorError, UnknownNameError
from tutor.probe_api import Probe
from tutor.wording import counted

MOST_CLASSES = 20
"""With more classes than this, nobody can read the whole confusion matrix."""
WORST_CLASSES, CONFUSED_PAIRS = 10, 5
GIVEN = "given:"


def _taking_part(arm: ArmRun) -> Ints:
    """The classes that are in the splits."""
    rows = np.concatenate([arm.eligible.rows, arm.eligible.test])
    return np.unique(arm.documents.labels()[rows])


def _class_names(arm: ArmRun) -> list[str]:
    return [arm.documents.facts.classes[index] for index in _taking_part(arm)]


def _confusion(arm: ArmRun) -> Ints:
    tests, size = tests_of(arm), len(arm.documents.facts.classes)
    pairs = tests.truth.astype(np.int64) * size + tests.predicted
    counts, kept = np.bincount(pairs, minlength=size * size).reshape(size, size), _taking_part(arm)
    return np.asarray(counts[np.ix_(kept, kept)])


def _cell(rate: float | None) -> str:
    return "0/0" if rate is None else f"{rate:.2f}"


def _class_score(arm: ArmRun, label: str) -> ClassScore:
    if label not in (classes := arm.documents.facts.classes):
        raise UnknownNameError("class", label, classes)
    found = (each for each in per_class(arm) if each.label == label)
    return next(found, ClassScore(label, None, None, None, 0))


def _rate(arm: ArmRun, rate: float | None, label: str, labels: Ints) -> Value:
    """The rate is a share of the tests where `labels` names that class."""
    if rate is None:
        return Value(None, "undefined")
    tests = tests_of(arm)
    documents = len(np.unique(tests.rows[labels == tests.classes.index(label)]))
    return replace(decimal(rate), noise=share_noise(arm, rate, documents))


def precision(arm: ArmRun, label: str) -> Value:
    """Of the test documents given that label, the share that have it."""
    return _rate(arm, _class_score(arm, label).precision, label, arm.evaluation.predicted)


def recall(arm: ArmRun, label: str) -> Value:
    """Of the test documents that have that label, the share that were given it."""
    return _rate(arm, _class_score(arm, label).recall, label, tests_of(arm).truth)


def f1(arm: ArmRun, label: str) -> Value:
    """The harmonic mean of that label's precision and recall."""
    return _rate(arm, _class_score(arm, label).f1, label, tests_of(arm).truth)


def per_class(arm: ArmRun) -> tuple[ClassScore, ...]:
    """Over the tests of all the splits, taken together."""
    tested = tests_of(arm)
    classes, truth = tested.classes, tested.truth
    tests, given, right = (
        np.bincount(each, minlength=len(classes)).tolist()
        for each in (truth, tested.predicted, truth[tested.right])
    )
    return tuple(
        ClassScore(
            classes[i],
            right[i] / given[i] if given[i] else None,
            right[i] / tests[i] if tests[i] else None,
            2 * right[i] / (given[i] + tests[i]) if given[i] or tests[i] else None,
            tests[i],
        )
        for i in _taking_part(arm).tolist()
    )


def _confused(arm: ArmRun) -> list[tuple[tuple[str, str], int]]:
    """Each true class with a wrong label that it was given, the commonest pair first."""
    tests = tests_of(arm)
    wrong, classes = tests.only(~tests.right), tests.classes
    pairs = zip(wrong.truth.tolist(), wrong.predicted.tolist(), strict=True)
    return Counter((classes[true], classes[given]) for true, given in pairs).most_common()


def class_scores(arm: ArmRun) -> Table:
    """Each class's precision, recall and F1; of over 20 classes, the ten with the lowest F1."""
    found, title = list(per_class(arm)), "each class"
    if len(found) > MOST_CLASSES:
        title = f"the {WORST_CLASSES} of {len(found):,} classes with the lowest F1"
        tested = [each for each in found if each.tests]
        found = sorted(tested, key=lambda each: (each.f1, -each.tests))[:WORST_CLASSES]
    rows = tuple(
        (each.label, *map(_cell, (each.precision, each.recall, each.f1)), f"{each.tests:,}")
        for each in found
    )
    return Table(
        ("class", "precision", "recall", "F1", "tests"), rows, title=f"{arm.title}: {title}"
    )


def confused_pairs(arm: ArmRun, count: int = 10) -> Table:
    """The true classes and wrong labels that go together most often."""
    tests = {each.label: each.tests for each in per_class(arm)}
    rows = tuple(
        (true, given, f"{times:,}", f"{times / tests[true]:.0%}")
        for (true, given), times in _confused(arm)[:count]
    )
    return Table(
        ("true", "taken for", "times", "of class"),
        rows,
        title=f"{arm.title}: the most confused pairs",
        note="" if rows else "There were no mistakes.",
    )


def _header(classes: Sequence[str]) -> tuple[str, ...]:
    """Many long names would fold the table, and the rows spell them out in the same order."""
    short = [name if len(name) <= 6 else f"{name[:4]}." for name in classes]
    if len(" ".join(classes)) > 40 and len(set(short)) == len(short):
        return ("true", "prec.", "recall", *short)
    return ("true", "precision", "recall", *classes)


def _worst_classes(arm: ArmRun) -> Table:
    pairs = "; ".join(
        f"'{excerpt(true)}' taken for '{excerpt(given)}' ({count:,})"
        for (true, given), count in _confused(arm)[:CONFUSED_PAIRS]
    )
    note = f"The most confused pairs: {pairs}." if pairs else "There were no mistakes."
    return replace(class_scores(arm), note=note)


def confusion(arm: ArmRun, rates: bool = True) -> Table:
    """True classes against predicted ones, with precision and recall; of over 20, the worst."""
    if len(classes := _class_names(arm)) > MOST_CLASSES:
        return _worst_classes(arm) if rates else confused_pairs(arm)
    counts, header = _confusion(arm).tolist(), _header(classes)
    starts = [
        (each.label, _cell(each.precision), _cell(each.recall)) if rates else (each.label,)
        for each in per_class(arm)
    ]
    return Table(
        header if rates else ("true", *header[3:]),
        tuple(
            (*start, *(f"{count:,}" for count in row))
            for start, row in zip(starts, counts, strict=True)
        ),
        marked_cells=tuple((index, index + len(start)) for index, start in enumerate(starts)),
        shades=tuple(map(tuple, counts)),
        title=f"{arm.title}: the labels given to each class",
    )


def _searched(arm: ArmRun, rows: Ints, given: Ints, query: str) -> Ints:
    """The places of those mistakes that fit the query."""
    terms = query.lower().split()
    others = [term for term in terms if not term.startswith(GIVEN)]
    fits = np.isin(rows, matching_rows(arm.documents, rows, others))
    for term in {*terms} - {*others}:
        fits &= np.isin(given, classes_named(arm.documents, term.removeprefix(GIVEN)))
    return np.flatnonzero(fits)


def _unknown_class(arm: ArmRun, query: str) -> str:
    """It is no error, because the lab searches after every key."""
    for term in query.lower().split():
        name = term.partition(":")[2]
        if term.startswith((LABEL, GIVEN)) and not classes_named(arm.documents, name):
            known = [each.replace(" ", "_") for each in arm.documents.facts.classes]
            return str(UnknownNameError("class", name, known))
    return ""


def mistakes(arm: ArmRun, query: str = "", start: int = 0, count: int | None = 20) -> Value:
    """The documents with a wrong label, the surest first. `given:NAME` picks that label."""
    documents, tests = arm.documents, wrong_tests(arm)
    rows, answers = tests_of(arm).rows[tests], arm.evaluation.answers[tests]
    classes = documents.facts.classes
    places, deciding = _searched(arm, rows, answers.labels, query), deciding_features(arm)
    before = len(arm.data) if documents.parts else 0
    page = []
    for place in places[start:][:count].tolist():
        row, sureness = int(rows[place]), round(float(answers.sureness[place]), 6)
        known = None if np.isnan(sureness) else sureness
        page.append(
            Mistake(
                row - before + 1,
                documents.texts[row],
                classes[documents.facts.labels[row]],
                classes[answers.labels[place]],
                known if answers.has_probabilities else None,
                None if answers.has_probabilities else known,
                tuple(deciding[place]) if deciding else (),
            )
        )
    note = ""
    if deciding is None:
        note = (
            "No features are named, because this model does not add up the weights of named "
            "columns, or has too many weights to keep."
        )
    problem = _unknown_class(arm, query)
    found = MistakePage(tuple(page), len(places), len(tests), distinct_tests(arm), note, problem)
    return Value(msgspec.to_builtins(found), f"{found.found:,} of {found.tested:,} documents")


def confusion_counts(arm: ArmRun) -> Value:
    """The classes, and for each a row of how often it was taken for each."""
    counts, classes = _confusion(arm), _class_names(arm)
    record = {"classes": classes, "counts": counts.tolist()}
    return Value(record, f"{counts.trace():,} of {counts.sum():,} right")


def _paired_tests(run: Run) -> SharedTests:
    run.comparison  # noqa: B018  Refuses arms that were not tested on the same documents.
    return tally(*run.pair)


def only_right(arm: ArmRun) -> Value:
    """How many tests this arm of the pair passed that the other failed."""
    if arm.index > 1:
        raise TutorError(f"only_right is for the arms a and b, not for {arm.name}.")
    shared = _paired_tests(arm.run)
    return whole(np.count_nonzero(shared.broken if arm.index == 0 else shared.fixed))


def disagreements(run: Run, count: int = 2) -> Lines:
    """Short documents that one arm got right and the other wrong."""
    shared, lines = _paired_tests(run), []
    texts, facts = shared.first.arm.documents.texts, shared.first.arm.documents.facts
    only_a, only_b = shared.first.rows[shared.broken], shared.first.rows[shared.fixed]
    for name, won, lost in (("A", only_a, only_b), ("B", only_b, only_a)):
        # A document that went both ways in different splits is an example of neither.
        rows = np.setdiff1d(won, lost).tolist()
        # The nearest to one line long: enough to judge, and little to read.
        for row in sorted(rows, key=lambda row: abs(len(texts[row]) - 55))[:count]:
            head = f"only {name} said {facts.classes[facts.labels[row]]}"
            lines.append((head, excerpt(texts[row])))
    ours, theirs = (counted(len(won), "time") for won in (only_a, only_b))
    note = f"A alone was right {ours}, and B alone {theirs}."
    return Lines(tuple(lines), title="Right in one arm, wrong in the other", note=note)


def _usual(function: str) -> Callable[..., str]:
    return lambda *_, **__: (
        f"""
        from sklearn.metrics import {function}
        predicted = cross_val_predict(model, texts, labels, cv=splits)
        {function}(labels, predicted, labels=[{{class_name}}], average="macro")
    """
    )


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(precision, "splits", unit="fraction", usual=_usual("precision_score")),
        Probe(recall, "splits", unit="fraction", usual=_usual("recall_score")),
        Probe(f1, "splits", unit="fraction", usual=_usual("f1_score")),
        Probe(class_scores, "splits"),
        Probe(confused_pairs, "splits"),
        Probe(mistakes, "splits"),
        Probe(confusion, "splits"),
        Probe(confusion_counts, "splits"),
        Probe(only_right, "splits", unit="count"),
        Probe(disagreements, "splits"),
    ]
