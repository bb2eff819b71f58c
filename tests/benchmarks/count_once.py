"""The stronger script: as `peer.py`, but the corpus is counted once, and not for every split.

Each arm is counted in a process of its own, and arms with the same counts share them. A split
keeps the columns that a vectorizer fitted on its training part would have.
The splits use every core.

Usage: python count_once.py JSON, with the keys of `rows.Row` and `path`.
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import json
import multiprocessing
import sys
import time

import numpy as np
import peer
from sklearn.base import clone
from sklearn.feature_extraction import text as sk
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline

FORK = multiprocessing.get_context("fork")
SMALL = 200_000
"""With fewer filled cells than this, starting processes takes longer than the fits."""


class Arm:
    def __init__(self, pipeline):
        self.steps = [step.strip() for step in pipeline.split("|")]
        vectorizer, *self.after = map(peer.estimator, peer.fitted_steps(self.steps))
        if isinstance(vectorizer, Pipeline):
            vectorizer, *self.after = *vectorizer, *self.after
        if isinstance(vectorizer, sk.TfidfVectorizer):
            self.after.insert(0, sk.TfidfTransformer())
        self.hashes = isinstance(vectorizer, sk.HashingVectorizer)
        self.min_df = getattr(vectorizer, "min_df", 0)
        self.options = {
            name: getattr(vectorizer, name) for name in ("analyzer", "ngram_range", "binary")
        }
        self.counter = vectorizer if self.hashes else sk.CountVectorizer(**self.options)
        self.counted_as = repr([peer.techniques(self.steps), self.options, self.hashes])

    def width(self):
        """The number of features on all the documents, without fitting what need not be fitted."""
        counts = counted[self.counted_as]
        if self.min_df > 1:
            counts = counts[:, counts.getnnz(axis=0) >= self.min_df]
        for step in self.after:
            if isinstance(step, peer.DropHapaxes):
                counts = clone(step).fit_transform(counts)
            elif columns := getattr(step, "k", None) or getattr(step, "n_components", None):
                return min(columns, counts.shape[1])
        return counts.shape[1]

    def features(self, rows, labels, others=None):
        """The matrix of `rows`, and that of `others` with the same columns."""
        counts = counted[self.counted_as]
        parts = [counts[each] for each in (rows, others) if each is not None]
        if not self.hashes:
            seen = np.flatnonzero(parts[0].getnnz(axis=0) >= self.min_df)
            parts = [part[:, seen] for part in parts]
        for step in map(clone, self.after):
            parts = [step.fit_transform(parts[0], labels[rows]), *map(step.transform, parts[1:])]
        return parts


def count(name):
    arm = arms[name]
    peer.chain = peer.functions(arm.steps)
    if arm.options["analyzer"] == "word":
        settings = {"tokenizer": peer.process, "token_pattern": None}
    else:
        settings = {"preprocessor": peer.process}
    return arm.counter.set_params(lowercase=False, **settings).fit_transform(texts)


def scores(name, split):
    """Each grid point's score, and the processor seconds of the model's own work."""
    train, test = splits[split]
    if row["fit_on"] == "all":
        x_train, x_test = whole[name][train], whole[name][test]
    else:
        x_train, x_test = arms[name].features(train, labels, test)
    model, grid = peer.estimator(row["model"])
    start = time.process_time()
    models = (clone(model).set_params(**point) for point in ParameterGrid(grid))
    found = [each.fit(x_train, labels[train]).score(x_test, labels[test]) for each in models]
    return found, time.process_time() - start


def on_every_core(function, tasks, worth_it):
    if len(tasks) == 1 or not worth_it:
        return [function(*task) for task in tasks]
    with FORK.Pool() as pool:
        return pool.starmap(function, tasks, chunksize=1)


if __name__ == "__main__":
    row = json.loads(sys.argv[1])
    texts, names = peer.read(row["path"])
    kept = np.array(peer.without_copies(texts, names))
    labels = np.unique(names, return_inverse=True)[1]
    splits = [(kept[a], kept[b]) for a, b in peer.splitter(row).split(kept, labels[kept])]
    arms = {name: Arm(row[name]) for name in "ab"}
    distinct = {arm.counted_as: (name,) for name, arm in arms.items()}
    matrices = on_every_core(count, [*distinct.values()], len(texts) >= 500)
    counted = dict(zip(distinct, matrices, strict=True))
    if row["fit_on"] == "all":
        every = np.arange(len(texts))
        whole = {name: arm.features(every, labels)[0] for name, arm in arms.items()}
    tasks = [(name, split) for name in arms for split in range(len(splits))]
    is_large = matrices[0].size > SMALL or "forest" in row["model"]
    outcomes = dict(zip(tasks, on_every_core(scores, tasks, is_large), strict=True))
    result = {"fits": sum(seconds for _, seconds in outcomes.values()) / os.cpu_count()}
    for name in arms:
        table = [outcomes[name, split][0] for split in range(len(splits))]
        result[name] = {"features": arms[name].width(), "score": np.mean(table, axis=0).max()}
    print(json.dumps(result))
