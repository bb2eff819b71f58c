"""`tune`: its speed beside RandomizedSearchCV, and its gains on data of several kinds."""

import json
import sys
from pathlib import Path

import corpora
from measure import TUTOR, cold, heading, line, measure, new_home

from tutor.engine.client.scheduler import Engine
from tutor.engine.export.program import snippet
from tutor.engine.model.records import Arm, Data, Experiment

CANDIDATES, SECONDS = 30, 15
SEARCHED = ("questions", "subjectivity", "pros_cons", "imdb")


def candidates(inputs):
    """Candidates a second, beside RandomizedSearchCV on the same candidates, folds and cores."""
    heading("Candidates a second", "Data", "Candidates", "Script, s", "Tutor, s", "Ratio")
    folder, rows = inputs.folder, corpora.records(inputs.file("subjectivity", 2500))
    train, test = folder / "train.jsonl", folder / "test.jsonl"
    train.write_text(corpora.json_lines(rows[: inputs.pick(2000, 200)]))
    test.write_text(corpora.json_lines(rows[2000:]))
    with new_home():
        options = "--data", train, "--test-data", test, "--duplicates", "keep", "--json"
        tutor = measure(TUTOR, "tune", "--candidates", inputs.pick(CANDIDATES, 4), *options)
        trials = [t for t in json.loads(tutor.output)["search"]["trials"] if "score" in t]
        with Engine() as engine:
            alone = (Experiment(Data(str(train)), (Arm(t["pipeline"]),)) for t in trials)
            sources = [snippet(engine, each).source for each in alone]
        (folder / "snippets.json").write_text(json.dumps(sources))
        script = measure(sys.executable, Path(__file__).with_name("random_search.py"), folder)
    times = f"{script.seconds:.1f}", f"{tutor.seconds:.1f}"
    line("subjectivity", len(trials), *times, f"{script.seconds / tutor.seconds:.1f}x")
    for trial, score in zip(trials, json.loads(script.output), strict=True):
        if abs(trial["score"] - score) > 1e-9:
            raise RuntimeError(f"The scores differ: {trial} and {score}")


def gains(inputs):
    """What a short search gains over its baseline, on the held-out part."""
    columns = "Data", "Tried", "Whole command, s", "Baseline", "Winner", "Verdict"
    heading(f"Searches of {SECONDS} seconds", *columns)
    for data in inputs.pick(SEARCHED, SEARCHED[:1]):
        run = cold("tune", "--data", data, "--seconds", inputs.pick(SECONDS, 3), "--json")
        found = json.loads(run.output)
        scores = f"{found['baseline']:.3f}", f"{found['score']:.3f}", found["verdict"]
        line(data, found["tried"], f"{run.seconds:.0f}", *scores)
