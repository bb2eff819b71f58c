"""`tune`: its speed beside RandomizedSearchCV, and its gains on data of several kinds."""

import json
import random
import sys
from pathlib import Path

import corpora
from measure import TUTOR, heading, line, measure, new_home

from support import SHARED
from tutor.engine.client.scheduler import Engine
from tutor.engine.export.program import snippet
from tutor.engine.model.records import Arm, Data, Experiment

CANDIDATES, SECONDS = 60, 15
BUNDLED = ("questions", "subjectivity", "pros_cons", "imdb")
FILES = ("spam.csv", "Restaurant_Reviews.tsv", "sib200/rus_Cyrl.tsv", "sib200/zho_Hans.tsv")


def candidates(folder):
    """Candidates a second, beside RandomizedSearchCV on the same candidates, folds and cores."""
    heading("Candidates a second", "Data", "Candidates", "Script, s", "Tutor, s", "Ratio")
    for name in ("subjectivity",):
        rows = random.Random(0).sample(corpora.records(corpora.exported(name, folder)), 2500)
        train, test = folder / "train.jsonl", folder / "test.jsonl"
        train.write_text(corpora.json_lines(rows[:2000]))
        test.write_text(corpora.json_lines(rows[2000:]))
        with new_home():
            options = "--data", train, "--test-data", test, "--duplicates", "keep", "--json"
            tutor = measure(TUTOR, "tune", "--candidates", CANDIDATES, *options)
            trials = [t for t in json.loads(tutor.output)["search"]["trials"] if "score" in t]
            with Engine() as engine:
                alone = (Experiment(Data(str(train)), (Arm(t["pipeline"]),)) for t in trials)
                sources = [snippet(engine, each).source for each in alone]
            (folder / "snippets.json").write_text(json.dumps(sources))
            script = measure(sys.executable, Path(__file__).with_name("random_search.py"), folder)
        for trial, score in zip(trials, json.loads(script.output), strict=True):
            if abs(trial["score"] - score) > 1e-9:
                print(f"The scores differ: {trial} and {score}")
        times = f"{script.seconds:.1f}", f"{tutor.seconds:.1f}"
        line(name, len(trials), *times, f"{script.seconds / tutor.seconds:.1f}x")


def gains(folder):
    """What a short search gains over its baseline, on the held-out part."""
    columns = "Data", "Tried", "s", "Baseline", "Winner", "Verdict", "The winner"
    heading(f"Searches of {SECONDS} seconds", *columns)
    paths = [SHARED / "data" / name for name in FILES]
    for data in (*BUNDLED, *filter(Path.exists, paths)):
        with new_home():
            run = measure(TUTOR, "tune", "--data", data, "--seconds", SECONDS, "--json")
        found = json.loads(run.output)
        scores = f"{found['baseline']:.3f}", f"{found['score']:.3f}", found["verdict"]
        name, winner = Path(data).name, f"`{found['pipeline']}`"
        line(name, found["tried"], f"{run.seconds:.0f}", *scores, winner)
