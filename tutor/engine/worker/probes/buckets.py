"""Which words a hashing vectorizer sends where."""

from typing import Any

import numpy as np

from tutor.engine.model.figures import Bar, Bars, Group, Groups
from tutor.engine.model.records import Value
from tutor.engine.worker.probes import probe
from tutor.engine.worker.probes._columns import largest
from tutor.engine.worker.probes._values import listed, percent, whole
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.text import counting
from tutor.engine.worker.text.documents import Ints
from tutor.errors import TutorError

SHOWN_BUCKETS, SHOWN_WORDS = 32, 40


def _hasher(arm: ArmRun) -> Any:
    arm.check()
    parts = counting.take_apart(arm.recipe.vectorizer.estimator(arm.experiment.seed))
    if not (parts and parts.hashes):
        raise TutorError(f"{arm.recipe} does not hash its words, so it has no buckets.")
    return parts.counter


def _hashed(arm: ArmRun) -> tuple[list[str], Ints, Ints]:
    """The data's terms, the commonest first, with the bucket and the sign of each."""
    hasher = _hasher(arm)
    terms = counting.all_terms(hasher, arm.recipe.techniques, arm.whole, arm.whole.rows)
    totals = np.asarray(terms.counts.sum(axis=0)).ravel()
    names = terms.names(np.array(largest(totals, int(np.count_nonzero(totals))), dtype=np.int64))
    return names, *counting.buckets(hasher, names)


def _loads(arm: ArmRun) -> Ints:
    """How many terms each bucket holds."""
    return np.bincount(_hashed(arm)[1], minlength=_hasher(arm).n_features)


@probe
def bucket(arm: ArmRun, term: str) -> Value:
    """The column that a term is sent to, counted from 0, whether or not the data holds it."""
    index = int(counting.buckets(_hasher(arm), [term])[0][0])
    return Value(index, f"#{index}")


@probe
def bucket_mates(arm: ArmRun, term: str, most: int = 3) -> Value:
    """The data's other terms in that term's bucket, the commonest first."""
    names, found, _ = _hashed(arm)
    mates = (names[index] for index in np.flatnonzero(found == bucket(arm, term).value))
    return listed([name for name in mates if name != term], most)


@probe
def colliding_share(arm: ArmRun) -> Value:
    """The percentage of terms that share their bucket with another."""
    loads = _loads(arm)
    return percent(loads[loads > 1].sum() / max(loads.sum(), 1))


@probe
def empty_buckets(arm: ArmRun) -> Value:
    """How many buckets no term of the data is sent to."""
    return whole(np.count_nonzero(_loads(arm) == 0))


@probe
def bucket_loads(arm: ArmRun) -> Bars:
    """How many buckets hold no term, one, two, or more."""
    loads = _loads(arm)
    sizes = np.bincount(np.minimum(loads, 3), minlength=4).tolist()
    labels = ("empty", "one word", "two words", "three or more")
    bars = tuple(
        Bar(label, size, f"{size:,}", percent(size / len(loads)).text)
        for label, size in zip(labels, sizes, strict=True)
    )
    return Bars(bars, title=f"{len(loads):,} buckets for {loads.sum():,} words")


@probe
def bucket_words(arm: ArmRun, terms: tuple[str, ...] = ()) -> Groups:
    """The words in each bucket, with any signs: in the buckets of `terms`, or else the fullest."""
    hasher, (names, found, signs) = _hasher(arm), _hashed(arm)
    if terms:
        shown = list(dict.fromkeys(bucket(arm, term).value for term in terms))
    else:
        shown = largest(np.bincount(found, minlength=hasher.n_features), SHOWN_BUCKETS)
        shown = sorted(shown) if len(shown) == hasher.n_features else shown
    groups = []
    for index in shown:
        inside = sorted(np.flatnonzero(found == index), key=lambda i: names[i] not in terms)
        members = tuple(
            ("+" if signs[i] > 0 else "-") * hasher.alternate_sign + names[i]
            for i in inside[:SHOWN_WORDS]
        )
        groups.append(Group(f"#{index}", members or ("(empty)",), len(inside)))
    total = len(groups) if terms else hasher.n_features
    return Groups(tuple(groups), total, noun="buckets", title=f"Buckets of {arm.title}")
