"""Whole experiments beside two tuned scripts, with an empty cache unless a row says otherwise."""

import json
import sys
import time
from dataclasses import asdict, replace
from pathlib import Path
from statistics import geometric_mean

import corpora
import rows
from measure import TUTOR, attempt, cold, heading, line, measure, median, new_home

from support import SHARED
from support.lab import open_lab
from tutor.course.pages import Finished, Trouble
from tutor.engine.client.scheduler import Engine
from tutor.lab.lab import StudyPlan

ONCE, RECOUNTING = ("Counting once, s", "Ratio"), ("Recounting, s", "Ratio")


def script(name, row, path, with_memory=False):
    settings = json.dumps(asdict(row) | {"path": str(path)})
    file = Path(__file__).with_name(name)
    return measure(sys.executable, file, settings, with_memory=with_memory)


def counting_once(row, path):
    return script("count_once.py", row, path)


def recounting(row, path):
    return script("peer.py", row, path)


def check_agreement(theirs, ours):
    for arm in "ab":
        same = theirs[arm]["features"] == ours[arm]["features"]
        if not same or abs(theirs[arm]["score"] - ours[arm]["score"]) > 0.002:
            raise RuntimeError(f"The results differ.\n{theirs}\n{ours}")


def beside(tutor, other):
    """The other's time and the ratio, once both are seen to agree."""
    if other is None:
        return "", ""
    check_agreement(json.loads(other.output), json.loads(tutor.output))
    return f"{other.seconds:.1f}", f"{other.seconds / tutor.seconds:.1f}x"


def report(name, tutor, *scripts):
    cells = [cell for other in scripts for cell in beside(tutor, other)]
    line(name, f"{tutor.seconds:.2f}", *cells)


def flagship(inputs):
    """The lemmatisation experiment: the median of three runs, but one of `peer.py`."""
    heading("The flagship", "Case", "Tutor, s", *ONCE, *RECOUNTING)
    row, path, runs = rows.FLAGSHIP, inputs.file("imdb"), range(inputs.pick(3, 1))
    row = inputs.pick(row, replace(row, train=0.5))
    book = inputs.pick(SHARED / "data/imdb_book_order.jsonl.xz", None)
    if book and book.exists():
        baseline = sys.executable, SHARED / "baseline.py", book
        pairs = [(cold(*row.arguments(book)), measure(*baseline)) for _ in runs]
        tutor, other = map(median, zip(*pairs, strict=True))
        report("Empty cache, xz file, against baseline.py", tutor, None, other)
    command = row.arguments(inputs.dataset("imdb"))
    pairs = [(cold(*command), counting_once(row, path)) for _ in runs]
    tutor, once = map(median, zip(*pairs, strict=True))
    scripts = once, recounting(row, path)
    report("Empty cache, bundled corpus", tutor, *scripts)
    with new_home():
        measure(TUTOR, *command)
        report("The command again", measure(TUTOR, *command), *scripts)
    ours = cold(*command, with_memory=True).megabytes
    theirs = script("count_once.py", row, path, with_memory=True).megabytes
    print(f"\nAt their peaks, the tutor uses {ours:.0f} MB, and counting once {theirs:.0f} MB.")


def run_in(lab, b):
    """Seconds from the change of B to the last reveal, and the results as a script prints them."""
    start = time.perf_counter()
    lab.set("b", b)
    study = lab.study(StudyPlan(), lab.survey().result())
    with lab.run(study) as run:
        run.decline()
        while not isinstance(page := run.wait(), Finished):
            assert not isinstance(page, Trouble), page.message
            run.forward()
    seconds = time.perf_counter() - start
    [outcome] = study.outcomes(lab.engine.run(study.job()))
    return seconds, {
        arm.name: {"features": arm.features, "score": arm.score} for arm in outcome.arms
    }


def steps(inputs):
    """Every technique and vectorizer on IMDb: from an empty cache, and in a running lab."""
    path, in_the_lab, ratios = inputs.file("imdb"), {}, []
    with attempt("steps: the lab"), new_home(), Engine() as engine, open_lab(engine, path) as lab:
        lab.set("a", rows.PLAIN)
        run_in(lab, rows.FIRST_IN_THE_LAB)
        for row in rows.STEPS:
            in_the_lab[row] = run_in(lab, row.b)
    columns = "Tutor, s", *ONCE, "Running lab, s", "Ratio", *RECOUNTING
    heading("Techniques and vectorizers", "Experiment", *columns)
    for row in rows.STEPS:
        with attempt(f"steps: {row.b}"):
            tutor, once = cold(*row.arguments(path)), counting_once(row, path)
            again = recounting(row, path) if row in rows.RECOUNTED else None
            seconds, results = in_the_lab.get(row, (float("nan"), json.loads(tutor.output)))
            check_agreement(json.loads(once.output), results)
            line(
                f"`{row.b}`",
                f"{tutor.seconds:.2f}",
                *beside(tutor, once),
                f"{seconds:.2f}",
                f"{once.seconds / seconds:.1f}x",
                *beside(tutor, again),
            )
            recounted = again and again.seconds / tutor.seconds
            ratios.append((once.seconds / tutor.seconds, once.seconds / seconds, recounted))
    for name, summary in (("Geometric mean", geometric_mean), ("Lowest", min)):
        columns = ([*filter(None, column)] for column in zip(*ratios, strict=True))
        empty, lab, recounted = (f"{summary(column):.2f}x" for column in columns)
        line(name, "", "", empty, "", lab, "", recounted)


def bound(inputs):
    """Rows bound by the model's fit, beside the fits alone on every core."""
    columns = "Tutor, s", "The fits alone, s", "Above the fits", *ONCE
    heading("Bound by the model's fit", "Experiment", *columns)
    for row in rows.BOUND:
        with attempt(f"bound: {row.title}"):
            path = inputs.file(row.data)
            tutor, once = cold(*row.arguments(path)), counting_once(row, path)
            fits = json.loads(once.output)["fits"]
            above = f"{fits:.1f}", f"{tutor.seconds / fits - 1:+.0%}"
            line(row.title, f"{tutor.seconds:.1f}", *above, *beside(tutor, once))


def others(inputs):
    """Small corpora, and steps whose time goes to NLTK or to an SVD."""
    heading("Other steps and corpora", "Experiment", "Tutor, s", *ONCE, *RECOUNTING)
    for row in rows.OTHERS:
        with attempt(f"others: {row.title}"):
            path = inputs.file(row.data)
            once = None if row.data == "adult" else counting_once(row, path)
            report(row.title, cold(*row.arguments(path)), once, recounting(row, path))


def formats(inputs):
    """One experiment on IMDb, read from each kind of file."""
    heading("File formats", "Format", "Tutor, s", *ONCE)
    row = replace(rows.FLAGSHIP, b="count(min_df=5)", model="naive_bayes")
    for form in corpora.FORMATS:
        with attempt(f"formats: {form}"):
            path = corpora.converted(inputs.file("imdb"), form)
            report(form, cold(*row.arguments(path)), counting_once(row, path))
