"""Whole experiments beside two tuned scripts, with an empty cache unless a row says otherwise."""

import json
import os
import sys
import time
from dataclasses import asdict, replace
from pathlib import Path
from statistics import geometric_mean

import corpora
import rows
from measure import TUTOR, heading, line, measure, median, new_home

from support import SHARED
from support.jobs import job
from tutor.engine.client.scheduler import Engine

COLUMNS = ("Tutor, s", "Counting once, s", "Ratio", "Recounting, s", "Ratio", "MB", "Script, MB")


def peer(row, path, script="peer.py"):
    settings = json.dumps(asdict(row) | {"path": str(path)})
    return measure(sys.executable, Path(__file__).with_name(script), settings)


def peers(row, path):
    """The script that counts once, if there is anything to count, and the one that recounts."""
    once = None if row.data == "adult" else peer(row, path, "count_once.py")
    return once, peer(row, path)


def cold(row, path):
    with new_home():
        return measure(TUTOR, *row.arguments(path))


def check_agreement(name, script, tutor):
    theirs, ours = json.loads(script.output), json.loads(tutor.output)
    for arm in "ab":
        same = theirs[arm]["features"] == ours[arm]["features"]
        if not same or abs(theirs[arm]["score"] - ours[arm]["score"]) > 0.002:
            raise SystemExit(f"{name}: the results differ.\n{theirs}\n{ours}")


def report(name, scripts, tutor, *more):
    """Prints a row, once all sides are seen to agree. Gives the ratio to each script."""
    cells, ratios = [], []
    for script in scripts:
        if script is None:
            cells += ["", ""]
            continue
        check_agreement(name, script, tutor)
        ratios.append(script.seconds / tutor.seconds)
        cells += [f"{script.seconds:.1f}", f"{ratios[-1]:.1f}x"]
    least = min(script.megabytes for script in scripts if script)
    line(name, f"{tutor.seconds:.2f}", *cells, f"{tutor.megabytes:.0f}", f"{least:.0f}", *more)
    return ratios


def table(title, chosen, folder, name):
    heading(title, "Experiment", *COLUMNS)
    ratios = []
    for row in chosen:
        path = corpora.exported(row.data, folder)
        ratios.append(report(name(row), peers(row, path), cold(row, path)))
    once, recounting = (f"{geometric_mean(each):.1f}x" for each in zip(*ratios, strict=True))
    line("Geometric mean", "", "", once, "", recounting, "", "")


def in_a_running_lab(first, then):
    """The seconds that a comparison takes, with its reveal, after another on the same corpus."""
    probes = "score_verdict", "features_verdict", "feature_bars", "merges", "splits"
    with new_home(), Engine() as engine:
        for row in (first, then):
            start = time.perf_counter()
            engine.run(job("imdb", [row.a, row.b], *probes, model=row.model))
        return time.perf_counter() - start


def flagship(folder):
    """The lemmatisation experiment: the median of three runs."""
    heading("The flagship", "Case", *COLUMNS)
    row, path = rows.FLAGSHIP, corpora.exported("imdb", folder)
    book = SHARED / "data/imdb_book_order.jsonl.xz"
    if book.exists():
        pairs = [
            (measure(sys.executable, SHARED / "baseline.py", book), cold(row, book))
            for _ in range(3)
        ]
        baseline, tutor = map(median, zip(*pairs, strict=True))
        report("Empty cache, xz file, against baseline.py", (None, baseline), tutor)
    runs = [(*peers(row, path), cold(row, "imdb")) for _ in range(3)]
    *scripts, tutor = map(median, zip(*runs, strict=True))
    report("Empty cache, bundled corpus", scripts, tutor)
    with new_home():
        measure(TUTOR, *row.arguments("imdb"))
        report("The command again", scripts, measure(TUTOR, *row.arguments("imdb")))


def running(folder):
    """A new pipeline in a lab that has already compared two others on IMDb."""
    heading("In a running lab", "Experiment", "Tutor, s", "Counting once, s", "Ratio")
    path, ratios = corpora.exported("imdb", folder), []
    for row in rows.IN_THE_LAB:
        seconds = in_a_running_lab(rows.Row("lowercase | length | count"), row)
        script = peer(row, path, "count_once.py").seconds
        ratios.append(script / seconds)
        line(f"`{row.b}`", f"{seconds:.2f}", f"{script:.1f}", f"{ratios[-1]:.1f}x")
    line("Geometric mean", "", "", f"{geometric_mean(ratios):.1f}x")


def steps(folder):
    """Every technique and vectorizer on IMDb, against `lowercase | count`."""
    table("Techniques and vectorizers", rows.STEPS, folder, lambda row: f"`{row.b}`")


def bound(folder):
    """Rows bound by a model's fitting or by NLTK."""
    heading("Bound by a model or by NLTK", "Experiment", *COLUMNS, "The fits alone, s")
    for row in rows.BOUND:
        path = corpora.exported(row.data, folder)
        scripts = peers(row, path)
        fits = f"{json.loads(scripts[0].output)['fits']:.1f}" if scripts[0] else ""
        report(f"`{row.b} | {row.model}`, {row.data}", scripts, cold(row, path), fits)


def sizes(folder):
    """Other corpora, from tiny to ten times IMDb."""
    table("Other corpora", rows.CORPORA, folder, lambda row: row.data)
    row, path = rows.Row("lowercase | stem | tfidf"), corpora.exported("imdb", folder)
    tiny = folder / "tiny.jsonl"
    tiny.write_text(corpora.json_lines(corpora.records(path)[::250]))
    heading("Scale", "Reviews", *COLUMNS)
    runs = []
    for count, each in (("100", tiny), ("25,000", path), ("250,000", corpora.enlarged(path, 10))):
        runs.append(cold(row, each))
        report(count, peers(row, each), runs[-1])
    slower, larger = runs[2].seconds / runs[1].seconds, runs[2].megabytes / runs[1].megabytes
    line("Ten times the documents", f"{slower:.1f}x", "", "", "", "", f"{larger:.1f}x", "")


def formats(folder):
    """One experiment on IMDb, read from each kind of file."""
    heading("File formats", "Format", *COLUMNS)
    row = replace(rows.FLAGSHIP, b="count(min_df=5)", model="naive_bayes")
    for form in corpora.FORMATS:
        path = corpora.converted(corpora.exported("imdb", folder), form)
        report(form, peers(row, path), cold(row, path))


def use_bundled_nltk_data():
    from support.nltk_oracle import FOLDER

    os.environ["NLTK_DATA"] = str(FOLDER)
