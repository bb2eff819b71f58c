"""RandomizedSearchCV over the candidates that `tune` tried: what the search is timed against.

Usage: python random_search.py FOLDER, which holds train.jsonl, and snippets.json with each
candidate in plain scikit-learn. It prints their mean scores, in that order.
"""

import ast
import json
import sys
import warnings
from functools import cache
from pathlib import Path

from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import RandomizedSearchCV, StratifiedKFold


@cache
def pipeline(snippet):
    """Runs the snippet only as far as the line that builds its pipeline."""
    names = {}
    for statement in ast.parse(snippet).body:
        exec(ast.unparse(statement), names)
        if "a" in names:
            return names["a"]
    raise SystemExit(f"No pipeline in:\n{snippet}")


class Candidate(ClassifierMixin, BaseEstimator):
    def __init__(self, snippet=""):
        self.snippet = snippet

    def fit(self, texts, labels):
        with warnings.catch_warnings(action="ignore"):
            self.fitted_ = clone(pipeline(self.snippet)).fit(texts, labels)
        return self

    def predict(self, texts):
        return self.fitted_.predict(texts)


def main(folder):
    rows = [*map(json.loads, (folder / "train.jsonl").open())]
    snippets = json.loads((folder / "snippets.json").read_text())
    search = RandomizedSearchCV(
        Candidate(),
        {"snippet": snippets},
        n_iter=len(snippets),
        cv=StratifiedKFold(5, shuffle=True, random_state=0),
        n_jobs=-1,
        refit=False,
        error_score="raise",
    )
    found = search.fit([row["text"] for row in rows], [row["label"] for row in rows]).cv_results_
    scores = dict(zip(found["param_snippet"], found["mean_test_score"], strict=True))
    print(json.dumps([scores[snippet] for snippet in snippets]))


if __name__ == "__main__":
    # Imported by name, so that the other processes can find its functions.
    import random_search

    random_search.main(Path(sys.argv[1]))
