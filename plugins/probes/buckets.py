"""Which words a hashing vectorizer sends where."""

from collections import Counter
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from tutor import (
    ArmView,
    Bar,
    Bars,
    Group,
    Groups,
    Probe,
    TutorError,
    Value,
    hookimpl,
    largest,
    listed,
    percent,
    whole,
)

SHOWN_BUCKETS, SHOWN_WORDS = 32, 40


def _hashing_part(arm: ArmView) -> ArmView:
    for part in arm.parts:
        if hasattr(part.counter, "n_features"):
            return part
    raise TutorError(f"{arm.pipeline} does not hash its words, so it has no buckets.")


def _hasher(arm: ArmView) -> Any:
    return _hashing_part(arm).counter


def _buckets(hasher: Any, terms: list[str]) -> tuple[Any, Any]:
    """The bucket and the sign of each term."""
    from sklearn.feature_extraction import FeatureHasher

    if not terms:
        return np.zeros(0, dtype=int), np.zeros(0)
    single = FeatureHasher(
        hasher.n_features, input_type="string", alternate_sign=hasher.alternate_sign
    )
    rows = single.transform([term] for term in terms)
    return rows.indices, rows.data


def _signed(hasher: Any, term: str, sign: float) -> str:
    if not hasher.alternate_sign:
        return term
    return f"+{term}" if sign > 0 else f"-{term}"


def _hashed(arm: ArmView) -> tuple[list[str], Any, Any]:
    """The data's terms, the commonest first, with the bucket and the sign of each."""
    part = _hashing_part(arm)
    return part.all_terms, *_buckets(part.counter, part.all_terms)


def _loads(arm: ArmView) -> Any:
    """How many terms each bucket holds."""
    return np.bincount(_hashed(arm)[1], minlength=_hasher(arm).n_features)


def bucket(arm: ArmView, term: str) -> Value:
    """The column that a term is sent to, counted from 0, whether or not the data holds it."""
    index = int(_buckets(_hasher(arm), [term])[0][0])
    return Value(index, f"#{index}")


def bucket_mates(arm: ArmView, term: str, most: int = 3) -> Value:
    """The data's other terms in that term's bucket, the commonest first."""
    names, found, _ = _hashed(arm)
    mates = (names[index] for index in np.flatnonzero(found == bucket(arm, term).value))
    return listed([name for name in mates if name != term], most)


def colliding_share(arm: ArmView) -> Value:
    """The percentage of terms that share their bucket with another."""
    loads = _loads(arm)
    return percent(loads[loads > 1].sum() / max(loads.sum(), 1))


def main_word_share(arm: ArmView) -> Value:
    """The percentage of tokens that are the commonest word of their bucket. N-grams are ignored."""
    part = _hashing_part(arm)
    counts = Counter(chain.from_iterable(part.tokens))
    most = np.zeros(part.counter.n_features)
    np.maximum.at(most, _buckets(part.counter, list(counts))[0], list(counts.values()))
    return percent(most.sum() / max(counts.total(), 1))


def empty_buckets(arm: ArmView) -> Value:
    """How many buckets no term of the data is sent to."""
    return whole(np.count_nonzero(_loads(arm) == 0))


def bucket_loads(arm: ArmView) -> Bars:
    """How many buckets hold no term, one, two, or more."""
    loads = _loads(arm)
    sizes = np.bincount(np.minimum(loads, 3), minlength=4).tolist()
    labels = ("empty", "one token", "two tokens", "three or more")
    bars = tuple(
        Bar(label, size, f"{size:,}", percent(size / len(loads)).text)
        for label, size in zip(labels, sizes, strict=True)
    )
    return Bars(bars, title=f"{len(loads):,} buckets for {loads.sum():,} different tokens")


def bucket_words(arm: ArmView, terms: tuple[str, ...] = ()) -> Groups:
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
        members = tuple(_signed(hasher, names[i], signs[i]) for i in inside[:SHOWN_WORDS])
        groups.append(Group(f"#{index}", members or ("(empty)",), len(inside)))
    total = len(groups) if terms else hasher.n_features
    return Groups(tuple(groups), total, noun="buckets", title=f"Buckets of {arm.title}")


_USUAL_COLLIDING = """
    from sklearn.feature_extraction import FeatureHasher
    terms = set().union(*map(vectorizer.build_analyzer(), texts))
    hasher = FeatureHasher(vectorizer.n_features, input_type="string")
    loads = np.bincount(hasher.transform([term] for term in terms).indices)
    100 * loads[loads > 1].sum() / len(terms)
"""


@hookimpl
def register_probes() -> list[Probe]:
    probe = partial(Probe, example_pipeline="lowercase | hashing(n_features=256)")
    term = {"term": "easy"}
    return [
        probe(bucket, "nothing", seed=False, example_options=term),
        probe(bucket_mates, "features", example_options=term),
        probe(colliding_share, "features", seed=False, unit="percent", usual=_USUAL_COLLIDING),
        probe(main_word_share, "features", seed=False, unit="percent"),
        probe(empty_buckets, "features", seed=False, unit="count"),
        probe(bucket_loads, "features"),
        probe(bucket_words, "features"),
    ]
