"""Whole experiments, beside the tuned script, each with an empty cache unless it says otherwise."""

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

COLUMNS = "Script, s", "Tutor, s", "Ratio", "Script, MB", "Tutor, MB"


def peer(row, path):
    script = Path(__file__).with_name("peer.py")
    return measure(sys.executable, script, json.dumps(asdict(row) | {"path": str(path)}))


def cold(row, path):
    with new_home():
        return measure(TUTOR, *row.arguments(path))


def report(name, script, tutor):
    """Prints a row and returns its ratio, once both sides are seen to agree."""
    theirs, ours = json.loads(script.output), json.loads(tutor.output)
    for arm in "ab":
        same = theirs[arm]["features"] == ours[arm]["features"]
        if not same or abs(theirs[arm]["score"] - ours[arm]["score"]) > 0.002:
            raise SystemExit(f"{name}: the results differ.\n{theirs}\n{ours}")
    ratio = script.seconds / tutor.seconds
    times = f"{script.seconds:.1f}", f"{tutor.seconds:.2f}", f"{ratio:.1f}x"
    line(name, *times, f"{script.megabytes:.0f}", f"{tutor.megabytes:.0f}")
    return ratio


def table(title, chosen, folder, name):
    heading(title, "Experiment", *COLUMNS)
    ratios = []
    for row in chosen:
        path = corpora.exported(row.data, folder)
        ratios.append(report(name(row), peer(row, path), cold(row, path)))
    line("Geometric mean", "", "", f"{geometric_mean(ratios):.1f}x", "", "")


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
        report("Empty cache, xz file, against baseline.py", *map(median, zip(*pairs, strict=True)))
    pairs = [(peer(row, path), cold(row, "imdb")) for _ in range(3)]
    script, tutor = map(median, zip(*pairs, strict=True))
    report("Empty cache, bundled corpus", script, tutor)
    stems = replace(row, b=row.b.replace("lemmatize", "stem"))
    stemming = median([peer(stems, path) for _ in range(3)])
    with new_home():
        measure(TUTOR, *row.arguments("imdb"))
        report("The command again", script, measure(TUTOR, *row.arguments("imdb")))
        report("Known corpus, stems: command", stemming, measure(TUTOR, *stems.arguments("imdb")))
    with new_home(), Engine() as engine:
        settings = {"model": row.model, "split": "shuffle(train=0.01)", "fit_on": "all"}
        for each in (row, stems):
            start = time.perf_counter()
            probes = "score_verdict", "features_verdict", "feature_bars", "merges", "splits"
            engine.run(job("imdb", [each.a, each.b], *probes, **settings))
        seconds = time.perf_counter() - start
    times = f"{stemming.seconds:.1f}", f"{seconds:.2f}", f"{stemming.seconds / seconds:.1f}x"
    line("Known corpus, stems: running lab, with its reveal", *times, "", "")


def steps(folder):
    """Every technique and vectorizer on IMDb, against `lowercase | count`."""
    table("Techniques and vectorizers", rows.STEPS, folder, lambda row: f"`{row.b}`")


def bound(folder):
    """Rows bound by a model's fitting or by NLTK."""
    title = "Bound by a model or by NLTK"
    table(title, rows.BOUND, folder, lambda row: f"`{row.b} | {row.model}`, {row.data}")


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
        report(count, peer(row, each), runs[-1])
    slower, larger = runs[2].seconds / runs[1].seconds, runs[2].megabytes / runs[1].megabytes
    line("Ten times the documents", "", f"{slower:.1f}x", "", "", f"{larger:.1f}x")


def formats(folder):
    """One experiment on IMDb, read from each kind of file."""
    heading("File formats", "Format", *COLUMNS)
    row = replace(rows.FLAGSHIP, b="count(min_df=5)", model="naive_bayes")
    for form in corpora.FORMATS:
        path = corpora.converted(corpora.exported("imdb", folder), form)
        report(form, peer(row, path), cold(row, path))


def use_bundled_nltk_data():
    from support.nltk_oracle import FOLDER

    os.environ["NLTK_DATA"] = str(FOLDER)
